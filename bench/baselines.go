package main

import (
	"runtime"
	"slices"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/baseline"
)

// What people write for themselves, on math/rand/v2.
var (
	linearScan = sampler{"linear scan", func(weights []float64) func([]int) {
		sums, r := prefixSums(weights), newPCG()
		return func(dst []int) {
			for i := range dst {
				u, item := r.Float64()*sums[len(sums)-1], 0
				for item < len(sums)-1 && sums[item] <= u {
					item++
				}
				dst[i] = item
			}
		}
	}}

	binarySearch = sampler{"binary search", func(weights []float64) func([]int) {
		sums, r := prefixSums(weights), newPCG()
		return func(dst []int) {
			for i := range dst {
				dst[i], _ = slices.BinarySearch(sums, r.Float64()*sums[len(sums)-1])
			}
		}
	}}

	textbookAlias = sampler{"textbook alias", func(weights []float64) func([]int) {
		t, r := baseline.NewTextbook(must(alias.New(weights))), newPCG()
		return func(dst []int) { t.Fill(r, dst) }
	}}
)

func prefixSums(weights []float64) []float64 {
	sums := slices.Clone(weights)
	for i := 1; i < len(sums); i++ {
		sums[i] += sums[i-1]
	}
	return sums
}

// readLimit reads cells at random, and no more. It is a plain Go loop, so it is
// a limit only once the table outgrows the caches.
var readLimit = sampler{"random reads", func(weights []float64) func([]int) {
	cells := make([]uint32, len(weights))
	for i := range cells {
		cells[i] = uint32(i) // untouched pages would all be the one zero page
	}
	state := uint64(1)
	return func(dst []int) { state = readAtRandom(cells, state, len(dst)) }
}}

func readAtRandom(cells []uint32, state uint64, reads int) uint64 {
	var sum uint32
	for range reads / 2 {
		state = state*6364136223846793005 + 1442695040888963407
		sum += cells[state>>32*uint64(len(cells))>>32]
		sum += cells[uint64(uint32(state>>8))*uint64(len(cells))>>32]
	}
	runtime.KeepAlive(sum)
	return state
}
