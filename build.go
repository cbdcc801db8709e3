package alias

import "math"

// Weight is any integer or floating-point type.
type Weight interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 |
		~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr |
		~float32 | ~float64
}

// New returns a table that draws item i in proportion to weights[i]. It takes
// O(n) time, keeps 12 bytes an item and needs 8 more while it runs. It neither
// keeps nor changes weights.
//
// The error is [ErrEmpty], [ErrAllZero], [ErrTooMany] (past 2³¹-1 items) or a
// [*WeightError].
func New[W Weight](weights []W) (*Table, error) {
	s, err := scaleFor(weights)
	if err != nil {
		return nil, err
	}
	t := new(Table)
	var small [32]int64
	excess := small[:]
	if len(weights) > len(small) {
		excess = make([]int64, len(weights))
	}
	build(t, excess[:len(weights)], weights, s)
	return t, nil
}

// A Builder builds table after table in the same memory, for weights that
// change each frame. The zero value is ready to use.
type Builder[W Weight] struct {
	table  Table
	excess []int64
}

// Build is like [New], but allocates only when it needs more room than before.
// The table is valid until the next Build that succeeds, and nothing may be
// drawing from it during that call.
func (b *Builder[W]) Build(weights []W) (*Table, error) {
	s, err := scaleFor(weights)
	if err != nil {
		return nil, err
	}
	if len(weights) > len(b.excess) {
		b.excess = make([]int64, wholeLines(len(weights)))
	}
	build(&b.table, b.excess[:len(weights)], weights, s)
	return &b.table, nil
}

// An item's share is its weight scaled so that the shares add up to n columns.
// The build counts shares in integer units, so that no remainder can drift.
// Seeded draws depend on every step of it: see docs/accuracy.md.
const (
	fullColumn = 1 << 32  // in units
	minAccept  = 0x1p-126 // the least normal float32, since GPUs flush smaller ones to zero
)

// build fills t. excess is scratch space: each item's units beyond one column.
func build[W Weight](t *Table, excess []int64, weights []W, s scale) {
	t.resize(len(weights))
	var surplus int64
	surplus, t.drawable = apportion(t.accept, excess, weights, s)
	surplus = trimLarge(excess, surplus)
	trimSmall(t.accept, excess, surplus)
	pair(t.accept, t.alias, excess, t.quick)
	t.pack(t.quick, t.accept, t.alias)
}

// A scale turns a weight into a share.
type scale struct {
	shift  float64 // a power of two that keeps the total in range
	factor float64
}

// scaleFor checks the weights and returns their scale.
func scaleFor[W Weight](weights []W) (scale, error) {
	if err := checkCount(uint64(len(weights))); err != nil {
		return scale{}, err
	}
	shift := 1.0
	total := sum(weights, shift)
	if !(total >= 0x1p-900 && total <= 0x1p900) {
		if _, err := heaviest(weights); err != nil {
			return scale{}, err
		}
		shift = 0x1p-256
		if total < 1 {
			shift = 0x1p256
		}
		total = sum(weights, shift)
	}
	return scale{shift, float64(len(weights)) / total}, nil
}

// sum adds up the shifted weights, or returns NaN if one is negative. Adding
// block by block keeps it within 2⁻³⁶ at any length, which trimming absorbs.
func sum[W Weight](weights []W, shift float64) float64 {
	const block = 1 << 16
	total := 0.0
	for len(weights) > 0 {
		n := min(len(weights), block)
		var even, odd float64 // two chains of additions run side by side
		for _, w := range weights[:n] {
			if w < 0 {
				return math.NaN()
			}
			even, odd = odd, even+float64(float64(w)*shift)
		}
		total += even + odd
		weights = weights[n:]
	}
	return total
}

// apportion rounds each share: below one column to a float32, its accept, and
// otherwise to units. It returns by how many units they overfill the table.
func apportion[W Weight](accept []float32, excess []int64, weights []W, s scale) (surplus int64, drawable int) {
	accept, excess = accept[:len(weights)], excess[:len(weights)]
	drawable = len(weights)
	for i, w := range weights {
		share := float64(w) * s.shift * s.factor
		if share < minAccept {
			share = minAccept
			if w == 0 {
				share = 0
				drawable--
			}
		}
		rounded := float32(share)
		accept[i] = rounded
		units, small := int64(share*fullColumn), int64(rounded*fullColumn)
		if units < fullColumn {
			units = small
		}
		excess[i] = units - fullColumn
		surplus += units - fullColumn
	}
	return surplus, drawable
}

// trimLarge spreads the surplus, of either sign, over the items that fill a
// column, and returns what is left. None changes by more than a relative 2⁻²⁴.
// Left alone, the surplus would fall on one item: 1% of it, at a million items.
func trimLarge(excess []int64, surplus int64) int64 {
	for i := 0; i < len(excess) && surplus != 0; i++ {
		if e := excess[i]; e >= 0 {
			room := (e + fullColumn) >> 24
			cut := max(-room, min(surplus, room, e))
			excess[i] -= cut
			surplus -= cut
		}
	}
	return surplus
}

// trimSmall works off the rest of the surplus by moving accepts to the next
// float32. A step is twice the most that rounding added, so there are enough of
// them, and less than one step, 2⁻²⁴ of a column, is left in the end.
func trimSmall(accept []float32, excess []int64, surplus int64) {
	const exactFrom = 0x1p-8 // smaller accepts move by less than a unit
	for i := 0; i < len(excess) && surplus != 0; i++ {
		if excess[i] > 0 || accept[i] < exactFrom || excess[i] == 0 && surplus < 0 {
			continue
		}
		b := math.Float32bits(min(accept[i], 1)) + 1
		if surplus > 0 {
			b -= 2
		}
		next := math.Float32frombits(b)
		cut := excess[i] - (int64(next*fullColumn) - fullColumn)
		if max(cut, -cut) <= max(surplus, -surplus) {
			accept[i] = next
			excess[i] -= cut
			surplus -= cut
		}
	}
}

// pair gives each column its alias. Small items, which leave part of their
// column empty, are topped up in order by the large ones, in order. A large item
// that has given too much is topped up by the next. order is scratch space.
//
// Whether the next item is small or large is a coin toss, so the loops select
// rather than branch.
func pair(accept []float32, alias []int32, excess []int64, order []uint32) {
	// Small items go into order from the front, large ones from the back.
	smalls, back := 0, len(order)-1
	for i, e := range excess {
		order[smalls], order[back] = uint32(i), uint32(i)
		isSmall := int(uint64(e) >> 63)
		smalls += isSmall
		back -= 1 - isSmall
	}

	small, large := 0, len(order)-1
	balance := excess[order[large]]
	for small < smalls && large > smalls {
		taker, donor := order[small], order[large]
		// Both stores are repeated until they are final.
		alias[taker] = int32(donor)
		excess[donor] = balance
		need, supply := excess[taker], excess[order[large-1]]
		spent := balance >> 63 // all ones or zero
		balance += need ^ (need^supply)&spent
		small += 1 + int(spent)
		large += int(spent)
	}
	for ; balance < 0 && large > smalls; large-- {
		excess[order[large]] = balance
		balance += excess[order[large-1]]
	}
	for _, taker := range order[small:smalls] {
		alias[taker] = int32(order[large])
	}

	for _, item := range order[smalls : large+1] {
		accept[item], alias[item] = 1, int32(item)
	}
	next := order[large]
	for _, item := range order[large+1:] {
		accept[item] = float32(float64(excess[item]+fullColumn) / fullColumn)
		alias[item] = int32(next)
		next = item
	}
}
