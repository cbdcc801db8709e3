package rows

import (
	"math"
	"math/bits"

	"github.com/alias/alias/internal/portable"
	"github.com/alias/alias/internal/simd"
)

// Cuts keep few items of a wide row. So the sieve first finds a floor that all of those
// must reach, from the greatest number in each block of 64, and lists the items that
// reach it. The cuts and the draw then work on that shortlist. Items that weigh
// nothing never change a draw, so it gives the item that the whole row would.

// drawShortlist cuts the chunk's row i and draws from it, unless it is bad.
func (s *sieve[F]) drawShortlist(scratch *Scratch, items *simd.Chunk, logProbs []float32, i int, row []F, word uint32, more More) (ok bool) {
	peak, ok := s.survey(row)
	if !ok {
		return false
	}
	item, probability := simd.NoItem, 0.0
	if peak > s.none {
		weights := s.sift(row, peak)
		drawPlain(scratch, s.items, weights, len(weights), []uint32{word}, func(_, n int) uint64 { return more(i, n) })
		if item = nthMember(s.listed, int(s.items[0])); logProbs != nil {
			probability = float64(weights[s.items[0]]) / definedTotal(weights, s.listed)
		}
	}
	if items[i] = uint32(item); logProbs != nil {
		logProbs[i] = float32(portable.Log(probability))
	}
	return true
}

// survey fills s.maxima, and returns the row's greatest number. It is not ok if one is bad.
func (s *sieve[F]) survey(row []F) (peak F, ok bool) {
	// The first sixteenth of the row gives a floor, and then the first quarter a higher
	// one. A floor spares the rest of the row some work.
	done, floor := 0, s.none
	for _, blocks := range [...]int{len(s.maxima) / 16, len(s.maxima) / 4} {
		if s.K > blocks/2 {
			continue
		}
		if !simd.Maxima(s.maxima[done:], row[64*done:64*blocks], s.none, floor) {
			return 0, false
		}
		done, floor = blocks, s.kth(s.maxima[:blocks], s.K)
	}
	if !simd.Maxima(s.maxima[done:], row[64*done:], s.none, floor) {
		return 0, false
	}
	maxima := s.maxima
	for ; len(maxima) > 1; maxima = s.keys[:simd.Words(len(maxima))] {
		simd.Maxima(s.keys, maxima, s.none, s.none)
	}
	return maxima[0], float64(maxima[0]) <= math.MaxFloat64
}

// sift returns the weights of a shortlist that has been cut, and leaves its items in s.listed.
func (s *sieve[F]) sift(row []F, peak F) []F {
	floor := s.none
	switch {
	case s.K < len(row):
		// K blocks have an item that reaches the Kth greatest of their maxima.
		if s.K <= len(s.maxima) {
			floor = s.kth(s.maxima, s.K)
		}
	case s.P < 1:
		if weights := s.siftNucleus(row, peak); weights != nil {
			return weights
		}
	default:
		floor = s.floorAt(peak, float64(s.MinP))
	}
	s.listFrom(row, floor)
	return s.cut(simd.Compress(s.list, row, s.listed), peak, nil)
}

// siftNucleus is sift for a cut by P that keeps a small part of the row. It lowers the
// floor until the shortlist surely holds enough, or gives up and returns nil.
func (s *sieve[F]) siftNucleus(row []F, peak F) []F {
	var total estimate
	for share := 0x1p-8; share >= 0x1p-24 && s.listFrom(row, s.floorAt(peak, share)) <= len(row)/8; share /= 16 {
		if total.value == 0 {
			total = s.estimateTotal(row, peak)
		}
		if weights := s.cut(simd.Compress(s.list, row, s.listed), peak, &total); weights != nil {
			return weights
		}
	}
	return nil
}

// floorAt returns a number that each item reaches if it weighs the given share of the heaviest.
func (s *sieve[F]) floorAt(peak F, share float64) F {
	if s.temperature == 0 {
		return F(share * float64(peak))
	}
	const spare = 0.01 // far more than the formula's error
	return F(max(float64(peak)+float64(s.temperature)*(math.Log(share)-spare), -math.MaxFloat32))
}

// listFrom makes s.listed the items that reach floor, and returns how many they are. It leaves
// out those that weigh nothing, and those that only equal the floor after K are listed.
func (s *sieve[F]) listFrom(row []F, floor F) (n int) {
	clear(s.listed)
	simd.Compare(s.above, s.equal, s.maxima, floor)
	var equal [64]uint64
	for i, higher := range s.above[:simd.Words(len(s.maxima))] {
		for blocks := higher | s.equal[i]; blocks != 0; {
			ties, most := floor > s.none && n < s.K, simd.Words(s.K-n)
			if !ties {
				if blocks, most = blocks&higher, 64; blocks == 0 {
					break
				}
			}
			// Blocks that follow one another are compared at once.
			skipped := bits.TrailingZeros64(blocks)
			run := min(bits.TrailingZeros64(^(blocks >> skipped)), most)
			blocks &= math.MaxUint64 << (skipped + run)
			first := 64*i + skipped
			listed := s.listed[first:][:run]
			nAbove, nEqual := simd.Compare(listed, equal[:], row[64*first:min(64*(first+run), len(row))], floor)
			if n += nAbove; ties {
				for j := range listed {
					listed[j] |= equal[j]
				}
				n += nEqual
			}
		}
	}
	return n
}

// nthMember returns the item of a set that has n others before it.
func nthMember(set []uint64, n int) int {
	i := 0
	for ; n >= bits.OnesCount64(set[i]); i++ {
		n -= bits.OnesCount64(set[i])
	}
	word := set[i]
	for range n {
		word &= word - 1
	}
	return 64*i + bits.TrailingZeros64(word)
}

// definedTotal adds up a shortlist's weights in the order that a log-probability is
// defined by, which depends on their places in the row.
func definedTotal[F simd.Float](weights []F, listed []uint64) (total float64) {
	const run = simd.Run / 64 // in words
	for ; len(listed) > 0; listed = listed[min(run, len(listed)):] {
		var sums [4]float64
		for i, word := range listed[:min(run, len(listed))] {
			if word == 0 {
				continue
			}
			var blocks [2][2]float64 // of the even and the odd places
			for ; word != 0; word &= word - 1 {
				place := bits.TrailingZeros64(word)
				blocks[place/simd.Block%2][place%2] += float64(weights[0])
				weights = weights[1:]
			}
			sums[2*i%4] += blocks[0][0] + blocks[0][1]
			sums[(2*i+1)%4] += blocks[1][0] + blocks[1][1]
		}
		total += (sums[0] + sums[1]) + (sums[2] + sums[3])
	}
	return total
}
