//go:build !race

package race

// Enabled says whether the race detector is in the build.
const Enabled = false

// Read does nothing without the race detector.
func Read[E any]([]E) {}

// Write does nothing without the race detector.
func Write[E any]([]E) {}
