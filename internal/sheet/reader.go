package sheet

import (
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Row is a line of cells, or several lines if a quoted cell spans them.
type Row struct {
	Line  int
	Cells []string // without quotes or the spaces around them
	// Comment is set for a row that starts with # or //. Its first cell keeps the mark.
	Comment bool
}

// Cell returns the text in a column, counted from 0, or "" if the row is too short.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// filled counts the cells that are not empty.
func (r Row) filled() int {
	n := 0
	for _, cell := range r.Cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// The layout of a file is judged from its first rows.
const (
	sampleRows     = 200
	sampleComments = 20 // kept from above the first row, where one may be the header
)

// spaces is the delimiter of a file whose cells are set apart by runs of spaces.
const spaces = " "

// A Reader streams the rows of a table, leaving out the blank ones.
type Reader struct {
	source
	lines     *lineReader
	delimiter string
	unsplit   []line // read to find the delimiter
	ahead     []Row  // read to find the header
	cells     []string
	header    Header
	padded    int // cells in most rows, which may end in empty ones
	notedMark bool
	err       *Error
}

type line struct {
	number int
	text   string
}

// NewReader works out a table's encoding, delimiter and header, and stops at
// its first row of data. The name is for messages.
func NewReader(name string, in io.Reader, opts Options) (*Reader, *Error) {
	r := &Reader{source: source{name, opts}}
	if r.lines, r.err = newLineReader(r.source, in, MaxLineBytes); r.err != nil {
		return nil, r.err
	}
	if r.sampleLines(); r.lines.err != nil {
		return nil, r.lines.err
	}
	r.findDelimiter()
	for len(r.unsplit) > 0 {
		if row, ok := r.read(); ok {
			row.Cells = slices.Clone(row.Cells)
			r.ahead = append(r.ahead, row)
		} else if r.err != nil {
			return nil, r.err
		}
	}
	r.findHeader()
	r.padded = usualWidth(r.ahead)
	return r, nil
}

func (r *Reader) sampleLines() {
	for rows, size := 0, 0; rows < sampleRows && size < MaxLineBytes && r.lines.next(); {
		l := line{r.lines.number, string(r.lines.text)}
		text := trim(l.text)
		switch {
		case text == "" || len(r.unsplit) > sampleRows && IsRemark(text) && !strings.Contains(text, `"`):
			continue // however many there are, they must not crowd out the rows
		case rows > 0 || !IsRemark(text):
			size += len(l.text) + 16
			if !isComment(text) || rows == 0 {
				rows++
			}
		case len(r.unsplit) == sampleComments:
			r.unsplit = r.unsplit[1:]
		}
		r.unsplit = append(r.unsplit, l)
	}
}

// usualWidth returns the commonest number of cells outside comments, and at least 2.
func usualWidth(sample []Row) int {
	rows := map[int]int{}
	usual := 2
	for _, row := range sample {
		if row.Comment {
			continue
		}
		width := max(2, len(row.Cells))
		if rows[width]++; rows[width] > rows[usual] || rows[width] == rows[usual] && width < usual {
			usual = width
		}
	}
	return usual
}

// Next returns the next row of data or comment, whose cells are valid until the
// following call. When it reports false, Err tells a fault from the end.
func (r *Reader) Next() (row Row, ok bool) {
	for {
		if len(r.ahead) > 0 {
			row, r.ahead = r.ahead[0], r.ahead[1:]
		} else if row, ok = r.read(); !ok {
			return Row{}, false
		}
		// Files joined end to end repeat their header.
		if !r.header.repeatedBy(row) {
			return row, true
		}
	}
}

// Err returns the fault that stopped Next, if any.
func (r *Reader) Err() *Error {
	if r.lines.err != nil {
		return r.lines.err
	}
	return r.err
}

// Spaced reports whether runs of spaces set the cells apart. Such a file has no
// way to show an empty cell.
func (r *Reader) Spaced() bool { return r.delimiter == spaces }

func (r *Reader) nextLine() (l line, ok bool) {
	if len(r.unsplit) > 0 {
		l, r.unsplit = r.unsplit[0], r.unsplit[1:]
		return l, true
	}
	if !r.lines.next() {
		return line{}, false
	}
	return line{r.lines.number, string(r.lines.text)}, true
}

func (r *Reader) read() (Row, bool) {
	for r.err == nil {
		l, ok := r.nextLine()
		if !ok {
			break
		}
		l.text = r.withUsualMark(l)
		row := Row{Line: l.number, Comment: isComment(trim(l.text))}
		var open bool
		if r.cells, open = split(r.cells[:0], l.text, r.delimiter); open && !row.Comment {
			r.finishQuoted(l)
		}
		row.Cells = r.cells
		if len(row.Cells) > MaxColumns {
			r.err = r.errorf(l.number, 0, "the row has more than the limit of %d cells", MaxColumns)
		}
		if filled := row.filled(); filled > 0 && r.err == nil {
			// A spreadsheet puts quotes around a comment that has a comma in it.
			row.Comment = row.Comment || filled == 1 && IsRemark(row.Cells[0])
			return row, true
		}
	}
	return Row{}, false
}

// finishQuoted reads on from a line that ends inside quotes, and splits the whole row.
func (r *Reader) finishQuoted(first line) {
	column := len(r.cells)
	var text strings.Builder
	text.WriteString(first.text)
	for open := true; open; {
		l, ok := r.nextLine()
		if !ok || text.Len()+len(l.text) > MaxLineBytes {
			r.err = r.errorf(first.number, column, "a quote opens here and never closes: close it or remove it")
			return
		}
		text.WriteString("\n" + l.text)
		// With the quote put back in front, the line splits as it will in the whole row.
		resumed := `"` + l.text
		if end := closingQuote(resumed); end >= 0 && !endsCell(resumed[end+1:], r.delimiter) {
			r.err = r.errorf(first.number, column, "a quote opens here and runs into the text of line %d: close it or remove it", l.number)
			return
		}
		r.cells, open = split(r.cells[:0], resumed, r.delimiter)
	}
	r.cells, _ = split(r.cells[:0], text.String(), r.delimiter)
}

// isSpace also covers what exports leave unseen around a value: padding NULs,
// the end-of-file mark of DOS, zero-width spaces and a second byte order mark.
func isSpace(r rune) bool {
	return r == 0 || r == 0x1a || r == 0x200b || r == 0xfeff || r <= 0x3000 && unicode.IsSpace(r)
}

func trim(text string) string {
	if n := len(text); n == 0 || isGraphicASCII(text[0]) && isGraphicASCII(text[n-1]) {
		return text
	}
	return strings.TrimFunc(text, isSpace)
}

func isGraphicASCII(c byte) bool { return ' ' < c && c < utf8.RuneSelf }
