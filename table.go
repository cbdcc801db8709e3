package alias

import "github.com/alias/alias/internal/build"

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
	floats, total, ok := build.Measure(weights, scratch)
	if !ok {
		return nil, weightsError(weights)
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
//
// Every call returns the same *Table. So do not collect the results: each would
// be the last table built, and [NewBank] refuses such a list. For many tables,
// use [NewBankRows], or pass each result to [BankBuilder.Replace] before the next Build.
func (b *Builder[W]) Build(weights []W) (*Table, error) {
	if err := checkCount(uint64(len(weights))); err != nil {
		return nil, err
	}
	if len(weights) > len(b.scratch) {
		b.scratch = make([]int64, wholeLines(len(weights)))
	}
	floats, total, ok := build.Measure(weights, b.scratch)
	if !ok {
		return nil, weightsError(weights)
	}
	b.table.rebuilt = b.table.Len() > 0
	b.table.build(floats, total, b.scratch)
	return &b.table, nil
}

// build fills t from weights that build.Measure has passed.
func (t *Table) build(weights []float64, total float64, scratch []int64) {
	t.resize(len(weights))
	t.drawable = build.Columns(t.accept, t.alias, weights, total, scratch, t.quick)
	t.pack(t.quick, t.accept, t.alias)
}

// derive completes a table of which only the columns are set.
func (t *Table) derive() {
	drawn := t.quick // is all zeros, and free until it is packed
	for i, accept := range t.accept {
		if accept > 0 {
			drawn[i] = 1
		}
		if accept < 1 {
			drawn[t.alias[i]] = 1
		}
	}
	for _, one := range drawn {
		t.drawable += int(one)
	}
	t.pack(t.quick, t.accept, t.alias)
}

// Len returns the number of items, those of weight zero included.
func (t *Table) Len() int { return len(t.quick) }

func (t *Table) mustBeBuilt() {
	if len(t.quick) == 0 {
		panic("alias: draw from a zero Table; make one with New")
	}
}

// Column returns the accept and the alias of column i, as [Table] describes them.
// Use it for audits, or to upload the table to a GPU. It panics if i is out of
// range.
//
// A shader must find the column with integers, since U·n in float32 distorts a
// large table. docs/saving.md has the code.
func (t *Table) Column(i int) (accept float32, alias int32) {
	return t.accept[i], t.alias[i]
}

// Probabilities returns the probability with which the table draws each item,
// read back from its columns.
func (t *Table) Probabilities() []float64 {
	shares := make([]float64, t.Len())
	t.columns().probabilities(shares, make([]float64, t.Len()))
	return shares
}

// probabilities leaves them in shares. Both slices must be zeros.
func (c columns) probabilities(shares, rests []float64) {
	// One item may be the alias of 2³¹ columns. Its share of each is split into
	// a multiple of 2⁻²², which adds up exactly, and a rest too small to drift.
	const coarse = 1 << 30
	for i, accept := range c.accept {
		rounded, alias := float64(accept)+coarse-coarse, c.quick[i]&c.aliasMask
		shares[alias] += 1 - rounded
		rests[alias] += rounded - float64(accept)
	}
	for i, accept := range c.accept {
		shares[i] = (shares[i] + rests[i] + float64(accept)) / float64(len(shares))
	}
}
