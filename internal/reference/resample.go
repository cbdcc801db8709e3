package reference

import "math/big"

// Resample makes the k elements of a resampling whose U starts with word, and goes on
// with as many values of more as it needs. Some weight must be positive.
func Resample(weights []float64, k int, word uint32, more func() uint64) []int {
	sums := runningSums(weights)
	total := sums[len(sums)-1]
	u, width := big.NewInt(int64(word)), uint(32)
	for values := 1; ; values++ {
		items, decided := make([]int, k), true
		item, low, edge := 0, new(big.Int), new(big.Int)
		for i := range items {
			// (i+U)·total·2^width is at least low, and less than low + total.
			low.Lsh(big.NewInt(int64(i)), width).Add(low, u).Mul(low, total)
			for edge.Mul(sums[item], big.NewInt(int64(k))).Lsh(edge, width).Cmp(low) <= 0 {
				item++
			}
			items[i], decided = item, decided && edge.Cmp(low.Add(low, total)) >= 0
		}
		if decided || values == 4 {
			return items
		}
		u.Lsh(u, 64).Or(u, new(big.Int).SetUint64(more()))
		width += 64
	}
}

// ResampleEdge returns the first 224 bits of the U at which the given item loses an element.
func ResampleEdge(weights []float64, k, item int) (word uint32, values [3]uint64) {
	sums := runningSums(weights)
	total := sums[len(sums)-1]
	u := new(big.Int).Mul(sums[item], big.NewInt(int64(k)))
	u.Mod(u, total).Lsh(u, 224).Quo(u, total)
	for i := len(values) - 1; i >= 0; i-- {
		low := new(big.Int)
		u.DivMod(u, new(big.Int).Lsh(big.NewInt(1), 64), low)
		values[i] = low.Uint64()
	}
	return uint32(u.Uint64()), values
}
