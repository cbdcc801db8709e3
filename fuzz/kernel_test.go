package fuzz_test

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/reference"
)

// FuzzKernels holds the assembly kernel to the portable one, however the batch is split.
func FuzzKernels(f *testing.F) {
	for _, repeat := range []uint8{0, 1, 4, 200} {
		f.Add(someWeights, repeat, uint64(repeat), someWords, []byte{11, 1, 200})
		f.Add(someWeights, repeat, uint64(repeat), slices.Repeat(someWords, 6), []byte{255, 3}) // a full buffer
	}
	for _, repeat := range []uint8{0, 2, 6, 12, 41} {
		f.Add(someWeights, repeat, uint64(repeat), nearPlanes(16), []byte{85})
		f.Add(someWeights, repeat, uint64(repeat), nearPlanes(24), []byte{86, 255})
	}
	f.Fuzz(func(t *testing.T, weights []byte, repeat uint8, seed uint64, words, splits []byte) {
		first := fuzzedTable(t, weights, repeat)
		start := randAfter(fuzzedWords(words, func(int) *alias.Table { return first }), seed)
		items := onEveryKernel(t, start, func(r *alias.Rand) (items []int) {
			table := fuzzedTable(t, weights, repeat) // the build has kernels too
			for _, split := range splits[:min(len(splits), 8)] {
				dst := make([]int, 3*int(split))
				table.Fill(r, dst)
				items = append(items, dst...)
			}
			return items
		})
		for i, item := range items {
			if single := first.Sample(start); single != item {
				t.Fatalf("draw %d: Fill gave %d, and Sample %d", i, item, single)
			}
		}
	})
}

// nearPlanes aims a buffer of words at the margins of planes that read so many bits.
func nearPlanes(bits int) (words []byte) {
	for i := range 256 {
		words = append(words, byte(8*bits+1+i%3), byte(37*i), byte(i), 0, 0)
	}
	return words
}

// FuzzDefinition holds the kernels to the definition of a draw, in big numbers.
func FuzzDefinition(f *testing.F) {
	f.Add(someWeights, uint8(0), uint64(0), someWords)
	f.Add(someWeights, uint8(90), uint64(1), someWords)
	f.Fuzz(func(t *testing.T, weights []byte, repeat uint8, seed uint64, data []byte) {
		table := fuzzedTable(t, weights, repeat)
		words := fuzzedWords(data, func(int) *alias.Table { return table })
		items := onEveryKernel(t, randAfter(words, seed), func(r *alias.Rand) []int {
			dst := make([]int, len(words)+20)
			table.Fill(r, dst)
			return dst
		})
		stream := reference.NewStream(seed, 0)
		stream.Pending = words
		for i, item := range items {
			require.Equal(t, stream.Sample(table), item, "draw %d", i)
		}
	})
}

// fourValues is a source that panics if it is read a fifth time.
type fourValues struct {
	values [4]uint64
	read   int
}

func (s *fourValues) Uint64() uint64 {
	s.read++
	return s.values[s.read-1]
}

// FuzzSampleFrom starts U at an edge, and flips bits of it at any depth.
func FuzzSampleFrom(f *testing.F) {
	f.Add(someWeights, uint8(0), uint16(4), true, []byte{})
	f.Add(someWeights, uint8(2), uint16(1), false, []byte{1, 0, 0, 0, 0, 0, 0, 0, 0, 1})
	f.Fuzz(func(t *testing.T, weights []byte, repeat uint8, column uint16, atAccept bool, flips []byte) {
		table := fuzzedTable(t, weights, repeat)
		got := fourValues{values: reference.Edge(table, int(column)%table.Len(), atAccept)}
		var mask [32]byte
		copy(mask[:], flips)
		for i := range got.values {
			got.values[3-i] ^= binary.LittleEndian.Uint64(mask[8*i:])
		}
		want := got
		require.Equal(t, reference.Draw(table, want.Uint64(), 64, want.Uint64), table.SampleFrom(&got))
		require.Equal(t, want.read, got.read)
	})
}

// FuzzBank holds every kernel's bank to a loop of Sample.
func FuzzBank(f *testing.F) {
	f.Add(someWeights, []byte{0, 3, 40}, uint64(0), someWords, []byte{0, 1, 2, 2, 1}, false)
	f.Add(someWeights, []byte{1}, uint64(1), someWords, []byte{0}, true)
	f.Add(someWeights, []byte{0, 20, 3, 19}, uint64(2), nearPlanes(24), []byte{0, 1, 2, 3, 1}, true)
	f.Fuzz(func(t *testing.T, weights, repeats []byte, seed uint64, words, indexes []byte, inPlace bool) {
		var tables []*alias.Table
		for i, repeat := range repeats[:min(len(repeats), 6)] {
			tables = append(tables, fuzzedTable(t, weights[min(i, len(weights)):], repeat))
		}
		bank, err := alias.NewBank(tables...)
		if err != nil || len(indexes) == 0 {
			t.Skip()
		}
		which := make([]int, 812+len(indexes)%32)
		for i := range which {
			which[i] = int(indexes[i%len(indexes)]) % len(tables)
		}
		start := randAfter(fuzzedWords(words, func(i int) *alias.Table { return tables[which[i]] }), seed)
		items := onEveryKernel(t, start, func(r *alias.Rand) []int {
			dst, from := slices.Clone(which), which
			if inPlace {
				from = dst
			}
			bank.Fill(r, dst, from)
			return dst
		})
		for i, item := range items {
			require.Equal(t, tables[which[i]].Sample(start), item, "draw %d", i)
		}
	})
}
