// Package kernel lets this module's fuzzers and benchmarks choose which kernel
// package alias runs, and feed it words. Package alias fills in the variables
// when it is initialised.
package kernel

import "math/rand/v2"

// Generic is the name of the portable kernel.
const Generic = "generic"

var (
	// Vector names the assembly kernel that this CPU can run, or is empty.
	Vector string

	// UseVector says whether draws go through that kernel.
	UseVector bool

	// PrefetchFrom is the number of columns from which a kernel prefetches.
	PrefetchFrom int

	// Inject makes words, at most 256 of them, the next that r yields.
	// r must be an *alias.Rand.
	Inject func(r rand.Source, words []uint32)

	// Skip generates n words of r, an *alias.Rand, and discards them.
	Skip func(r rand.Source, n int)
)

// Names lists the kernels that this CPU can run, the portable one first.
func Names() []string {
	if Vector == "" {
		return []string{Generic}
	}
	return []string{Generic, Vector}
}

// With runs f on the named kernel. Nothing else may be drawing meanwhile.
func With(name string, f func()) {
	if name != Generic && (name == "" || name != Vector) {
		panic("kernel: this CPU cannot run " + name)
	}
	defer func(was bool) { UseVector = was }(UseVector)
	UseVector = name != Generic
	f()
}
