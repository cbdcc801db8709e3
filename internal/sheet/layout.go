package sheet

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A layout says where a weight list keeps its items and weights. The options decide,
// and then the header. A column that neither names is taken only if no other would do.
type layout struct {
	*Reader
	item, weight int        // -1 until found
	columns      [][]string // the cells that are filled in the first rows
	used         []int      // the columns that hold something other than notes
	line         int        // of the header, or else of the first row
}

const noItems = "there are no items: a weight list has an item and its weight on each line"

func (r *Reader) findLayout() (*layout, *Error) {
	if len(r.First) == 0 {
		// A row that was taken for a comment may say why.
		return nil, cmp.Or(r.Each(Row.hasValue, nil), Errorf(0, 0, noItems))
	}
	h, width := r.Header, max(2, r.Header.Width(), len(r.First[0].Cells))
	if h.Width() > 1 && r.delimiter != "" {
		width = h.Width()
	}
	l := &layout{Reader: r, item: -1, weight: -1, columns: make([][]string, width), line: slices.Concat(h.Rows, r.First)[0].Line}
	for column := range width {
		for _, row := range r.First {
			if cell := CutComment(row.Cell(column)); cell != "" {
				l.columns[column] = append(l.columns[column], cell)
			}
		}
	}
	l.used = where(width, func(column int) bool { return len(l.columns[column]) > 0 && h.Role(column) != Remark })
	for _, step := range []func() *Error{l.takeStated, l.findWeight, l.findItem, l.checkWeight} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if !namesWeight(h.Name(l.weight)) || len(l.used) > 2 {
		l.Notef(0, "took %s for the item and %s for the weight", l.Describe(l.item), l.Describe(l.weight))
	}
	return l, nil
}

// Describe lists columns for a message, by name if they have one of their own.
func (r *Reader) Describe(columns ...int) string {
	const most = 12
	var names []string
	for _, column := range columns {
		if name := r.Header.Name(column); len(names) == most {
			return strings.Join(names, " or ") + " or others"
		} else if name == "" || len(matching(r.Header.Rows[0], name)) > 1 {
			names = append(names, fmt.Sprintf("column %d", column+1))
		} else {
			names = append(names, Quote(name))
		}
	}
	return strings.Join(names, " or ")
}

// free returns those of the columns that are not yet the item or the weight.
func (l *layout) free(columns []int) []int {
	return filter(columns, func(column int) bool { return column != l.item && column != l.weight })
}

// holdsNumbers allows for a few cells that are mistyped, or for names that are numbers.
func (l *layout) holdsNumbers(column int) bool {
	return 2*count(l.columns[column], IsWeight) >= len(l.columns[column])
}

// choose settles an open column on its one candidate, if it has any, or asks.
func (l *layout) choose(column *int, field string, candidates []int) *Error {
	if *column < 0 && len(candidates) > 1 {
		return Errorf(l.line, 0, "%s could be the %s: choose one with --%[2]s", l.Describe(candidates...), field)
	} else if *column < 0 && len(candidates) == 1 {
		*column = candidates[0]
	}
	return nil
}

// takeOption settles a column by the option for it, which gives a number or a heading.
func (l *layout) takeOption(column *int, field, option string) *Error {
	if n, _ := strconv.Atoi(option); 1 <= n && n <= len(l.columns) {
		*column = n - 1
	}
	for _, row := range l.Header.Rows {
		if err := l.choose(column, field, matching(row, option)); err != nil {
			return err
		}
	}
	if *column >= 0 || option == "" {
		return nil
	} else if !isDigits(option) {
		option = Quote(option)
	}
	return Errorf(l.line, 0, "there is no column %s: choose %s with --%s", option, l.Describe(l.used...), field)
}

// takeStated settles the columns that the options name, and then those that the header does.
func (l *layout) takeStated() *Error {
	if err := cmp.Or(l.takeOption(&l.item, "item", l.Item), l.takeOption(&l.weight, "weight", l.Weight)); err != nil {
		return err
	} else if l.item >= 0 && l.item == l.weight {
		return Errorf(0, 0, "both --item and --weight name %s: give two different columns", l.Describe(l.item))
	}
	h := l.Header
	return cmp.Or(
		l.choose(&l.item, "item", l.free(h.ItemColumns())),
		l.choose(&l.weight, "weight", l.free(h.Columns(Weight, Chance))),
		l.choose(&l.weight, "weight", filter(l.free(l.used), func(column int) bool { return diePattern.MatchString(h.Name(column)) })),
	)
}

