// Package odds computes the odds of loot rules, from the very rules that are
// rolled.
//
// [LongRun] and [Next] give the odds of each item, [WaitFor] and [WaitForGoal]
// the rolls that a player needs, [Curves] the chance at each attempt under pity,
// and [Diff] what an edit changes. [Disclose] gives what a game tells its players.
// All these are exact to a relative 1e-9. Where that would take too much work,
// they return a [LimitError], never an estimate.
//
// [Simulate], [SimulateGoal] and [CheckTable] make real draws, and compare them
// with the exact odds. An [Audit] does the same for the receipts of a live game.
//
// The functions are safe for concurrent use and change none of their
// arguments. Those with a context return its error soon after it is done.
package odds

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/internal/markov"
	"github.com/alias/alias/loot/internal/plan"
)

// A Query is a table as one player meets it.
type Query struct {
	Roller *loot.Roller
	Vars   *loot.Vars  // nil for the defaults
	State  *loot.State // nil for a new player
}

// An Item holds the odds of one item.
type Item struct {
	ID     string
	Chance float64 // of at least one
	Mean   float64 // the expected count
}

// run calls f with the query's model and table, and returns what it fails with.
func (q Query) run(ctx context.Context, f func(m *model, table int)) error {
	if q.Roller == nil {
		return errors.New("the query has no Roller")
	}
	view, err := plan.Inspect(q.Roller, q.Vars, q.State)
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return try(func() { f(newModel(markov.NewBudget(ctx), view), view.Table) })
}

// LongRun returns the odds of one roll, averaged over a long life of rolling:
// the rates to publish, with pity included.
//
// It lists every item that the table or a nested one names, in order of
// mention, also those that cannot drop with these variables. The player's state
// matters only where the counters can get stuck in more than one way. A box that
// does not refill is empty in the long run, so ask [Next] about that.
func LongRun(ctx context.Context, q Query) (items []Item, err error) {
	err = q.run(ctx, func(m *model, table int) {
		items = m.list(table, m.longRun(m.open(table)))
	})
	return items, err
}

// Next returns the odds of the player's next rolls, taken together. It lists
// the same items as [LongRun].
func Next(ctx context.Context, q Query, rolls int64) (items []Item, err error) {
	if rolls < 0 {
		return nil, errNegativeRolls(rolls)
	}
	err = q.run(ctx, func(m *model, table int) {
		items = m.list(table, m.next(m.open(table), float64(rolls)))
	})
	return items, err
}

func errNegativeRolls(n int64) error { return fmt.Errorf("the number of rolls is negative: %d", n) }

// list returns the odds of all that a table names: its items, or else its tags.
func (m *model) list(table int, y marginals) (items []Item) {
	if m.tags != nil {
		for i, tag := range m.tags {
			items, m.place[i] = append(items, Item{ID: tag}), int32(i)
		}
	} else {
		ids := mentioned(m.plan, table)
		items = make([]Item, len(ids))
		for i, id := range ids {
			items[i].ID, m.place[id] = m.plan.Items[id].ID, int32(i)
		}
	}
	for _, g := range y {
		item := &items[m.place[g.item]]
		item.Chance, item.Mean = g.hit, g.mean
	}
	return items
}

func (m *model) longRun(root *table) marginals {
	if root.touches == "" {
		return m.tableOdds(root)
	}
	// A roll that the table's gate stops moves no counter, so the gate only scales.
	if y, ok := m.longRunOf(m.split(root)); ok {
		return y.gate(root.pass)
	}
	y, _ := m.longRunOf([]*table{root})
	return y
}

// longRunOf fails if an item comes from two parts that are both periodic. They
// stay in step for ever, so their long-run chances do not combine.
func (m *model) longRunOf(parts []*table) (y marginals, ok bool) {
	var each []marginals
	periodicItems := map[int32]bool{}
	for _, part := range parts {
		plain, all := m.subchains(part)
		each = append(each, plain)
		for _, s := range all {
			var periodic bool
			s.perRoll = true
			_, y := m.solve(s, func(c *chain) (visits []float64, y marginals) {
				visits, periodic = c.LongRun()
				return visits, c.perRoll(visits)
			})
			each = append(each, y)
			for i := 0; periodic && i < len(y); i++ {
				if periodicItems[y[i].item] {
					return nil, false
				}
				periodicItems[y[i].item] = true
			}
		}
	}
	return m.together(each), true
}

// independent returns the parts of a table that are independent over any number
// of rolls. Behind a gate there are none, as all parts run the same number of times.
func (m *model) independent(root *table) []*table {
	if root.pass < 1 || root.touches == "" {
		return []*table{root}
	}
	return m.split(root)
}

func (m *model) next(root *table, n float64) marginals {
	if n == 0 {
		return nil
	}
	var each []marginals
	for _, part := range m.independent(root) {
		plain, all := m.subchains(part)
		repeated := make(marginals, len(plain))
		for i, g := range plain {
			repeated[i] = marginal{g.item, g.sure, atLeastOnce(g.hit, n), n * g.mean}
		}
		each = append(each, repeated)
		for _, s := range all {
			s.horizon = n
			_, y := m.solve(s, func(c *chain) ([]float64, marginals) { return c.next(n) })
			each = append(each, y)
		}
	}
	return m.together(each)
}

func (c *chain) next(n float64) (visits []float64, y marginals) {
	visits = c.Visits(n, markov.Exactly)
	y, _ = c.means(visits)
	known := map[string]float64{} // items of equal odds share one walk
	for i := range y {
		var key []byte
		for _, s := range c.sources[y[i].item] {
			key = binary.LittleEndian.AppendUint32(key, uint32(s.payload))
			key = binary.LittleEndian.AppendUint64(key, math.Float64bits(s.hit))
		}
		hit, ok := known[string(key)]
		if !ok {
			hit = -math.Expm1(c.Survival(c.hits(y[i].item, nil))(n))
			known[string(key)] = hit
		}
		y[i].hit = hit
	}
	return visits, y
}
