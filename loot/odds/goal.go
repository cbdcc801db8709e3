package odds

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/alias/alias/loot/internal/markov"
	"github.com/alias/alias/loot/internal/plan"
	"github.com/alias/alias/loot/internal/spell"
)

// A Goal is what a player wants to collect: a number of copies of each target.
type Goal struct {
	// Targets are ids of items. "tag:NAME" stands for all items with that tag,
	// counted together, unless an item has that very id.
	Targets []string
	Copies  int64 // of each target; 0 stands for 1
}

// A GoalWait says how many rolls it takes to reach a [Goal].
type GoalWait struct {
	Wait
	Mean float64 // +Inf if the goal may never be reached
}

// WaitForGoal returns the rolls that the player needs to reach a goal, starting
// with none of its targets.
func WaitForGoal(ctx context.Context, q Query, g Goal) (w GoalWait, err error) {
	err = q.run(ctx, func(m *model, table int) {
		m.aimAt(table, g)
		w = m.waitForGoal(m.open(table))
	})
	return w, err
}

// GoalChances returns, for each number of rolls, the chance that the player
// reaches a goal within that many rolls.
func GoalChances(ctx context.Context, q Query, g Goal, rolls []int64) (chances []float64, err error) {
	longest := int64(0)
	for _, n := range rolls {
		if n < 0 {
			return nil, errNegativeRolls(n)
		}
		longest = max(longest, n)
	}
	err = q.run(ctx, func(m *model, table int) {
		m.aimAt(table, g)
		ways := m.survivals(m.open(table), rolls, float64(longest))
		all := make([]float64, len(rolls))
		for i, n := range rolls {
			all[i] = max(0, -math.Expm1(ways.at(float64(n))))
		}
		chances = all
	})
	return chances, err
}

const tagPrefix = "tag:"

// targets returns the items of each of a goal's targets, without repeats.
func (g Goal) targets(p *plan.Plan, table int) (sets [][]int32) {
	if len(g.Targets) == 0 {
		markov.Fail(errors.New("the goal has no targets"))
	}
	if g.Copies < 0 {
		markov.Fail(fmt.Errorf("the number of copies is negative: %d", g.Copies))
	}
	items := mentioned(p, table)
	byName := map[string][]int32{}
	var known []string
	tags, tagged := tagsOf(p, items)
	for i, tag := range tags {
		// An item of another table hides the tag too, so that a target means one thing.
		if name := tagPrefix + tag; !slices.ContainsFunc(p.Items, func(item plan.Item) bool { return item.ID == name }) {
			byName[name], known = tagged[i], append(known, name)
		}
	}
	for _, item := range items {
		byName[p.Items[item].ID], known = []int32{item}, append(known, p.Items[item].ID)
	}
	for _, name := range g.Targets {
		set, ok := byName[name]
		if !ok {
			hint := spell.Hint(name, known)
			if byName[tagPrefix+name] != nil {
				hint = fmt.Sprintf(" (did you mean %q?)", tagPrefix+name)
			} else if hint == "" && strings.HasPrefix(name, tagPrefix) {
				hint = ": none of its items has that tag"
			}
			markov.Fail(fmt.Errorf("%w %q in table %q%s", ErrUnknownItem, name, p.Tables[table].Name, hint))
		}
		if !slices.ContainsFunc(sets, func(other []int32) bool { return slices.Equal(set, other) }) {
			sets = append(sets, set)
		}
	}
	return sets
}

// aim is the item of a model that stands for reaching its goal.
const aim = 0

// aimAt gives the model its aim. One copy of one target is just an item. Any other
// goal takes chains that count the copies.
func (m *model) aimAt(table int, g Goal) {
	sets := g.targets(m.plan, table)
	m.count(sets)
	if len(sets) > 1 || g.Copies > 1 {
		m.goal = &goal{targets: len(sets), copies: max(g.Copies, 1)}
	}
}

// A goal is what the chains of a model count towards. Its targets are the sets
// that the model counts.
type goal struct {
	targets int
	copies  int64
}

// reached is the payload of a roll that reaches the goal.
const reached = 1

