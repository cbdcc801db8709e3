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
	// Prefetching costs a pass. It pays once the 4-byte cells are eight times the
	// size of the second-level cache, and nowhere did it pay below 8 MiB.
	return "avx2", 2 * max(cpuid.CPU.Cache.L2, 1<<20)
}
