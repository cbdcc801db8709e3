package dynamic

import (
	"math/bits"
	"math/rand/v2"

	"github.com/alias/alias"
)

// An attempt cuts a value, two words, in three. From the top: the bits that
// choose a ticket, the first bits of the coin, and 32 bits that choose a member.
const (
	ticketWidth = 22
	coinBits    = 10
)

// Sample draws an item, each with probability exactly its weight over the sum
// of all weights. If nothing has weight it returns 0, false and leaves r alone.
// A nil r means fresh randomness, on any goroutine.
func (t *Table) Sample(r *alias.Rand) (i int, ok bool) {
	if len(t.tickets) == 0 {
		return 0, false
	}
	if r == nil {
		return t.sampleFresh()
	}
	for {
		// The common cases of attempt, as in quickAttempts. Calls would cost a
		// good part of the draw, even one to Uint64.
		x := uint64(r.Uint32()) | uint64(r.Uint32())<<32
		n := uint64(len(t.tickets))
		ticket := x >> (64 - ticketWidth) * n
		index := t.tickets[ticket>>ticketWidth]
		g := &t.groups[index]
		count := uint64(g.len)
		place := uint64(uint32(x)) * count
		if ticket%(1<<ticketWidth) >= n && uint32(place) > g.len && index != tailIndex {
			m := t.members[g.start+int(place>>32)]
			coinEnd := (x>>32%(1<<coinBits) + 1) * g.room
			if coinEnd <= uint64(m&^t.indexMask)*count {
				return int(m & t.indexMask), true
			}
			if coinEnd-g.room > (uint64(m|t.indexMask)+1)*count {
				continue
			}
		} else if count == 0 {
			continue
		}
		if i, ok := t.attempt(x, &source{rand: r}); ok {
			return i, true
		}
	}
}

// sampleFresh is Sample for a nil Rand, whose Uint64 is fresh randomness.
func (t *Table) sampleFresh() (i int, ok bool) {
	var fresh source
	for !ok {
		i, ok = t.attempt(fresh.next(), &fresh)
	}
	return i, true
}

// Fill sets each element of dst to a draw. It gives the same items as a loop of
// [Table.Sample] and leaves r in the same state, but is faster on a table too
// large for the caches. If nothing has weight it returns false and changes
// neither dst nor r. A nil r means fresh randomness, on any goroutine.
func (t *Table) Fill(r *alias.Rand, dst []int) (ok bool) {
	if len(t.tickets) == 0 {
		return false
	}
	const worthBatching = 8 // the draws that repay seeding a Rand, or reading ahead
	if r == nil && len(dst) >= worthBatching {
		r = alias.NewStream(rand.Uint64(), rand.Uint64())
	}
	if len(t.items) > cachedMembers && len(dst) >= worthBatching {
		t.fillReadingAhead(r, dst)
		return true
	}
	for k := range dst {
		dst[k], _ = t.Sample(r)
	}
	return true
}

// fillReadingAhead makes attempts a chunk at a time, to overlap their cache misses.
func (t *Table) fillReadingAhead(r *alias.Rand, dst []int) {
	var buffer [chunk]uint64
	for len(dst) > 0 {
		// Each draw takes at least one value, so all of these will be used.
		values := buffer[:min(chunk, len(dst))]
		for k := range values {
			values[k] = uint64(r.Uint32()) | uint64(r.Uint32())<<32
		}
		t.prefetchMembers(values)
		for len(values) > 0 {
			used, drawn := t.quickAttempts(values, dst)
			if values, dst = values[used:], dst[drawn:]; len(values) > 0 {
				src := source{values[1:], r}
				if i, ok := t.attempt(values[0], &src); ok {
					dst[0], dst = i, dst[1:]
				}
				values = src.ahead
			}
		}
	}
}

