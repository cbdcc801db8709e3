package sheet

import "cmp"

// styles holds a file's first number of each style.
type styles [commaInDoubt + 1]sighting

// A sighting is a cell at its place, counted from 1.
type sighting struct {
	line, column int
	cell         string
}

func (s sighting) errorf(format string, args ...any) *Error {
	return Errorf(s.line, s.column, format, args...)
}

// Observe takes note of what a number shows of the file's decimal mark. A stored
// number shows nothing of how the texts beside it were typed. The column counts from 0.
func (r *Reader) Observe(n Reading, cell string, row Row, column int) {
	if r.styles[n.style].line == 0 && !at(row.Stored, column) {
		r.styles[n.style] = sighting{row.Line, column + 1, cell}
	}
}

// DecimalComma reports, once all of a file's numbers are observed, whether their
// Comma readings are the right ones.
func (r *Reader) DecimalComma() (bool, *Error) {
	point, comma, doubt := r.styles[pointStyle], r.styles[commaStyle], r.styles[commaInDoubt]
	if r.delimiter != "," { // where a point sets thousands apart, spreadsheets write semicolons
		doubt = cmp.Or(doubt, r.styles[pointInDoubt])
	}
	switch {
	case r.Decimal != "":
		return r.Decimal == ",", nil
	case point.line > 0 && comma.line > 0:
		return false, comma.errorf("%s has another decimal mark than %s on line %d: write all numbers one way", Quote(comma.cell), Quote(point.cell), point.line)
	case point.line > 0 || comma.line > 0 || doubt.line == 0:
		return comma.line > 0, nil
	}
	n, _ := ParseNumber(doubt.cell)
	return false, doubt.errorf(`%s could be %s or %s: give the decimal mark with --decimal "." or ","`, Quote(doubt.cell), n.Point, n.Comma)
}
