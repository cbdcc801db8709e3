package alias

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/chisquare"
	"github.com/alias/alias/internal/reference"
)

func mustNew[W Weight](t testing.TB, weights []W) *Table {
	t.Helper()
	table, err := New(weights)
	require.NoError(t, err)
	return table
}

// inject makes words, at most a buffer of them, the next that r yields.
func inject(r *Rand, words []uint32) {
	r.seedIfZero()
	r.ahead = -copy(r.words[bufferWords-len(words):], words)
}

// varied returns n weights from 1 to 100, the same on every target.
func varied(n int) []float64 {
	r := rand.NewPCG(uint64(n), 0)
	weights := make([]float64, n)
	for i := range weights {
		weights[i] = float64(1 + r.Uint64()%100)
	}
	return weights
}

func saved(t testing.TB, r *Rand) []byte {
	t.Helper()
	data, err := r.MarshalBinary()
	require.NoError(t, err)
	return data
}

// edgeWords returns words at and around the edges of t's columns.
func edgeWords(t *Table, count int, r *rand.Rand) []uint32 {
	words := make([]uint32, count)
	for i := range words {
		edge := reference.Edge(t, r.IntN(t.Len()), r.IntN(3) > 0)
		words[i] = uint32(edge[0]>>32) + uint32(r.IntN(9)-4)
	}
	return words
}

// A script is a source that yields given values, and then repeats the last.
type script struct {
	values []uint64
	read   int
}

func (s *script) Uint64() uint64 {
	s.read++
	return s.values[min(s.read, len(s.values))-1]
}

// requireFit is a chi-square test. Its callers are seeded, so it cannot flake.
func requireFit(t *testing.T, counts []int, weights []float64) {
	t.Helper()
	var draws, total float64
	for i, w := range weights {
		draws += float64(counts[i])
		total += w
	}
	chi2, freedom := 0.0, -1.0
	for i, w := range weights {
		if w == 0 {
			require.Zero(t, counts[i], "item %d has no weight", i)
			continue
		}
		expected := draws * w / total
		require.Greater(t, expected, 5.0, "too few draws to test item %d", i)
		chi2 += math.Pow(float64(counts[i])-expected, 2) / expected
		freedom++
	}
	p := chisquare.Survival(chi2, freedom)
	require.True(t, p > 1e-5 && p < 1-1e-5, "chi-square %.1f on %v degrees of freedom: p = %g", chi2, freedom, p)
}

func tally(items []int, n int) []int {
	counts := make([]int, n)
	for _, item := range items {
		counts[item]++
	}
	return counts
}
