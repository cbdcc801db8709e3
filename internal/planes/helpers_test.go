package planes_test

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/build"
	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/planes"
	"github.com/alias/alias/internal/simd"
)

const chunkSize = simd.ChunkSize

// A bank is an alias.Bank and its cells, which are made here from their definition.
// A bank of one table stands for that table too.
type bank struct {
	*alias.Bank
	cells  planes.Cells
	spans  []simd.Span
	accept []float32
}

func bankOf(t *testing.T, sizes ...int) *bank {
	weights, offsets := []float64{}, []int{0}
	for i, n := range sizes {
		weights = append(weights, extremeWeights(n, i)...)
		offsets = append(offsets, len(weights))
	}
	built, err := alias.NewBankRows(weights, offsets)
	require.NoError(t, err)

	largest := uint32(slices.Max(sizes))
	aliases := uint32(1) << bits.Len32(largest-1)
	b := &bank{Bank: built, cells: planes.Cells{AliasMask: aliases - 1, Safe: -(largest + aliases)}}
	for i, n := range sizes {
		b.spans = append(b.spans, simd.Span{Size: uint32(n), Start: uint32(len(b.accept))})
		if n == 0 {
			b.addColumn(0, 0)
		}
		for j, table := 0, built.Table(i); j < n; j++ {
			b.addColumn(table.Column(j))
		}
	}
	b.cells.Quick = slices.Grow(b.cells.Quick, 16)
	return b
}

// addColumn appends the first integer above the threshold whose low bits are the alias.
func (b *bank) addColumn(accept float32, other int32) {
	mask := b.cells.AliasMask
	threshold := uint32(min(float64(accept)*0x1p32, float64(^mask-1)))
	cell := threshold&^mask | uint32(other)
	if cell <= threshold {
		cell += mask + 1
	}
	b.accept, b.cells.Quick = append(b.accept, accept), append(b.cells.Quick, cell)
}

// extremeWeights gives accepts at and near 0 and 1.
func extremeWeights(n, seed int) []float64 {
	weights, choice := make([]float64, n), rand.New(rand.NewPCG(uint64(n), uint64(seed)))
	for i := range weights {
		weights[i] = float64(1 + choice.IntN(100))
	}
	if n > 3 {
		weights[0], weights[1], weights[2] = 0, 1e-6, (build.Sum(weights[3:])-1e-4)/float64(n-1)
	}
	return slices.Concat(weights[seed%max(n, 1):], weights[:seed%max(n, 1)])
}

// banksAtBounds lie on both sides of each bound on the banks that suit planes.
func banksAtBounds(t *testing.T) (banks []*bank) {
	for _, sizes := range [][]int{
		{1}, {4, 0, 9}, {127, 128, 0, 128, 128}, {128, 129}, slices.Repeat([]int{7, 9}, 32), slices.Repeat([]int{0, 3}, 32),
		slices.Repeat([]int{3}, 65), slices.Repeat([]int{15, 17}, 32), append(slices.Repeat([]int{128}, 8), 1),
	} {
		banks = append(banks, bankOf(t, sizes...))
	}
	return banks
}

func suitsTable(items, draws int) bool {
	return planes.SuitTable(items, 1<<bits.Len(uint(items-1))-1, draws)
}

func (b *bank) suitsPlanes() bool {
	return planes.SuitBank(len(b.spans), len(b.accept), b.cells.AliasMask, math.MaxInt16)
}

func skipWithoutBanks(t *testing.T) {
	if !bankOf(t, 1).suitsPlanes() {
		t.Skip("the", kernel.Active, "kernel has no planes for banks")
	}
}

// marginWords returns both ends of every 24-bit top that is near an edge of a table's column.
func (b *bank) marginWords(table int) (words []uint32) {
	s := b.spans[table]
	for column, accept := range b.accept[s.Start:][:s.Size] {
		reach := 6*256/int(s.Size) + 2 // in tops, six of the 16-bit coins
		for _, edge := range []float64{0, float64(accept)} {
			at := int64((float64(column) + edge) / float64(s.Size) * 0x1p32)
			for i := -reach; i <= reach; i++ {
				words = append(words, uint32(at+int64(i)<<8)&^0xFF, uint32(at+int64(i)<<8)|0xFF)
			}
			words = append(words, uint32(at-1), uint32(at), uint32(at+1))
		}
	}
	return words
}

// requireSureOrNear requires that a draw is right whatever follows its word, or else is
// marked and near an edge: within four 16-bit coins on AVX-512, and on the other
// kernels just where a quick cell leaves it in doubt.
func requireSureOrNear[E simd.Unsigned](t *testing.T, b *bank, table int, word uint32, item E, marked bool) {
	s := b.spans[table]
	if s.Size == 0 {
		if marked || item != ^E(0) {
			t.Fatalf("an empty table gave %d, marked: %t", item, marked)
		}
		return
	}
	column, coin := bits.Mul32(word, s.Size)
	cell, threshold := b.cells.Quick[s.Start+column], float64(b.accept[s.Start+column])*0x1p32
	low, high := float64(coin), float64(coin)+float64(s.Size)
	switch {
	case !kernel.HasAVX512() && marked != (max(coin-cell, coin) > b.cells.Safe):
		t.Fatalf("%d items, word %x: marked: %t, unlike by its quick cell", s.Size, word, marked)
	case marked:
		if distance := min(low, 0x1p32-low, math.Abs(low-threshold)); distance > 4<<16 {
			t.Fatalf("%d items, word %x: marked, though %g from an edge", s.Size, word, distance)
		}
	case high <= threshold && item == E(column):
	case low >= threshold && high <= 0x1p32 && item == E(cell&b.cells.AliasMask):
	default:
		t.Fatalf("%d items, word %x: sure of %d, with coin %g and threshold %g in column %d", s.Size, word, item, low, threshold, column)
	}
}

func isMarked(m *simd.Marks, i int) bool { return m[i/64]>>(i%64)&1 != 0 }
