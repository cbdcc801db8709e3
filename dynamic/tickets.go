package dynamic

import "math/bits"

// A group's room is the worth of its tickets over the power of two that starts
// its octave, times 2^roomBits. That puts coin·room on the scale of head·len.
// Rooms stay below 2^54: a group is worth under 2^32 such powers, and so is a
// ticket, or the group would be part of the tail.
const roomBits = 31 - coinBits

// A lottery chooses a group in one step. All tickets are worth the same, and
// each group holds enough of them to cover its items at their level's bound.
// The levels too light to deserve a ticket each share theirs, as the tail.
type lottery struct {
	tickets    []uint16 // indexes in Table.groups; 0 is the tail
	maxTickets int
	unit       int // the octave that starts at a ticket's worth

	top       level // no level above it holds tickets
	tailLevel level // the highest level in the tail
	tail      group // only len and room are used

	change    change
	minChange int64 // a change.hi below it calls for a deal
}

// need returns the room that count items of a level take.
func need(l level, count uint32) uint64 { return uint64(count) * l.bound() << (roomBits - stepBits) }

// roomShift returns log2 of the room that one ticket gives a level.
func (lot *lottery) roomShift(l level) int { return lot.unit - l.octave() + roomBits }

// fallen reports whether the weights have lost so much that a deal is due.
func (lot *lottery) fallen() bool { return int64(lot.change.hi) < lot.minChange }

// cover adds the tickets that g lacks, unless that would make too many.
// It reports whether g then has enough.
func (lot *lottery) cover(g *group, index, l level) bool {
	if need(l, g.len) <= g.room {
		return true
	}
	shift := lot.roomShift(l)
	if shift < 0 {
		return false
	}
	lack := (need(l, g.len)-g.room-1)>>shift + 1
	n := len(lot.tickets)
	if lack > uint64(lot.maxTickets-n) {
		return false
	}
	g.room += lack << shift
	lot.top = max(lot.top, l)
	lot.tickets = lot.tickets[:n+int(lack)]
	fill(lot.tickets[n:cap(lot.tickets)], int(lack), uint16(index))
	return true
}

// fill sets the first n elements of s to v, and up to 8 more: in blocks, most
// groups take one turn of the loop, which the processor can predict.
func fill(s []uint16, n int, v uint16) {
	block := uint64(v) * 0x0001_0001_0001_0001
	for {
		// Written so, the compiler joins them into two stores.
		b := (*[8]uint16)(s)
		b[0], b[1], b[2], b[3] = uint16(block), uint16(block>>16), uint16(block>>32), uint16(block>>48)
		b[4], b[5], b[6], b[7] = uint16(block), uint16(block>>16), uint16(block>>32), uint16(block>>48)
		if n -= 8; n <= 0 {
			return
		}
		s = s[8:]
	}
}

// deal hands out all tickets anew. It takes bounded time: there are under ten
// thousand, and the tail starts within 45 octaves of the total.
func (t *Table) deal() {
	for l := t.top; l > max(t.tailLevel, t.base); l-- {
		t.group(l).room = 0
	}
	t.settle(&t.sum)
	t.lottery = lottery{tickets: t.tickets[:0]}
	if t.live == 0 {
		return
	}

	// More tickets waste less in rounding up, and take longer to deal.
	ticketBits := min(bits.Len32(t.live)/2+4, 11)
	t.unit = t.sum.bitLen() - 1 - sumPad - ticketBits

	// The total is under 2<<ticketBits tickets. Bounds add up to 1/steps to that,
	// rounding up adds under half of 1<<ticketBits, and then come the slack
	// and the overrun of fill.
	if t.maxTickets = 5 << ticketBits; t.maxTickets > cap(t.tickets) {
		t.tickets = make([]uint16, 0, t.maxTickets)
	}

	l := min(level(t.unit+ticketBits+1)*steps, t.base+level(len(t.groups))) - 1
	t.top = l
	rest, tickets, n := t.live, t.tickets[:cap(t.tickets)], 0
	for {
		shift := uint(t.roomShift(l)) % 64
		if need(l, rest) <= 1<<shift {
			break
		}
		g := t.group(l)
		count := int((need(l, g.len) + 1<<shift - 1) >> shift)
		g.room = uint64(count) << shift
		fill(tickets[n:], count, uint16(l-t.base))
		n += count
		rest -= g.len
		l--
	}
	t.tickets, t.tailLevel, t.tail.len = tickets[:n], l, rest
	t.cover(&t.tail, 0, l)

	// The next deal is due when the tickets have grown, or the total has fallen,
	// by one part in slack. That weighs rejections against deals, and updates
	// move the total of a small table more.
	slack := max(ticketBits-4, 2)
	t.maxTickets = len(t.tickets) + len(t.tickets)/slack
	t.minChange = -int64(t.sum.from(t.unit+sumPad)/uint64(slack)) << (changeScale - 64)
}
