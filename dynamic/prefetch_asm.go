//go:build (amd64 || arm64) && !purego

package dynamic

// prefetch starts loading the cells into the cache, and does not wait for them.
// There must be at least one.
//
//go:noescape
func prefetch(cells []*uint32)
