package sheet

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A layout says where a weight list keeps its items and weights.
type layout struct {
	item, weight int
	width        int // columns
}

// findLayout chooses a weight list's two columns from its header and first rows.
func (r *Reader) findLayout() (layout, *Error) {
	r.dropTitles()
	r.padded = usualWidth(r.ahead)
	var sample []Row
	for _, row := range r.ahead {
		if !row.Comment {
			sample = append(sample, row)
		}
	}
	if len(sample) == 0 {
		for _, row := range r.ahead {
			if !IsRemark(row.Cells[0]) && slices.ContainsFunc(row.Cells, isNumber) {
				return layout{}, r.errorf(row.Line, 1, commentOrItem, Quote(row.Cells[0]))
			}
		}
		return layout{}, r.errorf(0, 0, noItems)
	}
	l := layout{item: -1, weight: -1, width: r.header.Width()}
	if l.width == 0 {
		l.width = r.padded
	}
	if r.Spaced() {
		sample, l.width = r.joinWords(sample, l.width)
	}
	var err *Error
	if l.item, err = r.chosenColumn("--item", r.Item, l.width); err != nil {
		return l, err
	}
	if l.weight, err = r.chosenColumn("--weight", r.Weight, l.width); err != nil {
		return l, err
	}
	if l.item >= 0 && l.item == l.weight {
		return l, r.errorf(0, 0, "--item and --weight both name %s: give two different columns", r.describe(l.item))
	}
	if l.item < 0 {
		switch named := without(r.header.ItemColumns(), l.weight); len(named) {
		case 0:
		case 1:
			l.item = named[0]
		default:
			return l, r.errorf(r.header.Rows[0].Line, 0, "%s could be the item: choose one with --item", r.describe(named...))
		}
	}
	kinds := classify(sample, l.width)
	if l.weight < 0 {
		if l.weight, err = r.findWeight(l.item, kinds, sample[0]); err != nil {
			return l, err
		}
	}
	if l.item < 0 {
		if l.item = r.findItem(l.weight, kinds); l.item < 0 {
			return l, r.errorf(sample[0].Line, 0, "there are weights but no items: add a column that names them")
		}
	}
	if len(r.header.Rows) == 0 && len(sample) > 1 && isYear(sample[0].Cell(l.weight)) && !isYear(sample[1].Cell(l.weight)) {
		r.Notef(sample[0].Line, "took %s for an item and its weight; if it is a header or a title, start it with \"# \"", quoteRow(sample[0]))
	}
	return l, r.checkHeader(l)
}

func isYear(cell string) bool {
	return len(cell) == 4 && isDigits(cell) && "1900" < cell && cell < "2100" && cell != "2000" // a round weight
}

const (
	noItems       = "there are no items: a weight list has an item and its weight on each line"
	commentOrItem = "%s could be an item or a comment: put the item in double quotes, or a space after the # of a comment"
)

// dropTitles skips the titles of a list with no header. Only a blank line tells
// one from an item that lacks its weight.
func (r *Reader) dropTitles() {
	if len(r.header.Rows) > 0 {
		return
	}
	for i, row := range r.ahead {
		if row.Comment {
			continue
		}
		if i+1 == len(r.ahead) || row.filled() > 1 && hasValue(row) {
			return
		}
		if r.ahead[i+1].Line > row.Line+1 {
			for _, title := range r.ahead[:i+1] {
				if !IsRemark(title.Cells[0]) {
					r.Notef(title.Line, "skipped %s as a title", quoteRow(title))
				}
			}
			r.ahead = r.ahead[i+1:]
			return
		}
	}
}

func quoteRow(row Row) string {
	return Quote(trim(strings.Join(row.Cells, " ")))
}

// placeholders stand, as Key spells them, where a weight has yet to be filled in.
var placeholders = []string{"", "none", "nil", "待定", "无", "暂无"}

// checkHeader speaks up where a row that was taken for a header or title may be data.
func (r *Reader) checkHeader(l layout) *Error {
	h := r.header
	if len(h.Rows) == 0 {
		return nil
	}
	for _, title := range h.titles {
		if !title.Comment && title.Cell(l.item) != "" && (looksLikeValue(title.Cell(l.weight)) || !h.certain) {
			r.Notef(title.Line, "skipped %s as a title, since line %d is the header", quoteRow(title), h.Rows[0].Line)
		}
	}
	main := h.Rows[0]
	_, byNumber := position(r.Weight, l.width)
	if h.certain || h.Role(l.weight) != "" || r.Weight != "" && !byNumber {
		return nil
	}
	if name := main.Cell(l.weight); strings.ContainsFunc(name, unicode.IsDigit) || unitOf(name) == "" && slices.Contains(placeholders, Key(name)) {
		return r.errorf(main.Line, l.weight+1, "%s is not a number: mend it, or if this line is the header, name the column with --weight", Quote(name))
	}
	if h.Role(l.item) == "" {
		r.Notef(main.Line, "took %s for the header; --weight %s confirms it", quoteRow(main), Quote(main.Cell(l.weight)))
	}
	return nil
}

