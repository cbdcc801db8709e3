package odds

// longRun returns the part of all rolls that start in each state, in the long
// run, and whether the counters can end up going round in a fixed period.
//
// The chain ends up in one of its closed classes. If there are several, each
// counts by the chance of getting there.
func (c *chain) longRun() (visits []float64, periodic bool) {
	class, closed := c.closedClasses()
	weights := []float64{1}
	if len(closed) > 1 {
		weights = c.absorption(class, len(closed))
	}
	visits = make([]float64, c.states)
	place := make([]int32, c.nodes())
	for k, members := range closed {
		for i, node := range members {
			place[node] = int32(i)
		}
		g := newGraph(c.budget, len(members))
		for i, node := range members {
			g.rank[i] = c.counters[node]
			for _, e := range c.from(int(node)) {
				g.add(int32(i), place[c.target(e)], e.p)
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

// open marks a node outside all closed classes.
const open = -1

// closedClasses returns the strongly connected components that cannot be left,
// and the one that each node is in. It is Tarjan's algorithm without recursion.
func (c *chain) closedClasses() (class []int32, closed [][]int32) {
	c.spend(10 * c.size())
	n := c.nodes()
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
func (c *chain) absorption(class []int32, classes int) []float64 {
	place, n := make([]int32, c.nodes()), int32(classes)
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
			g.rank[place[node]] = c.counters[node]
			for _, e := range c.from(node) {
				g.add(place[node], place[c.target(e)], e.p)
			}
		}
	}
	chances := g.stationary()[:classes]
	normalize(chances, chances)
	return chances
}

// period returns the greatest common divisor of the cycles of a closed class,
// in rolls. The members come in the order in which a search found them, and
// place gives their indexes.
func (c *chain) period(members, place []int32) int32 {
	level := make([]int32, len(members))
	level[0] = 1
	period := int32(0)
	for i, node := range members {
		for _, e := range c.from(int(node)) {
			to, rolls := place[c.target(e)], level[i]
			if e.to != c.target(e) {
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

// normalize sets dst to src over its sum, and returns that sum.
func normalize(dst, src []float64) (sum float64) {
	for _, x := range src {
		sum += x
	}
	if sum < negligible {
		clear(dst)
		return 0
	}
	scale := 1 / sum
	for i, x := range src {
		dst[i] = flush(x * scale)
	}
	return sum
}
