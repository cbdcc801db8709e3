package alias

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/build"
	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/kerneltest"
	"github.com/alias/alias/internal/simd"
)

// extremeWeights gives accepts at and near 0 and 1.
func extremeWeights(n int) []float64 {
	weights := varied(n)
	if n > 3 {
		weights[0], weights[1], weights[2] = 0, 1e-6, (build.Sum(weights[3:])-1e-4)/float64(n-1)
	}
	return weights
}

// Byte planes read the top 16 bits of a word. Here is every such top, at both its ends.
func TestPlanesGuessAsWholeWordsDo(t *testing.T) {
	words := make([]uint32, 2<<16)
	for i := range words {
		words[i] = uint32(i/2*40503)<<16 | uint32(i%2*math.MaxUint16) // an odd factor spreads doubts over the lanes
	}
	kerneltest.Each(t, func(t *testing.T) {
		for n := 1; n <= planeItemsAVX2+1; n++ {
			if testing.Short() && n%16 > 1 && n%16 != 7 {
				continue
			}
			table := mustNew(t, extremeWeights(n))
			chunks := append(edgeWords(table, 4*bufferWords, rand.New(rand.NewPCG(7, 7))), words...)
			guess := []func(*testing.T, *Table, []uint32){guessesAs[uint8], guessesAs[uint16], guessesAs[uint32], guessesAs[uint64]}
			for chunk := range slices.Chunk(chunks, bufferWords-1-n%32) { // AVX-512 has other marks for a whole chunk
				guess[(n+n/16)%4](t, table, chunk)
			}
		}
	})
}

func guessesAs[E simd.Unsigned](t *testing.T, table *Table, words []uint32) {
	var got, want [bufferWords]E
	var gotMarks, wantMarks simd.Marks
	guessTable(&table.cells, words, simd.IntsOf(got[:len(words)]), &gotMarks)
	guessTableGeneric(&table.cells, words, want[:], &wantMarks, 0)
	for i := range wantMarks.All {
		got[i], want[i] = 0, 0
	}
	if got != want || gotMarks != wantMarks {
		t.Fatalf("%d items, words %x:\ngot  %v, marks %x\nwant %v, marks %x", table.Len(), words, got, gotMarks, want, wantMarks)
	}
}

// marginWords returns both ends of every 24-bit top that is near an edge of a column of c.
func marginWords(c columns) (words []uint32) {
	n := len(c.accept)
	reach := 6*256/n + 2 // in tops, six of the 16-bit coins
	for column, accept := range c.accept {
		for _, edge := range []float64{0, float64(accept)} {
			top := int((float64(column) + edge) / float64(n) * 0x1p24)
			for i := top - reach; i <= top+reach; i++ {
				words = append(words, uint32(i)<<8, uint32(i)<<8|0xFF)
			}
		}
	}
	return words
}

// requireSureOrNear requires that a draw is right whatever follows its word, or else
// is marked and within four 16-bit coins of an edge.
func requireSureOrNear[E simd.Unsigned](t *testing.T, c columns, word uint32, item E, marked bool) {
	if len(c.accept) == 0 {
		if !marked && item != ^E(0) {
			t.Fatalf("an empty table gave %d", item)
		}
		return
	}
	d := c.start(uint64(word), 32)
	coin := float64(d.coin[0]) / 0x1p32
	if marked {
		if distance := min(coin, 1-coin, math.Abs(coin-float64(c.accept[d.column]))); distance > 4*0x1p-16 {
			t.Fatalf("%d items, word %x: marked, though %g from an edge", len(c.accept), word, distance)
		}
	} else if !c.decided(&d) || item != E(c.item(&d)) {
		t.Fatalf("%d items, word %x: sure of %d, but want %d, decided: %t", len(c.accept), word, item, c.item(&d), c.decided(&d))
	}
}

func isMarked(m *simd.Marks, i int) bool { return m[i/64]>>(i%64)&1 != 0 }

// AVX-512 reads the top 24 bits of the words of a whole chunk.
func TestPlanesAreSureOnlyOutsideTheirMargins(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for n := 1; n <= planeItemsAVX512+1; n++ {
			if testing.Short() && n > 3 && (n+1)%64 > 2 {
				continue
			}
			[]func(*testing.T, *Table){tableMargins[uint8], tableMargins[uint32], tableMargins[uint16], tableMargins[uint64]}[n%4](t, mustNew(t, extremeWeights(n)))
		}
	})
}

func tableMargins[E simd.Unsigned](t *testing.T, table *Table) {
	words, choice := marginWords(table.columns()), rand.New(rand.NewPCG(9, 9))
	for range bufferWords + -len(words)&(bufferWords-1) {
		words = append(words, choice.Uint32())
	}
	choice.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
	for chunk := range slices.Chunk(words, bufferWords) {
		var items [bufferWords]E
		var m simd.Marks
		guessTable(&table.cells, chunk, simd.IntsOf(items[:]), &m)
		for i, word := range chunk {
			requireSureOrNear(t, table.columns(), word, items[i], isMarked(&m, i))
		}
	}
}

