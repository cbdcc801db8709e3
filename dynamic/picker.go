package dynamic

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/alias/alias"
)

// Errors from a [Picker], for use with [errors.Is].
var (
	ErrDuplicateKey = errors.New("dynamic: duplicate key")
	ErrUnknownKey   = errors.New("dynamic: unknown key")
)

// A Picker draws keys by weights that can change. It is a [Table] with a key
// for each item, and its draws never depend on the order of a map.
//
// The zero Picker is empty and ready to use. Do not copy a Picker after use.
// As with a map, a key of interface type must hold a comparable value.
//
// An error about a weight names its key. The Index of the [*alias.WeightError]
// in it is the key's place in the order of [Picker.All], counting from 0.
type Picker[K comparable] struct {
	table Table
	keys  []K
	index map[K]int
}

// Len returns the number of keys, those of weight zero included.
func (p *Picker[K]) Len() int { return len(p.keys) }

// Total returns the sum of the weights, as [Table.Total] does.
func (p *Picker[K]) Total() float64 { return p.table.Total() }

// Add adds a key. It returns [ErrDuplicateKey] if the key is already there, and
// the errors of [Table.Append] for a bad weight. A key that is or holds a NaN is an
// error too, since it could never be found again. On an error, nothing is added.
func (p *Picker[K]) Add(key K, weight float64) error {
	if _, ok := p.index[key]; ok {
		return fmt.Errorf("%w %v", ErrDuplicateKey, key)
	}
	if same := key; same != key {
		return fmt.Errorf("dynamic: key %v is or holds a NaN, so it could never be found", key)
	}
	i, err := p.table.Append(weight)
	if err != nil {
		return fmt.Errorf("%w (key %v)", err, key)
	}
	if p.index == nil {
		p.index = make(map[K]int)
	}
	p.index[key] = i
	p.keys = append(p.keys, key)
	return nil
}

// SetWeight changes the weight of a key. A key of weight zero stays, but is
// never picked. The error is [ErrUnknownKey] or an [*alias.WeightError], and
// leaves the picker unchanged.
func (p *Picker[K]) SetWeight(key K, weight float64) error {
	i, ok := p.index[key]
	if !ok {
		return fmt.Errorf("%w %v", ErrUnknownKey, key)
	}
	if err := p.table.Set(i, weight); err != nil {
		return fmt.Errorf("%w (key %v)", err, key)
	}
	return nil
}

// Remove removes a key and reports whether it was there. A Picker that has
// lost most of its keys gives their memory back.
func (p *Picker[K]) Remove(key K) bool {
	i, ok := p.index[key]
	if !ok {
		return false
	}
	last := len(p.keys) - 1
	p.keys[i] = p.keys[last]
	p.index[p.keys[i]] = i
	delete(p.index, key)
	p.keys = slices.Delete(p.keys, last, last+1)
	p.table.remove(i)

	const tooSmallToMatter = 64
	if cap(p.keys) > 4*len(p.keys)+tooSmallToMatter {
		p.shrink()
	}
	return true
}

// shrink moves the keys to memory that fits them. A map never shrinks by itself.
func (p *Picker[K]) shrink() {
	p.keys = append([]K(nil), p.keys...)
	p.index = make(map[K]int, len(p.keys))
	for i, key := range p.keys {
		p.index[key] = i
	}
	p.table.shrink()
}

// Weight returns the weight of a key, and whether the key is there.
func (p *Picker[K]) Weight(key K) (weight float64, ok bool) {
	i, ok := p.index[key]
	if !ok {
		return 0, false
	}
	return p.table.Weight(i), true
}

// Probability returns the chance that a pick gives key. It is 0 for an unknown
// key.
func (p *Picker[K]) Probability(key K) float64 {
	weight, _ := p.Weight(key)
	return p.table.share(weight)
}

// All yields each key with its weight, in an order that only Add and Remove
// change. The loop may call SetWeight, and may Remove the key it was just given.
func (p *Picker[K]) All() iter.Seq2[K, float64] {
	return func(yield func(K, float64) bool) {
		for i := 0; i < len(p.keys); {
			key := p.keys[i]
			if !yield(key, p.table.Weight(i)) {
				return
			}
			// If key was removed, one not yet seen has taken its place.
			if i < len(p.keys) && p.keys[i] == key {
				i++
			}
		}
	}
}

// Pick draws a key. If no key has weight, ok is false.
// A nil r means fresh randomness, on any goroutine.
func (p *Picker[K]) Pick(r *alias.Rand) (key K, ok bool) {
	i, ok := p.table.Sample(r)
	if !ok {
		return key, false
	}
	return p.keys[i], true
}

// remove drops item i, and gives its index to the last item.
func (t *Table) remove(i int) {
	t.set(i, 0)
	last := len(t.items) - 1
	it := t.items[last]
	t.items[i] = it
	t.items = t.items[:last]
	if it.weight() != 0 {
		t.putMember(i, rankOf(it.weight()))
	}
}

// shrink gives back the memory of removed items.
func (t *Table) shrink() {
	t.items = append([]item(nil), t.items...)
	t.members = nil
	t.repack()
}
