//go:build !purego

package alias

import (
	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/cpu"

	"github.com/alias/alias/internal/kernel"
)

func detectVector() (vector []kernel.ID, prefetchFrom int) {
	if !cpu.X86.HasAVX2 {
		return nil, 0
	}
	// Prefetching costs a pass. It pays once the 4-byte cells are eight times the
	// size of the second-level cache, and nowhere did it pay below 8 MiB.
	return []kernel.ID{kernel.AVX2}, 2 * max(cpuid.CPU.Cache.L2, 1<<20)
}

// packBulk does pack's work on the first done cells.
func packBulk(quick []uint32, accept []float32, alias []int32, aliasMask uint32) (done int) {
	if kernel.Active == kernel.Generic {
		return 0
	}
	done = len(quick) &^ 7
	for from := 0; from < done; from += buildChunk {
		packAVX2(quick[from:min(from+buildChunk, done)], &accept[from], &alias[from], aliasMask)
	}
	return done
}

// buildChunk bounds a call into assembly, which the garbage collector cannot interrupt.
const buildChunk = 4096

//go:noescape
func packAVX2(quick []uint32, accept *float32, alias *int32, aliasMask uint32)
