package planes_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/kerneltest"
	"github.com/alias/alias/internal/planes"
	"github.com/alias/alias/internal/simd"
)

// checkTable checks the guesses of whole chunks of words, in a size of item that
// depends on the table. The calls are as ragged as the kernel allows.
func checkTable(t *testing.T, table *bank, words []uint32) {
	n := len(table.accept)
	length := chunkSize - n%32
	if !suitsTable(n, length) {
		length = chunkSize
	}
	check := []func(*testing.T, *bank, []uint32){checkChunk[uint8], checkChunk[uint16], checkChunk[uint32], checkChunk[uint64]}
	for i := 0; i < len(words); i += length {
		check[(n+i/length)%4](t, table, words[min(i, len(words)-length):][:length])
	}
}

func checkChunk[E simd.Unsigned](t *testing.T, table *bank, words []uint32) {
	var items [chunkSize]E
	var m simd.Marks
	planes.Guess(&table.cells, words, simd.IntsOf(items[:len(words)]), &m)
	for i, word := range words {
		requireSureOrNear(t, table, 0, word, items[i], isMarked(&m, i))
	}
}

// eachTable tests each size of table that suits planes on each kernel, or if short
// those around each multiple of step.
func eachTable(t *testing.T, step int, test func(*testing.T, *bank)) {
	kerneltest.Each(t, func(t *testing.T) {
		require.Equal(t, kernel.HasVector(), suitsTable(64, chunkSize))
		for n := 1; suitsTable(n, chunkSize); n++ {
			if !testing.Short() || n <= 3 || n == 7 || n%step <= 1 {
				test(t, bankOf(t, n))
			}
		}
	})
}

// AVX2 and NEON read the top 16 bits of a word. Here is every such top, at both its ends.
func TestEveryTopIsSureOrNearAnEdge(t *testing.T) {
	words := make([]uint32, 2<<16)
	for i := range words {
		words[i] = uint32(i/2*40503)<<16 | uint32(i%2*math.MaxUint16) // an odd factor spreads doubts over the lanes
	}
	eachTable(t, 32, func(t *testing.T, table *bank) { checkTable(t, table, words) })
}

func TestTablesAreSureOnlyOutsideTheirMargins(t *testing.T) {
	choice := rand.New(rand.NewPCG(9, 9))
	eachTable(t, 16, func(t *testing.T, table *bank) {
		words := table.marginWords(0)
		for range len(words) {
			words = append(words, choice.Uint32())
		}
		choice.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
		checkTable(t, table, words)
	})
}

func TestBanksAreSureOnlyOutsideTheirMargins(t *testing.T) {
	skipWithoutBanks(t)
	for _, b := range banksAtBounds(t) {
		for _, check := range []func(*testing.T, *bank){checkBank[uint8], checkBank[uint16], checkBank[uint32], checkBank[uint64]} {
			if b.suitsPlanes() {
				check(t, b)
			}
		}
	}
}

func checkBank[E simd.Unsigned](t *testing.T, b *bank) {
	choice := rand.New(rand.NewPCG(9, 9))
	near := make([][]uint32, b.Len())
	for i := range near {
		near[i] = append(b.marginWords(i), choice.Uint32())
	}
	for range 40 {
		var tables, words simd.Chunk
		for i := range words {
			tables[i] = choice.Uint32N(uint32(b.Len()))
			words[i] = near[tables[i]][choice.IntN(len(near[tables[i]]))]
		}
		var items [chunkSize]E
		var m simd.Marks
		planes.GuessBank(&b.cells, b.spans, &tables, &words, simd.IntsOf(items[:]), &m)
		for i, word := range words {
			requireSureOrNear(t, b, int(tables[i]), word, items[i], isMarked(&m, i))
		}
	}
}

// Words that a kernel generates cannot be aimed, so these batches are long enough to meet marks.
const longBatch = 60_001

