// Package allocs counts allocations for tests.
package allocs

import "testing"

// Count returns how many allocations a function makes on its second call.
// prepare returns that function, in the same state each time.
//
// The runtime counts for the whole process, and its own goroutines allocate now
// and then, as the scavenger does for its timer. An average would hide those,
// but also a slice that grows once in a while. So Count takes the least of
// several trials: what the function allocates, it allocates in each of them.
func Count(prepare func() func()) int {
	const trials = 5
	least := testing.AllocsPerRun(1, prepare())
	for trial := 1; trial < trials && least > 0; trial++ {
		least = min(least, testing.AllocsPerRun(1, prepare()))
	}
	return int(least)
}
