// Package kernel names the kernels, and lets this module's tests and benchmarks
// choose the one that runs. Package alias sets the variables when it is initialised.
package kernel

import "slices"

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

var (
	// Available lists the kernels that this CPU can run, from the portable one to the fastest.
	Available []ID

	// Active is the kernel that runs.
	Active ID

	// PrefetchFrom is the number of columns from which a kernel prefetches.
	PrefetchFrom int
)

// With runs f on the given kernel. Nothing else may be drawing meanwhile.
func With(id ID, f func()) {
	if !slices.Contains(Available, id) {
		panic("kernel: this CPU cannot run " + id.String())
	}
	defer func(was ID) { Active = was }(Active)
	Active = id
	f()
}
