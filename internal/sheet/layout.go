package sheet

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

// A layout says where a weight list keeps its items and weights.
type layout struct {
	item, weight int
	width        int  // columns
	die          bool // the weights are the faces of a die
}

const (
	noItems       = "there are no items: a weight list has an item and its weight on each line"
	commentOrItem = "%s could be an item or a comment: put the item in double quotes, or a space after the # of a comment"
)

// findLayout chooses a weight list's two columns from the options, its header and its first rows.
func (r *Reader) findLayout() (l layout, err *Error) {
	h, rows := r.Header, data(r.First)
	if len(rows) == 0 {
		for _, row := range r.First {
			if row.Comment == hashed && slices.ContainsFunc(row.Cells, isNumber) {
				return l, Errorf(row.Line, 1, commentOrItem, Quote(row.Cells[0]))
			}
		}
		return l, Errorf(0, 0, noItems)
	}
	if !slices.ContainsFunc(rows, func(row Row) bool { return row.fault == "" }) {
		return l, Errorf(rows[0].Line, 0, "%s", rows[0].fault)
	}
	if l.width = h.Width(); l.width == 0 || !r.Delimited() {
		l.width = max(l.width, r.usual)
	}
	c := chooser{Reader: r, kinds: classify(rows, l.width), row: rows[0], line: slices.Concat(h.Rows, rows)[0].Line}
	if l.item, err = c.chosenColumn("Item", r.Item); err != nil {
		return l, err
	}
	if l.weight, err = c.chosenColumn("Weight", r.Weight); err != nil {
		return l, err
	}
	if l.item >= 0 && l.item == l.weight {
		return l, Errorf(0, 0, "%s and %s both name %s: give two different columns", r.Name("Item"), r.Name("Weight"), r.Describe(l.item))
	}
	if named := slices.DeleteFunc(h.ItemColumns(), func(c int) bool { return c == l.weight }); l.item < 0 && len(named) > 0 {
		if l.item, err = c.only(named, "Item"); err != nil {
			return l, err
		}
	}
	if l.weight < 0 {
		if l.weight, err = c.findWeight(l.item); err != nil {
			return l, err
		}
	}
	if c.kinds[l.weight].filled == 0 {
		return l, Errorf(c.row.Line, l.weight+1, "the weights are in %s, which is empty: fill it in, or name another column with %s", r.Describe(l.weight), r.Name("Weight"))
	}
	if l.item < 0 {
		if l.item, err = c.findItem(l.weight); err != nil {
			return l, err
		}
	}
	l.die = c.isDie(l.weight)
	if len(h.Rows) == 0 && len(rows) > 1 && year.MatchString(rows[0].Cell(l.weight)) && !year.MatchString(rows[1].Cell(l.weight)) {
		r.warnf(rows[0].Line, "took %s for an item and its weight; if it is a header or a title, start it with \"# \"", quoteRow(rows[0]))
	}
	return l, c.explain(l)
}

var (
	year = regexp.MustCompile(`^(19\d\d|20(\d[1-9]|[1-9]0))$`) // 2000 is a round weight
	// notHeader matches a mistyped weight, such as l00, and what stands where one has yet to be filled in.
	notHeader = regexp.MustCompile(`(?i)^(\PL*\pL?\PL*\d.*|\PL*(none|nil|待定|无|暂无)?\PL*)$`)
)

// explain says which columns are used, unless the header names both.
func (c *chooser) explain(l layout) *Error {
	h := c.Header
	named := func(column int, option string, roles ...Role) bool {
		_, byNumber := position(option, l.width)
		return slices.Contains(roles, h.Role(column)) || option != "" && !byNumber
	}
	weight := named(l.weight, c.Weight, Weight, Chance) || l.die && diePattern.MatchString(h.Name(l.weight))
	item := named(l.item, c.Item, Item, ItemName, ItemID) || weight && l.width == 2 && h.Name(l.item) != ""
	used := fmt.Sprintf("took %s for the item and %s for the weight", c.Describe(l.item), c.Describe(l.weight))
	name := h.Name(l.weight)
	last := name[strings.LastIndexByte(name, ' ')+1:]
	// With no name that we know, the header may be a row whose weight is mistyped.
	guessed := len(h.Rows) > 0 && !h.certain && !weight && h.Role(l.weight) == ""
	switch {
	case item && weight:
	case guessed && c.Weight == "" && unitOf(name) == "" && (notHeader.MatchString(name) || isNumber(last) && !year.MatchString(last)):
		return Errorf(c.line, l.weight+1, "%s is not a number: mend it, or if this line is the header, name the column with %s", Quote(name), c.Name("Weight"))
	case guessed && h.Role(l.item) == "":
		c.warnf(c.line, "%s, and so this line for the header; %s %s confirms it", used, c.Name("Weight"), Quote(name))
	case c.byOrder:
		c.warnf(c.line, "both columns are numbers: %s; %s settles it", used, c.Name("Weight"))
	default:
		c.notef(false, 0, "%s", used)
	}
	return nil
}

