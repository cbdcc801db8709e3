package fuzz_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/reference"
)

// FuzzFillDistinct holds every kernel's distinct draws from a bank to their definition, on
// aimed words and on keys.
func FuzzFillDistinct(f *testing.F) {
	even := []byte{0, 5, 0, 0, 3, 0, 0, 4, 0}
	for i, k := range []uint8{1, 3, 8, 9, 10, 17, 48, 49} {
		f.Add(someWeights, []byte{6, 0, 3, 40}, someWords, k, uint64(i))
		f.Add(even, []byte{50, 20, 16, 120}, someWords[:5*i], k, uint64(i))
	}
	f.Add(someWeights, []byte{255, 9}, someWords, uint8(60), uint64(0))
	f.Add(even, []byte{20, 254, 30}, []byte{}, uint8(10), uint64(0))
	f.Add(even, []byte{254, 1}, []byte{}, uint8(135), uint64(0))
	f.Fuzz(func(t *testing.T, data, sizes, wordData []byte, count uint8, seed uint64) {
		offsets, k := []int{0}, int(count%140)
		for i, size := range sizes[:min(len(sizes), 6)] {
			offsets = append(offsets, offsets[i]+int(size)+10*max(int(size)-127, 0))
		}
		bank, err := alias.NewBankRows(slices.Repeat(fuzzedWeights(data, 255), 3), offsets)
		if err != nil {
			t.Skip(err)
		}
		choice := rand.New(rand.NewPCG(seed, 1))
		which := make([]uint8, 1+choice.IntN(1+300/(k+3)))
		tables, aim := make([]reference.Columns, len(which)), thirds
		for i := len(which) - 1; i >= 0; i-- {
			which[i] = uint8(choice.IntN(bank.Len()))
			if table := bank.Table(int(which[i])); table != nil {
				tables[i], aim = table, table
			}
		}

		words := fuzzedWords(wordData, func(int) *alias.Table { return aim })
		stream, want := reference.NewStream(seed, 0), []int{}
		stream.Pending = slices.Clone(words)
		for _, table := range tables {
			want = append(want, reference.Distinct(table, k, stream.Word, stream.Side.Uint64)...)
		}
		want = append(want, int(stream.Word()>>1))
		items := onEveryKernel(t, randAfter(words, seed), func(r *alias.Rand) []int {
			dst, split := make([]int, k*len(which)), len(which)/3
			alias.FillDistinct(r, dst[:k*split], k, bank, which[:split])
			alias.FillDistinct(r, dst[k*split:], k, bank, which[split:])
			return append(dst, int(r.Uint32()>>1), sideValue(t, r))
		})
		require.Equal(t, want, items[:len(want)])
		requireSide(t, stream, items[len(want)])

		keys := alias.Keys{Seed: seed, Stream: 1, Tick: 2, IDs: make([]uint64, len(which))}
		want = want[:0]
		for i, table := range tables {
			keys.IDs[i] = seed + uint64(i)
			word, more := reference.KeyedWords(seed, 1, 2, keys.IDs[i])
			want = append(want, reference.Distinct(table, k, word, more)...)
		}
		for _, id := range kernel.Available {
			got := make([]int, len(want))
			kernel.With(id, func() { alias.FillDistinct(keys, got, k, bank, which) })
			require.Equal(t, want, got, "keyed, on %v", id)
		}
	})
}
