package alias

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMaskedDrawsKeepTheProportions(t *testing.T) {
	bank, _ := bankOfRows(t, []float64{1000, 1, 1, 1}, []float64{1e30, 1e-12, 0, 3e-12}, nil)
	eachKernel(t, func(t *testing.T) {
		draw := func(table int, allowed uint64) []int {
			dst := slices.Repeat([]int{table}, 2000)
			FillMasked(NewRand(1), dst, bank, dst, slices.Repeat([]uint64{allowed}, len(dst)))
			return dst
		}
		requireFit(t, tally(draw(0, ^uint64(1)), 4), []float64{0, 1, 1, 1})
		requireFit(t, tally(draw(1, 0b1110), 4), bank.Table(1).probabilitiesWithout(0))
		nothing := slices.Repeat([]int{-1}, 2000)
		assert.Equal(t, nothing, draw(0, ^uint64(0b1111)))
		assert.Equal(t, nothing, draw(1, 0b100))
		assert.Equal(t, nothing, draw(2, math.MaxUint64))
	})
}

func (t *Table) probabilitiesWithout(item int) []float64 {
	probabilities := t.Probabilities()
	probabilities[item] = 0
	return probabilities
}

func TestMaskWeightsAreTheProbabilities(t *testing.T) {
	steep := make([]float64, maskBits)
	for j := range steep {
		steep[j] = math.Ldexp(3, -5*j)
	}
	bank, tables := bankOfRows(t, varied(7), steep)
	require.Nil(t, bank.masked.weights, "a bank that is never masked pays nothing")
	for i, table := range tables {
		for j, p := range table.Probabilities() {
			// Twice this, for an item and for the total, is within the promised 2⁻²¹.
			assert.InEpsilon(t, p*0x1p64, bank.maskWeights()[int(bank.spans[i].start)+j], 0x1p-24)
		}
	}
}

func TestMasksFollowReplacedTables(t *testing.T) {
	choice := rand.New(rand.NewPCG(8, 8))
	rows := [][]float64{varied(3), varied(9), nil}
	bank, _ := bankOfRows(t, rows...)
	builder := NewBankBuilder(bank)
	draws := func(bank *Bank) []int {
		dst := slices.Repeat([]int{0, 1, 2}, 20)
		FillMasked(NewRand(1), dst, bank, dst, slices.Repeat([]uint64{^uint64(2)}, len(dst)))
		return dst
	}
	for range 100 {
		i := choice.IntN(len(rows))
		require.NoError(t, builder.Replace(i, mustNew(t, varied(1+choice.IntN(70)))))
		rows[i] = varied(1 + choice.IntN(maskBits))
		require.NoError(t, builder.Replace(i, mustNew(t, rows[i])))
		fresh, _ := bankOfRows(t, rows...)
		require.Equal(t, draws(fresh), draws(builder.Bank()))
	}
}

func TestFirstMaskedDrawsAtOnce(t *testing.T) {
	bank, _ := testBank(t, slices.Repeat([]int{8}, 1000)...)
	results := make([][]int, 4)
	var wg sync.WaitGroup
	for worker := range results {
		wg.Add(1)
		go func() {
			defer wg.Done()
			dst := slices.Repeat([]int{999}, 100)
			FillMasked(NewRand(1), dst, bank, dst, idsUpTo(100))
			results[worker] = dst
		}()
	}
	wg.Wait()
	for _, got := range results {
		require.Equal(t, results[0], got)
		require.Equal(t, []int{-1, 0, 1}, got[:3])
	}
}