// chosenColumn finds the column that an option names, or -1 if it is not given.
func (r *Reader) chosenColumn(flag, option string, width int) (int, *Error) {
	if option == "" {
		return -1, nil
	}
	if column, ok := position(option, width); ok {
		return column, nil
	}
	for _, row := range r.header.Rows {
		switch columns := matching(row, option); len(columns) {
		case 0:
		case 1:
			return columns[0], nil
		default:
			return -1, r.errorf(row.Line, 0, "columns %d and %d are both named %s: give %s the number of one", columns[0]+1, columns[1]+1, Quote(option), flag)
		}
	}
	if len(r.header.Rows) == 0 {
		return -1, r.errorf(0, 0, "no header names a column %s: give %s a number from 1 to %d", Quote(option), flag, width)
	}
	all := make([]int, width)
	for i := range all {
		all[i] = i
	}
	return -1, r.errorf(r.header.Rows[0].Line, 0, "there is no column %s: give %s one of %s", Quote(option), flag, r.describe(all...))
}

// describe lists columns for a message, by name if they have one.
func (r *Reader) describe(columns ...int) string {
	const most = 12
	var names []string
	for _, column := range columns[:min(most, len(columns))] {
		name := r.header.Name(column)
		if name != "" && len(matching(r.header.Rows[0], name)) < 2 {
			names = append(names, Quote(name))
		} else {
			names = append(names, fmt.Sprintf("column %d", column+1))
		}
	}
	if len(columns) > most {
		names = append(names, fmt.Sprintf("%d more", len(columns)-most))
	}
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

// A kind counts what a column holds in the first rows.
type kind struct{ filled, numbers, whole int }

func (k kind) numeric() bool { return k.numbers > 0 && 2*k.numbers >= k.filled }

func classify(sample []Row, width int) []kind {
	kinds := make([]kind, width)
	for _, row := range sample {
		for column, cell := range row.Cells[:min(width, len(row.Cells))] {
			k := &kinds[column]
			if cell != "" {
				k.filled++
			}
			if isNumber(cell) {
				k.numbers++
			}
			if isDigits(cell) {
				k.whole++
			}
		}
	}
	return kinds
}

func (r *Reader) findWeight(item int, kinds []kind, first Row) (int, *Error) {
	h := r.header
	named := without(h.Columns(Weight, Chance), item)
	if used := slices.DeleteFunc(slices.Clone(named), func(c int) bool { return c >= len(kinds) || kinds[c].filled == 0 }); len(used) > 0 {
		named = used
	}
	var numeric, others []int
	for column, k := range kinds {
		if role := h.Role(column); column == item || role == Serial || role == ItemID || role == Remark {
			continue
		}
		if k.numeric() {
			numeric = append(numeric, column)
		} else if k.filled > 0 || h.Name(column) != "" {
			others = append(others, column)
		}
	}
	candidates, line := named, first.Line
	if len(h.Rows) > 0 {
		line = h.Rows[0].Line
	}
	if len(candidates) == 0 {
		candidates = numeric
	}
	switch {
	case len(candidates) == 1:
		return candidates[0], nil
	case len(named) == 0 && len(numeric) == 2 && len(others) == 0 && item < 0:
		// Numeric ids and their weights. Ids are whole, and usually come first.
		a, b := kinds[numeric[0]], kinds[numeric[1]]
		if a.whole == a.numbers {
			if b.whole == b.numbers {
				r.Notef(line, "both columns are numbers: took %s for the item and %s for the weight; --weight settles it", r.describe(numeric[0]), r.describe(numeric[1]))
			}
			return numeric[1], nil
		}
		if b.whole == b.numbers {
			return numeric[0], nil
		}
	case len(candidates) > 0:
	case item >= 0 && len(others) == 1 || item < 0 && len(others) == 2:
		return others[len(others)-1], nil // its cells will each say what is wrong
	default:
		return -1, r.errorf(first.Line, 0, "no column holds weights in %s: put a number after each item, set apart by a comma, semicolon, tab or spaces", quoteRow(first))
	}
	return -1, r.errorf(line, 0, "%s could be the weight: choose one with --weight", r.describe(candidates...))
}

// findItem returns the first column of text, or else of numbers, or -1.
func (r *Reader) findItem(weight int, kinds []kind) int {
	item, best := -1, 0
	for column, k := range kinds {
		score := 3
		switch role := r.header.Role(column); {
		case column == weight || k.filled == 0:
			continue
		case role == Remark || role == Serial:
			score = 1
		case k.numeric() && (column > 0 || len(r.header.Rows) > 0 || weight != 1):
			score = 2 // but in "1001,5,a note" the id is the item
		}
		if score > best {
			item, best = column, score
		}
	}
	return item
}

func without(columns []int, column int) []int {
	return slices.DeleteFunc(columns, func(c int) bool { return c == column })
}
