package sheet

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"math"
	"slices"
	"strings"
)

// maxListErrors is how many bad rows are shown before the rest is given up on.
const maxListErrors = 20

// A List is a weight list, with each item once, in order of first appearance.
type List struct {
	Items   []string
	Weights []float64

	// Scaled, if not empty, says that the weights are written as chances and
	// what they add up to, which is not a whole.
	Scaled string
	// Chances is set if their header or their signs leave no doubt that they are chances.
	Chances bool
	// Unread holds the other columns whose headers are unknown, or that hold counts.
	Unread []int
	// Comma is set if that is the decimal mark.
	Comma bool
}

type listReader struct {
	*layout
	itemIndex
	weights []sums

	die      bool // the weights are the faces of a die
	faces    []faces
	unit     Number
	oneIn    bool // the header says that 128 stands for 1/128
	numbers  Numbers
	totals   totals
	percent  sighting // the first weight written as a percentage
	overOne  sighting // the first plain weight over 1
	anyBare  bool     // whether some weight is neither a percentage nor a fraction
	notedCut bool
	errs     []*Error
}

// ReadList reads the rest of r as a weight list. It keeps nothing of a row but a new
// item and the sum of its weights; visit, if not nil, sees each row that is good.
func (r *Reader) ReadList(visit func(item string, row Row)) (List, []*Error) {
	columns, err := r.findLayout()
	if err != nil {
		return List{}, []*Error{err}
	}
	l := &listReader{layout: columns, die: columns.isDie(columns.weight)}
	if r.Header.Role(l.weight) != "" && !l.die {
		l.unit = r.Header.Unit(l.weight)
	}
	l.oneIn = oneIn.MatchString(Narrow(r.Header.Name(l.weight)))
	err = r.Each(l.fits, func(row Row) bool {
		item, err := l.add(row)
		if l.report(err); err == nil && item != "" && visit != nil {
			visit(item, row)
		}
		if len(l.errs) >= maxListErrors {
			l.errs = append(l.errs, Errorf(row.Line, 0, "stopped here after %d errors", maxListErrors))
		}
		return len(l.errs) < maxListErrors
	})
	if l.report(err); err != nil || len(l.errs) >= maxListErrors {
		return List{}, l.errs
	}
	return l.finish()
}

func (l *listReader) report(err *Error) {
	if err != nil && len(l.errs) < maxListErrors {
		l.errs = append(l.errs, err)
	}
}

// fits reports whether a title or a comment would do as a row. Where nothing
// speaks against that, as in "#1 fan,5", it refuses the row.
func (l *listReader) fits(row Row) bool {
	weight, inTable := row.Cell(l.weight), !l.Header.certain || row.Line > l.Header.Rows[0].Line
	switch {
	case row.Comment == NoComment:
		return row.Cell(l.item) != "" && looksLikeValue(weight)
	case inTable && l.weight == 0 && isOverflow(weight) && row.Cell(l.item) != "" && row.words == 0:
		l.report(Errorf(row.Line, 1, "the weight %s", Damage(weight)))
	case inTable && row.Comment == hashed && l.weight > 0 && isNumber(weight):
		l.report(Errorf(row.Line, 1, commentOrItem, Quote(row.Cells[0])))
	default:
		return len(row.Cells) > 1 && isNumber(uncommented(row).Cell(l.weight))
	}
	return false
}

