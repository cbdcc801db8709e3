//go:build race

package race

// Enabled says whether the race detector is in the build.
const Enabled = true

// Read reads s. runtime.RaceReadRange would move users' slices to the heap.
func Read[E any](s []E) {
	var sink [16]E
	for len(s) > 0 {
		s = s[copy(sink[:], s):]
	}
}

// Write makes a write to s that changes nothing.
func Write[E any](s []E) { copy(s, s) }
