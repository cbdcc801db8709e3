package odds

import (
	"github.com/alias/alias/loot/internal/markov"
)

// A chain is the Markov chain of a subchain. Its states are the slots between
// two rolls, with the player's own first, and its labels are payloads.
type chain struct {
	*markov.Chain
	cut     map[int][]int32 // by track: the nodes at which its limit falsifies the odds
	partial bool            // beyond a limit, other outcomes may be possible

	payloads []marginals
	items    []int32
	sources  map[int32][]source
}

// A source is an item's marginal from one payload.
type source struct {
	payload int32
	marginal
}

// index lists the sources of each item.
func (c *chain) index(m *model) {
	items := tally{m: m}
	var counts []int
	total := 0
	for _, y := range c.payloads {
		total += len(y)
		markov.CheckValues(total)
		for _, g := range y {
			at := items.find(g.item)
			if at == len(counts) {
				counts = append(counts, 0)
			}
			counts[at]++
		}
	}
	m.Spend(5*total + 2*markov.LookupCost*len(counts))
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
	for at, g := range items.items {
		c.items = append(c.items, g.item)
		c.sources[g.item] = lists[at]
	}
}

// hits returns the chance that each payload drops the item, reusing buf.
func (c *chain) hits(item int32, buf []float64) []float64 {
	buf = append(buf[:0], make([]float64, len(c.payloads))...)
	for _, s := range c.sources[item] {
		buf[s.payload] = s.hit
	}
	return buf
}

// means returns the expected counts of rolls that start in each state as often
// as visits says, and how often each payload is handed out. It leaves hit zero.
func (c *chain) means(visits []float64) (y marginals, uses []float64) {
	uses = c.Uses(visits, len(c.payloads))
	y = make(marginals, len(c.items))
	for i, item := range c.items {
		y[i].item = item
		for _, s := range c.sources[item] {
			y[i].mean += uses[s.payload] * s.mean
		}
	}
	return y, uses
}

// perRoll returns the marginals of one roll from a random state.
func (c *chain) perRoll(start []float64) marginals {
	y, uses := c.means(start)
	once := map[int32]bool{}
	var hits []float64
	for i := range y {
		sources := c.sources[y[i].item]
		s := sources[0]
		if _, known := once[s.payload]; !known && len(sources) == 1 && len(c.payloads[s.payload]) > 1 {
			once[s.payload] = c.AtMostOnce(s.payload)
		}
		if len(sources) == 1 && once[s.payload] {
			y[i].hit = uses[s.payload] * s.hit // spares a pass for each item of a long list
		} else {
			hits = c.hits(y[i].item, hits)
			y[i].hit, _ = c.Flow(start, hits)
		}
		y[i].hit = min(y[i].hit, 1)
	}
	return y
}

// sure returns whether each payload is sure to drop the item.
func (c *chain) sure(item int32) []bool {
	sure := make([]bool, len(c.payloads))
	for _, s := range c.sources[item] {
		sure[s.payload] = s.sure
	}
	return sure
}
