package odds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/alias/alias"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/internal/markov"
)

// Simulate rolls the table for real, and compares each item's chance and mean count
// with the exact ones. It lists the same items as [LongRun], and the same tags
// as [LongRunByTag].
//
// The rolls are shared among 32 to 1,024 players, who all start from the
// query's state. The expected values are exact for those players, so under pity
// they differ a little from those of the long run. If following each player that
// far takes too much work, more players make 1,000 rolls each. If that is out of
// reach too, the report still has the observed values, and the verdict [Unchecked].
func Simulate(ctx context.Context, q Query, s Simulation) (*Report, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	players := s.players()
	subjects, limit, err := q.expect(ctx, s, players, false)
	if more := s.shortLived(); s.Span == 0 && limit != nil && limit.What == markov.Work && more > players {
		players = more
		subjects, limit, err = q.expect(ctx, s, players, false)
	}
	if err != nil {
		return nil, err
	}
	tags, tagLimit, err := q.expect(ctx, s, players, true)
	if err != nil {
		return nil, err
	}
	subjects = append(subjects, tags...)
	sample, err := s.sample(ctx, players, len(subjects), q.playerMaker(subjects, s.Span))
	if err != nil {
		return nil, err
	}
	r := newReport(subjects, sample, limit, s.risk())
	if r.Verdict == Unchecked {
		r.Limit = cmp.Or(limit, tagLimit)
	}
	if s.Span > 0 {
		r.Rolls, r.Players = s.trials()*s.Span, int(min(s.trials(), math.MaxInt))
	}
	return r, nil
}

// expect returns the table's items or its tags, with what the simulation should show.
func (q Query) expect(ctx context.Context, s Simulation, players int, byTag bool) (subjects []subject, limit *LimitError, err error) {
	err = q.run(ctx, func(m *model, table int) {
		if byTag && !m.countTags(table) {
			return
		}
		root := m.open(table)
		most, pity := m.mostOfAny(root), root.touches != "" && s.Span == 0
		for _, item := range m.list(table, nil) {
			subjects = append(subjects, subject{Item: Item{item.ID, math.NaN(), math.NaN()}, most: most, pity: pity, tag: byTag})
		}
		for i, bound := range m.list(table, m.mostOf(root)) {
			subjects[i].most = bound.Mean
		}
		var y, moving marginals
		if s.Span > 0 {
			y = m.next(root, float64(s.Span))
		} else {
			y, moving = m.average(root, s.Rolls, int64(players))
		}
		for i, item := range m.list(table, y) {
			subjects[i].Item, subjects[i].pity = item, false
		}
		for _, g := range moving {
			subjects[m.place[g.item]].pity = true
		}
	})
	if errors.As(err, &limit) && subjects != nil {
		err = nil
	}
	return subjects, limit, err
}

// average returns the marginals of one roll, averaged over those that the players
// share, and the part of them on which tracks and boxes bear.
func (m *model) average(root *table, rolls, players int64) (all, moving marginals) {
	each := float64(rolls) / float64(players)
	// An error this far below the noise of the rolls cannot sway a verdict.
	tolerance := min(1e-5, 0.01/math.Sqrt(float64(rolls)))
	var fixed, ofChains []marginals
	chains := map[int32][]*chain{}
	for _, part := range m.independent(root) {
		plain, all := m.subchains(part)
		fixed = append(fixed, plain)
		for _, s := range all {
			s.perRoll = true
			c, y := m.solve(s, func(c *chain) ([]float64, marginals) {
				visits := c.Visits(each, tolerance)
				markov.Normalize(visits, visits)
				return visits, c.perRoll(visits)
			})
			ofChains = append(ofChains, y)
			for _, g := range y {
				chains[g.item] = append(chains[g.item], c)
			}
		}
	}
	moving = m.together(ofChains)
	for i, g := range moving {
		if len(chains[g.item]) > 1 {
			moving[i].hit = m.averageInStep(g.item, chains[g.item], rolls, players)
		}
	}
	return m.together(append(fixed, moving)), moving
}

