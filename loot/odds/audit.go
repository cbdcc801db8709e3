package odds

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/internal/plan"
)

// An Audit holds the receipts of a live game against its rules. A receipt that
// replays shows only that its drops follow from its words. Many together show
// whether those words were fair, or picked to avoid rare drops.
//
// Each roll is judged by its own variables and prior state, so the test is sound
// under pity and boxes, for any mix of players. The receipts may come in any
// order, but must not be chosen by what they dropped, nor be repeated.
//
// Memory does not grow with their number. Make an Audit with [NewAudit]. It is
// not safe for concurrent use.
type Audit struct {
	set        *loot.Set
	tables     map[string]*tableAudit
	cached     int // the size of all the tables' situations
	rejected   int64
	impossible map[string]bool
	repeats    repeats
}

// Findings are the result of an audit.
type Findings struct {
	// Tables has a report for each table with rolls to judge. All their intervals
	// together hold with the chance [Confidence].
	Tables map[string]*Report
	// Rejected counts the receipts that do not replay. They are in no report.
	Rejected int64
	// Impossible lists, sorted, items that dropped where the rules cannot drop
	// them. It is cut off at a limit, which is 100 or more.
	Impossible []string
	// Doubts are sentences for people, on signs that the receipts are not what the
	// test takes them for: some are repeated, or a track is always at zero. They also
	// count the receipts that are in no report because their odds are unknown: past
	// a limit, or at variables with which a roll can fail.
	Doubts []string
	// Verdict is Disagrees if any table's is, or a receipt was rejected. Otherwise it
	// is Unchecked if there are doubts, and Agrees if every table's is.
	Verdict Verdict
}

const (
	maxImpossible = 100
	maxCached     = 64 << 20 // bytes, roughly
)

// NewAudit starts an audit of rolls that were made by the set.
func NewAudit(set *loot.Set) *Audit {
	return &Audit{set: set, tables: map[string]*tableAudit{}, impossible: map[string]bool{}, repeats: repeats{rolls: map[firstWord]int64{}}}
}

// Add takes in one receipt. If that does not replay, Add counts it as rejected
// and returns the error of [loot.Set.Replay], and the audit can go on. After any
// other error, the receipt is left out.
func (a *Audit) Add(ctx context.Context, r *loot.Receipt) error {
	a.checkMade()
	if err := ctx.Err(); err != nil {
		return err
	}
	_, after, err := a.set.Replay(r)
	if err != nil {
		a.rejected++
		if errors.Is(err, loot.ErrBadReceipt) {
			a.noteImpossible(ctx, r)
		}
		return err
	}
	t, s, err := a.situationOf(ctx, r)
	if err == nil {
		t.add(s, r.Drops)
		t.unused.add(r.State, after)
		a.repeats.add(t, r.Words)
	}
	return err
}

func (a *Audit) checkMade() {
	if a.set == nil {
		panic("odds: use of an Audit with no rules; make one with NewAudit")
	}
}

// situationOf returns the odds that a receipt's roll was made at.
func (a *Audit) situationOf(ctx context.Context, r *loot.Receipt) (t *tableAudit, s *situation, err error) {
	q := Query{Vars: a.set.NewVars(), State: r.State}
	if q.Roller, err = a.set.Roller(r.Table); err != nil {
		return nil, nil, err
	}
	for name, value := range r.Vars {
		if err := q.Vars.Set(name, value); err != nil {
			return nil, nil, err
		}
	}
	if a.cached > maxCached {
		for _, t := range a.tables {
			t.settle()
			clear(t.situations)
		}
		a.cached = 0
	}
	view, err := plan.Inspect(q.Roller, q.Vars, q.State)
	if err != nil {
		return nil, nil, err
	}
	if t = a.tables[r.Table]; t == nil {
		t = newTableAudit(view)
		a.tables[r.Table] = t
	}
	s, size, err := t.situation(ctx, view)
	a.cached += size
	return t, s, err
}

// noteImpossible looks in a rejected receipt for items that it could not have
// dropped with any words.
func (a *Audit) noteImpossible(ctx context.Context, r *loot.Receipt) {
	t, s, err := a.situationOf(ctx, r) // the receipt may be at fault there too
	for _, d := range r.Drops {
		if err == nil && len(a.impossible) < maxImpossible && !t.canDrop(s, d.Item) {
			a.impossible[d.Item] = true
		}
	}
}

// Findings judges the receipts so far. More may be added afterwards, though each
// look at the findings runs its own risk of a false alarm.
//
// An expected value is the average of those of the rolls. [Report.Players] is 0,
// since receipts name no player.
func (a *Audit) Findings() *Findings { return a.findings(1 - Confidence) }

func (a *Audit) findings(risk float64) *Findings {
	a.checkMade()
	rolled := maps.Clone(a.tables)
	maps.DeleteFunc(rolled, func(_ string, t *tableAudit) bool { return t.rolls == 0 })
	f := &Findings{Tables: map[string]*Report{}, Rejected: a.rejected, Impossible: slices.Sorted(maps.Keys(a.impossible)), Doubts: a.repeats.doubts()}
	var verdicts []Verdict
	for name, t := range rolled {
		f.Tables[name] = t.report(risk / float64(len(rolled)))
		verdicts = append(verdicts, f.Tables[name].Verdict)
	}
	for name, t := range a.tables {
		f.Doubts = append(f.Doubts, t.doubts(name)...)
	}
	if slices.Sort(f.Doubts); f.Doubts != nil {
		verdicts = append(verdicts, Unchecked)
	}
	if f.Verdict = gravest(verdicts); a.rejected > 0 {
		f.Verdict = Disagrees
	}
	return f
}

// gravest returns the verdict on several things together.
func gravest(verdicts []Verdict) Verdict {
	for _, v := range []Verdict{Disagrees, Unchecked, TooFewRolls, Agrees} {
		if slices.Contains(verdicts, v) {
			return v
		}
	}
	return TooFewRolls
}
