package baseline

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
)

const draws = 200_000

func sharesOf[I int | int32](fill func(dst []I)) []float64 {
	dst, shares := make([]I, draws), make([]float64, 4)
	fill(dst)
	for _, item := range dst {
		shares[item] += 1.0 / draws
	}
	return shares
}

// A baseline that drew the wrong items could be as fast as it liked.
func TestEveryBaselineDrawsByWeight(t *testing.T) {
	want, weights := []float64{0.1, 0, 0.2, 0.7}, []float32{1, 0, 2, 7}
	table, err := alias.New(weights)
	require.NoError(t, err)
	var logits []float32
	for _, w := range weights {
		logits = append(logits, 1000+2*float32(math.Log(float64(w))))
	}
	scanner := NewScanner[float32](4)
	for name, got := range map[string][]float64{
		"scalar":   sharesOf(NewScalar(table).Fill),
		"textbook": sharesOf(func(dst []int) { NewTextbook(table).Fill(rand.New(rand.NewPCG(1, 2)), dst) }),
		"rows":     sharesOf(func(dst []int32) { scanner.Rows(dst, slices.Repeat(weights, draws)) }),
		"logits":   sharesOf(func(dst []int32) { scanner.Logits(dst, slices.Repeat(logits, draws), 2) }),
		"logprobs": sharesOf(func(dst []int32) {
			logProbs := make([]float32, draws)
			scanner.LogProbs(dst, slices.Repeat(logits, draws), 2, logProbs)
			for i, item := range dst[:100] {
				assert.InDelta(t, math.Log(want[item]), logProbs[i], 1e-3)
			}
		}),
		"resample": sharesOf(func(dst []int32) { Resample(dst, want, 0.5) }),
		"branch-free": sharesOf(func(dst []int32) {
			roomy := make([]int32, draws, draws+2)
			ResampleBranchFree(roomy, want, 0.5)
			copy(dst, roomy)
		}),
		"masked": sharesOf(func(dst []int32) {
			scanner.Masked(dst, []float32{9, 9, 9, 9, 1, 5, 2, 7}, slices.Repeat([]int32{1}, draws), slices.Repeat([]uint64{0b1101}, draws))
		}),
	} {
		assert.InDeltaSlice(t, want, got, 0.004, name)
		assert.Zero(t, got[1], name)
	}

	greatest := make([]int32, 2)
	scanner.Greedy(greatest, []float32{1, 7, 7, 2, -1, -3, -2, -4})
	assert.Equal(t, []int32{1, 0}, greatest)

	counts := make([]uint64, 4)
	Multinomial(rand.NewPCG(1, 2), want, 1e12, counts)
	assert.InDeltaSlice(t, []float64{1e11, 0, 2e11, 7e11}, counts, 3e6)
}
