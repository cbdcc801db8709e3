package alias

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
	if err := checkCount(uint64(len(weights))); err != nil {
		return nil, err
	}
	var small [32]int64
	scratch := small[:]
	if len(weights) > len(small) {
		scratch = make([]int64, len(weights))
	}
	floats, total, err := measure(weights, scratch)
	if err != nil {
		return nil, err
	}
	t := new(Table)
	t.build(floats, total, scratch)
	return t, nil
}

// A Builder builds table after table in the same memory, for weights that
// change each frame. The zero value is ready to use.
type Builder[W Weight] struct {
	table   Table
	scratch []int64
}

// Build is like [New], but allocates only when it needs more room than before.
// The table is valid until the next Build that succeeds, and nothing may be
// drawing from it during that call.
func (b *Builder[W]) Build(weights []W) (*Table, error) {
	if err := checkCount(uint64(len(weights))); err != nil {
		return nil, err
	}
	if len(weights) > len(b.scratch) {
		b.scratch = make([]int64, wholeLines(len(weights)))
	}
	floats, total, err := measure(weights, b.scratch)
	if err != nil {
		return nil, err
	}
	b.table.build(floats, total, b.scratch)
	return &b.table, nil
}

// An item's share is its weight scaled so that the shares add up to n columns.
// The build counts shares in integer units, so that no remainder can drift.
// Seeded draws depend on every step of it: see docs/accuracy.md.
const (
	fullColumn = 1 << 32  // in units
	minAccept  = 0x1p-126 // the least normal float32, since GPUs flush smaller ones to zero
)

// build fills t from weights that measure has passed.
func (t *Table) build(weights []float64, total float64, scratch []int64) {
	n := len(weights)
	t.resize(n)
	excess := scratch[:n] // each item's units beyond one column
	surplus, zeros := apportion(t.accept, excess, weights, float64(n)/total*fullColumn)
	t.drawable = n - zeros
	surplus = trimLarge(excess, surplus)
	trimSmall(t.accept, excess, surplus)
	pair(t.accept, t.alias, excess, t.quick)
	t.pack(t.quick, t.accept, t.alias)
}