// WeightIsStated reports whether the table has the column that the options name, or one headed as a die.
func (r *Reader) WeightIsStated() bool {
	return len(r.Header.named(r.Weight, r.usual)) > 0 || len(r.Header.Rows) > 0 && slices.ContainsFunc(r.Header.Rows[0].Cells, diePattern.MatchString)
}

// chosenColumn finds the column that an option names, or -1 if it is not given.
func (c *chooser) chosenColumn(field, option string) (int, *Error) {
	switch columns := c.Header.named(option, len(c.kinds)); {
	case option == "":
		return -1, nil
	case len(columns) > 0:
		return c.only(columns, field)
	case len(c.Header.Rows) == 0:
		return -1, Errorf(0, 0, "no header names a column %s: give %s a number from 1 to %d", Quote(option), c.Name(field), len(c.kinds))
	}
	return -1, Errorf(c.line, 0, "there is no column %s: give %s one of %s", Quote(option), c.Name(field), c.Describe(c.where(-1, func(int, kind) bool { return true })...))
}

// Describe lists columns for a message, by name if they have one.
func (r *Reader) Describe(columns ...int) string {
	const most = 12
	var names []string
	for _, column := range columns[:min(most, len(columns))] {
		name := Quote(r.Header.Name(column))
		if name == `""` || len(matching(r.Header.Rows[0], r.Header.Name(column))) > 1 {
			name = fmt.Sprintf("column %d", column+1)
		}
		names = append(names, name)
	}
	if len(columns) > most {
		names = append(names, fmt.Sprintf("%d more", len(columns)-most))
	}
	return strings.TrimPrefix(strings.Join(names[:len(names)-1], ", ")+" or "+names[len(names)-1], " or ")
}

// A kind counts what a column holds in the first rows.
type kind struct {
	filled, distinct int
	values           int  // numbers, and attempts at them
	numbers          int  // of which:
	whole, shares    int  // plain digits; the likes of 0.5, 25% and 1/8
	ranges           int  // such as 61-90
	truths           int  // true or false
	runs, counts     bool // its numbers and ranges leave no gap; and they run up from 1
}

func (k kind) numeric() bool { return k.numbers > 0 && 2*k.numbers >= k.filled }

