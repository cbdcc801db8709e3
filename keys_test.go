package alias

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/kerneltest"
	"github.com/alias/alias/internal/reference"
)

// keyedDraws has a call of each function that takes Keys. An element's inputs depend on its id alone.
func keyedDraws(t *testing.T) map[string]func(Keys) []int {
	table := mustNew(t, varied(200))
	bank, _ := testBank(t, 8, 3, 20)
	inputs := func(k Keys) (dst []int, rows []float32) {
		for _, id := range k.IDs {
			dst, rows = append(dst, int(id%3)), append(rows, float32(id%7), 1, 2.5, 0, float32(id%5))
		}
		return dst, rows
	}
	with := func(fill func(k Keys, dst []int, rows []float32)) func(Keys) []int {
		return func(k Keys) []int {
			dst, rows := inputs(k)
			fill(k, dst, rows)
			return dst
		}
	}
	return map[string]func(Keys) []int{
		"table":  with(func(k Keys, dst []int, _ []float32) { FillTable(k, dst, table) }),
		"bank":   with(func(k Keys, dst []int, _ []float32) { FillBank(k, dst, bank, dst) }),
		"masked": with(func(k Keys, dst []int, _ []float32) { FillMasked(k, dst, bank, dst, k.IDs) }),
		"rows":   with(func(k Keys, dst []int, rows []float32) { require.NoError(t, FillRows(k, dst, rows)) }),
		"logits": with(func(k Keys, dst []int, rows []float32) { require.NoError(t, FillLogits(k, dst, rows, 2, nil)) }),
		"uniform": with(func(k Keys, dst []int, rows []float32) {
			FillUniform(k, rows[:len(dst)])
			for i := range dst {
				dst[i] = int(rows[i] * 0x1p24)
			}
		}),
	}
}

func TestAnEntityDecidesTheSameInAnyCompany(t *testing.T) {
	crowd := 100_000
	if testing.Short() {
		crowd = 1000
	}
	choice := rand.New(rand.NewPCG(4, 4))
	for name, draw := range keyedDraws(t) {
		keys := Keys{Seed: 1, Stream: 2, Tick: 3, IDs: idsUpTo(crowd)}
		want := draw(keys)
		others := keys.IDs[1:]
		choice.Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
		for len(others) > 0 {
			n := min(len(others), choice.IntN(2<<choice.IntN(10)))
			keys.IDs, others = others[:n], others[n:]
			for i, item := range draw(keys) {
				if item != want[keys.IDs[i]] {
					t.Fatalf("%s: id %d drew %d, and then %d", name, keys.IDs[i], want[keys.IDs[i]], item)
				}
			}
		}
	}
}

func TestNeighbouringKeysAreUnrelated(t *testing.T) {
	const n, side = 40_000, 8
	table, ids := mustNew(t, slices.Repeat([]int{1}, side)), idsUpTo(n)
	high, top := slices.Clone(ids), slices.Clone(ids)
	for i := range ids {
		high[i], top[i] = ids[i]|1<<32, ids[i]|1<<63
	}
	first, second := make([]int, n), make([]int, n)
	FillTable(Keys{0, 1, 2, ids}, first, table)
	for name, keys := range map[string]Keys{
		"seed": {1, 1, 2, ids}, "stream": {0, 0, 2, ids}, "tick": {0, 1, 3, ids}, "tick's top": {0, 1, 2 | 1<<63, ids},
		"stream and tick swapped": {0, 2, 1, ids}, "seed and stream swapped": {1, 0, 2, ids},
		"high half": {0, 1, 2, high}, "top bit": {0, 1, 2, top}, "next id": {0, 1, 2, idsUpTo(n + 1)[1:]},
	} {
		t.Run(name, func(t *testing.T) {
			FillTable(keys, second, table)
			for i := range second {
				second[i] += side * first[i]
			}
			requireFit(t, tally(second, side*side), slices.Repeat([]float64{1}, side*side))
		})
	}
}

// A table or a row is cut inside an id's word, so that the id's further values decide.
// The doc of Keys gives this share.
func TestAddingAServerMovesHalfTheUsers(t *testing.T) {
	const users = 10_000
	keys := Keys{Seed: 1, IDs: make([]uint64, users)}
	for i := range keys.IDs {
		keys.IDs[i] = uint64(i)
	}
	before, after := make([]int, users), make([]int, users)
	FillTable(keys, before, mustNew(t, slices.Repeat([]float64{1}, 50)))
	FillTable(keys, after, mustNew(t, slices.Repeat([]float64{1}, 51)))
	moved := 0
	for i := range before {
		if before[i] != after[i] {
			moved++
		}
	}
	require.InDelta(t, users/2, moved, users/50)
}

func TestUndecidedKeyedDraws(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		counts := make([]int, 2)
		for id := range uint64(200) {
			keys := Keys{Seed: 5, IDs: slices.Repeat([]uint64{id}, 17)}
			word, more := reference.Keyed(5, 0, 0, id)
			row := []float64{float64(word) + 0.25, 0x1p32 - float64(word) - 0.25}
			want := reference.Row(row, word, more)
			counts[want]++
			dst := keys.IDs // which the draw must not lose
			require.NoError(t, FillRows(keys, dst, slices.Repeat(row, 17)))
			require.Equal(t, slices.Repeat([]uint64{uint64(want)}, 17), dst)
		}
		requireFit(t, counts, []float64{1, 3})

		table, keys := mustNew(t, varied(100_000)), Keys{Seed: 5, IDs: slices.Repeat([]uint64{undecidedID}, 17)}
		word, more := reference.Keyed(5, 0, 0, undecidedID)
		extended := false
		want := reference.Draw(table, uint64(word), 32, func() uint64 { extended = true; return more() })
		require.True(t, extended)
		FillTable(keys, keys.IDs, table)
		require.Equal(t, slices.Repeat([]uint64{uint64(want)}, 17), keys.IDs)
	})
}

// Found by search.
const undecidedID = 25005

func TestUniformIsAWordsTopBits(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for _, length := range []int{0, 1, 7, 16, 41, 600} {
			r, got, want := NewRand(1), make([]float32, length), make([]float32, length)
			inject(r, slices.Repeat([]uint32{math.MaxUint32, 0, 255, 256}, 5))
			single := *r
			FillUniform(r, got)
			for i := range want {
				want[i] = float32(single.Uint32()>>8) / (1 << 24)
				require.Less(t, got[i], float32(1))
			}
			require.Equal(t, want, got)
			require.Equal(t, saved(t, &single), saved(t, r))
		}
	})
}
