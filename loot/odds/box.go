package odds

import (
	"cmp"
	"slices"

	"github.com/alias/alias/loot/internal/markov"
	"github.com/alias/alias/loot/internal/plan"
)

// A box is a group with a box, as one chain follows it.
//
// Only the entries that move other counters are followed one by one. The rest are
// a pool, of which a state holds just how many tickets are gone. Which those were
// has no effect on the rest of a roll, so they are a uniform sample of the pool.
// The chance that the next one drops an item, given that k have not, is then a
// function of k alone: see hazards.
type box struct {
	group    *group
	followed []followed
	pool     []int // entries
	// Sizes have two values: for the player's own stock, and for a full one.
	poolSize [2]int64
	refilled digit // chooses between them
	drawn    digit // from the pool, since the start or the last refill
	inRoll   digit // the same within this roll, if the chain's hits count per roll
	payloads [2][]int32
}

type followed struct {
	entry int
	size  [2]int64
	drawn digit
}

// addBox gives a box its digits.
func (b *builder) addBox(g *group) {
	x := &box{group: g}
	stock, full := b.m.stocks[g.Box.Slot], true
	for i, copies := range g.Box.Copies {
		size := [2]int64{max(stock.Left[i], 0), copies}
		full = full && size[0] == size[1]
		if b.follows(g, i) {
			if g.nested[i] == nil && g.counts[i].Min > 0 { // after so many it joins the pool
				copies = min(copies, b.m.goal.copies)
			}
			x.followed = append(x.followed, followed{i, size, b.newDigit(copies)})
		} else {
			x.pool = append(x.pool, i)
			x.poolSize[0], x.poolSize[1] = x.poolSize[0]+size[0], x.poolSize[1]+size[1]
		}
	}
	b.boxes = append(b.boxes, x)

	// Each digit that can stay at 0 has the limit 0.
	var drawn, inRoll, refilled int64 = g.Box.Tickets, 0, 0
	if !full && b.m.refills(g.Box) {
		refilled = 1
	}
	if b.perRoll {
		inRoll = int64(min(b.m.mostRolls(b.root, g), float64(drawn))) - 1
		if inRoll == 0 && full && b.m.refills(g.Box) && x.followed == nil {
			drawn = 0 // to one roll, any place in the box is like any other
		}
	}
	x.inRoll, x.drawn, x.refilled = b.newDigit(inRoll), b.newDigit(drawn), b.newDigit(refilled)
}

// expandBox links a node to what follows each kind of ticket.
func (b *builder) expandBox(r *groupRoll, state uint64) {
	x := b.boxes[slices.IndexFunc(b.boxes, func(x *box) bool { return x.group == r.group })]
	b.m.Spend(4 * (len(b.boxes) + len(x.followed)*(1+len(b.counts))))
	stock := x.refilled.in(state)
	pool, total := x.poolSize[stock]-x.drawn.in(state), int64(0)
	for _, f := range x.followed {
		if b.isSpent(x.group, f.entry, state) {
			pool += f.size[stock]
		} else {
			total += f.size[stock] - f.drawn.in(state)
		}
	}
	if total += pool; total == 0 {
		b.link(1, move{to: r.next}, state)
		return
	}
	take := func(tickets int64, mv move, after uint64) {
		if total == 1 && b.m.refills(x.group.Box) {
			after = x.refill(after)
		}
		b.link(float64(tickets)/float64(total), mv, after)
	}
	for _, f := range x.followed {
		if left := f.size[stock] - f.drawn.in(state); left > 0 && !b.isSpent(x.group, f.entry, state) {
			take(left, b.pay(r, f.entry, r.next), f.drawn.add(state, 1))
		}
	}
	if pool > 0 {
		missed := x.drawn.in(state)
		if b.perRoll {
			missed = x.inRoll.in(state)
		}
		take(pool, move{payload: b.poolPayload(x, stock, missed), to: r.next}, x.inRoll.add(x.drawn.add(state, 1), 1))
	}
}

func (x *box) refill(state uint64) uint64 {
	for _, f := range x.followed {
		state = f.drawn.clear(state)
	}
	return x.refilled.add(x.inRoll.clear(x.drawn.clear(state)), 1)
}

// poolSpent moves the entries that can no longer help a goal into their pools.
func (b *builder) poolSpent(state uint64) uint64 {
	for _, x := range b.boxes {
		b.m.Spend(4 * len(x.followed))
		for _, f := range x.followed {
			if drawn := f.drawn.in(state); drawn > 0 && b.isSpent(x.group, f.entry, state) {
				state = x.drawn.add(f.drawn.clear(state), drawn)
			}
		}
	}
	return state
}

