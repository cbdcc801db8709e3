package odds

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/alias/alias/loot/internal/markov"
	"github.com/alias/alias/loot/internal/plan"
)

// A builder explores the nodes of a chain: the pairs of a frame and counters
// that can be reached.
type builder struct {
	program
	digits   []digit
	counters []int64 // by slot; zero outside the subchain
	end      *frame  // between two rolls

	nodes  []markov.Node // each has its packed counters for a rank
	frames []*frame      // by node
	edges  []markov.Edge
	cut    map[int][]int32
	probe  []plan.Candidate
}

// A digit is one track's place in the packed counters.
type digit struct {
	slot  int
	limit int64 // higher counters are stored as this one
	unit  uint64
}

// build returns the chain of a subchain, with each counter held to its limit.
// A subchain with no tracks stands for the one group of its root.
func (m *model) build(s subchain, limits map[int]int64) *chain {
	b := &builder{
		program: program{
			m: m, subchain: s, payloads: []marginals{nil},
			layouts: map[*group]*layout{}, rolls: map[rollKey]*frame{}, forks: map[forkKey]*frame{},
		},
		counters: make([]int64, len(m.zeros)),
		end:      &frame{},
		cut:      map[int][]int32{},
	}
	m.Spend(len(m.zeros))
	b.placeDigits(limits)
	var begin *frame
	if s.tracks == "" {
		begin = b.group(s.root.groups[0], b.end)
	} else {
		begin = b.table(s.root, b.end)
	}
	b.node(b.end, b.pack(m.start))
	for n := 0; n < len(b.frames); n++ {
		f := b.frames[n]
		if f == b.end {
			f = begin
		}
		b.expand(int32(n), f)
		markov.CheckValues(len(b.edges))
		b.nodes[n].End = int32(len(b.edges))
	}
	return b.chain()
}

// placeDigits makes the longest track the most significant. Most rolls then
// raise the packed number, which is the order that the solver works best in.
func (b *builder) placeDigits(limits map[int]int64) {
	for slot := range b.tracks.all() {
		b.digits = append(b.digits, digit{slot: slot, limit: limits[slot]})
	}
	slices.SortStableFunc(b.digits, func(x, y digit) int { return cmp.Compare(x.limit, y.limit) })
	unit := uint64(1)
	for i := range b.digits {
		b.digits[i].unit = unit
		var overflow uint64
		if overflow, unit = bits.Mul64(unit, uint64(b.digits[i].limit)+1); overflow != 0 {
			markov.Fail(&LimitError{"bits of counters for one item", 64})
		}
	}
}

func (b *builder) pack(counters []int64) (state uint64) {
	for _, d := range b.digits {
		state += uint64(min(counters[d.slot], d.limit)) * d.unit
	}
	return state
}

// load sets b.counters for a roll of the candidates.
func (b *builder) load(state uint64, g *group, there []plan.Candidate) {
	for _, c := range there {
		if t := g.Entries[c.Index].Track; t != nil {
			b.counters[t.Slot] = 0
		}
	}
	for _, d := range slices.Backward(b.digits) {
		b.counters[d.slot], state = int64(state/d.unit), state%d.unit
	}
}

func (b *builder) node(f *frame, state uint64) int32 {
	n, ok := f.nodes[state]
	if !ok {
		markov.CheckNodes(float64(len(b.nodes) + 1))
		if f.nodes == nil {
			f.nodes = map[uint64]int32{}
		}
		b.m.Spend(4 * markov.LookupCost)
		n = int32(len(b.frames))
		f.nodes[state] = n
		b.frames, b.nodes = append(b.frames, f), append(b.nodes, markov.Node{Rank: state, IsState: f == b.end})
	}
	return n
}

func (b *builder) link(p float64, mv move, state uint64) {
	b.m.Spend(2 * markov.LookupCost)
	b.edges = append(b.edges, markov.Edge{P: p, To: b.node(mv.to, state), Label: mv.payload})
}

func (b *builder) expand(n int32, f *frame) {
	state, r := b.nodes[n].Rank, f.roll
	if r == nil {
		for _, mv := range f.moves {
			b.link(mv.p, mv, state)
		}
		return
	}
	g := r.group
	advance := func(hits []int) uint64 {
		b.m.Spend(len(r.there) + len(b.digits))
		b.load(state, g, r.there)
		g.Advance(r.there, hits, b.counters)
		return b.pack(b.counters)
	}
	b.m.Spend(4 * len(r.there))
	b.load(state, g, r.there)
	none := g.Shares(r.there, b.counters)
	b.noteCut(n, r)
	if g.Mode == plan.All {
		b.expandAll(r, advance)
		return
	}
	missed := advance(nil)
	for i, c := range r.there {
		switch {
		case c.Share == 0:
		case g.Entries[c.Index].Track == nil:
			b.link(c.Share, b.afterOne(r, i), missed)
		default:
			b.link(c.Share, b.afterOne(r, i), advance([]int{i}))
		}
	}
	if none > 0 {
		b.link(none, b.afterOne(r, len(r.there)), missed)
	}
}

// expandAll goes through each set of hits among the entries that move counters.
func (b *builder) expandAll(r *groupRoll, advance func(hits []int) uint64) {
	var deciding []int
	for i, c := range r.there {
		if t := r.group.Entries[c.Index].Track; t != nil && (b.tracks.has(t.Slot) || slices.ContainsFunc(t.Resets, b.tracks.has)) {
			deciding = append(deciding, i)
		}
	}
	if len(deciding) > 64 {
		markov.CheckNodes(math.Exp2(float64(len(deciding))))
	}
	var decide func(bit int, p float64, mask uint64, hits []int)
	decide = func(bit int, p float64, mask uint64, hits []int) {
		if bit == len(deciding) {
			b.link(p, b.afterAll(r, deciding, mask), advance(hits))
			markov.CheckValues(len(b.edges))
			return
		}
		share := r.there[deciding[bit]].Share
		if share < 1 {
			decide(bit+1, p*(1-share), mask, hits)
		}
		if share > 0 {
			decide(bit+1, p*share, mask|1<<bit, append(hits, deciding[bit]))
		}
	}
	decide(0, 1, 0, make([]int, 0, len(deciding)))
}

// noteCut records the tracks that are held to a limit at this node, although a
// higher counter would change the shares.
func (b *builder) noteCut(n int32, r *groupRoll) {
	for _, d := range b.digits {
		if b.counters[d.slot] < d.limit || d.limit == b.spans[d.slot].top {
			continue
		}
		b.probe = append(b.probe[:0], r.there...)
		b.counters[d.slot] = math.MaxInt64 - 1
		r.group.Shares(b.probe, b.counters)
		b.counters[d.slot] = d.limit
		if !slices.Equal(b.probe, r.there) {
			b.cut[d.slot] = append(b.cut[d.slot], n)
		}
	}
}

func (b *builder) chain() *chain {
	c := &chain{payloads: b.payloads, cut: b.cut}
	var number []int32
	c.Chain, number = markov.New(b.m.Budget, b.nodes, b.edges)
	for _, nodes := range c.cut {
		for i, node := range nodes {
			nodes[i] = number[node]
		}
	}
	c.index(b.m)
	return c
}
