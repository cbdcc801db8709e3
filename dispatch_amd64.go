//go:build !purego

package alias

import (
	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/cpu"
)

func detectVector() (name string, prefetchFrom int) {
	if !cpu.X86.HasAVX2 {
		return "", 0
	}
	level2 := cpuid.CPU.Cache.L2
	if level2 <= 0 {
		level2 = 512 << 10
	}
	// Prefetching costs a pass, and pays once the 4-byte cells are several times
	// the size of the cache.
	return "avx2", 2 * level2
}
