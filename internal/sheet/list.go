package sheet

import (
	"fmt"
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
	// Chances is set if the header leaves no doubt that they are chances.
	Chances bool
	// Unread, if not empty, names the other columns whose headers are unknown.
	Unread string
}

type listReader struct {
	*Reader
	layout
	tally
	unit      float64
	numbers   Numbers
	totals    totals
	largest   float64
	percent   sighting // the first weight written as a percentage
	overOne   sighting // the first plain weight over 1
	anyBare   bool     // whether some weight is neither a percentage nor a fraction
	oneIn     bool     // the header says that 128 stands for 1/128
	notedTail bool
	errs      []*Error
}

// ReadList reads the rest of r as a weight list. It keeps nothing of a row but
// a new item and the sum of its weights.
func (r *Reader) ReadList() (List, []*Error) {
	where, err := r.findLayout()
	if err != nil {
		return List{}, []*Error{err}
	}
	l := &listReader{Reader: r, layout: where, unit: 1}
	if unit := r.header.Unit(l.weight); unit != "" && r.header.Role(l.weight) != "" {
		if size, err := unit.Float(); err == nil {
			l.unit = size
		}
	}
	l.oneIn = oneIn.MatchString(Narrow(r.header.Name(l.weight)))
	for _, title := range r.header.titles {
		if title.Comment && !r.header.certain {
			l.report(l.checkComment(title))
		}
	}
	for row, ok := r.Next(); ok; row, ok = r.Next() {
		if l.report(l.add(row)); len(l.errs) >= maxListErrors {
			return List{}, append(l.errs, r.errorf(row.Line, 0, "stopped here after %d errors", maxListErrors))
		}
	}
	if err := r.Err(); err != nil {
		return List{}, append(l.errs, err)
	}
	return l.finish()
}

func (l *listReader) report(err *Error) {
	if err != nil {
		l.errs = append(l.errs, err)
	}
}

// checkComment refuses a comment that would also do as a row, such as "#1 fan,5".
func (l *listReader) checkComment(row Row) *Error {
	weight := row.Cell(l.weight)
	if l.Spaced() && l.weight == l.width-1 {
		weight = row.Cells[len(row.Cells)-1]
	}
	if l.weight == 0 && isOverflow(weight) && row.Cell(l.item) != "" && !l.Spaced() {
		return l.errorf(row.Line, 1, "the weight %s", Damage(weight))
	}
	if !IsRemark(row.Cells[0]) && l.weight > 0 && isNumber(weight) {
		return l.errorf(row.Line, 1, commentOrItem, Quote(row.Cells[0]))
	}
	return nil
}

func (l *listReader) add(row Row) *Error {
	if row.Comment {
		return l.checkComment(row)
	}
	if err := l.fit(&row); err != nil {
		return err
	}
	item, fault := Name(row.Cell(l.item))
	cell := row.Cell(l.weight)
	reading, ok := ParseNumber(cell)
	if !ok {
		cell = CutComment(cell)
		reading, ok = ParseNumber(cell)
	}
	switch {
	case fault != "":
		return l.errorf(row.Line, l.item+1, "the item %s", fault)
	case item == "" && cell == "":
		if IsRemark(row.Cells[slices.IndexFunc(row.Cells, func(c string) bool { return c != "" })]) {
			return nil
		}
		return l.errorf(row.Line, l.item+1, "%s has no item and no weight: fill them in, or start the line with \"# \" to make it a comment", quoteRow(row))
	case item == "":
		return l.errorf(row.Line, l.item+1, "the weight %s has no item: name it, or delete the row if it is a total", Quote(cell))
	case cell == "":
		return l.errorf(row.Line, l.weight+1, "%s has no weight: give it one (0 is never drawn), or start the line with \"# \" to make it a comment", Quote(item))
	case ok && l.oneIn && reading.Point.Bare():
		return l.errorf(row.Line, l.weight+1, "under %s, %s is no weight: write 1/%s, or rename the column", Quote(l.header.Name(l.weight)), Quote(cell), reading.Point)
	case !ok:
		if damage := Damage(cell); damage != "" {
			return l.errorf(row.Line, l.weight+1, "the weight %s", damage)
		}
		return l.errorf(row.Line, l.weight+1, "the weight %s of %s is not a number: write it like 12, 0.5, 25%% or 1/128", Quote(cell), Quote(item))
	}
	weight, err := l.value(reading.Point)
	commaWeight := weight
	if err == nil && reading.Comma != reading.Point {
		commaWeight, err = l.value(reading.Comma)
	}
	if err != nil {
		return l.errorf(row.Line, l.weight+1, "the weight %s of %s %v", Quote(cell), Quote(item), err)
	}
	l.numbers.Add(reading, cell, row.Line, l.weight)
	l.watchScale(reading.Point, weight, sighting{row.Line, l.weight + 1, cell})
	label := sighting{row.Line, l.item + 1, item}
	if l.item > 0 && l.weight > 0 && IsTotal(row.Cells[0]) {
		label = sighting{row.Line, 1, row.Cells[0]}
	}
	l.totals.add(label, sums{weight, commaWeight})
	l.tally.add(sighting{row.Line, l.item + 1, item}, sums{weight, commaWeight})
	return nil
}

