package odds

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/alias/alias/loot/internal/markov"
	"github.com/alias/alias/loot/internal/plan"
)

// A frame is a point in a roll, known by what is left to do there. It is either
// a fork, whose moves are the same at any counters, or one roll of a group.
//
// Only the parts of the rules that touch the subchain's slots become frames. The
// rest is summed up in payloads: marginals that a move hands out on its way.
type frame struct {
	moves []move
	roll  *groupRoll
	nodes map[uint64]int32 // by packed counters
}

type move struct {
	p       float64
	payload int32 // 0 for none
	to      *frame
}

// A groupRoll is a group about to be rolled once.
type groupRoll struct {
	rollKey
	layout *layout
	there  []plan.Candidate
	after  map[uint64]move // what follows each outcome met so far
}

type rollKey struct {
	group *group
	next  *frame
	// In a unique group, next follows its last roll, and these say where it is.
	left   int64  // rolls, this one included
	pooled int64  // picks that went to the pool
	taken  string // the other entries that have hit, as sorted 4-byte indexes
}

// A layout is a group as one subchain sees it. Entries that differ only in their
// payload are merged into a pool, which keeps the moves few.
type layout struct {
	there    []plan.Candidate // without the pool, but for one that stands for it
	pool     []plan.Candidate
	standIn  int             // the index of that entry, or plan.None
	payloads map[int]int32   // by entry
	picked   map[int64]int32 // in a unique group: the pool's payload, by picks
	always   int32           // in mode All: the pool's payload
}

// A program holds the frames of a subchain. Equal frames are made once.
type program struct {
	m *model
	subchain
	payloads []marginals
	gains    []gain // in their place, if the model has a goal
	layouts  map[*group]*layout
	rolls    map[rollKey]*frame
	forks    map[forkKey]*frame
}

// A forkKey names a fork that leads to next. One of the rest is set.
type forkKey struct {
	next    *frame
	table   *table
	payload int32
	entry   *plan.Entry
	chance  float64 // that entry hits
}

const frameCost = 500

// fork returns a frame with the moves that are possible.
func (p *program) fork(moves ...move) *frame {
	moves = slices.DeleteFunc(moves, func(mv move) bool { return mv.p == 0 })
	if len(moves) == 1 && moves[0].payload == 0 {
		return moves[0].to
	}
	p.m.Spend(frameCost)
	return &frame{moves: moves}
}

func (p *program) once(key forkKey, build func() *frame) *frame {
	f := p.forks[key]
	if f == nil {
		p.m.Spend(frameCost)
		f = build()
		p.forks[key] = f
	}
	return f
}

func (p *program) payload(y marginals) int32 {
	p.m.Spend(markov.LookupCost * len(y))
	if y = y.only(p.items); len(y) == 0 {
		return 0
	}
	p.payloads = append(p.payloads, y)
	return int32(len(p.payloads) - 1)
}

func (p *program) drop(payload int32, next *frame) *frame {
	return p.once(forkKey{next: next, payload: payload}, func() *frame { return p.fork(move{1, payload, next}) })
}

// moving reports whether a roll of t, which may be nil, can move the subchain's slots.
func (p *program) moving(t *table) bool { return t != nil && t.touches.meets(p.slots) }

// follows reports whether a hit on an entry pays in a way that moves the slots.
func (p *program) follows(g *group, entry int) bool {
	return p.moving(g.nested[entry]) || p.m.goal != nil && g.pays(entry) && len(p.m.countedAs(g.Entries[entry].Item)) > 0
}

// table returns the frame that rolls t and goes on to next.
func (p *program) table(t *table, next *frame) *frame {
	return p.once(forkKey{next: next, table: t}, func() *frame {
		body := next
		for _, g := range slices.Backward(t.groups) {
			if g.touches.meets(p.slots) {
				body = p.group(g, body)
			}
		}
		// The other groups move no counter, so they may as well come first.
		var plain []marginals
		for _, g := range t.groups {
			if !g.touches.meets(p.slots) {
				plain = append(plain, p.m.keptOdds(g))
			}
		}
		return p.fork(move{1 - t.pass, 0, next}, move{t.pass, p.payload(p.m.together(plain)), body})
	})
}

