package fuzz_test

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/reference"
)

// FuzzBuild builds from raw float64s, the first of them repeated, and reads the
// table back in exact arithmetic.
func FuzzBuild(f *testing.F) {
	for _, weights := range [][]float64{{1, 1.01}, {1e-9, 1.01, 1e6}, {0.7}, {1e-310, 0, 3e-310}, {1.5e308, 5e-324}, {1, math.NaN()}} {
		data, err := binary.Append(nil, binary.BigEndian, weights)
		require.NoError(f, err)
		f.Add(data, uint16(999))
	}
	f.Fuzz(func(t *testing.T, data []byte, repeat uint16) {
		weights := make([]float64, min(len(data)/8, 100))
		if _, err := binary.Decode(data, binary.BigEndian, weights); err != nil || len(weights) == 0 {
			t.Skip()
		}
		weights = append(slices.Repeat(weights[:1], int(repeat%2048)), weights...)
		bad := slices.IndexFunc(weights, func(w float64) bool { return w < 0 || math.IsNaN(w) || math.IsInf(w, 0) })
		table, err := alias.New(weights)
		switch {
		case bad >= 0:
			var weightErr *alias.WeightError
			require.ErrorAs(t, err, &weightErr)
			require.Equal(t, bad, weightErr.Index)
		case slices.Max(weights) == 0:
			require.ErrorIs(t, err, alias.ErrAllZero)
		default:
			require.NoError(t, err)
			_, err = reference.Faithful(table, weights)
			require.NoError(t, err)
			kernel.With(kernel.Generic, func() {
				portable, _ := alias.New(weights)
				require.Equal(t, portable, table)
			})
		}
	})
}

// FuzzDistinct checks that distinct draws are distinct, drawable, and the same on every kernel.
func FuzzDistinct(f *testing.F) {
	f.Add(someWeights, uint8(0), uint64(0), uint16(5))
	f.Add(someWeights, uint8(0), uint64(0), uint16(6))
	f.Add(someWeights, uint8(99), uint64(1), uint16(500))
	f.Fuzz(func(t *testing.T, data []byte, repeat uint8, seed uint64, k uint16) {
		table, weights := fuzzedTable(t, data, repeat), fuzzedWeights(data, repeat)
		if drawable := slices.DeleteFunc(slices.Clone(weights), func(w float64) bool { return w == 0 }); int(k) > len(drawable) {
			require.ErrorIs(t, table.SampleDistinct(alias.NewRand(seed), make([]int, k)), alias.ErrTooFew)
			return
		}
		for _, item := range onEveryKernel(t, alias.NewRand(seed), func(r *alias.Rand) []int {
			dst := make([]int, k)
			require.NoError(t, table.SampleDistinct(r, dst))
			return dst
		}) {
			require.Positive(t, weights[item], "item %d has no weight, or came twice", item)
			weights[item] = 0
		}
	})
}

// FuzzSavedRand checks that whatever a Rand accepts, it saves again unchanged.
func FuzzSavedRand(f *testing.F) {
	good, err := alias.NewRand(1).MarshalBinary()
	require.NoError(f, err)
	f.Add(good[:len(good)-crc32.Size])
	f.Fuzz(func(t *testing.T, body []byte) {
		data := binary.LittleEndian.AppendUint32(slices.Clone(body), crc32.ChecksumIEEE(body))
		r := alias.NewRand(1)
		if r.UnmarshalBinary(data) != nil {
			data = good
		}
		again, err := r.MarshalBinary()
		require.NoError(t, err)
		require.Equal(t, data, again)
	})
}
