package alias

import (
	"math/rand/v2"

	"github.com/alias/alias/internal/kernel"
)

// vectorDraws is how many draws an assembly kernel makes at a time.
const vectorDraws = 8

func init() {
	kernel.Vector, kernel.PrefetchFrom = detectVector()
	kernel.UseVector = kernel.Vector != ""
	kernel.Inject = func(src rand.Source, words []uint32) {
		r := src.(*Rand)
		r.seedIfZero()
		r.ahead = -copy(r.words[bufferWords-len(words):], words)
	}
	kernel.Skip = func(src rand.Source, n int) {
		for r := src.(*Rand); n > 0; {
			skipped := len(r.peek(n))
			r.ahead += skipped
			n -= skipped
		}
	}
}

// Kernel names the code that makes batch draws on this CPU: "avx2", "neon" or
// "generic". All three draw the same items. The purego build tag, or
// GODEBUG=cpu.avx2=off, selects the generic one.
func Kernel() string {
	if kernel.UseVector {
		return kernel.Vector
	}
	return kernel.Generic
}

// generate advances every lane until words is full.
func generate(l *lanes, words *[bufferWords]uint32) {
	if kernel.UseVector {
		generateVector(l, words)
	} else {
		generateGeneric(l, words)
	}
}

// pick maps up to bufferWords words to items, and reports whether it marked any.
func pick(t *Table, words []uint32, dst []int, m *marks) (marked bool) {
	done := 0
	if kernel.UseVector && len(words) >= vectorDraws {
		done = len(words) &^ (vectorDraws - 1)
		marked = pickVector(t, words[:done], &dst[0], m, len(t.quick) >= kernel.PrefetchFrom)
		if done == len(words) {
			return marked
		}
	}
	return pickGeneric(t, words, dst, done, m) || marked
}

// pickBank is pick with a table for each word. If an index is out of range, it
// says so and writes nothing from that index on.
func pickBank(b *Bank, words []uint32, dst, which []int, m *marks) (marked, inRange bool) {
	done := 0
	if kernel.UseVector && len(words) >= vectorDraws {
		done = len(words) &^ (vectorDraws - 1)
		marked, inRange = pickBankVector(b, words[:done], &dst[0], &which[0], m, len(b.quick) >= kernel.PrefetchFrom)
		if done == len(words) || !inRange {
			return marked, inRange
		}
	}
	markedRest, inRange := pickBankGeneric(b, words, dst, which, done, m)
	return marked || markedRest, inRange
}