func (p *program) group(g *group, next *frame) *frame {
	left := int64(0)
	return p.repeat(g.pass, g.rolls, next, func(rest *frame) *frame {
		if left++; g.Unique {
			return p.roll(rollKey{group: g, next: next, left: left}, nil)
		}
		return p.roll(rollKey{group: g, next: rest}, nil)
	})
}

// repeat returns the frame that, with the given chance, does something a
// uniform number of times. Each call of prepend adds one time.
func (p *program) repeat(chance float64, times plan.Range, next *frame, prepend func(*frame) *frame) *frame {
	moves := []move{{1 - chance, 0, next}}
	for n, rest := int64(0), next; ; n, rest = n+1, prepend(rest) {
		p.m.Spend(markov.LookupCost)
		if n >= times.Min {
			moves = append(moves, move{chance / float64(times.Max-times.Min+1), 0, rest})
		}
		if n == times.Max {
			return p.fork(moves...)
		}
	}
}

// roll returns the frame of a group's roll. If there is nil, no entry is taken.
func (p *program) roll(key rollKey, there []plan.Candidate) *frame {
	f := p.rolls[key]
	if f == nil {
		l := p.layout(key.group)
		if there == nil {
			there = l.there
		}
		p.m.Spend(2*frameCost + len(there))
		f = &frame{roll: &groupRoll{rollKey: key, layout: l, there: there, after: map[uint64]move{}}}
		p.rolls[key] = f
	}
	return f
}

func (p *program) layout(g *group) *layout {
	if l := p.layouts[g]; l != nil {
		return l
	}
	l := &layout{standIn: plan.None, payloads: map[int]int32{}, picked: map[int64]int32{}}
	p.layouts[g] = l
	if g.Box != nil { // which has a pool of its own
		return l
	}
	p.m.Spend(markov.LookupCost * len(g.there))
	poolable, weight := true, 0.0
	for _, c := range g.there {
		e := &g.Entries[c.Index]
		switch moves := p.follows(g, c.Index); {
		case g.Mode == plan.All && !moves && !changedBy(e).meets(p.slots):
			l.pool = append(l.pool, c)
		case e.Weighted && !moves && e.Track == nil:
			l.pool = append(l.pool, c)
			weight += c.Value
		default:
			l.there = append(l.there, c)
			// The clocks need all of the weights.
			poolable = poolable && (!g.Unique || !e.Weighted)
		}
	}
	p.m.prepare(g, l.pool)

	sum := tally{m: p.m}
	var buf marginals
	switch {
	case g.Mode == plan.All:
		g.Shares(l.pool, p.m.zeros)
		for _, c := range l.pool {
			sum.also(c.Share, p.m.entryOdds(g, c.Index, &buf))
		}
		l.always = p.payload(sum.total())
	case !poolable || weight == 0 || weight > math.MaxFloat64 || p.unpooled:
		l.there, l.pool = slices.Clone(g.there), nil
	default:
		l.standIn = l.pool[0].Index
		at, _ := slices.BinarySearchFunc(l.there, l.standIn, func(c plan.Candidate, i int) int { return c.Index - i })
		l.there = slices.Insert(l.there, at, plan.Candidate{Index: l.standIn, Value: weight})
		if g.Unique {
			l.payloads[l.standIn] = 0 // paid when the group ends
			break
		}
		for _, c := range l.pool {
			sum.either(c.Value/weight, p.m.entryOdds(g, c.Index, &buf))
		}
		l.payloads[l.standIn] = p.payload(sum.total())
	}
	return l
}

