package odds

import (
	"math"
	"slices"
)

// A chain is the Markov chain of one slice.
//
// Its first nodes are the states: the counters between two rolls, with the
// player's own first. The others are points inside a roll, sorted so that every
// edge leads forward. For that, an edge that ends the roll in state s leads to
// nodes()+s.
type chain struct {
	*budget
	states   int
	first    []int32 // node i has edges[first[i]:first[i+1]]
	edges    []edge
	counters []uint64        // by node, packed
	cut      map[int][]int32 // by track: the nodes at which its limit falsifies the odds

	payloads []yield
	items    []int32
	sources  map[int32][]source
	mass     []float64 // see flow
}

type edge struct {
	p       float64
	to      int32
	payload int32
}

// A source is an item's gain from one payload.
type source struct {
	payload int32
	gain
}

func (c *chain) nodes() int { return len(c.first) - 1 }

func (c *chain) from(node int) []edge { return c.edges[c.first[node]:c.first[node+1]] }

// target returns the node that an edge leads to, in this roll or the next.
func (c *chain) target(e edge) int32 {
	if n := int32(c.nodes()); e.to >= n {
		return e.to - n
	}
	return e.to
}

// size is the work of one pass over the chain.
func (c *chain) size() int { return len(c.edges) + c.nodes() + 10 }

// index lists the sources of each item.
func (c *chain) index(m *model) {
	items := tally{m: m}
	var counts []int
	total := 0
	for _, y := range c.payloads {
		total += len(y)
		checkValues(total)
		for _, g := range y {
			at := items.find(g.item)
			if at == len(counts) {
				counts = append(counts, 0)
			}
			counts[at]++
		}
	}
	c.spend(5*total + 2*lookupCost*len(counts))
	all, lists := make([]source, total), make([][]source, len(counts))
	for at, n := range counts {
		lists[at], all = all[:0:n], all[n:]
	}
	for payload, y := range c.payloads {
		for _, g := range y {
			at := items.find(g.item)
			lists[at] = append(lists[at], source{int32(payload), g})
		}
	}
	c.sources = make(map[int32][]source, len(lists))
	for at, g := range items.gains {
		c.items = append(c.items, g.item)
		c.sources[g.item] = lists[at]
	}
	c.mass = make([]float64, c.nodes()+c.states)
}

// hits returns the chance that each payload drops the item, reusing buf.
func (c *chain) hits(item int32, buf []float64) []float64 {
	buf = append(buf[:0], make([]float64, len(c.payloads))...)
	for _, s := range c.sources[item] {
		buf[s.payload] = s.hit
	}
	return buf
}

// flow sends mass from the states through one roll. Each payload takes out the
// part of it that hits says, if that is not nil. It returns what was taken out,
// and what arrives at each state. Until the next call, c.mass holds what went
// through each node.
func (c *chain) flow(from, hits []float64) (taken float64, to []float64) {
	c.spend(c.size())
	mass := c.mass
	copy(mass, from)
	clear(mass[c.states:])
	for node := range c.nodes() {
		x := mass[node]
		if x < negligible {
			continue
		}
		for _, e := range c.from(node) {
			p := x * e.p
			if e.payload != 0 && hits != nil {
				taken += p * hits[e.payload]
				p *= 1 - hits[e.payload]
			}
			mass[e.to] += p
		}
	}
	return taken, mass[c.nodes():]
}

// means returns the expected counts of rolls that start in each state as often
// as visits says, and how often each payload is handed out. It leaves hit zero.
func (c *chain) means(visits []float64) (y yield, uses []float64) {
	c.flow(visits, nil)
	uses = make([]float64, len(c.payloads))
	for node := range c.nodes() {
		for _, e := range c.from(node) {
			uses[e.payload] += c.mass[node] * e.p
		}
	}
	y = make(yield, len(c.items))
	for i, item := range c.items {
		y[i].item = item
		for _, s := range c.sources[item] {
			y[i].mean += uses[s.payload] * s.mean
		}
	}
	return y, uses
}

// perRoll returns the yield of one roll from a random state.
func (c *chain) perRoll(start []float64) yield {
	y, uses := c.means(start)
	once := map[int32]bool{}
	var hits []float64
	for i := range y {
		sources := c.sources[y[i].item]
		s := sources[0]
		if _, known := once[s.payload]; !known && len(sources) == 1 && len(c.payloads[s.payload]) > 1 {
			once[s.payload] = c.atMostOnce(s.payload)
		}
		if len(sources) == 1 && once[s.payload] {
			y[i].hit = uses[s.payload] * s.hit // spares a pass for each item of a long list
		} else {
			hits = c.hits(y[i].item, hits)
			y[i].hit, _ = c.flow(start, hits)
		}
		y[i].hit = min(y[i].hit, 1)
	}
	return y
}

// atMostOnce reports whether no roll hands out a payload twice.
func (c *chain) atMostOnce(payload int32) bool {
	c.spend(c.size())
	after := make([]bool, len(c.mass))
	for node := range c.nodes() {
		for _, e := range c.from(node) {
			if after[node] && e.payload == payload {
				return false
			}
			after[e.to] = after[e.to] || after[node] || e.payload == payload
		}
	}
	return true
}

// most returns the most rolls that the item can take, or +Inf. That is the
// longest path among the edges that can miss it.
func (c *chain) most(item int32) float64 {
	c.spend(4 * c.size())
	sure := make([]bool, len(c.payloads))
	for _, s := range c.sources[item] {
		sure[s.payload] = s.sure
	}
	waiting := make([]int32, c.nodes())
	reached := []int32{0}
	for i := 0; i < len(reached); i++ {
		for _, e := range c.from(int(reached[i])) {
			if to := c.target(e); !sure[e.payload] {
				if to == 0 {
					return math.Inf(1)
				}
				if waiting[to]++; waiting[to] == 1 {
					reached = append(reached, to)
				}
			}
		}
	}
	missed := make([]int32, c.nodes()) // whole rolls, on the longest way to each node
	ready := []int32{0}
	for i := 0; i < len(ready); i++ {
		for _, e := range c.from(int(ready[i])) {
			if sure[e.payload] {
				continue
			}
			to, rolls := c.target(e), missed[ready[i]]
			if to != e.to {
				rolls++
			}
			missed[to] = max(missed[to], rolls)
			if waiting[to]--; waiting[to] == 0 {
				ready = append(ready, to)
			}
		}
	}
	if len(ready) < len(reached) { // the rest are on a cycle, or behind one
		return math.Inf(1)
	}
	return float64(slices.Max(missed) + 1)
}
