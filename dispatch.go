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

// vectorPart returns how many of n draws are for the assembly. A few cost less
// in Go than the call does.
func vectorPart(n int) int {
	if n < 2*vectorDraws || !kernel.UseVector {
		return 0
	}
	return n &^ (vectorDraws - 1)
}

func shouldPrefetch(quick []uint32) bool { return len(quick) >= kernel.PrefetchFrom }
