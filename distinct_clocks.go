package alias

import (
	"math"
	"slices"
)

// drawByClocks fills dst with distinct items that are not in drawn, in one pass over the
// table and with no memory beyond the stack.
//
// Let each item arrive after an exponential time whose rate is its probability:
// the order of arrival is a draw without replacement. An item's probability is
// spread over parts of columns, but the earliest of several exponential times is
// exponential with the sum of their rates, so each part can run by itself.
func (t *Table) drawByClocks(r *Rand, dst []int, seen *fewItems, drawn []int) {
	var all [fewDistinct]float64
	times := all[:len(dst)] // of the leaders in dst, earliest first
	for i := range dst {
		dst[i], times[i] = -1, math.Inf(1)
	}
	last := len(dst) - 1
	run := func(item int, rate float64) {
		if rate == 0 || seen.has(item, drawn) {
			return
		}
		// An exponential is at least its first word, which rules most parts out.
		word := r.Uint32()
		if float64(word)*0x1p-32 >= rate*times[last] {
			return
		}
		time := exponential(word, r) / rate
		place := slices.Index(dst, item)
		if place < 0 {
			place = last
		}
		if time >= times[place] {
			return
		}
		for ; place > 0 && time < times[place-1]; place-- {
			dst[place], times[place] = dst[place-1], times[place-1]
		}
		dst[place], times[place] = item, time
	}
	for column, accept := range t.accept {
		run(column, float64(accept))
		run(int(t.alias[column]), 1-float64(accept))
	}
}

// exponential returns an exponential variate of mean 1 by von Neumann's method,
// which needs no logarithm and so is the same on every architecture: a run of
// falling uniforms below x has an even length with probability e^-x.
func exponential(word uint32, r *Rand) float64 {
	for whole := 0.0; ; whole++ {
		x := uniform(word, r)
		even := true
		for previous := x; ; even = !even {
			next := uniform(r.Uint32(), r)
			if next >= previous {
				break
			}
			previous = next
		}
		if even {
			return whole + x
		}
		word = r.Uint32()
	}
}

// uniform returns a number in [0,1] that starts with word. It has at least 40
// significant bits however small it is, which gives rare items their due.
func uniform(word uint32, r *Rand) float64 {
	x, unit := float64(word), 0x1p-32
	for x < 0x1p40 && unit > 0x1p-256 {
		x = float64(x*0x1p32) + float64(r.Uint32())
		unit *= 0x1p-32
	}
	return float64(x * unit)
}