func (l *listReader) value(n Number) (float64, error) {
	written, err := n.Float()
	weight := written
	if l.unit != 1 && n.Bare() {
		weight /= l.unit
	}
	switch {
	case err != nil:
		return 0, err
	case written < 0:
		return 0, errNegative
	case weight == 0 && written != 0:
		return 0, errTooSmall
	}
	return weight, nil
}

// watchScale looks out for a percent sign that was left off.
func (l *listReader) watchScale(n Number, weight float64, here sighting) {
	l.largest = max(l.largest, weight)
	if l.percent.line == 0 && strings.HasSuffix(string(n), "%") {
		l.percent = here
	}
	if n.Bare() {
		l.anyBare = true
		if l.overOne.line == 0 && weight > 1 && l.unit == 1 {
			l.overOne = here
		}
	}
}

func (l *listReader) finish() (List, []*Error) {
	if l.flush(); l.overflow.line > 0 {
		l.report(l.errorf(l.overflow.line, l.weight+1, "the sum of the weights of %s %v", Quote(l.overflow.cell), errTooLarge))
	}
	comma, err := l.DecimalComma(&l.numbers)
	l.report(err)
	reading := 0
	if comma && l.commaWeights != nil {
		l.weights, reading = l.commaWeights, 1
	}
	for _, t := range l.totals.rows {
		if l.totals.isTotal(t, reading) {
			l.report(l.errorf(t.label.line, t.label.column, "%s looks like a sum of other rows, not an item: delete the row, or start it with \"# \" (an item of that name can move up a line)", Quote(t.label.cell)))
		} else if len(l.errs) == 0 {
			l.Notef(t.label.line, "kept %s as an item, since its weight is not the sum of other rows", Quote(t.label.cell))
		}
	}
	switch {
	case len(l.errs) > 0:
		slices.SortStableFunc(l.errs, func(a, b *Error) int { return a.Line - b.Line })
		return List{}, l.errs
	case len(l.weights) == 0:
		return List{}, []*Error{l.errorf(0, 0, noItems)}
	case l.largest == 0:
		return List{}, []*Error{l.errorf(0, 0, "every weight is 0, so nothing can be drawn: give an item a weight above 0")}
	case l.percent.line > 0 && l.overOne.line > 0:
		l.Notef(l.overOne.line, "%s has no %% sign, unlike %s on line %d, so it counts 100 times as much as if it had", Quote(l.overOne.cell), Quote(l.percent.cell), l.percent.line)
	}
	list := List{Items: l.items.items(), Weights: l.weights}
	list.Scaled, list.Chances = l.checkChances(l.totals.all[reading])
	unknown := slices.DeleteFunc(l.header.Columns(""), func(c int) bool { return c == l.item || c == l.weight || l.header.Name(c) == "" })
	if len(unknown) > 0 {
		list.Unread = l.describe(unknown...)
	}
	return list, nil
}

// checkChances returns a list's Scaled and Chances, given the sum of its weights.
func (l *listReader) checkChances(sum float64) (scaled string, chances bool) {
	role := l.header.Role(l.weight)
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
	return scaled, role == Chance
}
