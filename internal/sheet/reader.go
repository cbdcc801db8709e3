package sheet

import (
	"slices"
	"strings"
)

// A Reader finds the header of a table, and streams the rows below it.
type Reader struct {
	Options
	Header Header
	First  []Row // the first rows below it

	next      Source
	above     int    // how many of its rows come before First
	delimiter string // of text; "" if no cell can have been cut
	usual     int    // cells in most rows, which may end in empty ones
}

// NewReader stops at the first row of data in src.
func NewReader(src Source, opts Options) (*Reader, *Error) { return newReader(src, "", opts) }

func newReader(src Source, delimiter string, opts Options) (*Reader, *Error) {
	rows, err := sample(src)
	if err != nil {
		return nil, err
	}
	r := &Reader{Options: opts, delimiter: delimiter}
	r.Header, r.First = findHeader(rows, opts)
	if first := at(data(rows), 0); !r.Header.certain && isBareLootRow(first) {
		r.Header, r.First = Header{certain: true}, rows
		r.Header.add(Row{Line: first.Line, Cells: lootColumns})
		r.warnf(first.Line, "there is no header, so the columns are taken to be %s", strings.Join(lootColumns, ", "))
	} else if len(r.Header.Rows) == 0 {
		r.First = belowTitles(rows)
	}
	r.next, r.above, r.usual = Rows(rows, src), len(rows)-len(r.First), usualWidth(data(r.First))
	return r, nil
}

// belowTitles leaves out the titles of a table with no header. Only a blank line
// tells one from an item that lacks its weight.
func belowTitles(rows []Row) []Row {
	for i, row := range rows {
		switch {
		case row.Comment != NoComment:
		case row.filled() > 1 && HasValue(row):
			return rows
		case at(rows, i+1).Line > row.Line+1:
			return rows[i+1:]
		}
	}
	return rows
}

// usualWidth returns the commonest number of cells, and at least 2.
func usualWidth(sample []Row) int {
	rows := map[int]int{}
	usual := 2
	for _, row := range sample {
		width := max(2, len(row.Cells))
		if rows[width]++; rows[width] > rows[usual] || rows[width] == rows[usual] && width < usual {
			usual = width
		}
	}
	return usual
}

// Each calls visit with each row of data, until it returns false. It notes the
// rows that it leaves out; fits says whether one would also do as data.
func (r *Reader) Each(fits, visit func(Row) bool) *Error {
	h := r.Header
	const mostNotes = 20 // of those that leave no doubt; the rest are counted
	notes := 0
	skip := func(row Row, doubt bool, as string) {
		if !doubt {
			notes++
		}
		if doubt || notes <= mostNotes {
			r.notef(doubt, row.Line, "skipped %s as %s", Quote(row.joined()), as)
		}
	}
	for i := 0; ; i++ {
		switch row, err := r.next(); {
		case row == nil:
			if notes > mostNotes {
				r.notef(false, 0, "skipped %d more as titles, comments or the header again", notes-mostNotes)
			}
			return err
		case i < r.above && slices.ContainsFunc(h.Rows, func(header Row) bool { return header.Line == row.Line }):
			if row.Line > h.Rows[0].Line && !h.continuedBy(*row) {
				skip(*row, true, "part of the header")
			}
		case row.Comment != NoComment:
			if fits(*row) {
				skip(*row, row.Comment != sure, "a comment; if it starts with a name, put that in double quotes")
			}
		case i < r.above:
			skip(*row, fits(*row) || !h.certain, "a title")
		case h.repeatedBy(*row): // as in files joined end to end
			skip(*row, false, "the header again")
		case !visit(*row):
			return nil
		}
	}
}
