package fuzz_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/reference"
)

// requireSide holds what sideValue gave to the side generator of stream.
func requireSide(t *testing.T, stream *reference.Stream, got int) {
	stream.Pending = slices.Repeat([]uint32{thirdWord}, probes)
	require.Equal(t, probe(func() int { return stream.Sample(thirds) }), got, "the side generator")
}

// fuzzResample aims the word at the U where some item loses an element.
func fuzzResample[F float32 | float64](t *testing.T, weights []F, k int, seed uint64) {
	exact := make([]float64, len(weights))
	for j, w := range weights {
		exact[j] = float64(w)
	}
	if slices.Max(exact) == 0 {
		return
	}
	choice := rand.New(rand.NewPCG(seed, 0))
	edge, _ := reference.ResampleEdge(exact, k, choice.IntN(len(exact)))
	for _, word := range []uint32{edge, edge + uint32(choice.IntN(5)-2), []uint32{0, math.MaxUint32, choice.Uint32()}[seed%3]} {
		items := onEveryKernel(t, randAfter([]uint32{word}, seed), func(r *alias.Rand) []int {
			dst := slices.Repeat([]int{-7}, k)
			require.NoError(t, alias.Resample(r, dst, weights))
			return append(dst, sideValue(t, r))
		})
		stream := reference.NewStream(seed, 0)
		require.Equal(t, reference.Resample(exact, k, word, stream.Side.Uint64), items[:k], "word %#x", word)
		requireSide(t, stream, items[k])
	}
}

// FuzzResample holds every kernel's resampling to its definition. Repeated weights
// make many edges tie, and scale moves them toward either end of their type's range.
func FuzzResample(f *testing.F) {
	for i, k := range []uint16{0, 1, 6, 127, 128, 300, 1024, 1100} {
		f.Add(someWeights, uint8(i*i*2), k, int8(0), uint64(i))
		f.Add([]byte{251, 7, 0, 1, 3, 3, 77, 201, 250}, uint8(100-i*i*2), k, int8(37*i), uint64(i))
	}
	f.Add([]byte{0, 1, 0}, uint8(255), uint16(256), int8(-121), uint64(0))
	f.Add([]byte{0, 3, 0, 0, 3, 0}, uint8(199), uint16(100), int8(127), uint64(1))
	f.Fuzz(func(t *testing.T, data []byte, repeat uint8, k uint16, scale int8, seed uint64) {
		doubles := fuzzedWeights(data, repeat)
		if doubles = doubles[:min(len(doubles), 1500)]; len(doubles) == 0 {
			t.Skip()
		}
		if seed&8 != 0 { // whole chunks with no weight
			clear(doubles[len(doubles)/8 : len(doubles)*7/8])
		}
		singles := make([]float32, len(doubles))
		for i, w := range doubles {
			singles[i] = float32(min(math.Ldexp(w, int(scale)), math.MaxFloat32))
			doubles[i] = min(math.Ldexp(w*math.Pi, int(scale)*int(scale&7+1)), math.MaxFloat64)
		}
		moveRows(doubles, len(doubles), seed)
		fuzzResample(t, singles, int(k%2500), seed)
		fuzzResample(t, doubles, int(k%2500), seed)
	})
}