// planeBanks lie on both sides of each bound on the banks that AVX-512 draws from planes.
func planeBanks(t *testing.T) (banks []*Bank) {
	for _, sizes := range [][]int{
		{1}, {4, 0, 9}, {127, 128, 0, 128, 128}, {128, 129}, slices.Repeat([]int{7, 9}, 32), slices.Repeat([]int{0, 3}, 32),
		slices.Repeat([]int{3}, 65), slices.Repeat([]int{15, 17}, 32), append(slices.Repeat([]int{128}, 8), 1),
	} {
		var rows [][]float64
		for i, n := range sizes {
			weights := extremeWeights(n)
			rows = append(rows, slices.Concat(weights[min(i, n):], weights[:min(i, n)])) // so that no two are alike
		}
		bank, _ := bankOfRows(t, rows...)
		banks = append(banks, bank)
	}
	return banks
}

func TestPlanesOfBanksAreSureOnlyOutsideTheirMargins(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for i, bank := range planeBanks(t) {
			[]func(*testing.T, *Bank){bankMargins[uint8], bankMargins[uint64], bankMargins[uint16], bankMargins[uint32]}[i%4](t, bank)
		}
	})
}

func bankMargins[E simd.Unsigned](t *testing.T, bank *Bank) {
	choice := rand.New(rand.NewPCG(9, 9))
	near := make([][]uint32, bank.Len())
	for i, s := range bank.spans {
		near[i] = []uint32{choice.Uint32()}
		if s.Size > 0 {
			near[i] = marginWords(bank.columns(s))
		}
	}
	for range 40 {
		var tables, words simd.Chunk
		for i := range words {
			tables[i] = choice.Uint32N(uint32(bank.Len()))
			words[i] = near[tables[i]][choice.IntN(len(near[tables[i]]))]
		}
		var items [bufferWords]E
		var m simd.Marks
		guessBank(&bank.cells, bank.spans, tables[:], words[:], simd.IntsOf(items[:]), &m)
		for i, word := range words {
			requireSureOrNear(t, bank.columns(bank.spans[tables[i]]), word, items[i], isMarked(&m, i))
		}
	}
}

// Words that a kernel generates cannot be aimed, so these batches are long enough to meet marks.
func TestPlanesDrawLongBatchesAsSampleDoes(t *testing.T) {
	const length = 60_001
	choice := rand.New(rand.NewPCG(5, 5))
	for i, bank := range planeBanks(t) {
		single, which, want := NewRand(uint64(i)), make([]int, length), make([]int, length)
		for j := range which {
			which[j] = choice.IntN(bank.Len())
			want[j] = bank.Sample(single, which[j])
		}
		kerneltest.Each(t, func(t *testing.T) {
			for _, fill := range []func(*Rand, *Bank, []int) []int{
				filledInPlace, filledAs[int], filledAs[int32], filledAs[int16],
			} {
				r := new(Rand)
				if i > 0 { // and otherwise the zero Rand must seed itself
					r.Seed(uint64(i), 0)
				}
				require.True(t, slices.Equal(want, fill(r, bank, which)), "bank %d", i)
				require.Equal(t, saved(t, single), saved(t, r), "bank %d", i)
			}
		})
	}
}

func filledInPlace(r *Rand, bank *Bank, which []int) []int {
	dst := slices.Clone(which)
	bank.Fill(r, dst, dst)
	return dst
}

func filledAs[I Index](r *Rand, bank *Bank, which []int) []int {
	dst := make([]I, len(which))
	FillBank(r, dst, bank, which)
	return converted[int](dst)
}

func TestPlanesStopAtAnIndexOutOfRange(t *testing.T) {
	bank, _ := testBank(t, 3, 5, 2)
	const length, untouched = 3 * bufferWords, 9
	kerneltest.Each(t, func(t *testing.T) {
		for at := 0; at < length; at += 7 { // which visits every lane
			single, r := NewRand(1), NewRand(1)
			which, dst := make([]int64, length), slices.Repeat([]int{untouched}, length)
			want := slices.Clone(dst)
			for i := range at {
				want[i] = bank.Sample(single, 0)
			}
			which[at] = []int64{3, -1, 256, 1 << 32}[at%4]
			require.ErrorContains(t, panicOf(func() { FillBank(r, dst, bank, which) }), "out of range")
			require.True(t, slices.Equal(want, dst), "at %d", at)
			require.Equal(t, single.Uint64(), r.Uint64(), "at %d", at)
		}
	})
}

// A kernel that stopped for nothing would give the right items, slowly.
func TestPlanesOfBanksSeldomStop(t *testing.T) {
	bank, _ := bankOfRows(t, varied(5), nil, varied(100))
	if !bank.bankSuitsPlanes(bank.spans, longestCall) {
		t.Skip("the", kernel.Active, "kernel has no planes for banks")
	}
	which, dst, stops := slices.Repeat([]int{0, 1, 2, 2}, longestCall/4), make([]int, longestCall), 0
	for seed := range uint64(100) {
		if bank.fillByPlanes(NewRand(seed), simd.IntsOf(dst), simd.IntsOf(which)) < longestCall {
			stops++
		}
	}
	require.InDelta(t, 17, stops, 12) // three quarters of the draws are marked 4 times in 65,536
}
