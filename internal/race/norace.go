//go:build !race

package race

// Read does nothing without the race detector.
func Read[E any]([]E) {}

// Write does nothing without the race detector.
func Write[E any]([]E) {}
