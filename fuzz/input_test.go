package fuzz_test

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/reference"
	"github.com/alias/alias/internal/rig"
)

// fuzzedWeights reads three bytes a weight, a significand and an exponent, and
// repeats the list so that large tables come from short inputs.
func fuzzedWeights(data []byte, repeat uint8) []float64 {
	var weights []float64
	for b := range slices.Chunk(data[:min(len(data), 600)/3*3], 3) {
		weights = append(weights, math.Ldexp(float64(binary.BigEndian.Uint16(b)), int(int8(b[2]))))
	}
	return slices.Repeat(weights, 1+int(repeat))
}

func fuzzedTable(t *testing.T, data []byte, repeat uint8) *alias.Table {
	table, err := alias.New(fuzzedWeights(data, repeat))
	if err != nil {
		t.Skip(err)
	}
	return table
}

// fuzzedWords reads five bytes a word. The first says whether the other four are
// the word itself, or aim it near an edge of one of its table's columns: left to
// chance, hardly any word would hit a threshold. Its top two bits widen the aim to
// the margins of byte planes, which read 16 or 24 bits of a word.
func fuzzedWords(data []byte, tableOf func(draw int) *alias.Table) []uint32 {
	var words []uint32
	for b := range slices.Chunk(data[:min(len(data), 5*256)/5*5], 5) {
		word := binary.LittleEndian.Uint32(b[1:])
		if table := tableOf(len(words)); b[0]%4 != 0 {
			edge := reference.Edge(table, int(word>>8)%table.Len(), b[0]%4 != 1)
			word = uint32(edge[0]>>32) + uint32(int8(word)>>4)<<[]int{0, 0, 15, 9}[b[0]>>6]
		}
		words = append(words, word)
	}
	return words
}

// randAfter returns a Rand that yields words, and then the stream of seed.
func randAfter(words []uint32, seed uint64) *alias.Rand {
	r := alias.NewRand(seed)
	rig.Inject(r, words)
	return r
}

// An outcome is all that a caller can see of some draws.
type outcome struct {
	items []int
	state string
}

// onEveryKernel requires one outcome of all the kernels, with and without
// prefetching, and returns its items.
func onEveryKernel(t *testing.T, start *alias.Rand, draw func(r *alias.Rand) []int) []int {
	defer func(was int) { kernel.PrefetchFrom = was }(kernel.PrefetchFrom)
	var portable outcome
	for _, name := range kernel.Available {
		for _, kernel.PrefetchFrom = range []int{0, math.MaxInt} {
			r := *start
			var got outcome
			kernel.With(name, func() { got.items = draw(&r) })
			state, err := r.MarshalText()
			require.NoError(t, err)
			if got.state = string(state); name == kernel.Generic {
				portable = got
			}
			require.Equal(t, portable, got, name.String())
		}
	}
	return portable.items
}

// Starting points: a few weights, and enough words to reach the assembly.
var (
	someWeights = []byte{0, 1, 0, 0, 5, 0, 0, 0, 0, 0, 24, 0, 0, 1, 200, 0, 70, 0}
	someWords   = slices.Repeat([]byte{2, 0, 1, 0, 0, 1, 240, 2, 0, 0, 0, 255, 255, 255, 255, 3, 16, 3, 0, 0, 2, 0, 4, 0, 0}, 9)
)
