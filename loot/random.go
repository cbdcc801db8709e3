package loot

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/alias/alias/loot/internal/plan"
)

// dice make a roll's random decisions. Which words each decision reads is part
// of the format of receipts, and never changes.
//
// None rejects a word and tries again, so no source can keep a roll going.
// A decision with one possible result reads nothing.
type dice struct{ src rand.Source }

// coin reports whether U < p, where the words are the digits of U in base 2⁶⁴.
// It is exact for every p.
func (d dice) coin(p float64) bool {
	if p >= 1 {
		return true
	}
	for p > 0 {
		p = float64(p * 0x1p64)
		digit := uint64(p)
		if word := d.src.Uint64(); word != digit {
			return word < digit
		}
		p -= float64(digit)
	}
	return false
}

// odds are a chance below 1, with the first round of its coin worked out.
type odds struct {
	digit uint64
	rest  float64
}

func newOdds(p float64) odds {
	p = float64(p * 0x1p64)
	return odds{uint64(p), p - float64(uint64(p))}
}

// within returns Min + floor(U·n) for the n numbers of the range. It reads a
// second word of U only if that could matter, which leaves a bias under 2⁻⁶⁴.
func (d dice) within(r plan.Range) int64 {
	if r.Min == r.Max {
		return r.Min
	}
	return r.Min + d.below(d.src.Uint64(), uint64(r.Max-r.Min)+1)
}

func (d dice) below(word, n uint64) int64 {
	whole, rest := bits.Mul64(word, n)
	if rest > -n {
		more, _ := bits.Mul64(d.src.Uint64(), n)
		_, carry := bits.Add64(rest, more, 0)
		whole += carry
	}
	return int64(whole)
}

// tiny is the least part of a total that a running sum and a 53-bit U resolve to
// a relative 2⁻²³.
const tiny = 0x1p-28

// choose returns the index of the candidate that hits, or plan.None.
func (d dice) choose(there []plan.Candidate, none float64) int {
	least, total := math.Inf(1), 0.0
	for i := range there {
		if share := there[i].Share; share > 0 {
			if total += share; share < least {
				least = share
			}
		}
	}
	if none > 0 {
		if total += none; none < least {
			least = none
		}
	}
	if least < total*tiny {
		return d.chooseWithTiny(there, none)
	}
	target := 0.0
	if least < total {
		target = fraction(d.src.Uint64()) * total
	}
	reached, last := 0.0, plan.None
	for i := range there {
		if share := there[i].Share; share > 0 {
			if reached += share; target < reached {
				return i
			}
			last = i
		}
	}
	if none > 0 {
		return plan.None
	}
	return last
}

func fraction(word uint64) float64 { return float64(int64(word>>11)) * 0x1p-53 }

// chooseWithTiny lets an exact coin decide between the tiny shares together and
// the rest, and then chooses on that side alone, where they are less unequal.
// Each round keeps the larger side or shrinks the total, so the rounds end.
func (d dice) chooseWithTiny(there []plan.Candidate, none float64) int {
	total := 0.0
	for i := range there {
		total += there[i].Share
	}
	total += none
	limit, small := total*tiny, 0.0
	for i := range there {
		if there[i].Share < limit {
			small += there[i].Share
		}
	}
	if none < limit {
		small += none
	}
	keepSmall := d.coin(small / total)
	for i := range there {
		if (there[i].Share < limit) != keepSmall {
			there[i].Share = 0
		}
	}
	if (none < limit) != keepSmall {
		none = 0
	}
	return d.choose(there, none)
}
