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
	converted := unsafe.Slice((*float64)(unsafe.Pointer(&scratch[0])), len(weights))
	floats = converted
	if one := W(1); unsafe.Sizeof(one) == 8 && one/2 != 0 {
		floats = unsafe.Slice((*float64)(unsafe.Pointer(&weights[0])), len(weights))
	} else {
		for i, w := range weights {
			converted[i] = float64(w)
		}
	}
	total = build.Sum(floats)
	if total >= 0x1p-900 && total <= 0x1p900 {
		return floats, total, nil
	}
	if _, err := heaviest(floats); err != nil {
		return nil, 0, err
	}
	shift := 0x1p-256
	if total < 1 {
		shift = 0x1p256
	}
	for i, w := range floats {
		if converted[i] = w * shift; w > 0 && converted[i] == 0 {
			converted[i] = math.SmallestNonzeroFloat64 // it must stay drawable
		}
	}
	return converted, build.Sum(converted), nil
}

// build fills t from weights that measure has passed.
func (t *Table) build(weights []float64, total float64, scratch []int64) {
	t.resize(len(weights))
	t.drawable = build.Columns(t.accept, t.alias, weights, total, scratch, t.quick)
	t.pack(t.quick, t.accept, t.alias)
}
