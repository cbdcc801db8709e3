package reference

import (
	"cmp"
	"slices"
)

// KeyedWords returns the sources of an id's words and further values, in a distinct draw.
func KeyedWords(seed, stream, tick, id uint64) (word func() uint32, more func() uint64) {
	_, more = Keyed(seed, stream, tick, id)
	own, words := Threefry(Threefry(Threefry(seed, stream), tick), id), uint64(0)
	return func() uint32 {
		value := mix(own + (words/2+1)*gamma)
		value >>= 32 * (words % 2)
		words++
		return uint32(value)
	}, more
}

// Distinct makes one element of FillDistinct. t is nil for an empty table.
func Distinct(t Columns, k int, word func() uint32, more func() uint64) []int {
	items := []int{}
	if t != nil {
		want := min(k, t.Len())
		for rounds := 0; len(items) < want && 2*rounds < 4+len(items); rounds++ {
			for range 8 {
				if w := word(); len(items) < want {
					items = addNew(items, Draw(t, uint64(w), 32, more))
				}
			}
		}
		if len(items) < want {
			items = distinctByRank(t, items, want, more)
		}
	}
	return append(items, slices.Repeat([]int{-1}, k-len(items))...)
}

func addNew(items []int, item int) []int {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}

func distinctByRank(t Columns, items []int, want int, more func() uint64) []int {
	ranked, sums := rank(t)
	for len(items) < want {
		top := len(ranked) - 1
		for top >= 0 && slices.Contains(items, ranked[top]) {
			top--
		}
		if top < 0 {
			break
		}
		have := len(items)
		for tries := 0; len(items) == have && tries < 64*(have+1); tries++ {
			target := float64(smallUniform(more) * sums[top])
			place := slices.IndexFunc(sums[:top], func(sum float64) bool { return sum > target })
			if place < 0 {
				place = top
			}
			items = addNew(items, ranked[place])
		}
		if len(items) == have {
			items = append(items, ranked[top])
		}
	}
	return items
}

// rank returns the items that have a share, the lightest first, and the running sums of those shares.
func rank(t Columns) (ranked []int, sums []float64) {
	shares := make([]float64, t.Len())
	for i := range shares {
		accept, _ := t.Column(i)
		shares[i] = float64(accept)
	}
	for i := range shares {
		accept, alias := t.Column(i)
		shares[alias] += 1 - float64(accept)
	}
	for item, share := range shares {
		if share > 0 {
			ranked = append(ranked, item)
		}
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(shares[a], shares[b]) })
	sum := 0.0
	for _, item := range ranked {
		sum += shares[item]
		sums = append(sums, sum)
	}
	return ranked, sums
}

func smallUniform(more func() uint64) float64 {
	x, unit := 0.0, 1.0
	for values := 0; x < 0x1p52 && values < 4; values++ {
		x, unit = float64(x*0x1p64)+float64(more()), unit/0x1p64
	}
	return x * unit
}
