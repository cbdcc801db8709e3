package alias

import (
	"github.com/alias/alias/internal/kernel"
)

// vectorDraws is how many draws an assembly kernel makes at a time.
const vectorDraws = 8

func init() {
	vector, prefetchFrom := detectVector()
	kernel.Available = append([]kernel.ID{kernel.Generic}, vector...)
	kernel.Active, kernel.PrefetchFrom = kernel.Available[len(vector)], prefetchFrom
}

// Kernel names the code that makes batch draws on this CPU: "avx2", "neon" or
// "generic". All three draw the same items. The purego build tag, or
// GODEBUG=cpu.avx2=off, selects the generic one.
func Kernel() string { return kernel.Active.String() }

// generate advances every lane until words is full.
func generate(l *lanes, words *[bufferWords]uint32) {
	if kernel.Active != kernel.Generic {
		generateVector(l, words)
	} else {
		generateGeneric(l, words)
	}
}

// vectorPart returns how many of n draws are for the assembly. A few cost less
// in Go than the call does.
func vectorPart(n int) int {
	if n < 2*vectorDraws || kernel.Active == kernel.Generic {
		return 0
	}
	return n &^ (vectorDraws - 1)
}

func shouldPrefetch(quick []uint32) bool { return len(quick) >= kernel.PrefetchFrom }
