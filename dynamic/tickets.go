package dynamic

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unsafe"
)

// A group's room is the worth of its tickets over the power of two that starts
// its octave, times 2^roomBits. That puts coin·room on the scale of head·len.
// Rooms stay below 2^54: a group is worth under 2^32 such powers, and so is a
// ticket, or the group would be part of the tail.
const (
	roomBits     = 31 - coinBits
	maxRoomShift = roomBits + nearBelow
)

// A lottery chooses a group in one step. All tickets are worth the same, and
// each group holds enough of them to cover its items at their level's bound.
// The levels too light to deserve a ticket each share theirs, as the tail.
type lottery struct {
	tickets    []uint16 // indexes in Table.groups
	maxTickets int      // more call for a deal
	unit       int      // the octave that starts at a ticket's worth
	tailLevel  level    // the highest level in the tail

	// What the weights have gained since the deal: those above the tail, and those
	// in it that are near a ticket's worth.
	change, tailChange fixed

	minChange int64 // a change.hi below it calls for a deal

	shortcuts
}

// need returns the room that count items of a level take.
func need(l level, count uint32) uint64 { return uint64(count) * l.bound() << (roomBits - stepBits) }

// roomShift returns log2 of the room that one ticket gives a level.
func (lot *lottery) roomShift(l level) int { return lot.unit - l.octave() + roomBits }

// fallen reports whether the weights have lost so much that a deal is due.
func (lot *lottery) fallen() bool { return int64(lot.change.hi) < lot.minChange }

// inTail returns a mask: all ones for a level in the tail, and otherwise 0.
func (lot *lottery) inTail(l level) int64 { return int64(l-lot.tailLevel-1) >> 63 }

// cover adds the tickets that a group lacks, unless that would make too many.
// It reports whether the group then has enough. l is near a ticket's worth.
func (t *Table) cover(index uint, l level) bool {
	g, n := &t.groups[index], len(t.tickets)
	shift := uint(t.roomShift(l)) % 64
	lack := -min(int64(g.room-need(l, g.len))>>shift, 0) // rounded up
	if lack > int64(t.maxTickets-n) {
		return false
	}
	g.room += uint64(lack) << shift
	t.tickets = t.tickets[:n+int(lack)]
	fill(t.tickets, n, fourTickets(index))
	return true
}

// fillBlock is so many tickets that most groups take one block, which the
// processor can predict.
const fillBlock = 32

// fourTickets returns four tickets for one group, side by side.
func fourTickets(index uint) uint64 { return uint64(index) * 0x0001_0001_0001_0001 }

// fill repeats four tickets over s[from:], and up to fillBlock elements past the end of s.
func fill(s []uint16, from int, four uint64) {
	for {
		// The compiler would not join so many stores of two bytes.
		b := (*[2 * fillBlock]byte)(unsafe.Pointer(&s[from : from+fillBlock][0]))
		binary.NativeEndian.PutUint64(b[0:], four)
		binary.NativeEndian.PutUint64(b[8:], four)
		binary.NativeEndian.PutUint64(b[16:], four)
		binary.NativeEndian.PutUint64(b[24:], four)
		binary.NativeEndian.PutUint64(b[32:], four)
		binary.NativeEndian.PutUint64(b[40:], four)
		binary.NativeEndian.PutUint64(b[48:], four)
		binary.NativeEndian.PutUint64(b[56:], four)
		if from += fillBlock; from >= len(s) {
			return
		}
	}
}

// deal hands out all tickets anew. It takes bounded time: there are under ten
// thousand tickets, and as few levels.
func (t *Table) deal() {
	t.settle(&t.sum)
	t.change, t.tailChange = fixed{}, fixed{}
	if t.live == 0 {
		t.discardTickets()
		return
	}

	// More tickets waste less in rounding up, and take longer to deal.
	ticketBits := min(bits.Len32(t.live)/2+4, maxTicketBits)
	t.unit = t.sum.bitLen(t.base+level(len(t.groups))) - 1 - sumPad - ticketBits
	if t.maxTickets = mostTickets(ticketBits); t.maxTickets+fillBlock > cap(t.tickets) {
		t.tickets = make([]uint16, 0, t.maxTickets+fillBlock)
	}

	lowest, rest := t.dealAboveTail()
	t.tailLevel = min(lowest-1, t.highestSharing(rest))
	*t.tail() = group{len: rest}
	t.cover(tailIndex, t.tailLevel)
	t.findShortcuts()

	// The next deal is due when the tickets have grown, or the total has fallen,
	// by one part in slack. That weighs rejections against deals, and updates
	// move the total of a small table more.
	slack := uint32(max(ticketBits-4, 2))
	t.maxTickets = len(t.tickets) + int(uint32(len(t.tickets))/slack)
	t.minChange = -int64(uint32(t.sum.from(uint(t.unit+sumPad)))/slack) << (fixedPoint - 64)
}

const maxTicketBits = 11

// mostTickets bounds the tickets between two deals. The total is under
// 2<<ticketBits tickets. Bounds add up to 1/steps to that, rounding up adds under
// half of 1<<ticketBits, and then comes the slack.
func mostTickets(ticketBits int) int { return 5 << ticketBits }

func (t *Table) discardTickets() {
	for w, unseen := range t.inUse {
		for ; unseen != 0; unseen &= unseen - 1 {
			t.groups[64*w+bits.TrailingZeros64(unseen)].room = 0
		}
		t.inUse[w] = 0
	}
	if len(t.groups) > 0 {
		t.tail().room = 0
	}
	t.lottery = lottery{tickets: t.tickets[:0]}
}

// dealAboveTail gives the groups their tickets, heaviest first, until one ticket
// would cover the rest of the items. It returns the last level that it dealt to.
func (t *Table) dealAboveTail() (lowest level, rest uint32) {
	rest, t.tickets = t.live, t.tickets[:0]
	for w := len(t.inUse) - 1; w >= 0; w-- {
		for unseen := t.inUse[w]; unseen != 0; {
			bit := uint(bits.Len64(unseen) - 1)
			unseen &^= 1 << (bit % 64)
			index := 64*uint(w) + bit
			g, l := &t.groups[index], t.base+level(index)
			shift := uint(t.roomShift(l))
			if shift > maxRoomShift {
				if int(shift) > 0 {
					return lowest, rest
				}
				shift = 0 // The group is far above the total, so it is empty.
			}
			shift %= 64
			each := need(l, 1)
			if (each*uint64(rest)-1)>>shift == 0 || rest == 0 {
				return lowest, rest
			}
			count := -(-int64(each*uint64(g.len)) >> shift)
			g.room = uint64(count) << shift
			lowest, rest = l, rest-g.len
			t.inUse[w] &^= uint64(count-1) >> 63 << (bit % 64) // if it is empty
			n := len(t.tickets)
			t.tickets = t.tickets[:n+int(count)]
			fill(t.tickets, n, fourTickets(index))
		}
	}
	return lowest, rest
}

// highestSharing returns the highest level at which one ticket covers count items.
func (lot *lottery) highestSharing(count uint32) level {
	// Rounding never takes the quotient across a bound. With no items it is +Inf.
	share := math.Float64bits(1 / float64(count))
	return level(int(share>>(fracBits-stepBits))+(lot.unit-1023)*steps) - 1
}