// poolPayload returns the payload of a ticket from the pool after so many misses.
// It stays empty until fillPayloads.
func (b *builder) poolPayload(x *box, stock, missed int64) int32 {
	if !x.group.drops {
		return 0
	}
	for int64(len(x.payloads[stock])) <= missed {
		x.payloads[stock] = append(x.payloads[stock], int32(len(b.payloads)))
		b.payloads = append(b.payloads, nil)
	}
	return x.payloads[stock][missed]
}

// tickets are so many of a pool, which drop some item with the same odds.
type tickets struct {
	count int64
	marginal
}

func (b *builder) fillPayloads(x *box) {
	g, held := x.group, 0
	for stock, payloads := range x.payloads {
		if payloads == nil {
			continue
		}
		b.m.prepare(g, slices.DeleteFunc(slices.Clone(g.there), func(c plan.Candidate) bool { return b.follows(g, c.Index) }))
		left := [2][]int64{b.m.stocks[g.Box.Slot].Left, g.Box.Copies}[stock]
		items := tally{m: b.m}
		var byItem [][]tickets
		var buf marginals
		for _, entry := range x.pool {
			if left[entry] <= 0 {
				continue
			}
			for _, one := range b.m.entryOdds(g, entry, &buf).only(b.items) {
				b.m.Spend(markov.LookupCost)
				at := items.find(one.item)
				if at == len(byItem) {
					byItem = append(byItem, nil)
				}
				byItem[at] = append(byItem[at], tickets{left[entry], one})
			}
		}
		held += len(payloads) * len(byItem)
		markov.CheckValues(held)
		for _, list := range byItem {
			mean := 0.0
			for _, t := range list {
				mean += float64(t.count) / float64(x.poolSize[stock]) * t.mean
			}
			for k, one := range hazards(b.m.Budget, list, x.poolSize[stock], len(payloads)) {
				one.item, one.mean = list[0].item, mean
				b.payloads[payloads[k]] = append(b.payloads[payloads[k]], one)
			}
		}
	}
}

// hazards returns, for each k below draws, the chance that the next of a pool's
// tickets drops an item, given that k have missed it. Tickets that are not in the
// list never drop it.
func hazards(b *markov.Budget, list []tickets, pool int64, draws int) []marginal {
	// The k misses were all among the tickets that are not sure.
	unsure, never := pool, pool
	var kinds []tickets
	for _, t := range list {
		if never -= t.count; t.sure {
			unsure -= t.count
		} else {
			kinds = append(kinds, t)
		}
	}
	missed, first := firstHits(b, append(kinds, tickets{count: never}), int(min(int64(draws), unsure)))
	b.Spend(4 * draws)
	h := make([]marginal, draws)
	for k := range h {
		h[k] = marginal{hit: 1, sure: int64(k) >= unsure}
		if !h[k].sure && missed[k] > 0 {
			h[k].hit = min(1, (float64(pool-unsure)+float64(unsure-int64(k))*first[k]/missed[k])/float64(pool-int64(k)))
		}
	}
	return h
}

// firstHits returns, for each k below draws, the chance that k tickets in random
// order all miss, and that they do and the next one hits.
//
// Tickets of one kind are independent tries. Each further one is shuffled in: it
// is among the first k, or the next, or later.
func firstHits(b *markov.Budget, kinds []tickets, draws int) (missed, first []float64) {
	slices.SortStableFunc(kinds, func(x, y tickets) int { return cmp.Compare(y.count, x.count) })
	missed, first = make([]float64, draws+1), make([]float64, draws+1)
	for k, p := 0, 1.0; k <= draws; k, p = k+1, markov.Flush(p*(1-kinds[0].hit)) {
		missed[k], first[k] = p, p*kinds[0].hit
	}
	n := kinds[0].count
	for _, t := range kinds[1:] {
		for range t.count {
			n++
			last, each := int(min(n, int64(draws))), 1/float64(n)
			b.Spend(4*last + 4)
			for k := last; k > 0; k-- {
				among, later := float64(k)*each*(1-t.hit), float64(n-int64(k))*each
				first[k] = markov.Flush(among*first[k-1] + each*t.hit*missed[k] + float64(n-int64(k)-1)*each*first[k])
				missed[k] = markov.Flush(among*missed[k-1] + later*missed[k])
			}
			first[0] = each*t.hit + float64(n-1)*each*first[0]
		}
	}
	return missed, first
}
