package sheet

import (
	"regexp"
	"slices"
	"strings"
)

// A Source yields the rows of a table that are not blank, and then nil. A row is
// valid until the next call, but for its Stored and Tall, which are never changed.
type Source func() (*Row, *Error)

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

// A Row is the cells of one line, or of several if a quoted cell spans them.
type Row struct {
	Line   int
	Cells  []string // without quotes or the spaces around them
	Stored []bool   // by column, if known: the file holds a number there, not text
	Tall   []int    // the columns whose cell is merged with the one below it
	mark   mark
}

// A mark tells a row that is not data. Those that notes speak of are spelled for them.
type mark string

const (
	unmarked  mark = ""
	comment   mark = "a comment" // "# text", "##" or "//"
	unclear   mark = "unclear"   // "#1 fan" or ";ore", which could be a name or a row that was switched off
	title     mark = "a title"
	header    mark = "the header"
	subheader mark = "part of the header"
)

// NewRow makes a row of cells that the file keeps apart, or returns nil if they are blank.
func NewRow(line int, cells []string, stored []bool, tall []int) *Row {
	row := &Row{Line: line, Cells: cells, Stored: stored, Tall: tall}
	if !row.tidy(false) {
		return nil
	}
	// As in text, quotes keep a name from being a comment.
	if name := strings.Trim(cells[0], `"`); cells[0] == quoted(name) && markOf(name) != unmarked {
		cells[0] = name
	}
	return row
}

// tidy trims the cells and marks the row. It reports whether any cell is filled.
func (r *Row) tidy(startsWithQuote bool) bool {
	for i, cell := range r.Cells {
		// Exports write ="007" to keep Excel from dropping the zeros.
		if cell = trim(cell); len(cell) > 2 && cell[0] == '=' && cell[1:] == quoted(cell[2:len(cell)-1]) {
			cell = trim(cell[2 : len(cell)-1])
		}
		r.Cells[i] = cell
	}
	switch filled, mark := r.filled(), markOf(r.Cell(0)); {
	case filled == 0:
		return false
	case filled == 1 && mark == comment: // a spreadsheet puts quotes around a comment that has a comma in it
		r.mark = comment
	case !startsWithQuote && !isOverflow(r.Cells[0]):
		r.mark = mark
	}
	return true
}

var (
	commentStart = regexp.MustCompile("^(#($|[#\\s\\p{Zs}])|//|```)")
	unclearStart = regexp.MustCompile(`^([#＃;；]|--($| ))`)
)

func markOf(text string) mark {
	switch {
	case text == "" || strings.IndexByte("#/`;-\xef", text[0]) < 0: // spares nearly every row the patterns
	case IsBroken(text): // a spreadsheet's #N/A is a broken cell
	case commentStart.MatchString(text):
		return comment
	case unclearStart.MatchString(text):
		return unclear
	}
	return unmarked
}

// IsRemark reports whether text is a comment beyond doubt, unlike "#1 fan".
func IsRemark(text string) bool { return markOf(text) == comment }

// commentAtEnd matches a cell up to the comment that ends it, passing over what is in quotes.
var commentAtEnd = regexp.MustCompile("^((?:[^\"']|\"[^\"]*\"|'[^']*')*?)[ \t](?:#|//)")

// CutComment removes a comment from the end of a cell that holds no name.
func CutComment(cell string) string {
	if isDigits(cell) || !strings.Contains(cell, "#") && !strings.Contains(cell, "//") || isOverflow(cell) {
		return cell
	} else if IsRemark(cell) {
		return ""
	} else if match := commentAtEnd.FindStringSubmatch(cell); match != nil {
		return trim(match[1])
	}
	return cell
}

// Cell returns the text in a column, counted from 0, or "" if the row is too short.
func (r Row) Cell(column int) string { return at(r.Cells, column) }

func isFilled(cell string) bool { return cell != "" }

func (r Row) filled() int { return count(r.Cells, isFilled) }

// hasValue reports whether a row holds a number, or an attempt at one.
func (r Row) hasValue() bool { return slices.ContainsFunc(r.Cells, looksLikeValue) }

func (r Row) isData() bool { return r.mark == unmarked && r.hasValue() }

func (r Row) joined() string { return trim(strings.Join(r.Cells, " ")) }

// data returns the rows that are not marked.
func data(rows []Row) []Row {
	return filter(rows, func(row Row) bool { return row.mark == unmarked })
}
