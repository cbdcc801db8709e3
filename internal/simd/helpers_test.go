//go:build linux || darwin

package simd

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/kerneltest"
)

// Both sides of each length at which a step on floats takes another path.
var (
	narrowWidths = []int{1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128}
	runLengths   = append([]int{129, 255, 256, 257, 300, 352, 1000, Run}, narrowWidths...)

	nan32, inf32 = float32(math.NaN()), float32(math.Inf(1))
)

// A fence puts a test's slices against one end or the other of their guarded memory.
type fence struct {
	*rand.Rand
	t     *testing.T
	atEnd bool
}

// betweenGuards runs a test on each kernel, against each end.
func betweenGuards(t *testing.T, test func(t *testing.T, f fence)) {
	kerneltest.Each(t, func(t *testing.T) {
		for _, atEnd := range []bool{false, true} {
			test(t, fence{rand.New(rand.NewPCG(1, 2)), t, atEnd})
		}
	})
}

func fenced[E any](f fence, n int) []E {
	return kerneltest.Against(kerneltest.Guarded[E](f.t, n), n, f.atEnd)
}

func (f fence) logits(n int) []float32 {
	logits := fenced[float32](f, n)
	for i := range logits {
		logits[i] = float32(3*f.NormFloat64() - 20)
	}
	return logits
}

// fencedWeights differ so widely that the order of a sum shows in a float64.
func fencedWeights[F Float](f fence, n int) []F {
	weights := fenced[F](f, n)
	for i := range weights {
		weights[i] = F(math.Ldexp(f.Float64(), -f.IntN(50)))
	}
	return weights
}

// requireAsPortable holds the active kernel's result to the portable one's.
func requireAsPortable[R any](t *testing.T, step func() R, about ...any) {
	t.Helper()
	var want R
	kernel.With(kernel.Generic, func() { want = step() })
	require.Equal(t, want, step(), about...)
}

// eachList runs a test on lists with many ties and on random sets, each against a guard page.
func eachList(t *testing.T, test func(t *testing.T, values []float32, set []uint64)) {
	kerneltest.Each(t, func(t *testing.T) {
		choice := rand.New(rand.NewPCG(1, 1))
		for i, n := range []int{1, 63, 64, 64, 65, 128, 200, 1024, longestPass + 129} {
			values, set := make([]float32, n), make([]uint64, Words(n))
			for j := range values {
				values[j] = float32(choice.IntN(200) - 100*(j/64%3))
				set[j/64] = []uint64{choice.Uint64(), 0, math.MaxUint64, choice.Uint64() >> 40}[(i+j/64)%4]
			}
			test(t, kerneltest.Moved(t, values, i%2 == 0), kerneltest.Moved(t, set, true))
		}
	})
}

func has(set []uint64, j int) bool { return set[j/64]>>(j%64)&1 != 0 }

func atEnd[E any](t *testing.T, n int) []E { return kerneltest.Moved(t, make([]E, n), true) }

var chunkLengths = append([]int{255, ChunkSize}, narrowWidths...)

// wholeWeights add up exactly in any order.
func wholeWeights[F Float](f fence, n int) []F {
	weights := fenced[F](f, n)
	for i := range weights {
		weights[i] = F(1 + f.IntN(1000))
	}
	return weights
}