// quickAttempts makes an attempt with each value, until one needs the full
// definition. dst is at least as long as values.
func (t *Table) quickAttempts(values []uint64, dst []int) (used, drawn int) {
	for k, x := range values {
		n, mask := uint64(len(t.tickets)), uint64(t.indexMask)
		ticket := x >> (64 - ticketWidth) * n
		index := t.tickets[ticket>>ticketWidth]
		g := &t.groups[index]
		count := uint64(g.len)
		place := uint64(uint32(x)) * count
		if ticket%(1<<ticketWidth) < n || uint32(place) <= g.len || index == tailIndex {
			return k, drawn
		}
		m := uint64(t.members[g.start+int(place>>32)])
		coinEnd := (x>>32%(1<<coinBits) + 1) * g.room
		// The margin wraps around if the item is accepted, and is small only if
		// the coin is too near the weight for these bits to tell.
		margin, accepted := bits.Sub64(coinEnd-1, m&^mask*count, 0)
		if margin < g.room+(mask+1)*count {
			return k, drawn
		}
		// A rejected item is overwritten, which is cheaper than a branch.
		dst[drawn] = int(m & mask)
		drawn += int(accepted)
	}
	return len(values), drawn
}

// A source is a Rand, and the values that were read from it early.
type source struct {
	ahead []uint64
	rand  *alias.Rand
}

func (s *source) next() (x uint64) {
	if len(s.ahead) == 0 {
		return s.rand.Uint64()
	}
	x, s.ahead = s.ahead[0], s.ahead[1:]
	return x
}

// attempt is the definition of one try at a draw, starting from the value x.
//
// With T tickets, it takes a group that holds k of them with probability k/T,
// one of its m items with probability 1/m, and accepts that item, of weight w,
// with probability w·m/(k·unit). The product is w/(T·unit) for every item.
func (t *Table) attempt(x uint64, src *source) (i int, ok bool) {
	// Both choices skip the few values that would bias them (Lemire's method).
	n := uint64(len(t.tickets))
	ticket := x >> (64 - ticketWidth) * n
	if ticket%(1<<ticketWidth) < 1<<ticketWidth%n {
		return 0, false
	}
	index := t.tickets[ticket>>ticketWidth]
	g := &t.groups[index]
	if g.len == 0 {
		return 0, false
	}
	place := uint64(uint32(x)) * uint64(g.len)
	for uint32(place) < -g.len%g.len {
		place = uint64(uint32(src.next())) * uint64(g.len)
	}
	place >>= 32

	coin := x >> 32 % (1 << coinBits)
	if index != tailIndex {
		i = int(t.members[g.start+int(place)] & t.indexMask)
	} else if i, ok = t.tailItem(uint32(place), coin); !ok {
		return 0, false
	}
	rank := rankOf(t.items[i].weight())
	tickets := g.room >> t.roomShift(max(rank.level(), t.tailLevel))
	hi, lo := bits.Mul64(rank.significand(), uint64(g.len))
	return i, below(coin, src, hi, lo, t.unit-rank.level().octave()+fracBits, tickets)
}

// tailItem returns the item at a place in the tail, counting from the heaviest
// level. It gives up once the levels are so light that the coin must reject
// them, which bounds the expected walk.
func (t *Table) tailItem(place uint32, coin uint64) (i int, ok bool) {
	for l := t.tailLevel; coin == 0 || l >= t.tailLevel-coinBits*steps; l-- {
		g := t.group(l)
		if place < g.len {
			return int(t.members[g.start+int(place)] & t.indexMask), true
		}
		place -= g.len
	}
	return 0, false
}

// below reports whether a uniform real number in [0,1) is less than
// hi:lo / 2^point / divisor. The number starts with the bits of coin and goes on
// with the top halves of values from src, read only while the two still agree.
func below(coin uint64, src *source, hi, lo uint64, point int, divisor uint64) bool {
	// Long division, one digit of the quotient for each of the coin.
	point -= coinBits
	remainder := shiftRight(hi, lo, point)
	for coin == remainder/divisor {
		point -= 32
		remainder = remainder%divisor<<32 | shiftRight(hi, lo, point)%(1<<32)
		coin = src.next() >> 32
	}
	return coin < remainder/divisor
}

// shiftRight returns the low 64 bits of hi:lo >> n. A negative n shifts left.
func shiftRight(hi, lo uint64, n int) uint64 {
	switch {
	case n < 0:
		return lo << -n
	case n < 64:
		return lo>>n | hi<<(64-n)
	}
	return hi >> (n - 64)
}
