package markov

import "gonum.org/v1/gonum/floats"

// LongRun returns the part of all rolls that start in each state, in the long
// run, and whether the chain can end up going round in a fixed period.
//
// The chain ends up in one of its closed classes. If there are several, each
// counts by the chance of getting there.
func (c *Chain) LongRun() (visits []float64, periodic bool) {
	class, closed := c.closedClasses()
	weights := []float64{1}
	if len(closed) > 1 {
		weights = c.absorption(class, len(closed))
	}
	visits = make([]float64, c.states)
	place := make([]int32, c.Nodes())
	for k, members := range closed {
		for i, node := range members {
			place[node] = int32(i)
		}
		g := newGraph(c.budget, len(members))
		for i, node := range members {
			g.rank[i] = c.rank[node]
			for _, e := range c.from(int(node)) {
				g.add(int32(i), place[c.target(e)], e.P)
			}
		}
		x, total := g.stationary(), 0.0
		for i, node := range members {
			if int(node) < c.states {
				total += x[i]
			}
		}
		for i, node := range members {
			if int(node) < c.states {
				visits[node] = x[i] / total * weights[k]
			}
		}
		periodic = periodic || c.period(members, place) > 1
	}
	return visits, periodic
}

// MeanWait returns the mean number of rolls to the first hit, or +Inf if one may
// never come. It is the inverse of the long-run rate of hits, if each hit starts
// the chain anew. It also returns how often a roll then passes each node.
func (c *Chain) MeanWait(hits []float64) (mean float64, through []float64) {
	c.budget.Spend(4 * c.size())
	anew := *c
	anew.first, anew.edges = make([]int32, 1, len(c.first)), make([]Edge, 0, len(c.edges))
	for node := range c.Nodes() {
		hit := 0.0
		for _, e := range c.from(node) {
			hit += e.P * hits[e.Label]
			if miss := e.P * (1 - hits[e.Label]); miss > 0 {
				anew.edges = append(anew.edges, Edge{P: miss, To: e.To})
			}
		}
		if hit > 0 {
			anew.edges = append(anew.edges, Edge{P: hit, To: int32(c.Nodes()), Label: 1})
		}
		anew.first = append(anew.first, int32(len(anew.edges)))
	}
	visits, _ := anew.LongRun()
	return 1 / anew.Uses(visits, 2)[1], anew.Through(visits)
}

// open marks a node outside all closed classes.
const open = -1

// closedClasses returns the strongly connected components that cannot be left,
// and the one that each node is in. It is Tarjan's algorithm without recursion.
func (c *Chain) closedClasses() (class []int32, closed [][]int32) {
	c.budget.Spend(10 * c.size())
	n := c.Nodes()
	class = make([]int32, n)
	number, low := make([]int32, n), make([]int32, n)
	done, leaks := make([]bool, n), make([]bool, n)
	type call struct{ node, edge, base int32 }
	var calls []call
	var stack []int32
	count := int32(0)
	enter := func(node int32) {
		count++
		number[node], low[node] = count, count
		calls = append(calls, call{node, c.first[node], int32(len(stack))})
		stack = append(stack, node)
	}
	for enter(0); len(calls) > 0; {
		top := &calls[len(calls)-1]
		node := top.node
		if top.edge < c.first[node+1] {
			switch to := c.target(c.edges[top.edge]); {
			case number[to] == 0:
				enter(to) // and come back to this edge
				continue
			case done[to]:
				leaks[node] = true
			default:
				low[node] = min(low[node], low[to])
			}
			top.edge++
			continue
		}
		base := top.base
		calls = calls[:len(calls)-1]
		if low[node] < number[node] {
			continue
		}
		members, id := stack[base:], int32(len(closed))
		stack = stack[:base]
		for _, member := range members {
			if leaks[member] {
				id = open
			}
		}
		for _, member := range members {
			class[member], done[member] = id, true
		}
		if id != open {
			closed = append(closed, append([]int32(nil), members...))
		}
	}
	return class, closed
}

// absorption returns the chance of ending up in each closed class. It solves
// the chain in which arriving in one starts the player anew.
func (c *Chain) absorption(class []int32, classes int) []float64 {
	place, n := make([]int32, c.Nodes()), int32(classes)
	for node, k := range class {
		if place[node] = k; k == open {
			place[node] = n
			n++
		}
	}
	g := newGraph(c.budget, int(n))
	for k := range classes {
		g.add(int32(k), place[0], 1)
	}
	for node, k := range class {
		if k == open {
			g.rank[place[node]] = c.rank[node]
			for _, e := range c.from(node) {
				g.add(place[node], place[c.target(e)], e.P)
			}
		}
	}
	chances := g.stationary()[:classes]
	Normalize(chances, chances)
	return chances
}

// period returns the greatest common divisor of the cycles of a closed class,
// in rolls. The members come in the order in which a search found them, and
// place gives their indexes.
func (c *Chain) period(members, place []int32) int32 {
	level := make([]int32, len(members))
	level[0] = 1
	period := int32(0)
	for i, node := range members {
		for _, e := range c.from(int(node)) {
			to, rolls := place[c.target(e)], level[i]
			if e.To != c.target(e) {
				rolls++
			}
			if level[to] == 0 {
				level[to] = rolls
			}
			for gap := max(rolls-level[to], level[to]-rolls); gap != 0; {
				period, gap = gap, period%gap
			}
		}
	}
	return period
}

// Normalize sets dst to src over its sum, and returns that sum.
func Normalize(dst, src []float64) (sum float64) {
	if sum = floats.Sum(src); sum < Negligible {
		clear(dst)
		return 0
	}
	scale := 1 / sum
	for i, x := range src {
		dst[i] = Flush(x * scale)
	}
	return sum
}
