package alias

import (
	"math"
	"unsafe"

	"github.com/alias/alias/internal/build"
)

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
//
// Every call returns the same *Table, so do not collect the results, as for
// [NewBank]: each would be the last one built. [NewBankRows] builds many tables,
// and [BankBuilder.Replace] copies one at a time.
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

// measure checks the weights, and returns them as float64s with their total.
// If they have to be converted or rescaled, that is done into scratch.
func measure[W Weight](weights []W, scratch []int64) (floats []float64, total float64, err error) {
	converted := asFloats(scratch)[:len(weights)]
	floats = converted
	if one := W(1); unsafe.Sizeof(one) == 8 && one/2 != 0 {
		floats = unsafe.Slice((*float64)(unsafe.Pointer(&weights[0])), len(weights))
	} else {
		for i, w := range weights {
			converted[i] = float64(w)
		}
	}
	total = build.Sum(floats)
	scale := scaleFor(total)
	if scale == 1 {
		return floats, total, nil
	}
	if _, err := heaviest(floats); err != nil {
		return nil, 0, err
	}
	for i, w := range floats {
		converted[i] = rescale(w, scale)
	}
	return converted, build.Sum(converted), nil
}

func asFloats(scratch []int64) []float64 {
	return unsafe.Slice((*float64)(unsafe.Pointer(&scratch[0])), len(scratch))
}

// scaleFor returns the factor that brings a total within the range of the build.
func scaleFor(total float64) float64 {
	switch {
	case total < build.MinTotal:
		return 0x1p256
	case total <= build.MaxTotal:
		return 1
	}
	return 0x1p-256
}

func rescale(weight, scale float64) float64 {
	scaled := float64(weight * scale)
	if scaled == 0 && weight > 0 {
		return math.SmallestNonzeroFloat64 // it must stay drawable
	}
	return scaled
}

// build fills t from weights that measure has passed.
func (t *Table) build(weights []float64, total float64, scratch []int64) {
	t.resize(len(weights))
	t.drawable = build.Columns(t.accept, t.alias, weights, total, scratch, t.quick)
	t.pack(t.quick, t.accept, t.alias)
}
