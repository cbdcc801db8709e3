package alias

import (
	"fmt"
	"slices"
	"sync"
)

// A Picker draws values of type T by weight. It is immutable, and safe for use
// by many goroutines at once.
//
// Its methods take a [Rand], for draws that can be replayed, or nil, for fresh
// randomness on any goroutine. With a Rand they draw what a [Table] of the same
// weights would.
type Picker[T any] struct {
	items         []T
	table         *Table
	probabilities func() []float64
}

// NewPicker returns a picker that draws items[i] in proportion to weights[i].
// It copies items. The errors are those of [New], or that the lengths differ.
func NewPicker[T any, W Weight](items []T, weights []W) (*Picker[T], error) {
	if len(items) != len(weights) {
		return nil, fmt.Errorf("alias: %d items but %d weights", len(items), len(weights))
	}
	t, err := New(weights)
	if err != nil {
		return nil, err
	}
	return &Picker[T]{slices.Clone(items), t, sync.OnceValue(t.Probabilities)}, nil
}

// Len returns the number of items.
func (p *Picker[T]) Len() int { return len(p.items) }

// Pick draws one item.
func (p *Picker[T]) Pick(r *Rand) T {
	p.mustBeBuilt()
	return p.items[p.table.Sample(r)]
}

// Fill draws an item into each element of dst, as that many calls of Pick would.
func (p *Picker[T]) Fill(r *Rand, dst []T) {
	// Below this, seeding a Rand or clearing a buffer costs more than it saves.
	const worthBatching = 24
	if len(dst) < worthBatching {
		for i := range dst {
			dst[i] = p.Pick(r)
		}
		return
	}
	p.mustBeBuilt()
	r = r.orFresh()
	var buffer [2 * bufferWords]uint32
	for len(dst) > 0 {
		n := min(len(dst), len(buffer))
		FillTable(r, buffer[:n], p.table)
		gather(dst[:n], p.items, buffer[:])
		dst = dst[n:]
	}
}

// PickDistinct draws len(dst) items without replacement, as
// [Table.SampleDistinct] does. Items are distinct by position: one that was
// given twice can be drawn twice. Above 128 items, it allocates.
func (p *Picker[T]) PickDistinct(r *Rand, dst []T) error {
	p.mustBeBuilt()
	var few [fewDistinct]int
	indexes := few[:]
	if len(dst) > len(few) {
		indexes = make([]int, len(dst))
	}
	if err := p.table.SampleDistinct(r, indexes[:len(dst)]); err != nil {
		return err
	}
	gather(dst, p.items, indexes)
	return nil
}

func gather[T any, I Index](dst, items []T, indexes []I) {
	for i, index := range indexes[:len(dst)] {
		dst[i] = items[index]
	}
}

func (p *Picker[T]) mustBeBuilt() {
	if p.table == nil {
		panic("alias: use of a zero Picker; make one with NewPicker")
	}
}

// ProbabilityFunc returns the probability that Pick draws an item for which match
// is true. It takes O(n) time, and the first call allocates 8 bytes for each item,
// which p keeps.
func (p *Picker[T]) ProbabilityFunc(match func(item T) bool) float64 {
	p.mustBeBuilt()
	total := 0.0
	for i, probability := range p.probabilities() {
		if match(p.items[i]) {
			total += probability
		}
	}
	return min(total, 1)
}

// Probability returns the probability that p.Pick draws item. It is not a method,
// because it needs T to be comparable and a Picker does not.
func Probability[T comparable](p *Picker[T], item T) float64 {
	return p.ProbabilityFunc(func(other T) bool { return other == item })
}
