package build

import "math/bits"

// This file builds the same columns for many short rows. On a few items, Sum and
// Columns spend much of their time on calls and on mispredicting where loops end.
// Here the loops are fewer, and bit masks list the small and the large items.

// shortRow is the most weights that a short builds from.
const shortRow = 32

// A short is the memory to build short rows in. The caller puts a row in weights.
type short struct {
	weights [shortRow]float64
	excess  [shortRow]int64
}

// columns is [Sum] and [Columns] for the first len(accept) weights. If one is
// negative or their total is out of range, it writes nothing and reports false.
func (s *short) columns(accept []float32, alias []int32) (done bool) {
	n := len(accept)
	total := sumBlock(s.weights[:n])
	if !(total >= minTotal && total <= maxTotal) {
		return false
	}
	factor := factorFor(n, total)
	var surplus int64
	var smalls uint32
	for i := n - 1; i >= 0; i-- {
		accept[i], s.excess[i] = shareOf(s.weights[i], factor)
		surplus += s.excess[i]
		smalls = smalls<<1 | uint32(uint64(s.excess[i])>>63)
	}
	all := uint32(uint64(1)<<n - 1)
	for larges := all ^ smalls; larges != 0 && surplus != 0; larges &= larges - 1 {
		excess := &s.excess[bits.TrailingZeros32(larges)]
		cut := cutOf(*excess, surplus)
		*excess -= cut
		surplus -= cut
	}
	if surplus != 0 { // which is rare, and may change an item's kind
		trimSmall(accept, s.excess[:n], surplus)
		pair(accept, alias, s.excess[:n], make([]uint32, n, shortRow))
	} else {
		s.pair(accept, alias, smalls, all^smalls)
	}
	return true
}

func (s *short) pair(accept []float32, alias []int32, smalls, larges uint32) {
	alias = alias[:len(accept)]
	donor := bits.TrailingZeros32(larges)
	balance := s.excess[donor]
	larges &= larges - 1
	// Each step pairs one more item, as long as one is needed.
	for range len(accept) - 1 {
		spent := uint32((balance & -int64(larges)) >> 63) // all ones if the next large item takes over
		from := smalls ^ (smalls^larges)&spent
		if from == 0 {
			break
		}
		next := bits.TrailingZeros32(from)
		// x&(x-1) drops an item from the one list, and x&(x+0) leaves the other.
		smalls, larges = smalls&(smalls+^spent), larges&(larges+spent)
		// The donor's accept is stored again and again, until it is final.
		accept[donor] = acceptOf(balance)
		// A small item gets the donor as its alias. A large one becomes the donor,
		// and the alias of the old one.
		swap := (donor ^ next) & int(spent)
		donor ^= swap
		alias[next^swap] = int32(donor)
		balance += s.excess[next%shortRow]
	}
	for larges |= 1 << donor; larges != 0; larges &= larges - 1 {
		item := bits.TrailingZeros32(larges)
		accept[item], alias[item] = 1, int32(item)
	}
}