// averageInStep returns the average chance of an item that several chains drop.
// They are independent at each roll, but all start low together.
func (m *model) averageInStep(item int32, chains []*chain, rolls, players int64) float64 {
	m.SpendMany(float64(rolls/players) * float64(4*markov.ExpCost*len(chains)))
	var chances []func(float64) float64
	for _, c := range chains {
		chances = append(chances, c.ChanceAt(c.hits(item, nil)))
	}
	sum := 0.0
	for n, left := 0.0, rolls; left > 0; n, left = n+1, left-players {
		hit := 0.0
		for _, chanceAt := range chances {
			hit = union(hit, chanceAt(n))
		}
		sum += hit * float64(min(left, players))
	}
	return min(1, sum/float64(rolls))
}

// playerMaker returns a function that makes a player of the table. If span is not
// 0, each trial is so many rolls from the query's state.
func (q Query) playerMaker(subjects []subject, span int64) func(*alias.Rand) player {
	countsAs, tags := make(map[string][]int, len(subjects)), map[string]int{}
	for i, s := range slices.Backward(subjects) { // the tags come last
		if s.tag {
			tags[s.ID] = i
			continue
		}
		countsAs[s.ID] = []int{i}
		for _, tag := range q.Roller.Set().Item(s.ID).Tags {
			if at, ok := tags[tag]; ok {
				countsAs[s.ID] = append(countsAs[s.ID], at)
			}
		}
	}
	return func(r *alias.Rand) player {
		state := q.State.Clone()
		var drops []loot.Drop
		// An item that does not stack comes as several drops, but is one hit.
		trial, lastHit := int64(0), make([]int64, len(subjects))
		return func(trials int, counts []itemCount, stop *atomic.Bool) (err error) {
			for range trials {
				if trial++; span > 0 {
					state = q.State.Clone()
				}
				for range max(span, 1) {
					if drops, err = q.Roller.Roll(drops[:0], r, q.Vars, state); err != nil || stop.Load() {
						return err
					}
					for _, d := range drops {
						for _, i := range countsAs[d.Item] {
							counts[i].count += float64(d.Count)
							if lastHit[i] != trial {
								lastHit[i] = trial
								counts[i].hits++
							}
						}
					}
				}
			}
			return nil
		}
	}
}

// CheckTable draws s.Rolls items from t with [alias.Table.Fill], and compares their
// counts with the weights. Each item's ID in the report is its index.
func CheckTable[W alias.Weight](t *alias.Table, weights []W, s Simulation) (*Report, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	if s.Span != 0 {
		return nil, errors.New("a plain table has no players to give a span")
	}
	if _, err := alias.New(weights); err != nil {
		return nil, err
	}
	if t == nil || t.Len() == 0 {
		return nil, errors.New("the table is nil or empty")
	}
	if t.Len() != len(weights) {
		return nil, fmt.Errorf("the table has %d items, but there are %d weights", t.Len(), len(weights))
	}
	sample, err := s.sample(context.Background(), s.players(), len(weights), func(r *alias.Rand) player {
		buf := make([]int, 1024)
		return func(rolls int, counts []itemCount, _ *atomic.Bool) error {
			for ; rolls > 0; rolls -= len(buf) {
				items := buf[:min(rolls, len(buf))]
				t.Fill(r, items)
				for _, item := range items {
					counts[item].hits++
					counts[item].count++
				}
			}
			return nil
		}
	})
	if err != nil {
		return nil, err
	}
	return newReport(weighted(weights), sample, nil, s.risk()), nil
}

func weighted[W alias.Weight](weights []W) []subject {
	var largest, total float64
	for _, w := range weights {
		largest = max(largest, float64(w))
	}
	for _, w := range weights {
		total += float64(w) / largest
	}
	subjects := make([]subject, len(weights))
	for i, w := range weights {
		p := float64(w) / largest / total
		subjects[i] = subject{Item: Item{strconv.Itoa(i), p, p}, most: 1}
	}
	return subjects
}
