package odds

import (
	"context"
	"errors"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/internal/plan"
)

// An Audit compares the receipts of a live game with its rules. A receipt that
// replays shows only that its drops follow from its words. Many together show
// whether those words were fair, or picked to avoid rare drops.
//
// Each roll is judged by its own variables and prior state, so the test is sound
// under pity and boxes, for any mix of players. The receipts must not be chosen
// by what they dropped, nor be repeated.
//
// Where receipts name their [loot.Receipt.Player], the audit also checks that the
// game saves pity and boxes. Each player's receipts must then come in the order of
// their rolls, with none missing. Other receipts may come in any order.
//
// Memory grows with the number of players, not of receipts. Make an Audit with
// [NewAudit]. It is not safe for concurrent use.
type Audit struct {
	set        *loot.Set
	tables     map[string]*tableAudit
	cached     int // the size of all the tables' situations
	rejected   int64
	impossible map[string]bool
	repeats    repeats
	saves      saves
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
	// Doubts are reasons not to trust the reports, as sentences for people. Receipts
	// may be repeated, or the game may not save pity or a box. Or some receipts were
	// left out, because their odds are out of reach or their roll could have failed.
	Doubts []string
	// Verdict is Disagrees if any table's is, or a receipt was rejected. Otherwise it
	// is Unchecked if there are doubts, and Agrees if every table's is.
	Verdict Verdict
	// Links says how far the audit could check that players' states are saved.
	Links Links
}

const (
	maxImpossible = 100
	maxCached     = 64 << 20 // bytes, roughly
)

// NewAudit starts an audit of rolls that were made by the set.
func NewAudit(set *loot.Set) *Audit {
	return &Audit{
		set: set, tables: map[string]*tableAudit{}, impossible: map[string]bool{},
		repeats: repeats{rolls: map[firstWord]int64{}},
		saves:   saves{set: set, seed: maphash.MakeSeed(), last: map[playerCounter]reading{}},
	}
}

// Add takes in one receipt. The audit can go on after any error:
//
//   - If the receipt does not replay, Add counts it as rejected, and returns the
//     error of [loot.Set.Replay].
//   - If it does not start from the state that its player's last roll left, Add
//     still judges its drops, and the error wraps [ErrBrokenLink].
//   - If ctx is done, the receipt is left out.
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
	t, view, err := a.tableOf(r)
	if err != nil {
		return err
	}
	s, err := a.situation(ctx, t, view)
	if err != nil {
		return err
	}
	t.add(s, r.Drops)
	a.repeats.add(t, r.Words)
	return a.saves.add(t.counters, r, after)
}

// Skip passes over a receipt whose drops are not to be judged, such as one of
// another table. It notes the state that the roll left, so that the player's next
// receipt can be compared with it.
func (a *Audit) Skip(r *loot.Receipt) {
	a.checkMade()
	if r.Player == "" {
		return
	}
	if _, after, err := a.set.Replay(r); err == nil {
		if t, _, err := a.tableOf(r); err == nil {
			a.saves.remember(t.counters, r.Player, after)
		}
	}
}

func (a *Audit) checkMade() {
	if a.set == nil {
		panic("odds: use of an Audit with no rules; make one with NewAudit")
	}
}

// tableOf returns a receipt's table, and that table as its roll met it.
func (a *Audit) tableOf(r *loot.Receipt) (t *tableAudit, view plan.View, err error) {
	roller, err := a.set.Roller(r.Table)
	if err == nil {
		view, err = plan.InspectReceipt(roller, r)
	}
	if err == nil && a.tables[r.Table] == nil {
		a.tables[r.Table] = newTableAudit(view)
	}
	return a.tables[r.Table], view, err
}

// situation returns the odds that a roll was made at.
func (a *Audit) situation(ctx context.Context, t *tableAudit, view plan.View) (*situation, error) {
	if a.cached > maxCached {
		for _, t := range a.tables {
			t.settle()
			clear(t.situations)
		}
		a.cached = 0
	}
	s, size, err := t.situation(ctx, view)
	a.cached += size
	return s, err
}

// noteImpossible looks in a rejected receipt for items that it could not have
// dropped with any words.
func (a *Audit) noteImpossible(ctx context.Context, r *loot.Receipt) {
	t, view, err := a.tableOf(r)
	if err != nil {
		return // the receipt is at fault there too
	}
	s, err := a.situation(ctx, t, view)
	for _, d := range r.Drops {
		if err == nil && len(a.impossible) < maxImpossible && !t.canDrop(s, d.Item) {
			a.impossible[d.Item] = true
		}
	}
}

// Findings judges the receipts so far. More may be added afterwards, though each
// look at the findings runs its own risk of a false alarm.
//
// An expected value is the average of those of the rolls. [Report.Players] is 0.
func (a *Audit) Findings() *Findings { return a.findings(1 - Confidence) }

func (a *Audit) findings(risk float64) *Findings {
	a.checkMade()
	rolled := maps.Clone(a.tables)
	maps.DeleteFunc(rolled, func(_ string, t *tableAudit) bool { return t.rolls == 0 })
	f := &Findings{
		Tables: map[string]*Report{}, Rejected: a.rejected, Impossible: slices.Sorted(maps.Keys(a.impossible)),
		Doubts: append(a.repeats.doubts(), a.saves.doubts()...), Links: a.saves.Links,
	}
	if len(rolled) > 0 {
		f.Verdict = Agrees
	}
	for name, t := range rolled {
		f.Tables[name] = t.report(risk / float64(len(rolled)))
		f.Verdict = f.Verdict.And(f.Tables[name].Verdict)
	}
	for name, t := range a.tables {
		f.Doubts = append(f.Doubts, t.doubts(name)...)
	}
	if slices.Sort(f.Doubts); f.Doubts != nil {
		f.Verdict = f.Verdict.And(Unchecked)
	}
	if a.rejected > 0 {
		f.Verdict = Disagrees
	}
	return f
}