// pay returns the move that pays out a hit on an entry and goes on to next.
func (p *program) pay(r *groupRoll, index int, next *frame) move {
	g, l := r.group, r.layout
	if t := g.nested[index]; p.moving(t) {
		e := &g.Entries[index]
		return move{to: p.once(forkKey{next: next, entry: e, chance: 1}, func() *frame {
			return p.repeat(1, g.counts[index], next, func(rest *frame) *frame { return p.table(t, rest) })
		})}
	}
	payload, ok := l.payloads[index]
	switch {
	case ok:
	case p.follows(g, index):
		p.gains = append(p.gains, gain{p.m.countedAs(g.Entries[index].Item), g.counts[index]})
		payload = int32(len(p.gains))
	default:
		payload = p.payload(p.m.entryOdds(g, index, new(marginals)))
	}
	l.payloads[index] = payload
	return move{payload: payload, to: next}
}

// afterOne returns what follows a roll in mode Pick or First that hits
// r.there[hit], or none if hit is len(r.there).
func (p *program) afterOne(r *groupRoll, hit int) move {
	mv, ok := r.after[uint64(hit)]
	if ok {
		return mv
	}
	p.m.Spend(2 * markov.LookupCost)
	mv.to = r.next
	if r.group.Unique {
		mv.to = p.restOfUnique(r, hit)
	}
	if hit < len(r.there) {
		mv = p.pay(r, r.there[hit].Index, mv.to)
	}
	r.after[uint64(hit)] = mv
	return mv
}

func (p *program) restOfUnique(r *groupRoll, hit int) *frame {
	key, there := r.rollKey, r.there
	key.left--
	switch {
	case hit == len(there):
	case there[hit].Index == r.layout.standIn:
		key.pooled++
	case key.left > 0:
		p.m.Spend(4 * len(there))
		if there = r.group.Take(slices.Clone(there), hit); len(there) < len(r.there) {
			key.taken = withIndex(key.taken, r.there[hit].Index)
		}
	}
	if key.left > 0 && len(there) > 0 {
		return p.roll(key, there)
	}
	if key.pooled == 0 || !r.group.drops {
		return r.next
	}
	payload, ok := r.layout.picked[key.pooled]
	if !ok {
		payload = p.payload(p.m.byClocks(r.group, r.layout.pool, plan.Range{Min: key.pooled, Max: key.pooled}))
		r.layout.picked[key.pooled] = payload
	}
	return p.drop(payload, r.next)
}

func withIndex(taken string, index int) string {
	word := string(binary.BigEndian.AppendUint32(nil, uint32(index)))
	at := 0
	for at < len(taken) && taken[at:at+4] < word {
		at += 4
	}
	return taken[:at] + word + taken[at:]
}

// afterAll returns what follows a roll in mode All. Bit i of hits is set if the
// i-th of the entries that change the subchain's tracks has hit. The other entries
// are tried later, each when its turn to pay comes, which is the same.
func (p *program) afterAll(r *groupRoll, deciding []int, hits uint64) move {
	mv, ok := r.after[hits]
	if ok {
		return mv
	}
	p.m.Spend(markov.LookupCost * len(r.there))
	next := r.next
	for i, c := range slices.Backward(r.there) {
		chance := c.Share
		if bit, ok := slices.BinarySearch(deciding, i); ok {
			chance = float64(hits >> bit & 1)
		}
		if chance == 0 {
			continue
		}
		rest, paid := next, p.pay(r, c.Index, next)
		if chance == 1 {
			next = p.drop(paid.payload, paid.to)
			continue
		}
		next = p.once(forkKey{next: rest, entry: &r.group.Entries[c.Index], chance: chance}, func() *frame {
			return p.fork(move{1 - chance, 0, rest}, move{chance, paid.payload, paid.to})
		})
	}
	mv = move{payload: r.layout.always, to: next}
	r.after[hits] = mv
	return mv
}
