package odds

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
)

// Totals are what some rolls of one table dropped in all, at one setting of the
// variables.
type Totals struct {
	Rolls  int64
	Counts map[string]int64 // by item; one that is missing never dropped

	// Players is how many shared the rolls, or 0 if that is unknown. With 0, items
	// under pity or in a box are Unchecked, since their totals depend on it.
	// Otherwise the audit assumes that each player started from the query's state,
	// that all rolled equally often, and that pity and boxes only even out luck.
	Players int
}

// AuditTotals compares total counts with the rules. It is weaker than an [Audit]
// of receipts: where a roll can drop several of an item, it has to allow for the
// widest spread that the item's odds leave open, and the observed chance is NaN.
func AuditTotals(ctx context.Context, q Query, t Totals) (*Findings, error) {
	if t.Rolls < 1 || t.Players < 0 || int64(t.Players) > t.Rolls {
		return nil, fmt.Errorf("%d players cannot have made %d rolls", t.Players, t.Rolls)
	}
	for item, count := range t.Counts {
		if count < 0 {
			return nil, fmt.Errorf("the count of %q is negative: %d", item, count)
		}
	}
	players := t.Players
	if players == 0 {
		players = int(min(t.Rolls, math.MaxInt32)) // the shortest lives are the least work
	}
	subjects, limit, err := q.expect(ctx, Simulation{Rolls: t.Rolls}, players, false)
	if err != nil {
		return nil, err
	}
	return t.judge(q.Roller.Name(), subjects, limit, 1-Confidence), nil
}

func (t Totals) judge(table string, subjects []subject, limit *LimitError, risk float64) *Findings {
	r := &Report{Rolls: t.Rolls, Players: t.Players, Verdict: Agrees, Limit: limit}
	j := newJudge(sampleOf(t.Rolls), risk/float64(2*max(len(subjects), 1)))
	impossible := maps.Clone(t.Counts)
	for _, sub := range subjects {
		if sub.most > 0 && (sub.Mean > 0 || sub.pity || limit != nil) {
			delete(impossible, sub.ID)
		}
		o := j.total(sub, t.Counts[sub.ID], limit == nil && (!sub.pity || t.Players > 0))
		r.Items, r.Verdict = append(r.Items, o), r.Verdict.And(o.Verdict)
	}
	maps.DeleteFunc(impossible, func(_ string, count int64) bool { return count == 0 })

	f := &Findings{Tables: map[string]*Report{table: r}, Impossible: slices.Sorted(maps.Keys(impossible))}
	f.Impossible = f.Impossible[:min(len(f.Impossible), maxImpossible)]
	if f.Verdict = r.Verdict; len(f.Impossible) > 0 {
		f.Verdict = Disagrees
	}
	return f
}

// total judges the count of one item, if its expected values are known.
func (j *judge) total(sub subject, count int64, known bool) Observation {
	nan := math.NaN()
	o := Observation{ID: sub.ID, Chance: Estimate{nan, nan, nan, nan}}
	if sub.most <= 1 && count <= j.rolls {
		o.Hits, o.Chance = count, j.binomial(count)
		o.Mean = o.Chance
	} else {
		// A count x is 0 or from 1 to most, so x² ≤ (most+1)x − most whenever it drops.
		mean, chance := sub.Mean, sub.Chance
		if !known {
			mean = float64(count) / float64(j.rolls)
			chance = mean / max(sub.most, 1)
		}
		o.Mean = j.spread(float64(count), j.spreadOf((sub.most+1)*mean-sub.most*chance-mean*mean), sub.most)
	}
	o.Chance.Expected, o.Mean.Expected = sub.Chance, sub.Mean
	switch o.Verdict = o.Mean.verdict(); {
	// What cannot happen, or must, is refuted by one roll.
	case float64(count) > sub.most*float64(j.rolls):
		o.Verdict = Disagrees
	case !known:
		o.Chance.Expected, o.Mean.Expected, o.Verdict = nan, nan, Unchecked
	case sub.Mean == 0 && sub.pity: // no player was assumed to roll long enough
		o.Verdict = TooFewRolls
	case sub.Mean == 0 && count > 0, sub.Chance == 1 && count < j.rolls:
		o.Verdict = Disagrees
	}
	return o
}
