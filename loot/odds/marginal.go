package odds

import (
	"math"
	"math/bits"

	"github.com/alias/alias/loot/internal/plan"
)

// A marginal is the odds of one item in some part of a roll, whatever the others do.
//
// It holds the chance of a hit and never that of a miss, and all the formulas
// here only add and multiply it. So a tiny chance keeps its precision.
type marginal struct {
	item int32
	sure bool    // it cannot miss; hit may round to 1 without that
	hit  float64 // the chance of at least one
	mean float64
}

// marginals lists each item that can drop once.
type marginals []marginal

// union returns the chance that one of two independent events happens.
func union(a, b float64) float64 { return a + (1-a)*b }

// atLeastOnce returns the chance that n independent tries at p hit.
func atLeastOnce(p, n float64) float64 {
	switch n {
	case 0:
		return 0
	case 1:
		return p
	case 2:
		return union(p, p)
	}
	return -math.Expm1(n * math.Log1p(-p))
}

// repeat returns the marginal of a uniform number of independent repeats.
func (g marginal) repeat(r plan.Range) marginal {
	p, width := g.hit, uint64(r.Max-r.Min)+1
	// Double n up to width, with hit = atLeastOnce(p, n) and sum that of all smaller n.
	n, hit, sum := 1.0, p, 0.0
	for bit := bits.Len64(width) - 2; bit >= 0; bit-- {
		n, hit, sum = 2*n, union(hit, hit), sum+n*hit+(1-hit)*sum
		if width>>bit&1 == 1 {
			n, hit, sum = n+1, union(hit, p), sum+hit
		}
	}
	g.hit = min(1, union(atLeastOnce(p, float64(r.Min)), sum/n))
	g.mean *= (float64(r.Min) + float64(r.Max)) / 2
	g.sure = g.sure && r.Min > 0
	return g
}

// A tally adds up marginals. All tallies of a model share its scratch space, so
// one must be finished before the next is added to.
type tally struct {
	m     *model
	items marginals
	sure  []int // for either: in how many of the cases each marginal is sure
	cases int
}

// find returns the place of an item in t.items, adding it if need be.
func (t *tally) find(item int32) int {
	i := int(t.m.place[item])
	if i >= len(t.items) || t.items[i].item != item {
		i = len(t.items)
		t.m.place[item] = int32(i)
		t.items = append(t.items, marginal{item: item})
	}
	return i
}

// also adds y, which happens with chance p, independently of the rest.
func (t *tally) also(p float64, y marginals) {
	if p == 0 {
		return
	}
	t.m.Spend(3 * len(y))
	for _, g := range y {
		i := t.find(g.item)
		sum := &t.items[i]
		sum.hit = union(sum.hit, p*g.hit)
		sum.mean += p * g.mean
		sum.sure = sum.sure || g.sure && p == 1
	}
}

// either adds y as one of several cases that exclude each other. The caller
// must add them all, the empty ones too.
func (t *tally) either(p float64, y marginals) {
	if p == 0 {
		return
	}
	t.m.Spend(3 * len(y))
	t.cases++
	for _, g := range y {
		i := t.find(g.item)
		if i == len(t.sure) {
			t.sure = append(t.sure, 0)
		}
		t.items[i].hit += p * g.hit
		t.items[i].mean += p * g.mean
		if g.sure {
			t.sure[i]++
		}
	}
}

func (t *tally) total() marginals {
	for i, n := range t.sure {
		t.items[i].sure = n == t.cases
	}
	for i := range t.items {
		if g := &t.items[i]; g.sure || g.hit > 1 {
			g.hit = 1
		}
	}
	return t.items
}

// gate changes y in place to what it gives if it only happens with chance p.
func (y marginals) gate(p float64) marginals {
	if p < 1 {
		for i, g := range y {
			y[i] = marginal{item: g.item, hit: p * g.hit, mean: p * g.mean}
		}
	}
	return y
}

// together returns the marginals of independent parts.
func (m *model) together(parts []marginals) marginals {
	sum := tally{m: m}
	for _, y := range parts {
		sum.also(1, y)
	}
	return sum.total()
}
