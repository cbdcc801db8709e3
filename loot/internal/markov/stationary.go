package markov

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// A graph is an irreducible Markov chain that is being solved.
//
// The method is that of Grassmann, Taksar and Heyman: take a node out, and send
// what went into it straight on to where it led. It never subtracts, so even
// the rarest state comes out to full relative precision.
type graph struct {
	*Budget
	out    [][]arc   // without loops
	in     [][]int32 // may list nodes that are gone
	fanIn  []int32   // those that are not
	rank   []uint64  // most arcs lead to a higher one
	gone   []bool
	place  []int32 // scratch: where a node is in some list of arcs
	arcs   int
	order  []removal
	inflow []arc // of the removed nodes, end to end
}

type arc struct {
	node int32
	p    float64
}

// A removal records that a node's inflow starts at some place in graph.inflow.
type removal struct{ node, start int32 }

func newGraph(b *Budget, n int) *graph {
	b.Spend(4 * LookupCost * n)
	return &graph{
		Budget: b, out: make([][]arc, n), in: make([][]int32, n), fanIn: make([]int32, n),
		rank: make([]uint64, n), gone: make([]bool, n), place: make([]int32, n),
	}
}

// add adds to an arc. Calls for one node must come together, or after g.place
// has been set for its arcs.
func (g *graph) add(from, to int32, p float64) {
	if from == to {
		return
	}
	out := g.out[from]
	if at := int(g.place[to]); at < len(out) && out[at].node == to {
		out[at].p += p
		return
	}
	if out == nil {
		out = make([]arc, 0, 4)
	}
	g.Spend(LookupCost)
	g.place[to] = int32(len(out))
	g.out[from] = append(out, arc{to, p})
	g.in[to] = append(g.in[to], from)
	g.fanIn[to]++
	g.arcs++
}

func (g *graph) leaving(node int32) (sum float64) {
	for _, a := range g.out[node] {
		sum += a.p
	}
	return sum
}

// stationary returns a multiple of the stationary distribution.
func (g *graph) stationary() []float64 {
	left := make([]int32, len(g.out))
	for i := range left {
		left[i] = int32(i)
	}
	slices.SortFunc(left, func(a, b int32) int { return cmp.Or(cmp.Compare(g.rank[b], g.rank[a]), cmp.Compare(b, a)) })
	x := make([]float64, len(g.out))

	// A chain of one counter, or a few short ones, is solved by removal alone. With
	// more, removal fills the graph with arcs, and iteration is usually quicker.
	left = g.removeAll(left, 1)
	n := float64(len(left))
	if n <= 300 || !g.iterate(left, x, min(n*n*n/3, g.left()/2)) {
		for fill := 2.0; len(left) > 1; fill *= 2 {
			if fill > 4*n*n {
				Fail(&LimitError{"decimal places", 200})
			}
			left = g.removeAll(left, fill)
		}
		x[left[0]] = 1
	}

	inflow := g.inflow
	for _, r := range slices.Backward(g.order) {
		for _, a := range inflow[r.start:] {
			x[r.node] += x[a.node] * a.p
		}
		x[r.node], inflow = Flush(x[r.node]), inflow[:r.start]
		if x[r.node] > 1e50 {
			g.Spend(2 * len(x))
			Normalize(x, x)
		}
	}
	return x
}

// removeAll removes the nodes that add about fill arcs or fewer, all but one at
// most, and returns the rest.
//
// Nodes with few arcs go first. Rolling up a long path from one end would copy
// an ever longer list at each step.
func (g *graph) removeAll(nodes []int32, fill float64) []int32 {
	for longest := 4; ; longest *= 2 {
		g.Spend(2 * len(nodes))
		before, left, waiting := len(nodes), len(nodes), false
		nodes = slices.DeleteFunc(nodes, func(k int32) bool {
			if left == 1 || float64(g.fanIn[k]-1)*float64(len(g.out[k])-1) > fill {
				return false
			}
			if len(g.out[k]) > longest {
				waiting = true
				return false
			}
			// A node that is all but never left stays to the end, or dividing would overflow.
			leaving := g.leaving(k)
			if leaving < 1e-200 {
				return false
			}
			g.remove(k, leaving)
			left--
			return true
		})
		if !waiting && len(nodes) >= before-before/16 {
			return nodes
		}
		longest = min(longest, MaxNodes)
	}
}