// add enters a row, and returns its item.
func (l *listReader) add(row Row) (string, *Error) {
	if row.fault != "" {
		return "", Errorf(row.Line, l.item+1, "%s", row.fault)
	}
	if err := l.checkWhole(row); err != nil {
		return "", err
	}
	item, fault := Name(row.Cell(l.item))
	if fault != "" {
		return "", Errorf(row.Line, l.item+1, "the item %s", fault)
	}
	cell := row.Numeral(l.weight)
	if !isDigits(cell) {
		cell = CutComment(cell)
	}
	if item == "" || cell == "" {
		return "", l.incomplete(row, item, cell)
	}
	weight, err := l.weigh(item, sighting{row.Line, l.weight + 1, cell})
	if err != nil {
		return "", err
	}
	label := sighting{row.Line, l.item + 1, item}
	if l.item > 0 && l.weight > 0 && IsTotal(row.Cells[0]) {
		label = sighting{row.Line, 1, row.Cells[0]}
	}
	l.totals.add(label, weight)
	i := l.number(item)
	if i == len(l.weights) {
		l.weights = append(slices.Grow(l.weights, cap(l.items)-i), sums{}) // in step, which copies far less than append alone
	}
	sum := &l.weights[i]
	if sum[0], sum[1] = sum[0]+weight[0], sum[1]+weight[1]; math.IsInf(max(sum[0], sum[1]), 0) {
		return "", Errorf(row.Line, l.weight+1, "the sum of the weights of %s %v", Quote(item), errTooLarge)
	}
	return item, nil
}

// incomplete refuses a row that lacks its item or its weight, unless it only holds a remark.
func (l *listReader) incomplete(row Row, item, cell string) *Error {
	switch {
	case item == "" && cell == "" && IsRemark(row.joined()):
		return nil
	case invisibleItem(row, 0) != nil && (item == "" || row.words == 1):
		return invisibleItem(row, l.item+1)
	case item == "" && cell != "":
		return Errorf(row.Line, l.item+1, "the weight %s has no item: name it, or delete the row if it is a total", Quote(cell))
	}
	return Errorf(row.Line, l.weight+1, `%s has no weight: give it one (0 is never drawn), or start the line with "# " to make it a comment`, Quote(cmp.Or(item, row.joined())))
}

// invisibleItem returns the fault of a row with no item, if its writer may think that it has one.
func invisibleItem(row Row, column int) *Error {
	if !strings.Contains(row.text, "\u200b") {
		return nil
	}
	return Errorf(row.Line, column, "the item is only an invisible character, the zero-width space U+200B: type a name in its place")
}

// weigh returns the weight in a cell, under each reading of the decimal mark.
func (l *listReader) weigh(item string, here sighting) (weight sums, fault *Error) {
	reading, ok := ParseNumber(here.cell)
	advice := "a number: write it like 12, 0.5, 25% or 1/128"
	if l.die {
		var f faces
		f, ok = parseFaces(here.cell)
		size := Number(fmt.Sprint(f.high - f.low + 1))
		reading, advice = Reading{Point: size, Comma: size}, "a range of a die, as others are: write it like 61-90"
		f.sighting = here
		l.faces = append(l.faces, f)
	}
	switch {
	case !ok && Damage(here.cell) != "":
		return weight, Errorf(here.line, here.column, "the weight %s", Damage(here.cell))
	case !ok:
		if len(l.Header.Rows) == 0 && here.line == l.First[0].Line {
			advice += "; if this line is the header, give that name to " + l.Name("Weight")
		}
		return weight, Errorf(here.line, here.column, "the weight %s of %s is not %s", Quote(here.cell), Quote(item), advice)
	case l.oneIn && reading.Point.Bare():
		return weight, Errorf(here.line, here.column, "under %s, %s is no weight: write 1/%s, or rename the column", Quote(l.Header.Name(l.weight)), Quote(here.cell), reading.Point)
	}
	var err error
	weight[0], err = l.value(reading.Point)
	if weight[1] = weight[0]; err == nil && reading.Comma != reading.Point {
		weight[1], err = l.value(reading.Comma)
	}
	if err != nil {
		return weight, Errorf(here.line, here.column, "the weight %s of %s %v", Quote(here.cell), Quote(item), err)
	}
	l.numbers.Add(reading, here.cell, here.line, l.weight)
	// Look out for a percent sign that was left off.
	l.anyBare = l.anyBare || reading.Point.Bare()
	if strings.HasSuffix(string(reading.Point), "%") {
		l.percent = cmp.Or(l.percent, here)
	} else if reading.Point.Bare() && weight[0] > 1 && l.unit == "" {
		l.overOne = cmp.Or(l.overOne, here)
	}
	return weight, nil
}

