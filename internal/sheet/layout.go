package sheet

import (
	"cmp"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

// A layout says where a weight list keeps its items and weights. Its methods find
// the columns that nothing states, and ask wherever two would do.
type layout struct {
	*Reader
	item, weight int // -1 until found
	kinds        []kind
	first        Row  // of data
	line         int  // of the header, or else of that row
	byOrder      bool // only the usual order, item and then weight, told the columns apart
}

const (
	noItems       = "there are no items: a weight list has an item and its weight on each line"
	commentOrItem = "%s could be an item or a comment: put the item in double quotes, or a space after the # of a comment"
)

// findLayout chooses a weight list's two columns from the options, its header and its first rows.
func (r *Reader) findLayout() (*layout, *Error) {
	h, rows := r.Header, data(r.First)
	if len(rows) == 0 {
		if i := slices.IndexFunc(r.First, func(row Row) bool { return row.Comment == hashed && slices.ContainsFunc(row.Cells, isNumber) }); i >= 0 {
			return nil, Errorf(r.First[i].Line, 1, commentOrItem, Quote(r.First[i].Cells[0]))
		}
		return nil, Errorf(0, 0, noItems)
	}
	whole := filter(rows, func(row Row) bool { return row.fault == "" })
	if len(whole) == 0 {
		return nil, Errorf(rows[0].Line, 0, "%s", rows[0].fault)
	}
	width := h.Width()
	if width == 0 || !r.Delimited() {
		width = max(width, r.usual)
	}
	l := &layout{Reader: r, item: -1, weight: -1, kinds: classify(whole, width), first: rows[0], line: slices.Concat(h.Rows, rows)[0].Line}
	for _, step := range []func() *Error{l.takeStated, l.findWeight, l.findItem, l.explain} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if len(h.Rows) == 0 && len(rows) > 1 && year.MatchString(rows[0].Cell(l.weight)) && !year.MatchString(rows[1].Cell(l.weight)) {
		r.warnf(rows[0].Line, "took %s for an item and its weight; if it is a header or a title, start it with \"# \"", Quote(rows[0].joined()))
	}
	return l, nil
}

var (
	year    = regexp.MustCompile(`^(19\d\d|20(\d[1-9]|[1-9]0))$`) // 2000 is a round weight
	truth   = regexp.MustCompile(`(?i)^(true|false)$`)
	version = regexp.MustCompile(`^[\d.]+$`) // 16.0 may be a name
	// notHeader matches a mistyped weight, such as l00, and what stands where one has yet to be filled in.
	notHeader = regexp.MustCompile(`(?i)^(\PL*\pL?\PL*\d.*|\PL*(none|nil|待定|无|暂无)?\PL*)$`)
)

// explain says which columns are used, unless the header names both.
func (l *layout) explain() *Error {
	h := l.Header
	named := func(column int, option string, roles ...Role) bool {
		_, byNumber := position(option, len(l.kinds))
		return slices.Contains(roles, h.Role(column)) || option != "" && !byNumber
	}
	weight := named(l.weight, l.Weight, Weight, Chance) || l.isDie(l.weight) && diePattern.MatchString(h.Name(l.weight))
	item := named(l.item, l.Item, Item, ItemName, ItemID) || weight && len(l.kinds) == 2 && h.Name(l.item) != ""
	used := fmt.Sprintf("took %s for the item and %s for the weight", l.Describe(l.item), l.Describe(l.weight))
	name := h.Name(l.weight)
	last := name[strings.LastIndexByte(name, ' ')+1:]
	// With no name that we know, the header may be a row whose weight is mistyped.
	guessed := len(h.Rows) > 0 && !h.certain && !weight && h.Role(l.weight) == ""
	switch {
	case len(l.kinds[l.weight].cells) == 0:
		return Errorf(l.first.Line, l.weight+1, "the weights are in %s, which is empty: fill it in, or name another column with %s", l.Describe(l.weight), l.Name("Weight"))
	case item && weight:
	case guessed && l.Weight == "" && unitOf(name) == "" && (notHeader.MatchString(name) || isNumber(last) && !year.MatchString(last)):
		return Errorf(l.line, l.weight+1, "%s is not a number: mend it, or if this line is the header, name the column with %s", Quote(name), l.Name("Weight"))
	case guessed && h.Role(l.item) == "":
		l.warnf(l.line, "%s, and so this line for the header; %s %s confirms it", used, l.Name("Weight"), Quote(name))
	case l.byOrder:
		l.warnf(l.line, "both columns are numbers: %s; %s settles it", used, l.Name("Weight"))
	default:
		l.notef(false, 0, "%s", used)
	}
	return nil
}

// WeightIsStated reports whether the table has the column that the options name, or one headed as a die.
func (r *Reader) WeightIsStated() bool {
	return len(r.Header.named(r.Weight, r.usual)) > 0 || slices.ContainsFunc(at(r.Header.Rows, 0).Cells, diePattern.MatchString)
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

// A kind is what a column holds in the first rows.
type kind struct {
	cells, numbers []string // those that are filled, and the numbers among them
	distinct       int
	runs, counts   bool // its numbers and ranges leave no gap; and they run up from 1
}

func (k kind) numeric() bool { return len(k.numbers) > 0 && 2*len(k.numbers) >= len(k.cells) }
func (k kind) whole() bool   { return all(k.numbers, isDigits) }
func (k kind) ranged() bool  { return slices.ContainsFunc(k.cells, isRange) }
func (k kind) valued() bool  { return slices.ContainsFunc(k.cells, looksLikeValue) }

func classify(rows []Row, width int) []kind {
	kinds := make([]kind, width)
	for column := range kinds {
		k := &kinds[column]
		for _, row := range rows {
			if cell := row.Cell(column); cell != "" {
				k.cells = append(k.cells, cell)
			}
		}
		k.numbers = filter(k.cells, func(cell string) bool {
			_, notAddress := netip.ParseAddr(cell) // 192.168.100.200 would do as a number with grouped digits
			return notAddress != nil && isNumber(cell)
		})
		k.distinct = len(slices.Compact(slices.Sorted(slices.Values(k.cells))))
		k.runs, k.counts = runsOn(k.cells)
	}
	return kinds
}

// free returns the columns that pass a test and are not yet the item or the weight.
func (l *layout) free(test func(column int, k kind) bool) []int {
	return where(len(l.kinds), func(column int) bool { return column != l.item && column != l.weight && test(column, l.kinds[column]) })
}

// choose settles an open column on its one candidate, if it has any, or asks.
func (l *layout) choose(column *int, field string, candidates []int) *Error {
	if *column < 0 && len(candidates) > 1 {
		return Errorf(l.line, 0, "%s could be the %s: choose one with %s", l.Describe(candidates...), strings.ToLower(field), l.Name(field))
	} else if *column < 0 && len(candidates) == 1 {
		*column = candidates[0]
	}
	return nil
}

// takeOption settles a column by the option for it, if that is given.
func (l *layout) takeOption(column *int, field, option string) *Error {
	switch named := l.Header.named(option, len(l.kinds)); {
	case option == "" || len(named) > 0:
		return l.choose(column, field, named)
	case len(l.Header.Rows) == 0:
		return Errorf(0, 0, "no header names a column %s: give %s a number from 1 to %d", Quote(option), l.Name(field), len(l.kinds))
	}
	return Errorf(l.line, 0, "there is no column %s: give %s one of %s", Quote(option), l.Name(field), l.Describe(where(len(l.kinds), func(int) bool { return true })...))
}

// takeStated settles the columns that the options name, and then those that the header does.
func (l *layout) takeStated() *Error {
	if err := cmp.Or(l.takeOption(&l.item, "Item", l.Item), l.takeOption(&l.weight, "Weight", l.Weight)); err != nil {
		return err
	} else if l.item >= 0 && l.item == l.weight {
		return Errorf(0, 0, "%s and %s both name %s: give two different columns", l.Name("Item"), l.Name("Weight"), l.Describe(l.item))
	}
	h := l.Header
	headed := func(column int, _ kind) bool { return h.Role(column) == Weight || h.Role(column) == Chance }
	return cmp.Or(
		l.choose(&l.item, "Item", filter(h.ItemColumns(), func(column int) bool { return column != l.weight })),
		l.choose(&l.weight, "Weight", l.free(func(column int, k kind) bool { return headed(column, k) && len(k.cells) > 0 })),
		l.choose(&l.weight, "Weight", l.free(headed)),
		l.choose(&l.weight, "Weight", l.free(func(column int, _ kind) bool { return diePattern.MatchString(h.Name(column)) && l.isDie(column) })),
	)
}

func (l *layout) isDie(column int) bool {
	k, die := l.kinds[column], diePattern.FindStringSubmatch(l.Header.Name(column))
	// Weights may be headed "roll", or "d1" for a first day, but not by a die's size unless the user says so.
	return k.ranged() && k.whole() && (k.counts || !k.numeric()) || die != nil && (k.runs || k.ranged() || die[1] != "" && k.valued() && l.Weight == "")
}

// findWeight takes the only column of numbers.
func (l *layout) findWeight() *Error {
	h := l.Header
	filled := l.free(func(column int, k kind) bool {
		return len(k.cells) > 0 && !slices.Contains([]Role{Serial, ItemID, Remark}, h.Role(column))
	})
	numeric := filter(filled, func(column int) bool { k := l.kinds[column]; return k.numeric() || k.counts && len(k.cells) > 1 })
	first := at(numeric, 0)
	beforeItems := l.item > first || l.item < 0 && len(filled) > 1 && filled[0] == first
	switch k := l.kinds[first]; {
	case l.weight >= 0:
	case len(numeric) == 0:
		return l.withoutNumbers(filled)
	case len(numeric) == 2 && len(filled) == 2 && l.item < 0:
		// Ids and their weights. An id is whole and comes first, unless it follows what no name looks like.
		if second := l.kinds[numeric[1]]; k.whole() && h.Role(first) != Count {
			l.weight, l.byOrder = numeric[1], second.whole() && !k.ranged()
		} else if !k.whole() && second.whole() && (h.Role(first) == Count || all(k.numbers, IsShare) || !all(k.numbers, version.MatchString)) {
			l.weight = first
		}
	case len(numeric) > 1:
	case h.Name(first) == "" && count(h.headings, func(c heading) bool { return c.name != "" }) > 2:
		return Errorf(l.line, 0, "no column is headed as a weight: head one \"weight\", or if %s holds the weights, say so with %s", l.Describe(first), l.Name("Weight"))
	case !k.ranged() && len(k.cells) > 2 && h.Role(first) != Count && (k.counts && beforeItems || k.runs && Key(h.Name(first)) == "rank"):
		return Errorf(l.line, first+1, "%s counts 1, 2, 3, and could be weights or only number the rows: choose it with %s, or head it \"roll\" to make the rows equally likely", l.Describe(first), l.Name("Weight"))
	}
	return l.choose(&l.weight, "Weight", numeric)
}

// withoutNumbers takes a column of damaged numbers, whose cells will each say what is wrong, or else gives the cause.
func (l *layout) withoutNumbers(filled []int) *Error {
	if damaged := filter(filled, func(column int) bool { return l.kinds[column].valued() }); len(damaged) > 0 {
		l.weight = slices.Max(damaged)
		return nil
	}
	if empty := l.free(func(column int, k kind) bool { return len(k.cells) == 0 && column < len(l.first.Cells) }); len(empty) > 0 {
		return Errorf(l.first.Line, empty[0]+1, "no column holds weights: %s is empty, and the others hold no numbers that could be", l.Describe(empty[0]))
	}
	return Errorf(l.first.Line, 0, "no column holds weights in %s: put a number after each item, set apart by a comma, semicolon, tab or spaces", Quote(l.first.joined()))
}

// findItem takes the first column of names, or else of numbers, unless another has as good a claim.
func (l *layout) findItem() *Error {
	h, weight := l.Header, l.weight
	filled := l.free(func(_ int, k kind) bool { return len(k.cells) > 0 })
	candidates := l.free(func(column int, k kind) bool {
		return !all(k.cells, truth.MatchString) && h.Role(column) != Remark && h.Role(column) != Serial
	})
	switch {
	case l.item >= 0:
		return nil
	case len(filled) == 0:
		return cmp.Or(invisibleItem(l.first, 0), Errorf(l.first.Line, 0, "there are weights but no items: add a column that names them"))
	case len(candidates) == 0:
		candidates = filled[:1]
	}
	item := candidates[max(0, slices.IndexFunc(candidates, func(column int) bool { return !l.kinds[column].numeric() }))]
	if len(h.Rows) == 0 && weight == 1 && candidates[0] == 0 {
		item = 0 // as in "1001,5,a note"
	}
	chosen := l.kinds[item]
	return l.choose(&l.item, "Item", filter(candidates, func(column int) bool {
		k := l.kinds[column]
		measure := k.numeric() && (!k.whole() || !chosen.numeric() && (k.counts || column > weight))
		note := item < weight && weight < column && (k.numeric() || h.Name(column) == "")
		// A rival tells the rows apart better, or as well and stands where ids do.
		rival := k.distinct > chosen.distinct || k.distinct == chosen.distinct && (chosen.numeric() || column < weight && weight < item)
		return column == item || rival && !measure && !note
	}))
}
