package reference

import (
	"cmp"
	"math/big"
	"slices"
)

// A Filter is all the filters of a draw. With K at the width, P at 1 and MinP at 0,
// and no mask, it drops nothing.
type Filter struct {
	Mask    []uint64
	K       int
	P, MinP float32
}

// Apply returns the copy of a row that a filtered draw is made from, with none for
// each dropped item. weigh gives the weights of such a copy.
func (f Filter) Apply(row []float64, none float64, weigh func(row []float64) []float64) []float64 {
	row = slices.Clone(row)
	ranked := make([]int, len(row))
	for j := range row {
		if ranked[j] = j; f.Mask != nil && f.Mask[j/64]>>(j%64)&1 == 0 {
			row[j] = none
		}
	}
	slices.SortStableFunc(ranked, func(i, j int) int { return cmp.Compare(row[j], row[i]) })
	for _, j := range ranked[min(f.K, len(row)):] {
		row[j] = none
	}

	weights, total := weigh(row), new(big.Int)
	for _, w := range weights {
		total.Add(total, units(w))
	}
	held := new(big.Int)
	for rank, j := range ranked {
		if rank > 0 && reaches(held, f.P, total) {
			row[j] = none
		}
		held.Add(held, units(weights[j]))
	}

	weights = weigh(row)
	heaviest := units(slices.Max(weights))
	for j, w := range weights {
		if !reaches(units(w), f.MinP, heaviest) {
			row[j] = none
		}
	}
	return row
}

// reaches reports whether part ≥ p·whole.
func reaches(part *big.Int, p float32, whole *big.Int) bool {
	share := new(big.Rat).SetFloat64(float64(p))
	return new(big.Int).Mul(part, share.Denom()).Cmp(new(big.Int).Mul(whole, share.Num())) >= 0
}
