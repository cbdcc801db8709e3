package sheet

import (
	"slices"
	"strings"
)

// A Reader finds the header of a table, and streams the rows below it.
type Reader struct {
	Options
	Header Header
	First  []Row // the first rows of data, which Each visits too

	next      Source
	delimiter string // of text
	width     int    // the cells in the header, or in the shortest row of data if that has more
	styles    styles
}

// NewReader finds the header among the first rows of src.
func NewReader(src Source, opts Options) (*Reader, *Error) {
	rows, err := sample(src)
	if err != nil {
		return nil, err
	}
	r := &Reader{Options: opts, Header: findHeader(rows, opts), next: Rows(rows, src)}
	r.First = data(rows)
	r.width = MaxColumns
	for _, row := range r.First {
		r.width = min(r.width, max(2, r.Header.Width(), len(row.Cells)))
	}
	return r, nil
}

// NewRecordReader reads rows whose columns the keys name. Its header stands on no line.
func NewRecordReader(keys []string, rows []Row, opts Options) *Reader {
	r := &Reader{Options: opts, First: rows, next: Rows(rows, nil)}
	r.Header.add(&Row{Cells: keys}, header)
	return r
}

// The layout of a table is judged from its first rows.
const (
	sampleRows  = 200
	sampleBytes = 4 << 20
)

func sample(next Source) (rows []Row, err *Error) {
	for n, size := 0, 0; n < sampleRows && size < sampleBytes; {
		row, err := next()
		if row == nil {
			return rows, err
		}
		rows = append(rows, Row{row.Line, slices.Clone(row.Cells), row.Stored, row.Tall, row.mark})
		if size += len(strings.Join(row.Cells, ",")) + 16; row.mark == unmarked {
			n++
		}
	}
	return rows, nil
}

// Spaced reports whether only spaces set the cells apart, so that none can be empty.
func (r *Reader) Spaced() bool { return r.delimiter == spaces }

// Each calls visit with each row of data, until it returns false, and notes the
// rows that it leaves out. Where fits says that a title or a row with an unclear
// mark would also do as data, Each stops with an error.
func (r *Reader) Each(fits, visit func(Row) bool) *Error {
	const mostNotes = 20 // the rest are counted
	notes := 0
	for {
		row, err := r.next()
		if row == nil {
			if notes > mostNotes {
				r.Notef(0, "skipped %d more titles, comments and rows of the header", notes-mostNotes)
			}
			return err
		}
		if row.mark == unmarked && r.Header.repeatedBy(*row) { // as in files joined end to end
			row.mark = subheader
		}
		switch {
		case row.mark == unmarked:
			if !visit(*row) {
				return nil
			}
		case row.mark == unclear && (fits(*row) || row.Cells[0][0] != '#'):
			return Errorf(row.Line, 1, `%s could be an item or a comment: put an item in double quotes, and start a comment with "# "`, Quote(row.Cells[0]))
		case row.mark == title && fits(*row):
			return Errorf(row.Line, 1, `%s could be a title or a row: start a title with "# ", and put a row below the header`, Quote(row.joined()))
		case row.mark == title || row.mark == subheader || row.mark == comment && fits(*row):
			if notes++; notes <= mostNotes {
				r.Notef(row.Line, "skipped %s as %s", Quote(row.joined()), row.mark)
			}
		}
	}
}

// CheckWidth refuses a row of text that has a cell past the last column. That may be
// the tail of a cell which lacks its quotes, and the cells between may have moved.
func (r *Reader) CheckWidth(row Row, width int) *Error {
	for column := width; column < len(row.Cells) && r.delimiter != "" && !IsRemark(row.Cells[column]); column++ {
		if row.Cells[column] != "" {
			return Errorf(row.Line, column+1, `%s is past the last column: put double quotes around a cell that has %s in it, or add the heading that is missing, such as a "note" column`, Quote(row.Cells[column]), Quote(r.delimiter))
		}
	}
	return nil
}

// CheckCut refuses a row in which a comma may have cut the number in a column in two.
// That shows where the tail lands under no heading or among notes, or makes the row longer.
func (r *Reader) CheckCut(row Row, column int) *Error {
	head, tail := row.Cell(column), row.Cell(column+1)
	if r.delimiter != "," || tail == "" || !isDigits(head) || !isNumber(head+","+tail) {
		return nil
	}
	stray := r.Weight == "" && (r.Header.Name(column+1) == "" || r.Header.Role(column+1) == Remark)
	if stray || len(row.Cells) > r.width {
		return Errorf(row.Line, column+2, `the number could be %s or %s: put double quotes around the second; for the first, head the next column "other", and end the row where the header does`, Quote(head), Quote(head+","+tail))
	}
	return nil
}
