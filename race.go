//go:build race

package alias

import "slices"

// The race detector cannot see into assembly, so its callers make the same
// accesses in Go. runtime.RaceReadRange would move users' slices to the heap.

func raceRead[E int | uint32](s []E) { _ = slices.Max(s) }

func raceWrite(s []int) { copy(s, s) } // a write that changes nothing
