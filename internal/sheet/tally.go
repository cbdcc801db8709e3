package sheet

import (
	"math"
	"slices"
)

// batchSize is how many rows a tally looks up together.
const batchSize = 32

// A tally adds up the weights of each item.
type tally struct {
	items   itemIndex
	weights []float64
	// commaWeights is weights under a decimal comma. It is nil until the two differ.
	commaWeights []float64
	overflow     sighting // the first item whose sum is too large
	batch        []weighed
}

type weighed struct {
	item   sighting
	weight sums
}

// add enters a row, which counts from the next flush on.
func (t *tally) add(item sighting, weight sums) {
	if t.batch = append(t.batch, weighed{item, weight}); len(t.batch) == batchSize {
		t.flush()
	}
}

func (t *tally) flush() {
	t.items.reserve(len(t.batch))
	var hashes [batchSize]uint32
	for i, row := range t.batch {
		hashes[i] = t.items.hash(row.item.cell)
	}
	t.items.prefetch(hashes[:len(t.batch)])
	for i, row := range t.batch {
		n := t.items.index(row.item.cell, hashes[i])
		if t.commaWeights == nil && row.weight[0] != row.weight[1] {
			t.commaWeights = append([]float64{}, t.weights...)
		}
		t.addTo(&t.weights, n, row.weight[0], row.item)
		if t.commaWeights != nil {
			t.addTo(&t.commaWeights, n, row.weight[1], row.item)
		}
	}
	t.batch = t.batch[:0]
}

func (t *tally) addTo(weights *[]float64, n int, weight float64, item sighting) {
	if n == len(*weights) {
		// Growing in step with the index copies far less than append alone would.
		*weights = append(slices.Grow(*weights, cap(t.items.ends)-n), 0)
	}
	if (*weights)[n] += weight; math.IsInf((*weights)[n], 0) && t.overflow.line == 0 {
		t.overflow = item
	}
}
