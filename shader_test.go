package alias

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These tests hold the method that docs/saving.md gives for shaders.

type shaderColumn struct{ threshold, alias uint32 }

func upload(table *Table) []shaderColumn {
	columns := make([]shaderColumn, table.Len())
	for i := range columns {
		accept, other := table.Column(i)
		threshold := min(float64(accept)*0x1p32, math.MaxUint32)
		columns[i] = shaderColumn{uint32(threshold), uint32(other)}
	}
	return columns
}

func shaderDraw(columns []shaderColumn, word uint32) int {
	column, coin := bits.Mul32(word, uint32(len(columns)))
	if coin < columns[column].threshold {
		return int(column)
	}
	return int(columns[column].alias)
}

func TestShaderDiffersOnlyOnUndecidedWords(t *testing.T) {
	choice, r := rand.New(rand.NewPCG(11, 11)), NewRand(1)
	for _, weights := range [][]float64{{1}, {0, 1, 0}, {1, 5, 0, 24, 70, 1e-20}, varied(1000)} {
		table := mustNew(t, weights)
		columns, decided := upload(table), 0
		for _, word := range append(edgeWords(table, 500, choice), 0, math.MaxUint32) {
			inject(r, []uint32{word})
			side, got := r.side, shaderDraw(columns, word)
			require.Positive(t, weights[got])
			if want := table.Sample(r); r.side == side {
				require.Equal(t, want, got, "word %#x", word)
				decided++
			}
		}
		require.Greater(t, decided, 400)
	}
}

func TestShaderOnAMillionItems(t *testing.T) {
	const n = 1_000_000
	table := mustNew(t, varied(n))
	columns, probabilities := upload(table), table.Probabilities()

	// A column's words are two runs, whose ends the method must agree with.
	words := make([]float64, n)
	firstWord := func(column int, coin uint32) uint64 { return (uint64(column)<<32 + uint64(coin) + n - 1) / n }
	run := func(item int, from, to uint64) {
		if from < to && (shaderDraw(columns, uint32(from)) != item || shaderDraw(columns, uint32(to-1)) != item) {
			t.Fatalf("item %d does not have the words from %d to %d", item, from, to)
		}
		words[item] += float64(to - from)
	}
	for i, c := range columns {
		run(i, firstWord(i, 0), firstWord(i, c.threshold))
		run(int(c.alias), firstWord(i, c.threshold), firstWord(i+1, 0))
	}
	worst := 0.0
	for i, p := range probabilities {
		worst = max(worst, math.Abs(words[i]*0x1p-32/p-1))
	}
	assert.Less(t, worst, 0.012)

	// The tempting method, on each of the 2²⁴ values of a uniform float32.
	values, off := make([]float64, n), 0
	for u := range 1 << 24 {
		x := float32(float32(u) * 0x1p-24 * n)
		item := min(int(x), n-1)
		if x-float32(item) >= table.accept[item] {
			item = int(table.alias[item])
		}
		values[item]++
	}
	for i, p := range probabilities {
		if math.Abs(values[i]*0x1p-24/p-1) > 0.1 {
			off++
		}
	}
	assert.InDelta(t, 0.14, float64(off)/n, 0.005)
}
