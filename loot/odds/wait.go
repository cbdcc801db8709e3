package odds

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/alias/alias/loot/internal/markov"
	"github.com/alias/alias/loot/internal/spell"
)

// ErrUnknownItem is wrapped by the error of [WaitFor] for an item that the
// table never names.
var ErrUnknownItem = errors.New("unknown item")

// A Wait says how many rolls it takes to get an item at least once. Each field
// is a whole number, or +Inf if no number of rolls is enough.
type Wait struct {
	P50, P90, P99 float64 // the fewest rolls that give a chance of 50%, 90% and 99%
	Most          float64 // the rolls that guarantee it
}

// WaitFor returns the rolls that the player needs for an item.
func WaitFor(ctx context.Context, q Query, item string) (w Wait, err error) {
	err = q.run(ctx, func(m *model, table int) {
		var known []string
		for _, id := range mentioned(m.plan, table) {
			if m.plan.Items[id].ID == item {
				w = m.wait(m.open(table), id)
				return
			}
			known = append(known, m.plan.Items[id].ID)
		}
		markov.Fail(fmt.Errorf("%w %q in table %q%s", ErrUnknownItem, item, m.plan.Tables[table].Name, spell.Hint(item, known)))
	})
	return w, err
}

// A supply is one of the independent ways to get an item.
type supply struct {
	survival func(n float64) float64 // see markov.Chain.Survival
	most     float64
}

func (m *model) wait(root *table, item int32) Wait {
	var supplies []supply
	for _, part := range m.independent(root) {
		plain, all := m.subchains(part)
		for _, g := range plain.only(map[int32]bool{item: true}) {
			s := supply{func(n float64) float64 { return n * math.Log1p(-g.hit) }, math.Inf(1)}
			if g.sure {
				s.most = 1
			}
			supplies = append(supplies, s)
		}
		for _, s := range all {
			if s.items[item] {
				s.items = map[int32]bool{item: true}
				supplies = append(supplies, m.supply(s, item))
			}
		}
	}
	return waitOf(supplies)
}

func (m *model) supply(s subchain, item int32) (found supply) {
	// The most depends on even the unlikeliest path, so none may be cut off.
	limits := m.limits(s)
	for slot, limit := range limits {
		limits[slot] = max(limit, s.spans[slot].shape)
	}
	m.solve(s, limits, func(c *chain) ([]float64, marginals) {
		if c.sources[item] == nil {
			found = supply{func(float64) float64 { return 0 }, math.Inf(1)}
			return nil, nil
		}
		found = supply{c.Survival(c.hits(item, nil)), c.Most(c.sure(item), nil)}
		if len(c.cut) == 0 {
			return nil, nil
		}
		rolls := waitOf([]supply{found}).P99
		if rolls > farthest { // only the rolls that can still hit matter
			ever := found.survival(farthest)
			rolls = firstWhole(func(n float64) bool { return found.survival(n) <= ever*(1-1e-12) })
		}
		return c.Visits(rolls, 1e-3), marginals{{item: item, hit: 0.5}}
	})
	return found
}

// farthest is the number of rolls that counts as never.
const farthest = 1e250

func waitOf(supplies []supply) Wait {
	w := Wait{Most: math.Inf(1)}
	for _, s := range supplies {
		w.Most = min(w.Most, s.most)
	}
	rollsFor := func(chance float64) float64 {
		// The slack lets a tie count: two rolls at 90% do give 99%.
		goal := math.Log1p(-chance) * (1 - 1e-13)
		return firstWhole(func(n float64) bool {
			sum := 0.0
			for _, s := range supplies {
				sum += s.survival(n)
			}
			return sum <= goal
		})
	}
	w.P50, w.P90, w.P99 = rollsFor(0.5), rollsFor(0.9), rollsFor(0.99)
	return w
}

// firstWhole returns the least positive whole number from which on ok holds.
func firstWhole(ok func(float64) bool) float64 {
	lo, hi := 0.0, 1.0
	for ; !ok(hi); lo, hi = hi, 2*hi {
		if hi > farthest {
			return math.Inf(1)
		}
	}
	for {
		mid := math.Floor(lo + (hi-lo)/2)
		switch {
		case mid == lo || mid == hi:
			return hi
		case ok(mid):
			hi = mid
		default:
			lo = mid
		}
	}
}