func (m *model) waitForGoal(root *table) GoalWait {
	if m.goal == nil {
		return GoalWait{m.wait(root), m.meanWait(root)}
	}
	s := m.goalChain(root)
	if l := m.lattice(s); l != nil {
		return GoalWait{waitOf(survivals{l.Survival}, l.Most()), l.MeanWait()}
	}
	c, mean := m.solveMean(s)
	return GoalWait{waitOf(survivals{c.Survival(c.hits(aim, nil))}, m.most(s, c, aim)), mean}
}

// survivals returns the ways to the aim, exact for the given numbers of rolls.
func (m *model) survivals(root *table, rolls []int64, longest float64) (ways survivals) {
	var chains []subchain
	if m.goal == nil {
		var plain marginals
		plain, chains = m.waysTo(m.independent(root))
		ways = plain.survivals()
	} else {
		chains = []subchain{m.goalChain(root)}
		if l := m.lattice(chains[0]); l != nil {
			return survivals{l.Survival}
		}
	}
	for _, s := range chains {
		s.horizon = max(longest, 1)
		var survival func(float64) float64
		m.refine(s, m.limits(s), func(c *chain) (through []float64, smallest float64) {
			if survival = c.Survival(c.hits(aim, nil)); len(c.cut) == 0 {
				return nil, 0
			}
			// Each chance must stand far above that of passing a limit by then.
			for _, n := range rolls {
				smallest = -math.Expm1(survival(float64(n)))
				if through = c.Through(c.Visits(float64(n), roughly)); len(c.falsified(through, smallest)) > 0 {
					break
				}
			}
			return through, smallest
		})
		ways = append(ways, survival)
	}
	return ways
}

// goalChain returns the subchain of all that bears on any target.
func (m *model) goalChain(root *table) subchain {
	tables := m.reach(root)
	s := subchain{root: root, slots: setOf(m.goalSlot()), items: map[int32]bool{}, spans: spansOf(tables)}
	_, ofTarget, ofSlot := m.needs(tables, s.spans)
	for _, need := range ofTarget {
		s.slots = s.slots.union(need)
	}
	s.slots = m.closure(s.slots, ofSlot)
	return s
}

// lattice returns nil unless the goal's rolls are independent of each other.
func (m *model) lattice(s subchain) *markov.Lattice {
	if s.slots.len() > 1 {
		return nil
	}
	size := math.Pow(float64(m.goal.copies)+1, float64(m.goal.targets))
	markov.CheckNodes(size)
	s.horizon = 1
	c, roll := m.build(s, nil), make([]float64, int(math.Round(size)))
	last := len(roll) - 1
	var to []float64
	roll[last], to = c.Flow([]float64{1}, c.hits(aim, nil))
	var gains []int
	for _, state := range c.Missable(c.sure(aim)) {
		roll[c.Rank(state)], gains = to[state], append(gains, int(c.Rank(state)))
	}
	if roll[last] > 0 || len(gains) == 0 {
		gains = append(gains, last)
	}
	return markov.NewLattice(m.Budget, int(m.goal.copies), roll, gains)
}

// A gain is what a hit on an entry adds to a goal. It is the payload of a move,
// and never the label of an edge.
type gain struct {
	targets []int32
	count   plan.Range
}

// linkGain links to the state after each number of copies that a gain can bring.
func (b *builder) linkGain(p float64, g gain, to *frame, state uint64) {
	lacking := int64(0)
	for _, target := range g.targets {
		lacking = max(lacking, b.m.goal.copies-b.counts[target].in(state))
	}
	each := p / (float64(g.count.Max-g.count.Min) + 1)
	for n := g.count.Min; ; n++ {
		last := n >= lacking || n == g.count.Max
		if last { // all larger counts come to the same
			each *= float64(g.count.Max-n) + 1
		}
		after := state
		for _, target := range g.targets {
			after = b.counts[target].add(after, n)
		}
		if after >= b.complete {
			b.edges = append(b.edges, markov.Edge{P: each, Label: reached})
		} else {
			b.link(each, move{to: to}, b.poolSpent(after))
		}
		if markov.CheckValues(len(b.edges)); last {
			return
		}
	}
}

// isSpent reports whether a followed entry can do no more for the goal.
func (b *builder) isSpent(g *group, entry int, state uint64) bool {
	item := g.Entries[entry].Item
	return item != plan.None && !slices.ContainsFunc(b.m.countedAs(item), func(target int32) bool {
		return b.counts[target].in(state) < b.m.goal.copies
	})
}
