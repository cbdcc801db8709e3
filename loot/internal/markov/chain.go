// Package markov solves the Markov chains behind exact odds. It knows nothing of
// loot, but calls one step of a chain a roll.
//
// A roll goes from state to state through any number of inner nodes, and its
// edges carry labels. Questions about an event take its hits: for each label,
// the chance that the event happens on such an edge.
//
// The methods avoid subtraction, so that tiny chances keep their precision. They
// give up through [Fail], and so must run inside [Try].
package markov

import (
	"math"
	"math/bits"
	"slices"
)

// A Chain starts in state 0.
//
// Its first nodes are the states. The others are points inside a roll, sorted so
// that every edge leads forward. For that, an edge that ends the roll in state s
// leads to Nodes()+s.
type Chain struct {
	budget *Budget
	states int
	first  []int32 // node i has edges[first[i]:first[i+1]]
	edges  []Edge
	rank   []uint64  // by node; see Node
	mass   []float64 // scratch space of Flow
}

// A Node is a state, or a point inside a roll.
type Node struct {
	// Rank is a hint for the solver, which is fastest if most edges raise it.
	Rank       uint64
	First, End int32 // it has edges[First:End]
	IsState    bool
}

// An Edge is taken with chance P. No event happens on one whose Label is 0.
type Edge struct {
	P     float64
	To    int32
	Label int32
}

// New returns the chain that starts at nodes[0], and each node's number in it.
// Every cycle must pass through a state.
func New(b *Budget, nodes []Node, edges []Edge) (c *Chain, number []int32) {
	n := len(nodes)
	from := func(node int32) []Edge { return edges[nodes[node].First:nodes[node].End] }
	c = &Chain{budget: b, first: make([]int32, 0, n+1), edges: make([]Edge, 0, len(edges)), rank: make([]uint64, n)}
	waiting := make([]int32, n)
	for _, e := range edges {
		waiting[e.To]++
	}
	order := make([]int32, 0, n)
	for i, node := range nodes {
		if node.IsState {
			order = append(order, int32(i))
		}
	}
	c.states = len(order)
	number = make([]int32, n)
	for i := 0; i < len(order); i++ {
		node := order[i]
		number[node], c.rank[i] = int32(i), nodes[node].Rank
		for _, e := range from(node) {
			if waiting[e.To]--; waiting[e.To] == 0 && !nodes[e.To].IsState {
				order = append(order, e.To)
			}
		}
	}
	for _, node := range order {
		c.first = append(c.first, int32(len(c.edges)))
		for _, e := range from(node) {
			if e.To = number[e.To]; int(e.To) < c.states {
				e.To += int32(n)
			}
			c.edges = append(c.edges, e)
		}
	}
	c.first = append(c.first, int32(len(c.edges)))
	c.mass = make([]float64, n+c.states)
	return c, number
}

// Rank returns that of a node.
func (c *Chain) Rank(node int) uint64 { return c.rank[node] }

// Nodes returns the number of nodes, states included.
func (c *Chain) Nodes() int { return len(c.first) - 1 }

func (c *Chain) from(node int) []Edge { return c.edges[c.first[node]:c.first[node+1]] }

// target returns the node that an edge leads to, in this roll or the next.
func (c *Chain) target(e Edge) int32 {
	if n := int32(c.Nodes()); e.To >= n {
		return e.To - n
	}
	return e.To
}

// size is the work of one pass over the chain.
func (c *Chain) size() int { return len(c.edges) + c.Nodes() + 10 }

// Flow sends mass from the states through one roll. If hits is not nil, the part
// that hits is taken out. Flow returns that part, and what arrives at each state,
// which the next call overwrites.
func (c *Chain) Flow(from, hits []float64) (taken float64, to []float64) {
	c.budget.Spend(c.size())
	mass := c.mass
	clear(mass[copy(mass, from):])
	for node := range c.Nodes() {
		x := mass[node]
		if x < Negligible {
			continue
		}
		for _, e := range c.from(node) {
			p := x * e.P
			if e.Label != 0 && hits != nil {
				taken += p * hits[e.Label]
				p *= 1 - hits[e.Label]
			}
			mass[e.To] += p
		}
	}
	return taken, mass[c.Nodes():]
}

// A sparseFlow is Flow for mass that lies on few of the states. Between calls,
// its slices are all zero.
type sparseFlow struct {
	*Chain
	pending []float64 // by Edge.To
	reached []uint64  // a bitmap of the same
}

func (c *Chain) sparseFlow() *sparseFlow {
	c.budget.Spend(len(c.mass))
	return &sparseFlow{c, make([]float64, len(c.mass)), make([]uint64, len(c.mass)/64+1)}
}