func (l *listReader) value(n Number) (float64, error) {
	weight, err := n.Per(l.unit).Float()
	if weight < 0 {
		return 0, errNegative
	}
	return weight, err
}

// An itemIndex numbers items in order of first appearance. With a map in its
// place, a list of ten million items takes twice as long to read.
type itemIndex struct {
	items []string
	slots []slot // open addressing
}

type slot struct{ hash, number uint32 } // numbers count from 1, so 0 is free

var seed = maphash.MakeSeed()

func (x *itemIndex) number(item string) int {
	if old := x.slots; len(x.items) >= len(old)/4*3 {
		x.slots, x.items = make([]slot, max(16, 2*len(old))), slices.Grow(x.items, len(x.items))
		for _, s := range old {
			if s.number != 0 {
				*x.find(s.hash, "") = s // no item is ""
			}
		}
	}
	hash := uint32(maphash.String(seed, item))
	s := x.find(hash, item)
	if s.number == 0 {
		x.items = append(x.items, strings.Clone(item)) // without the rest of its line
		*s = slot{hash, uint32(len(x.items))}
	}
	return int(s.number - 1)
}

// find returns the slot of an item, or the free one where it belongs.
func (x *itemIndex) find(hash uint32, item string) *slot {
	for i := hash; ; i++ {
		if s := &x.slots[i&uint32(len(x.slots)-1)]; s.number == 0 || s.hash == hash && x.items[s.number-1] == item {
			return s
		}
	}
}

func (l *listReader) finish() (list List, errs []*Error) {
	if l.die && len(l.errs) == 0 {
		l.report(checkDie(l.faces, l.Header.Name(l.weight)))
	}
	comma, err := l.DecimalComma(&l.numbers)
	l.report(err)
	reading := 0
	if comma {
		reading = 1
	}
	for i, t := range l.totals.rows {
		if l.totals.isTotal(i, reading) {
			l.report(Errorf(t.label.line, t.label.column, "%s looks like a sum of other rows, not an item: delete the row, or start it with \"# \" (an item of that name can move up a line)", Quote(t.label.cell)))
		} else if len(l.errs) == 0 {
			l.warnf(t.label.line, "kept %s as an item, since its weight is not the sum of other rows", Quote(t.label.cell))
		}
	}
	switch {
	case len(l.errs) > 0:
		slices.SortStableFunc(l.errs, func(a, b *Error) int { return a.Line - b.Line })
		return list, l.errs
	case len(l.weights) == 0:
		return list, []*Error{Errorf(0, 0, noItems)}
	case !slices.ContainsFunc(l.weights, func(w sums) bool { return w[0] > 0 }):
		return list, []*Error{Errorf(0, 0, "every weight is 0, so nothing can be drawn: give an item a weight above 0")}
	case l.percent.line > 0 && l.overOne.line > 0:
		l.warnf(l.overOne.line, "%s has no %% sign, unlike %s on line %d, so it counts 100 times as much as if it had", Quote(l.overOne.cell), Quote(l.percent.cell), l.percent.line)
	}
	list = List{Items: l.items, Weights: make([]float64, len(l.weights)), Comma: comma}
	for i, w := range l.weights {
		list.Weights[i] = w[reading]
	}
	if !l.die {
		list.Scaled, list.Chances = l.checkChances(l.totals.all[reading])
	}
	list.Unread = slices.DeleteFunc(l.Header.Columns("", Count), func(c int) bool { return c == l.item || c == l.weight || l.Header.Name(c) == "" })
	return list, nil
}