// findWeight takes the numbers of a list that has just two columns.
func (l *layout) findWeight() *Error {
	if l.weight >= 0 {
		return nil
	}
	free := l.free(l.used)
	numbers := filter(free, l.holdsNumbers)
	if len(l.used) == 2 && len(numbers) == 0 {
		// The cells of a column that is damaged will each say what is wrong with them.
		numbers = filter(free, func(column int) bool { return looksLikeValue(l.columns[column][0]) })
	}
	weights := filter(numbers, func(column int) bool { return !l.Header.IsLabel(column) })
	switch {
	case len(numbers) == 0:
		return Errorf(l.First[0].Line, 0, `no column holds weights in %s: give each item a number after a comma, a tab or a space, or name the delimiter in a first line such as "sep=:" or "sep=space"`, Quote(l.First[0].joined()))
	case len(weights) > 1:
	case len(weights) == 0 || len(l.used) > 2:
		return Errorf(l.line, 0, `no column is headed as the weight: head one "weight", or if %s holds the weights, say so with --weight`, l.Describe(numbers...))
	case numbersRows(l.columns[weights[0]]) && l.Header.Role(weights[0]) != Count:
		return Errorf(l.line, 0, "%s counts up like 1, 2, 3, and could be weights or only number the rows: choose it with --weight, or give each row a weight in its place", l.Describe(weights...))
	}
	return l.choose(&l.weight, "weight", weights)
}

var truth = regexp.MustCompile(`(?i)^(true|false)$`)

// findItem takes the only column that holds names, or else the only one that is left.
// Numbers are rivals to names if they are headed as ids, or start a row that the weight continues.
func (l *layout) findItem() *Error {
	others := l.free(l.used)
	rivals := filter(others, func(column int) bool {
		return l.Header.Role(column) != Serial && !all(l.columns[column], truth.MatchString)
	})
	if !all(rivals, l.holdsNumbers) {
		rivals = filter(rivals, func(column int) bool {
			return !l.holdsNumbers(column) || idPattern.MatchString(l.Header.Name(column)) || column == 0 && l.weight == 1
		})
	}
	if err := cmp.Or(l.choose(&l.item, "item", rivals), l.choose(&l.item, "item", others)); err != nil || l.item >= 0 {
		return err
	}
	return Errorf(l.line, 0, "there are weights but no items: add a column that names them, or choose one with --item")
}

var (
	year = regexp.MustCompile(`^(19\d\d|20(\d[1-9]|[1-9]0))$`) // 2000 is a round weight
	// columnNumbers matches the header that pandas writes for columns that have no names.
	columnNumbers = regexp.MustCompile(`^0( 1)?$`)
	// mistyped matches the likes of l00 and "about 40", and what stands where a weight has yet to be filled in.
	mistyped = regexp.MustCompile(`(?i)^(\PL*\pL?\PL*\d.*|.* [\d.,]*\d%?|\PL*(none|nil|待定|无|暂无)?\PL*)$`)
	dated    = regexp.MustCompile(`\pL.* (19|20)\d\d$`)
)

// checkWeight asks where the column is in doubt after all, or its first line could be either a header or a row.
func (l *layout) checkWeight() *Error {
	h, weights, first := l.Header, l.columns[l.weight], l.First[0].joined()
	switch name := h.Name(l.weight); {
	case len(weights) == 0:
		return Errorf(l.line, l.weight+1, "the weights are in %s, which is empty: fill it in, or name another column with --weight", l.Describe(l.weight))
	case l.Spaced() && l.Weight == "" && 0 < l.weight && l.weight < len(l.columns)-1:
		return Errorf(l.line, 0, "between spaces, the weight is the first or the last word: use commas, or give --weight %d", l.weight+1)
	case l.Weight != "" || h.Role(l.weight) != "" || h.Unit(l.weight) != "" || dated.MatchString(name) || diePattern.MatchString(name):
	case len(h.Rows) == 0 && (year.MatchString(weights[0]) && !all(weights, year.MatchString) || columnNumbers.MatchString(first)):
		return Errorf(l.line, l.weight+1, `%s could be a header or a row: start it with "# " if it is a header, or give --weight %d if it is a row`, Quote(first), l.weight+1)
	case len(h.Rows) > 0 && mistyped.MatchString(name):
		return Errorf(l.line, l.weight+1, "%s is not a number: mend it, or if this line is the header, name the column with --weight", Quote(name))
	}
	return nil
}
