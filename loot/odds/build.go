package odds

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/alias/alias/loot/internal/markov"
	"github.com/alias/alias/loot/internal/plan"
)

// A builder explores the nodes of a chain: the pairs of a frame and a state that
// can be reached. A state is one number, with digits for the tracks, the boxes
// and the targets of a goal, in rising order.
type builder struct {
	program
	tracks   []trackDigit
	boxes    []*box
	counts   []digit // by target
	unit     uint64  // of the next digit
	ofTracks uint64  // the unit of the first digit after the tracks
	complete uint64  // the least state in which the goal is reached
	counters []int64 // by track; zero outside the subchain
	end      *frame  // between two rolls

	nodes  []markov.Node // each has its state for a rank
	frames []*frame      // by node
	edges  []markov.Edge
	inRoll []int32 // nodes yet to be expanded, inside a roll
	ended  []int32 // and at its end
	cut    map[int][]int32
	probe  []plan.Candidate
}

// A digit is one count's place in a state.
type digit struct {
	limit int64 // higher counts are stored as this one
	unit  uint64
}

type trackDigit struct {
	digit
	slot int
}

func (d digit) in(state uint64) int64 { return int64(state / d.unit % (uint64(d.limit) + 1)) }

func (d digit) add(state uint64, n int64) uint64 {
	return state + uint64(min(n, d.limit-d.in(state)))*d.unit
}

func (d digit) clear(state uint64) uint64 { return state - uint64(d.in(state))*d.unit }

// build returns the chain of a subchain, with each counter held to its limit.
// A subchain with no slots stands for the one group of its root.
func (m *model) build(s subchain, limits map[int]int64) *chain {
	b := &builder{
		program: program{
			m: m, subchain: s, payloads: []marginals{nil},
			layouts: map[*group]*layout{}, rolls: map[rollKey]*frame{}, forks: map[forkKey]*frame{},
		},
		unit:     1,
		counters: make([]int64, len(m.zeros)),
		end:      &frame{},
		cut:      map[int][]int32{},
	}
	m.Spend(len(m.zeros))
	b.placeDigits(limits)
	var begin *frame
	if s.slots == "" {
		begin = b.group(s.root.groups[0], b.end)
	} else {
		begin = b.table(s.root, b.end)
	}
	b.node(b.end, b.pack(m.start))
	for rolls := 0.0; len(b.ended) > 0; rolls++ {
		if begin == b.end || rolls == s.horizon && rolls > 0 {
			begin = &frame{moves: []move{{p: 1, to: b.end}}} // which stays put
		}
		b.inRoll, b.ended = append(b.inRoll[:0], b.ended...), b.ended[:0]
		for i := 0; i < len(b.inRoll); i++ {
			n := b.inRoll[i]
			f := b.frames[n]
			if f == b.end {
				f = begin
			}
			b.nodes[n].First = int32(len(b.edges))
			b.expand(n, f)
			markov.CheckValues(len(b.edges))
			b.nodes[n].End = int32(len(b.edges))
		}
	}
	return b.chain(limits)
}

// placeDigits makes the longest track the most significant. Most rolls then
// raise the state, which is the order that the solver works best in.
func (b *builder) placeDigits(limits map[int]int64) {
	slots := slices.Collect(b.slots.below(len(b.counters)))
	slices.SortStableFunc(slots, func(x, y int) int { return cmp.Compare(limits[x], limits[y]) })
	for _, slot := range slots {
		b.tracks = append(b.tracks, trackDigit{b.newDigit(limits[slot]), slot})
	}
	b.ofTracks = b.unit
	for _, g := range b.m.boxes {
		if g != nil && b.slots.has(b.m.boxSlot(g.Box)) {
			b.addBox(g)
		}
	}
	if goal := b.m.goal; goal != nil {
		first := b.unit
		for range goal.targets {
			b.counts = append(b.counts, b.newDigit(goal.copies))
		}
		b.complete = b.unit - first
	}
}

func (b *builder) newDigit(limit int64) digit {
	d := digit{limit, b.unit}
	var overflow uint64
	if overflow, b.unit = bits.Mul64(b.unit, uint64(limit)+1); overflow != 0 {
		what := "item"
		if b.m.goal != nil {
			what = "goal"
		}
		markov.Fail(&LimitError{"bits of counters for one " + what, 64})
	}
	return d
}

// pack returns the digits of the tracks.
func (b *builder) pack(counters []int64) (state uint64) {
	for _, d := range b.tracks {
		state += uint64(min(counters[d.slot], d.limit)) * d.unit
	}
	return state
}

// load sets b.counters for a roll of the candidates, from the digits of the tracks.
func (b *builder) load(state uint64, g *group, there []plan.Candidate) {
	for _, c := range there {
		if t := g.Entries[c.Index].Track; t != nil {
			b.counters[t.Slot] = 0
		}
	}
	for _, d := range slices.Backward(b.tracks) {
		b.counters[d.slot], state = int64(state/d.unit), state%d.unit
	}
}

func (b *builder) node(f *frame, state uint64) int32 {
	queue := &b.inRoll
	if f == b.end {
		queue = &b.ended
		for _, x := range b.boxes {
			state = x.inRoll.clear(state)
		}
	}
	n, ok := f.nodes[state]
	if !ok {
		markov.CheckNodes(float64(len(b.nodes) + 1))
		if f.nodes == nil {
			f.nodes = map[uint64]int32{}
		}
		b.m.Spend(4 * markov.LookupCost)
		n = int32(len(b.frames))
		f.nodes[state], *queue = n, append(*queue, n)
		b.frames, b.nodes = append(b.frames, f), append(b.nodes, markov.Node{Rank: state, IsState: f == b.end})
	}
	return n
}

func (b *builder) link(p float64, mv move, state uint64) {
	b.m.Spend(2 * markov.LookupCost)
	if b.m.goal != nil && mv.payload != 0 {
		b.linkGain(p, b.gains[mv.payload-1], mv.to, state)
		return
	}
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
	if g.Box != nil {
		b.expandBox(r, state)
		return
	}
	tracks := state % b.ofTracks
	advance := func(hits []int) uint64 {
		b.m.Spend(len(r.there) + len(b.tracks))
		b.load(tracks, g, r.there)
		g.Advance(r.there, hits, b.counters)
		return state - tracks + b.pack(b.counters)
	}
	b.m.Spend(4 * len(r.there))
	b.load(tracks, g, r.there)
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
		if t := r.group.Entries[c.Index].Track; t != nil && (b.slots.has(t.Slot) || slices.ContainsFunc(t.Resets, b.slots.has)) {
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
	for _, d := range b.tracks {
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

func (b *builder) chain(limits map[int]int64) *chain {
	for _, x := range b.boxes {
		b.fillPayloads(x)
	}
	if b.m.goal != nil {
		b.payloads = []marginals{reached: {{sure: true, hit: 1, mean: 1}}}
	}
	c := &chain{payloads: b.payloads, cut: b.cut}
	var number []int32
	c.Chain, number = markov.New(b.m.Budget, b.nodes, b.edges)
	for slot, nodes := range c.cut {
		c.partial = c.partial || limits[slot] < b.spans[slot].shape
		for i, node := range nodes {
			nodes[i] = number[node]
		}
	}
	c.index(b.m)
	return c
}
