package alias

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/bits"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/chisquare"
)

func countsOf(t *testing.T, table *Table, r *Rand, draws uint64) []uint64 {
	counts := slices.Repeat([]uint64{7}, table.Len())
	table.Counts(r, draws, counts)
	var total, carry uint64
	for _, count := range counts {
		if total, carry = bits.Add64(total, count, 0); carry != 0 {
			break
		}
	}
	if total != draws || carry != 0 {
		t.Fatalf("%d draws gave the counts %v", draws, counts)
	}
	return counts
}

func TestCountsFitTheProbabilities(t *testing.T) {
	r := NewRand(1)
	for _, weights := range [][]float64{{1, 1, 1}, {0, 1e6, 0, 1e5, 3e5, 0, 0}, varied(30), varied(3000)} {
		table := mustNew(t, weights)
		probabilities, few := table.Probabilities(), fewDraws*uint64(len(weights))
		for _, draws := range []uint64{few, few + 1, 1e7, 1e12, math.MaxUint64} {
			// Pearson's statistic has the mean of a chi-square at any number of draws.
			var chi2, freedom float64
			for freedom < 6000 {
				for i, count := range countsOf(t, table, r, draws) {
					if expected := float64(draws) * probabilities[i]; expected > 0 {
						chi2 += math.Pow(float64(count)-expected, 2) / expected
						freedom++
					} else if count != 0 {
						t.Fatalf("item %d of %v has no weight, and was drawn", i, weights)
					}
				}
				freedom--
			}
			require.InDelta(t, 0.5, chisquare.Survival(chi2, freedom), 0.4999, "%d draws of %d items", draws, len(weights))
		}
	}
}

func TestCountsAreJointlyMultinomial(t *testing.T) {
	const draws, repeats = 3*fewDraws + 2, 200_000
	table, r := mustNew(t, []int{2, 47, 15}), NewRand(2)
	seen := map[[3]uint64]int{}
	for range repeats {
		seen[[3]uint64(countsOf(t, table, r, draws))]++
	}
	counts, chances := []int{repeats}, []float64{1} // first the rare outcomes, together
	for a := range uint64(draws + 1) {
		for b := range draws + 1 - a {
			outcome, chance := [3]uint64{a, b, draws - a - b}, math.Gamma(draws+1)
			for i, p := range table.Probabilities() {
				chance *= math.Pow(p, float64(outcome[i])) / math.Gamma(float64(outcome[i]+1))
			}
			if chance*repeats > 10 {
				counts, chances = append(counts, seen[outcome]), append(chances, chance)
				counts[0], chances[0] = counts[0]-seen[outcome], chances[0]-chance
			}
		}
	}
	requireFit(t, counts, chances)
}

// One minus the probability of the items before would lose the rare item, or most of it.
func TestCountsOfARareItemArePoisson(t *testing.T) {
	r := NewRand(3)
	for _, draws := range []uint64{1e12, math.MaxUint64} {
		for rare := range 3 {
			weights := []float64{0.5, 0.5, 0.5}
			weights[rare] = 1 / float64(draws)
			table, seen := mustNew(t, weights), make([]int, 6)
			for range 30_000 {
				seen[min(countsOf(t, table, r, draws)[rare], 5)]++
			}
			requireFit(t, seen, []float64{1, 1, 1.0 / 2, 1.0 / 6, 1.0 / 24, math.E - 65.0/24})
		}
	}
}

func TestConditionalsMultiplyOutToTheProbabilities(t *testing.T) {
	steep := make([]float64, 120)
	for i := range steep {
		steep[i] = math.Ldexp(1.1, -i)
	}
	for _, weights := range [][]float64{steep, {1, 1e-300}, {1e-12, 1}, varied(20_000)} {
		table, encoded := mustNew(t, weights), make([]uint64, len(weights))
		table.conditionals(encoded)
		left := 1.0
		for i, want := range table.Probabilities() {
			p := math.Abs(math.Float64frombits(encoded[i]))
			require.LessOrEqual(t, p, 0.5)
			q := 1 - p
			if encoded[i]>>63 != 0 {
				p, q = q, p
			}
			require.InEpsilon(t, want, left*p, 1e-13)
			left *= q
		}
		require.Zero(t, left)
	}
}

func TestCountsConsumeFourWordsAndNoMemory(t *testing.T) {
	table, dst := mustNew(t, varied(100)), make([]uint64, 100)
	for _, draws := range []uint64{0, 1, 1000, 1e4, 1e12} {
		r, want := NewRand(4), NewRand(4)
		countsOf(t, table, r, draws)
		want.Uint64()
		want.Uint64()
		require.Equal(t, saved(t, want), saved(t, r))
		require.Zero(t, testing.AllocsPerRun(10, func() { table.Counts(NewRand(4), draws, dst) }))
	}
	require.Equal(t, []uint64{math.MaxUint64}, countsOf(t, mustNew(t, []int{3}), NewRand(4), math.MaxUint64))
	require.PanicsWithValue(t, "alias: Table.Counts with 99 elements in dst for 100 items", func() { table.Counts(NewRand(4), 1, dst[1:]) })
	require.PanicsWithValue(t, "alias: Counts of a zero Table; make one with New", func() { new(Table).Counts(NewRand(4), 1, nil) })
}

// A line of testdata/counts.txt never changes. It has the first call's first
// counts, and a digest of 200 calls.
func TestCountsGolden(t *testing.T) {
	want, err := os.ReadFile("testdata/counts.txt")
	require.NoError(t, err)
	zipf, halving := make([]float64, 100), make([]float64, 80)
	for i := range zipf {
		zipf[i] = 1 / float64(i+1)
	}
	for i := range halving {
		halving[i] = math.Ldexp(3, -i)
	}
	var got strings.Builder
	for _, weights := range [][]float64{{1, 5, 24, 70}, {1e-12, 1}, {0, 1, 0, 1, 0}, zipf, halving} {
		table, few := mustNew(t, weights), fewDraws*uint64(len(weights))
		for _, draws := range []uint64{few, few + 1, 1e5, 1e12, math.MaxUint64} {
			shown, digest := min(len(weights), 5), sha256.New()
			first, r := countsOf(t, table, NewRand(42), draws), NewRand(42)
			for range 200 {
				fmt.Fprintln(digest, countsOf(t, table, r, draws))
			}
			fmt.Fprintf(&got, "%d weights %.3g, %d draws: %v %.6x\n", len(weights), weights[:shown], draws, first[:shown], digest.Sum(nil))
		}
	}
	require.Equal(t, string(want), got.String())
}