func (g *graph) remove(k int32, leaving float64) {
	g.order = append(g.order, removal{k, int32(len(g.inflow))})
	g.gone[k] = true
	for _, from := range g.in[k] {
		if g.gone[from] {
			continue
		}
		out := g.out[from]
		g.Spend(LookupCost + len(out) + 2*len(g.out[k]))
		for at, a := range out {
			g.place[a.node] = int32(at)
		}
		at, last := g.place[k], len(out)-1
		through := out[at].p / leaving
		out[at], g.place[out[last].node] = out[last], at
		g.out[from] = out[:last]
		g.inflow = append(g.inflow, arc{from, through})
		for _, a := range g.out[k] {
			g.add(from, a.node, Flush(through*a.p))
		}
		CheckValues(g.arcs)
	}
	for _, a := range g.out[k] {
		g.fanIn[a.node]--
	}
	g.arcs -= len(g.out[k])
	g.out[k], g.in[k] = nil, nil
}

// iterate solves for the nodes, which are in falling order of rank, by
// Gauss-Seidel sweeps. It reports whether it did so within the given work.
//
// That a sweep changes little proves nothing, as a chain may mix slowly. So it
// runs from two unrelated starts, until they agree on every node to 12 digits.
func (g *graph) iterate(nodes []int32, x []float64, work float64) bool {
	n := len(nodes)
	first, leaving := make([]int, n+1), make([]float64, n)
	for i := range n {
		g.place[nodes[n-1-i]] = int32(i)
	}
	var arcs []arc
	for i := range n {
		node := nodes[n-1-i]
		if leaving[i] = g.leaving(node); leaving[i] < 1e-200 {
			return false
		}
		for _, a := range g.out[node] {
			arcs = append(arcs, arc{g.place[a.node], a.p / leaving[i]})
		}
		first[i+1] = len(arcs)
	}

	type pair struct{ a, b float64 }
	waiting, held, passed := make([]pair, n), make([]pair, n), make([]pair, n)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range waiting {
		waiting[i] = pair{1, math.Exp(-40 * random.Float64())}
	}
	cost := len(arcs) + 8*n
	for sweep := 1; float64(sweep)*float64(cost) < work; sweep++ {
		g.Spend(cost)
		if sweep%4 == 0 { // holding some back breaks any period
			for i, w := range waiting {
				held[i] = pair{w.a / 2, w.b / 2}
				waiting[i] = held[i]
			}
		}
		var total pair
		for i := range waiting {
			w := pair{Flush(waiting[i].a), Flush(waiting[i].b)}
			passed[i], waiting[i], held[i] = w, held[i], pair{}
			total = pair{total.a + w.a, total.b + w.b}
			for _, a := range arcs[first[i]:first[i+1]] {
				waiting[a.node].a += w.a * a.p
				waiting[a.node].b += w.b * a.p
			}
		}
		if !slices.ContainsFunc(passed, func(w pair) bool { return !near(w.a/total.a, w.b/total.b, 1e-12) }) {
			for i, w := range passed {
				x[nodes[n-1-i]] = w.a / total.a / leaving[i]
			}
			Normalize(x, x)
			return true
		}
	}
	return false
}

// near reports whether two chances agree to a relative tolerance, or are both
// so small that dropping negligible paths has blurred them.
func near(a, b, tolerance float64) bool {
	return math.Abs(a-b) <= tolerance*max(a, b)+1e10*Negligible
}
