package odds

import (
	"iter"
	"math"
	"math/bits"
	"slices"
)

// A slotSet is a bitmap of the slots of a model with no trailing zeros, so that equal
// sets are equal strings.
type slotSet string

func setOf(slots ...int) slotSet {
	if len(slots) == 0 {
		return ""
	}
	bitmap := make([]byte, slices.Max(slots)/8+1)
	for _, slot := range slots {
		bitmap[slot/8] |= 1 << (slot % 8)
	}
	return slotSet(bitmap)
}

func (s slotSet) has(slot int) bool { return slot/8 < len(s) && s[slot/8]>>(slot%8)&1 == 1 }

func (s slotSet) union(t slotSet) slotSet {
	if len(s) < len(t) {
		s, t = t, s
	}
	if t == "" || s == t {
		return s
	}
	bitmap := []byte(s)
	for i := range len(t) {
		bitmap[i] |= t[i]
	}
	return slotSet(bitmap)
}

func (s slotSet) meets(t slotSet) bool {
	for i := range min(len(s), len(t)) {
		if s[i]&t[i] != 0 {
			return true
		}
	}
	return false
}

func (s slotSet) len() (n int) {
	for i := range len(s) {
		n += bits.OnesCount8(s[i])
	}
	return n
}

func (s slotSet) all() iter.Seq[int] { return s.below(math.MaxInt) }

func (s slotSet) below(end int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range len(s) {
			for b := s[i]; b != 0; b &= b - 1 {
				if slot := 8*i + bits.TrailingZeros8(b); slot >= end || !yield(slot) {
					return
				}
			}
		}
	}
}