// checkChances returns a list's Scaled and Chances, given the sum of its weights.
func (l *listReader) checkChances(sum float64) (scaled string, chances bool) {
	role := l.Header.Role(l.weight)
	if role == Weight || role != Chance && l.anyBare {
		return "", false
	}
	slack := 0.00501 * float64(min(3, len(l.weights))) // each may be rounded to a whole percent
	if l.overOne.line > 0 {
		// With no unit, they may be out of 100, 10000 or the like.
		if whole := math.Pow(10, math.Round(math.Log10(sum))); whole < 100 || math.Abs(sum/whole-1) > slack {
			scaled = fmt.Sprintf("%.6g", sum)
		}
		return scaled, false
	}
	if math.Abs(sum-1) > slack {
		scaled = fmt.Sprintf("%.4g%%", 100*sum)
	}
	return scaled, true
}

// Delimited reports whether a delimiter in a cell that lacks its quotes may have cut it in two.
func (r *Reader) Delimited() bool { return r.delimiter != "" }

// checkWhole makes sure that no delimiter has cut a row's item or weight.
func (l *listReader) checkWhole(row Row) *Error {
	next := l.weight + 1
	if len(row.Cells) > len(l.kinds) && l.Delimited() {
		// Extra cells are notes, provided that they cannot be the tail of the item or the weight.
		extra := slices.IndexFunc(row.Cells[len(l.kinds):], func(cell string) bool { return cell != "" })
		itemWhole := l.item < l.weight && isNumber(row.Cell(l.weight)) || l.item > l.weight && l.item+1 < len(l.kinds)
		if extra >= 0 && !IsRemark(row.Cells[len(l.kinds)+extra]) && (!itemWhole || looksLikeValue(row.Cell(next))) {
			return Errorf(row.Line, len(l.kinds)+extra+1, "%s has %d cells where the list has %d columns: put double quotes around a cell that has %s in it",
				Quote(strings.Join(row.Cells, l.delimiter)), len(row.Cells), len(l.kinds), Quote(l.delimiter))
		}
	}
	switch {
	case !l.mayBeCut(row, l.weight) || next == l.item:
	case l.isLong(row) || l.Weight == "" && l.Header.Name(next) == "":
		return l.cutNumber(row, l.weight)
	case !l.notedCut && l.Header.Role(next) == Remark && (len(row.Cells[next]) == 3 || !isDigits(row.Cells[next])):
		l.notedCut = true
		l.warnf(row.Line, "took %s for a note; if the weight is %s, put it in double quotes", Quote(row.Cells[next]), Quote(row.Cells[l.weight]+","+row.Cells[next]))
	}
	return nil
}

// mayBeCut reports whether a cell and the next would do as one number with a comma in it.
func (r *Reader) mayBeCut(row Row, column int) bool {
	tail := row.Cell(column + 1)
	return r.delimiter == "," && tail != "" && isDigits(row.Cell(column)) && isNumber(row.Cell(column)+","+tail)
}

// isLong reports whether a row has more cells than the header and than most rows.
func (r *Reader) isLong(row Row) bool { return len(row.Cells) > max(r.usual, r.Header.Width()) }

func (r *Reader) cutNumber(row Row, column int) *Error {
	return Errorf(row.Line, column+2, "the %s could be %s or %s: put double quotes around a number that has a comma in it",
		cmp.Or(r.Header.Role(column), Weight), Quote(row.Cells[column]), Quote(row.Cells[column]+","+row.Cells[column+1]))
}

// CheckCut refuses a row that is longer than the others where a comma may have
// cut the number in a column, and so moved the cells after it along.
func (r *Reader) CheckCut(row Row, column int) *Error {
	likely := len(row.Cell(column+1)) == 3 || row.Cell(column) == "0" // 1,500 or 0,5
	if likely && r.isLong(row) && !IsRemark(row.Cells[len(row.Cells)-1]) && r.mayBeCut(row, column) {
		return r.cutNumber(row, column)
	}
	return nil
}
