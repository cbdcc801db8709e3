//go:build purego || !(amd64 || arm64)

package dynamic

import "runtime"

// prefetch reads the cells in a loop so short that the cache misses overlap.
func prefetch(cells []*uint32) {
	var seen uint32
	for _, cell := range cells {
		seen += *cell
	}
	runtime.KeepAlive(seen)
}