// flow moves v on by one roll, and returns the part that hit.
func (f *sparseFlow) flow(v *vector, hits []float64) (taken float64) {
	for _, s := range v.support {
		f.pending[s], v.p[s] = v.p[s], 0
		f.reached[s/64] |= 1 << (s % 64)
	}
	v.support = v.support[:0]
	work, nodes := len(f.reached)/2, f.Nodes()
	for i := range f.reached {
		for f.reached[i] != 0 { // edges lead forward, so each node comes up once
			node := 64*i + bits.TrailingZeros64(f.reached[i])
			f.reached[i] &= f.reached[i] - 1
			x := f.pending[node]
			f.pending[node] = 0
			switch {
			case x < Negligible:
			case node >= nodes:
				v.p[node-nodes], v.support = x, append(v.support, int32(node-nodes))
			default:
				work += 2 * (1 + len(f.from(node)))
				for _, e := range f.from(node) {
					taken += x * e.P * hits[e.Label]
					f.pending[e.To] += x * e.P * (1 - hits[e.Label])
					f.reached[e.To/64] |= 1 << (e.To % 64)
				}
			}
		}
	}
	f.budget.Spend(work)
	return taken
}

// Through returns how often each node is passed by rolls that start in each
// state as often as visits says. The next call of any method may overwrite it.
func (c *Chain) Through(visits []float64) []float64 {
	c.Flow(visits, nil)
	return c.mass[:c.Nodes()]
}

// Uses is like Through, for each of so many labels.
func (c *Chain) Uses(visits []float64, labels int) []float64 {
	uses := make([]float64, labels)
	for node, mass := range c.Through(visits) {
		for _, e := range c.from(node) {
			uses[e.Label] += mass * e.P
		}
	}
	return uses
}

// AtMostOnce reports whether no roll passes a label twice.
func (c *Chain) AtMostOnce(label int32) bool {
	c.budget.Spend(c.size())
	after := make([]bool, len(c.mass))
	for node := range c.Nodes() {
		for _, e := range c.from(node) {
			if after[node] && e.Label == label {
				return false
			}
			after[e.To] = after[e.To] || after[node] || e.Label == label
		}
	}
	return true
}

// Most returns the most rolls that can pass until a sure label does, or +Inf.
// That is the longest path among the other edges. Paths end at the nodes in stop,
// and stopped reports whether that may have shortened it.
func (c *Chain) Most(sure []bool, stop []int32) (most float64, stopped bool) {
	return c.mostFrom(1, sure, stop)
}

// MostFromAnyState is like Most, for rolls that start wherever the chain can be.
func (c *Chain) MostFromAnyState(sure []bool) float64 {
	most, _ := c.mostFrom(int32(c.states), sure, nil)
	return most
}

// mostFrom starts from any of the first so many states.
func (c *Chain) mostFrom(starts int32, sure []bool, stop []int32) (most float64, stopped bool) {
	c.budget.Spend(4 * c.size())
	stops := make([]bool, c.Nodes())
	for _, node := range stop {
		stops[node] = true
	}
	waiting := make([]int32, c.Nodes())
	var reached []int32
	for state := range starts {
		reached = append(reached, state)
	}
	for i := 0; i < len(reached); i++ {
		for _, e := range c.from(int(reached[i])) {
			if to := c.target(e); !sure[e.Label] && !stops[reached[i]] {
				if waiting[to]++; waiting[to] == 1 && to >= starts {
					reached = append(reached, to)
				}
			}
		}
	}
	missed := make([]int32, c.Nodes()) // whole rolls, on the longest way to each node
	ready := slices.DeleteFunc(slices.Clone(reached[:starts]), func(state int32) bool { return waiting[state] > 0 })
	for i := 0; i < len(ready); i++ {
		for _, e := range c.from(int(ready[i])) {
			if sure[e.Label] || stops[ready[i]] {
				continue
			}
			to, rolls := c.target(e), missed[ready[i]]
			if to != e.To {
				rolls++
			}
			missed[to] = max(missed[to], rolls)
			if waiting[to]--; waiting[to] == 0 {
				ready = append(ready, to)
			}
		}
	}
	if len(ready) < len(reached) { // the rest are on a cycle, or behind one
		return math.Inf(1), false
	}
	return float64(slices.Max(missed) + 1), slices.ContainsFunc(reached, func(node int32) bool { return stops[node] })
}

// Missable returns the states in which the first roll can end without having
// passed a sure label.
func (c *Chain) Missable(sure []bool) (states []int) {
	c.budget.Spend(c.size())
	reached := make([]bool, len(c.mass))
	reached[0] = true
	for node := range c.Nodes() {
		for _, e := range c.from(node) {
			reached[e.To] = reached[e.To] || reached[node] && !sure[e.Label]
		}
	}
	for s, ok := range reached[c.Nodes():] {
		if ok {
			states = append(states, s)
		}
	}
	return states
}

// Negligible is the chance below which a path is dropped. Arithmetic on smaller
// numbers is many times slower.
const Negligible = 1e-300

// Flush returns p, or 0 if it is negligible.
func Flush(p float64) float64 {
	if p < Negligible {
		return 0
	}
	return p
}
