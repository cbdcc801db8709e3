//go:build !purego

package kernel

import (
	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/cpu"
)

func init() {
	x := &cpu.X86
	if !x.HasAVX2 || !x.HasFMA {
		return
	}
	Available, Active = append(Available, AVX2), AVX2
	// The CPUs without VBMI2, Skylake to Cooper Lake, are those that slow the whole
	// core down for 512-bit work.
	if x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512BW && x.HasAVX512VL && x.HasBMI2 && x.HasAVX512VBMI && x.HasAVX512VBMI2 {
		Available, Active = append(Available, AVX512), AVX512
	}
	// Prefetching costs a pass. It pays once the 4-byte cells are eight times the
	// size of the second-level cache, and nowhere did it pay below 8 MiB.
	PrefetchFrom = 2 * max(cpuid.CPU.Cache.L2, 1<<20)
}
