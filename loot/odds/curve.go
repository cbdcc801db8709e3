package odds

import (
	"cmp"
	"context"
	"slices"

	"github.com/alias/alias/loot/internal/markov"
)

// A Curve shows how pity raises the chance of one entry, attempt by attempt,
// while all other counters are at zero. An attempt is one roll of its group.
//
// It runs to the attempt at which the track stops changing, if that is within
// 100,000 attempts, and on until Within is 99.99% or the 100,000 are reached.
type Curve struct {
	Track string
	Table string // that holds the entry
	Entry string // its item, or the table that it rolls

	Chance []float64 // Chance[a-1] is that of a hit at attempt a, after a-1 misses
	Within []float64 // Within[a-1] is that of a hit by attempt a
	Mean   float64   // attempts for a hit; +Inf if one may never come
}

const maxCurve = 100_000

// Curves returns a curve for each entry with a track that the table can reach,
// sorted by track. It ignores the player's state.
func Curves(ctx context.Context, q Query) (curves []Curve, err error) {
	err = q.run(ctx, func(m *model, table int) {
		for _, t := range slices.Backward(m.reach(m.open(table))) {
			for _, g := range t.groups {
				for i, c := range g.there {
					if g.Entries[c.Index].Track != nil {
						curves = append(curves, m.curve(t, g, i))
					}
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(curves, func(a, b Curve) int { return cmp.Compare(a.Track, b.Track) })
	return curves, nil
}

// shareAt returns the chance of there[i] at a counter of its track, with all others at 0.
func (m *model) shareAt(g *group, i int, counter int64) float64 {
	slot := g.Entries[g.there[i].Index].Track.Slot
	m.Spend(markov.ExpCost + 4*len(g.there))
	m.zeros[slot] = counter
	g.Shares(g.there, m.zeros)
	m.zeros[slot] = 0
	return g.there[i].Share
}

func (m *model) curve(t *table, g *group, i int) Curve {
	e := &g.Entries[g.there[i].Index]
	c := Curve{Track: e.Track.Name, Table: t.name, Entry: m.plan.NameOf(e)}
	final, top := m.shareAt(g, i, unbounded), spanOf(e, g.there[i].Value).top

	within := 0.0
	for n := int64(0); n < maxCurve; n++ {
		chance := m.shareAt(g, i, n)
		within = union(within, chance)
		c.Chance, c.Within = append(c.Chance, chance), append(c.Within, within)
		if chance == 1 || final == 0 || within >= 0.9999 && (n >= top || top >= maxCurve) {
			break
		}
	}
	m.stored += 2 * len(c.Chance)
	markov.CheckValues(m.stored)

	// The chance never falls, so what the mean still lacks is at most missed/chance.
	for n, missed := int64(0), 1.0; ; n++ {
		chance := m.shareAt(g, i, n)
		if chance == final || missed < 1e-15*c.Mean*chance {
			c.Mean += missed / chance
			return c
		}
		c.Mean += missed
		missed -= missed * chance
	}
}
