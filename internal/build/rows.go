package build

// A Rows is the memory to build many tables in, one after another, however long they are.
type Rows struct {
	short  short
	excess []int64
	order  []uint32
}

// NewRows returns memory for rows of up to the given length. It stays under 1 MB.
func NewRows(longest int) *Rows {
	n := min(longest, Block)
	return &Rows{excess: make([]int64, n), order: make([]uint32, n)}
}

// Row writes the columns of a row. If the row's [Max] is 0, it writes nothing and is not ok.
func Row[W Weight](r *Rows, accept []float32, alias []int32, row []W) (ok bool) {
	accept, alias = accept[:len(row)], alias[:len(row)]
	switch {
	case len(row) == 0:
		return false
	case len(row) > len(r.excess):
		return longRow(accept, alias, row, asFloats(r.excess))
	case len(row) <= shortRow:
		for j, w := range row {
			r.short.weights[j] = float64(w)
		}
		if r.short.columns(accept, alias) {
			return true
		}
	}
	floats, total, ok := Measure(row, r.excess)
	if ok {
		Columns(accept, alias, floats, total, r.excess, r.order)
	}
	return ok
}

// longRow is [Measure] and [Columns], for a row that is read a piece at a time.
func longRow[W Weight](accept []float32, alias []int32, row []W, piece []float64) (ok bool) {
	if most, _ := Max(row); most == 0 {
		return false
	}
	scale := 1.0
	read := func(dst []float64, from int) {
		for i, w := range row[from:][:len(dst)] {
			dst[i] = rescale(float64(w), scale)
		}
	}
	total := sumStream(len(row), read, piece)
	if scale = scaleFor(total); scale != 1 {
		total = sumStream(len(row), read, piece)
	}
	columnsStream(accept, alias, read, total)
	return true
}