func classify(rows []Row, width int) []kind {
	kinds := make([]kind, width)
	for column := range kinds {
		var cells []string
		var rolls []faces
		for _, row := range rows {
			if cell := row.Cell(column); cell != "" && row.fault == "" {
				cells = append(cells, cell)
				if f, ok := parseFaces(cell); ok {
					rolls = append(rolls, f)
				}
			}
		}
		allRolls := len(rolls) == len(cells)
		if len(rolls) > 0 && cells[0] == "0" { // programs number rows from 0
			rolls = rolls[1:]
		}
		sorted := slices.IsSortedFunc(rolls, byLow)
		runs := allRolls && len(rolls) > 0 && firstGap(rolls) == 0
		kinds[column] = kind{
			filled: len(cells), distinct: len(slices.Compact(slices.Sorted(slices.Values(cells)))), runs: runs, counts: runs && sorted && rolls[0].low == 1,
			values: count(cells, looksLikeValue), whole: count(cells, isDigits), shares: count(cells, IsShare), ranges: count(cells, isRange),
			numbers: count(cells, func(cell string) bool {
				_, notAddress := netip.ParseAddr(cell) // 192.168.100.200 would do as a number with grouped digits
				return notAddress != nil && isNumber(cell)
			}),
			truths: count(cells, func(cell string) bool { return strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false") }),
		}
	}
	return kinds
}

// A chooser finds the columns that nothing states. It asks wherever two would do.
type chooser struct {
	*Reader
	kinds   []kind
	row     Row  // the first of data
	line    int  // of the header, or else of that row
	byOrder bool // only the usual order, item and then weight, told the columns apart
}

// where returns the columns that pass a test, leaving one out.
func (c *chooser) where(but int, test func(column int, k kind) bool) (columns []int) {
	for column, k := range c.kinds {
		if column != but && test(column, k) {
			columns = append(columns, column)
		}
	}
	return columns
}

// only returns the one candidate for a field of the options, or asks.
func (c *chooser) only(candidates []int, field string) (int, *Error) {
	if len(candidates) > 1 {
		return -1, Errorf(c.line, 0, "%s could be the %s: choose one with %s", c.Describe(candidates...), strings.ToLower(field), c.Name(field))
	}
	return candidates[0], nil
}

func (c *chooser) isDie(column int) bool {
	k, die := c.kinds[column], diePattern.FindStringSubmatch(c.Header.Name(column))
	// Weights may be headed "roll", or "d1" for a first day, but not by a die's size unless the user says so.
	return k.ranges > 0 && k.whole == k.numbers && (k.counts || !k.numeric()) || die != nil && (k.runs || k.ranges > 0 || die[1] != "" && k.values > 0 && c.Weight == "")
}

func (c *chooser) findWeight(item int) (int, *Error) {
	h := c.Header
	headed := c.where(item, func(column int, _ kind) bool { return h.Role(column) == Weight || h.Role(column) == Chance })
	inUse := c.where(item, func(column int, k kind) bool { return k.filled > 0 && slices.Contains(headed, column) })
	dice := c.where(item, func(column int, _ kind) bool { return c.isDie(column) && diePattern.MatchString(h.Name(column)) })
	for _, columns := range [][]int{inUse, headed, dice} {
		if len(columns) > 0 {
			return c.only(columns, "Weight")
		}
	}
	free := func(column int) bool { return !slices.Contains([]Role{Serial, ItemID, Remark}, h.Role(column)) }
	numeric := c.where(item, func(column int, k kind) bool { return free(column) && (k.numeric() || k.counts && k.filled > 1) })
	text := c.where(item, func(column int, k kind) bool {
		return free(column) && k.filled > 0 && !slices.Contains(numeric, column)
	})
	if len(numeric) == 0 {
		return c.withoutNumbers(text)
	}
	first := c.kinds[numeric[0]]
	switch {
	case len(numeric) == 2 && len(text) == 0 && item < 0:
		// Ids and their weights. An id is whole and comes first, unless shares do.
		second := c.kinds[numeric[1]]
		if first.whole == first.numbers && h.Role(numeric[0]) != Count {
			c.byOrder = second.whole == second.numbers && first.ranges == 0
			return numeric[1], nil
		} else if second.whole == second.numbers && first.shares == first.numbers {
			return numeric[0], nil
		}
	case len(numeric) > 1:
	case h.Name(numeric[0]) == "" && len(c.where(-1, func(column int, _ kind) bool { return h.Name(column) != "" })) > 2:
		return -1, Errorf(c.line, 0, "no column is headed as a weight: head one \"weight\", or if %s holds the weights, say so with %s", c.Describe(numeric...), c.Name("Weight"))
	case first.ranges == 0 && first.filled > 2 && h.Role(numeric[0]) != Count && (first.runs && Key(h.Name(numeric[0])) == "rank" ||
		first.counts && (item > numeric[0] || item < 0 && len(text) > 0 && text[0] > numeric[0])):
		return -1, Errorf(c.line, numeric[0]+1, "%s counts 1, 2, 3, and could be weights or only number the rows: choose it with %s, or head it \"roll\" to make the rows equally likely", c.Describe(numeric...), c.Name("Weight"))
	}
	return c.only(numeric, "Weight")
}

// withoutNumbers returns a column of damaged numbers, whose cells will each say what is wrong, or else the cause.
func (c *chooser) withoutNumbers(text []int) (int, *Error) {
	for _, column := range slices.Backward(text) {
		if c.kinds[column].values > 0 {
			return column, nil
		}
	}
	if empty := c.where(-1, func(column int, k kind) bool { return k.filled == 0 && column < len(c.row.Cells) }); len(empty) > 0 {
		return -1, Errorf(c.row.Line, empty[0]+1, "no column holds weights: %s is empty, and the others hold no numbers that could be", c.Describe(empty[0]))
	}
	return -1, Errorf(c.row.Line, 0, "no column holds weights in %s: put a number after each item, set apart by a comma, semicolon, tab or spaces", quoteRow(c.row))
}

// findItem takes the first column of names, or else of numbers, unless another has as good a claim.
func (c *chooser) findItem(weight int) (int, *Error) {
	filled := c.where(weight, func(_ int, k kind) bool { return k.filled > 0 })
	if len(filled) == 0 && strings.Contains(c.row.text, "\u200b") {
		return -1, Errorf(c.row.Line, 0, invisibleItem)
	} else if len(filled) == 0 {
		return -1, Errorf(c.row.Line, 0, "there are weights but no items: add a column that names them")
	}
	candidates := c.where(weight, func(column int, k kind) bool {
		return k.truths < k.filled && c.Header.Role(column) != Remark && c.Header.Role(column) != Serial
	})
	if len(candidates) == 0 {
		return filled[0], nil
	}
	item := candidates[max(0, slices.IndexFunc(candidates, func(column int) bool { return !c.kinds[column].numeric() }))]
	if len(c.Header.Rows) == 0 && weight == 1 && candidates[0] == 0 {
		item = 0 // as in "1001,5,a note"
	}
	chosen := c.kinds[item]
	return c.only(slices.DeleteFunc(candidates, func(column int) bool {
		k := c.kinds[column]
		switch {
		case column == item:
			return false
		case k.numeric() && (k.whole < k.numbers || k.counts && !chosen.numeric() || column > weight && !chosen.numeric()), column > weight && item < weight && (k.numeric() || c.Header.Name(column) == ""):
			return true // a measure, a row number or a note
		}
		// A rival tells the rows apart better, or as well and stands where ids do.
		return k.distinct < chosen.distinct || k.distinct == chosen.distinct && !chosen.numeric() && (column > weight || item < weight)
	}), "Item")
}
