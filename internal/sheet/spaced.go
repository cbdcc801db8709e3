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
		if row == nil {
			return nil, err
		} else if row.Cells, err = s.fit(row); err != nil {
			return nil, err
		}
		row.Cells[0] = cutLink(row.Cells[0])
		return row, nil
	}
}

// cutLink removes what people type between an item and its weight, as in "ash - 3" or "ash = 3".
func cutLink(item string) string {
	if name, ok := strings.CutSuffix(strings.TrimRight(item, "-–—=>→"), " "); ok {
		return name
	}
	return item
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

// fit returns the cells that a row's words make.
func (s *spacing) fit(row *Row) ([]string, *Error) {
	if row.mark == comment && row.filled() > max(1, s.width) {
		row.Cells = row.Cells[1:] // "# item weight" is a header too
	}
	cells := s.group(row.Cells)
	if len(cells) == s.width {
		return cells, nil
	}
	words := join(nil, row.Cells, func(_, word string) bool { return word[0] == '(' }) // as in "weight (%)"
	switch last, text := len(cells)-1, strings.Join(cells, " "); {
	case len(words) == s.width: // as in a header
		return words, nil
	case row.mark == comment:
		return cells, nil
	case s.width > 0 && len(words) > 1 && knownRoles(words) == len(words):
		return nil, Errorf(row.Line, 0, "the header has %d words, but spaces set a row apart into %d cells: use commas, or head each cell by one word", len(words), s.width)
	case last < 1 || !IsWeight(cells[0]) && !IsWeight(cells[last]): // a title, or a row that will be refused
		return []string{text}, nil
	case s.width != 2 || splitNumber.MatchString(text):
		return nil, Errorf(row.Line, 0, "cannot tell where the item ends in %s: put it in double quotes, or number the column with --weight", Quote(text))
	case s.weightFirst:
		return []string{cells[0], strings.Join(cells[1:], " ")}, nil
	default:
		return []string{strings.Join(cells[:last], " "), cells[last]}, nil
	}
}

// splitNumber matches words that could be one number: "1 000", "1 1/2" or "1 / 2".
var splitNumber = regexp.MustCompile(`(^| )\d{1,3} \d{3}\b|\d \d+/\d|\d / \d`)