func TestLongBatchesOfTablesDrawAsSampleDoes(t *testing.T) {
	for _, n := range []int{3, 40, 200} {
		table := bankOf(t, n).Table(0)
		single, want := alias.NewRand(1), make([]int, longBatch)
		for i := range want {
			want[i] = table.Sample(single)
		}
		kerneltest.Each(t, func(t *testing.T) {
			r, got := alias.NewRand(1), make([]int, longBatch)
			table.Fill(r, got)
			require.True(t, slices.Equal(want, got) && *r == *single, "%d items", n)
		})
	}
}

func TestLongBatchesOfBanksDrawAsSampleDoes(t *testing.T) {
	choice := rand.New(rand.NewPCG(5, 5))
	for i, b := range banksAtBounds(t) {
		single, which, want := alias.NewRand(uint64(i)), make([]int, longBatch), make([]int, longBatch)
		for j := range which {
			which[j] = choice.IntN(b.Len())
			want[j] = b.Sample(single, which[j])
		}
		kerneltest.Each(t, func(t *testing.T) {
			for _, fill := range []func(*alias.Rand, *alias.Bank, []int) []int{
				filledInPlace, filledAs[int, int], filledAs[int32, int], filledAs[int16, int], filledAs[int, uint8],
			} {
				r := new(alias.Rand)
				if i > 0 { // and otherwise the zero Rand must seed itself
					r.Seed(uint64(i), 0)
				}
				require.True(t, slices.Equal(want, fill(r, b.Bank, which)) && *r == *single, "bank %d", i)
			}
		})
	}
}

func filledInPlace(r *alias.Rand, b *alias.Bank, which []int) []int {
	dst := slices.Clone(which)
	b.Fill(r, dst, dst)
	return dst
}

func filledAs[I, J alias.Index](r *alias.Rand, b *alias.Bank, which []int) []int {
	dst := make([]I, len(which))
	alias.FillBank(r, dst, b, converted[J](which))
	return converted[int](dst)
}

func converted[To, From alias.Index](from []From) []To {
	to := make([]To, len(from))
	for i, x := range from {
		to[i] = To(x)
	}
	return to
}

func TestBanksStopAtAnIndexOutOfRange(t *testing.T) {
	b := bankOf(t, 3, 5, 2)
	const length, untouched = 3 * chunkSize, 9
	kerneltest.Each(t, func(t *testing.T) {
		for at := 0; at < length; at += 7 { // which visits every lane
			single, r := alias.NewRand(1), alias.NewRand(1)
			which, dst := make([]int64, length), slices.Repeat([]int{untouched}, length)
			want := slices.Clone(dst)
			for i := range at {
				want[i] = b.Sample(single, 0)
			}
			which[at] = []int64{3, -1, 256, 1 << 32}[at%4]
			func() {
				defer func() { require.ErrorContains(t, recover().(error), "out of range") }()
				alias.FillBank(r, dst, b.Bank, which)
			}()
			require.True(t, slices.Equal(want, dst), "at %d", at)
			require.Equal(t, single.Uint64(), r.Uint64(), "at %d", at)
		}
	})
}

// A kernel that stopped for nothing would give the right items, slowly.
func TestBanksSeldomStop(t *testing.T) {
	skipWithoutBanks(t)
	const buffers = 16
	b, choice := bankOf(t, 5, 0, 100), rand.NewPCG(1, 1)
	which, dst, stops := slices.Repeat([]int{0, 1, 2, 2}, buffers*chunkSize/4), make([]int, buffers*chunkSize), 0
	var lanes planes.Lanes
	for i := range 32 {
		lanes[i/8][i%8] = choice.Uint64()
	}
	for range 100 {
		var m simd.Marks
		if planes.GenerateAndGuessBank(&b.cells, b.spans, simd.IntsOf(which), &lanes, new(simd.Chunk), simd.IntsOf(dst), buffers, &m); m.Any() {
			stops++
		}
	}
	require.InDelta(t, 17, stops, 12) // three quarters of the draws are marked 4 times in 65,536
}
