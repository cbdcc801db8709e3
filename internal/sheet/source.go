package sheet

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Source yields the rows of a table that are not blank, and then nil. A row is
// valid until the next call.
type Source func() (*Row, *Error)

// A Row is the cells of one line, or of several if a quoted cell spans them.
type Row struct {
	Line    int
	Cells   []string // without quotes or the spaces around them
	Comment Comment  // the first cell of a comment keeps its mark
	Stored  []bool   // by column, if known: the file holds a number there, not text

	text  string // as written
	fault string // why the cells could not be told apart
	words int    // how many there were, if only spaces set them apart
}

// NewRow makes a row of cells that the file keeps apart, or returns nil if they are blank.
func NewRow(line int, cells []string, stored []bool) *Row {
	row := &Row{Line: line, Cells: cells, Stored: stored, text: strings.Join(cells, "")}
	for i, cell := range cells {
		cells[i] = trim(cell)
	}
	if row.filled() == 0 {
		return nil
	}
	row.Comment = commentOf(cells[0], "")
	// As in text, quotes keep a name from being a comment.
	if name, rest, ok := cutQuoted(cells[0]); ok && rest == "" && commentOf(name, "") != NoComment {
		cells[0] = name
	}
	return row
}

// Cell returns the text in a column, counted from 0, or "" if the row is too short.
func (r Row) Cell(column int) string { return at(r.Cells, column) }

var threeDecimals = regexp.MustCompile(`\.\d{3}\b`)

// Numeral is Cell for a column of numbers. A stored number has a decimal point
// whatever the file's style, so it is spelled to read only one way.
func (r Row) Numeral(column int) string {
	cell := r.Cell(column)
	if at(r.Stored, column) {
		if n, _ := ParseNumber(cell); n.Point != n.Comma {
			return threeDecimals.ReplaceAllString(cell, "${0}0")
		}
	}
	return cell
}

// filled counts the cells that are not empty.
func (r Row) filled() int {
	return count(r.Cells, func(cell string) bool { return cell != "" })
}

func (r Row) joined() string { return trim(strings.Join(r.Cells, " ")) }

// data returns the rows that are not comments.
func data(rows []Row) []Row {
	return filter(rows, func(row Row) bool { return row.Comment == NoComment })
}

// The layout of a table is judged from its first rows.
const (
	sampleRows  = 200
	sampleBytes = 4 << 20
)

// sample reads the first rows of a source.
func sample(next Source) (rows []Row, err *Error) {
	for n, size := 0, 0; n < sampleRows && size < sampleBytes; {
		row, err := next()
		if row == nil {
			return rows, err
		}
		kept := *row
		kept.Cells, kept.Stored = slices.Clone(row.Cells), slices.Clone(row.Stored)
		rows = append(rows, kept)
		if size += len(strings.Join(row.Cells, ",")) + 16; row.Comment == NoComment {
			n++
		}
	}
	return rows, nil
}

// Rows returns a source of the given rows, and then of rest, which may be nil.
func Rows(rows []Row, rest Source) Source {
	return func() (row *Row, err *Error) {
		if len(rows) > 0 {
			row, rows = &rows[0], rows[1:]
		} else if rest != nil {
			return rest()
		}
		return row, nil
	}
}

// A Comment says whether a row is one, and how surely.
type Comment uint8

// The kinds of comment.
const (
	NoComment Comment = iota
	sure              // "# text", "##" or "//"
	hashed            // "#text", which may be an item such as "#1 fan"
	legacy            // after a mark of old servers' files
)

// commentOf returns the kind of comment that starts a row's text.
func commentOf(text, delimiter string) Comment {
	switch mark, size := utf8.DecodeRuneInString(text); {
	case mark == '#' && !isFormulaError(text): // a spreadsheet's #N/A is a broken cell
		if next, _ := utf8.DecodeRuneInString(text[1:]); text != "#" && next != '#' && !isSpace(next) {
			return hashed
		}
		return sure
	case strings.HasPrefix(text, "//") || strings.HasPrefix(text, "```"):
		return sure
	case (mark == ';' || mark == '；' || mark == '＃') && text[:size] != delimiter || strings.HasPrefix(text, "-- "):
		return legacy
	}
	return NoComment
}

func isComment(text string) bool { return IsRemark(text) || commentOf(text, "") == hashed }

// IsRemark reports whether text is a comment beyond doubt, unlike "#1 fan".
func IsRemark(text string) bool { return commentOf(text, "") == sure }

// uncommented returns a comment's cells without its mark. A lone # heads the row numbers.
func uncommented(row Row) Row {
	if row.Comment != NoComment && row.Cells[0] != "#" {
		row.Cells = append([]string{trim(strings.TrimLeft(row.Cells[0], "#/;；-＃"))}, row.Cells[1:]...)
	}
	return row
}

// CutComment removes a comment from the end of a cell that holds no name.
func CutComment(cell string) string {
	var quote byte
	for i := range len(cell) {
		switch c := cell[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case i == 0 && IsRemark(cell) && !isOverflow(cell), i > 0 && (cell[i-1] == ' ' || cell[i-1] == '\t') && isComment(cell[i:]):
			return trim(cell[:i])
		}
	}
	return cell
}
