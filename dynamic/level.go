package dynamic

import (
	"math"
	"math/bits"
)

const (
	stepBits = 2
	steps    = 1 << stepBits // levels in an octave

	fracBits = 52 // of a float64

	minNormal = 1 << fracBits // the bits of the smallest normal float64

	// Octave k holds the weights above 2^(k-octaveBias), up to twice that.
	octaveBias = 1075

	firstNormalLevel level = (octaveBias - 1022) * steps
	topLevel         level = (octaveBias+1024)*steps - 1
)

// A rank is a positive weight in a form that treats subnormals like any other
// number: an octave, and 52 bits of fraction. It is one less than the weight's
// own bits would be, so that a weight such as 1 or 10 is the top of its level
// and is never rejected, rather than the bottom of the next.
type rank uint64

// rankOf takes the bits of a positive float64.
func rankOf(weight uint64) rank {
	if weight < minNormal {
		top := uint64(bits.Len64(weight))
		return rank((top-1)<<fracBits + weight<<(fracBits+1-top) - 1)
	}
	return normalRank(weight)
}

// normalRank is rankOf for a normal number. Any other bits get a level that is
// below firstNormalLevel, or topLevel or above.
func normalRank(weight uint64) rank { return rank(weight + (octaveBias-1023)<<fracBits - 1) }

func (r rank) level() level { return level(r >> (fracBits - stepBits)) }

// significand returns s such that the weight is s·2^(octave-octaveBias-52).
func (r rank) significand() uint64 { return uint64(r)&(1<<fracBits-1) + 1<<fracBits + 1 }

// head returns h such that the weight lies in (h, h+1]·2^(octave-octaveBias-31).
func (r rank) head() uint32 { return uint32(r>>(fracBits-31)) | 1<<31 }

// A level is one of the equal steps that each octave is cut into.
type level int

func (l level) octave() int { return int(l >> stepBits) }
func (l level) step() int   { return int(l & (steps - 1)) }

// bound returns the level's greatest weight, counted in steps of its octave.
func (l level) bound() uint64 { return uint64(steps + l.step() + 1) }

// A levelRange is count levels, from first on.
type levelRange struct {
	first level
	count uint
}

func levelsBetween(first, end level) levelRange { return levelRange{first, uint(max(end-first, 0))} }

func (r levelRange) has(l level) bool { return uint(l-r.first) < r.count }

// weightBits returns the bits of a valid weight, with -0 as 0.
func weightBits(weight float64) uint64 { return math.Float64bits(math.Abs(weight)) }

func valid(weight float64) bool { return weight >= 0 && weight <= math.MaxFloat64 }
