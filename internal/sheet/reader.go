package sheet

import "strings"

// A Reader finds the header of a table, and streams the rows below it.
type Reader struct {
	Options
	Header Header
	First  []Row // the first rows below it

	next      Source
	delimiter string // of text; "" if no cell can have been cut
	usual     int    // cells in most rows, which may end in empty ones
}

// NewReader stops at the first row of data in src.
func NewReader(src Source, opts Options) (*Reader, *Error) {
	rows, err := sample(src)
	if err != nil {
		return nil, err
	}
	r := &Reader{Options: opts}
	r.Header, r.First = findHeader(rows, opts)
	if len(r.Header.Rows) == 0 {
		r.Header.titles, r.First = cutTitles(r.First)
	}
	r.next, r.usual = Rows(r.First, src), usualWidth(data(r.First))
	return r, nil
}

// cutTitles finds the titles of a table with no header. Only a blank line tells
// one from an item that lacks its weight.
func cutTitles(rows []Row) (titles, below []Row) {
	for i, row := range rows {
		switch {
		case row.Comment != NoComment:
		case i+1 == len(rows) || row.filled() > 1 && HasValue(row):
			return nil, rows
		case rows[i+1].Line > row.Line+1:
			return rows[:i+1], rows[i+1:]
		}
	}
	return nil, rows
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
	if h.assumed {
		r.warnf(h.Rows[0].Line, "there is no header, so the columns are taken to be %s", strings.Join(lootColumns, ", "))
	}
	const mostNotes = 20 // of those that leave no doubt; the rest are counted
	notes := 0
	skip := func(row Row, doubt bool, as string) {
		if !doubt {
			notes++
		}
		if doubt || notes <= mostNotes {
			r.notef(doubt, row.Line, "skipped %s as %s", quoteRow(row), as)
		}
	}
	const comment = "a comment; if it starts with a name, put that in double quotes"
	for _, title := range h.titles {
		if isRow := fits(title); title.Comment == NoComment {
			skip(title, isRow || !h.certain, "a title")
		} else if isRow {
			skip(title, title.Comment != sure, comment)
		}
	}
	for _, row := range h.Rows[min(1, len(h.Rows)):] {
		if !h.continuedBy(row) {
			skip(row, true, "part of the header")
		}
	}
	for {
		switch row, err := r.next(); {
		case row == nil:
			if notes > mostNotes {
				r.notef(false, 0, "skipped %d more as titles, comments or the header again", notes-mostNotes)
			}
			return err
		case row.Comment != NoComment:
			if fits(*row) {
				skip(*row, row.Comment != sure, comment)
			}
		case h.repeatedBy(*row): // as in files joined end to end
			skip(*row, false, "the header again")
		case !visit(*row):
			return nil
		}
	}
}
