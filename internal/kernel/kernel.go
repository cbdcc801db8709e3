// Package kernel says which kernel runs, and lets this module's tests and
// benchmarks choose another.
package kernel

import (
	"math"
	"runtime"
	"slices"
)

// An ID names a kernel.
type ID uint8

// The kernels.
const (
	Generic ID = iota
	AVX2
	AVX512 // implies AVX2
	NEON
)

func (id ID) String() string { return [...]string{"generic", "avx2", "avx512", "neon"}[id] }

// These say whose assembly is in the build. A call of assembly stands behind one
// of them, so the compiler drops it elsewhere, and the function needs no stub.
// Test them in an if statement: a build for a debugger keeps the cases of a switch.
const (
	AMD64 = assembly && runtime.GOARCH == "amd64"
	ARM64 = assembly && runtime.GOARCH == "arm64"
)

// LongestCall bounds the elements of a call into assembly, which the garbage
// collector cannot interrupt.
const LongestCall = 4096

var (
	// Available lists the kernels that this CPU can run, from the portable one to the fastest.
	Available = []ID{Generic}

	// Active is the kernel that runs.
	Active ID

	// PrefetchFrom is the number of columns from which a kernel prefetches.
	PrefetchFrom = math.MaxInt
)

// HasVector reports whether the active kernel is any but the portable one. That kernel
// may lack a step, so a step also tests for the architectures that have it.
func HasVector() bool { return Active != Generic }

// HasAVX512 reports whether the active kernel is the AVX-512 one.
func HasAVX512() bool { return Active == AVX512 }

// With runs f on the given kernel. Nothing else may be drawing meanwhile.
func With(id ID, f func()) {
	if !slices.Contains(Available, id) {
		panic("kernel: this CPU cannot run " + id.String())
	}
	defer func(was ID) { Active = was }(Active)
	Active = id
	f()
}
