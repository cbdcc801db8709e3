package sheet

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// spaces is the delimiter of a list whose cells are set apart by spaces. Split at
// it, a line is its words, with an empty one wherever a gap is wider than a space.
// Spaces also stand inside names, so this file turns those words into cells.
const spaces = " "

// A spacing is the shape that the rows of a spaced list share.
type spacing struct {
	width       int      // the number of cells
	weightFirst bool     // of two cells
	numbered    int      // the highest column that the options give by number
	cells       []string // of the last row, kept for their room
}

// spacedRows turns a source of words into a source of cells.
func spacedRows(words Source, opts Options) Source {
	item, _ := strconv.Atoi(opts.Item)
	weight, _ := strconv.Atoi(opts.Weight)
	s := spacing{numbered: max(item, weight)}
	rows, err := sample(words)
	// The narrowest row shows the shape: in the others, a name has a number in it.
	for _, row := range data(rows) {
		if cells := s.group(row.Cells); len(cells) > 1 && slices.ContainsFunc(cells, IsWeight) {
			if s.width == 0 || len(cells) < s.width {
				s.width, s.weightFirst = len(cells), !IsWeight(cells[len(cells)-1])
			}
		}
	}
	next := Rows(rows, words)
	return func() (row *Row, fault *Error) {
		if err == nil {
			row, err = next()
		}
		if row != nil && !s.fit(row) {
			return nil, Errorf(row.Line, 0, "cannot tell where the item ends in %s: put it in double quotes, or number the column with --weight", Quote(row.joined()))
		}
		return row, err
	}
}

// join appends the cells that words make. A word continues the cell before it if no wide gap parts them, and they go together.
func join(cells, words []string, together func(cell, word string) bool) []string {
	for i, word := range words {
		if last := len(cells) - 1; word != "" && at(words, i-1) != "" && together(cells[last], word) {
			cells[last] += " " + word
		} else if word != "" {
			cells = append(cells, word)
		}
	}
	return cells
}

// group cuts a line at its wide gaps, and between two numbers. If it has no wide gap, each
// number is a cell. If that makes fewer cells than the options number, each word is one.
func (s *spacing) group(words []string) []string {
	if end := slices.IndexFunc(words[1:], IsRemark); end >= 0 {
		words = words[:end+1]
	}
	aligned := slices.Contains(words[:len(words)-1], "")
	s.cells = join(s.cells[:0], words, func(cell, word string) bool {
		if aligned {
			return !IsWeight(cell) || !IsWeight(word) || isNumber(cell+" "+word)
		}
		return !IsWeight(cell) && !IsWeight(word) || word == "%"
	})
	if len(s.cells) < s.numbered {
		return filter(words, isFilled)
	}
	return s.cells
}

// fit turns a row's words into its cells, and reports whether that is certain.
func (s *spacing) fit(row *Row) bool {
	if row.mark == comment && row.filled() > max(1, s.width) {
		row.Cells = row.Cells[1:] // "# item weight" is a header too
	}
	cells := s.group(row.Cells)
	if len(cells) == s.width {
		row.Cells = cells
		return true
	}
	words := join(nil, row.Cells, func(_, word string) bool { return word[0] == '(' }) // as in "weight (%)"
	switch last := len(cells) - 1; {
	case len(words) == s.width || row.mark != comment && knownRoles(words) > 2: // as in a header
		cells = words
	case last < 1 || row.mark == comment:
	case !IsWeight(cells[0]) && !IsWeight(cells[last]): // a title, or a row that will be refused
		cells = []string{strings.Join(cells, " ")}
	case s.width != 2 || splitNumber.MatchString(strings.Join(cells, " ")):
		return false
	case s.weightFirst:
		cells = []string{cells[0], strings.Join(cells[1:], " ")}
	default:
		cells = []string{strings.Join(cells[:last], " "), cells[last]}
	}
	row.Cells = cells
	return true
}

// splitNumber matches words that could be one number: "1 000", "1 1/2" or "1 / 2".
var splitNumber = regexp.MustCompile(`(^| )\d{1,3} \d{3}\b|\d \d+/\d|\d / \d`)
