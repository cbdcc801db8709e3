package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// maxListErrors is how many bad rows are shown before the rest is given up on.
const maxListErrors = 20

// A List is a weight list, with each item once, in order of first appearance.
type List struct {
	Items   []string
	Weights []float64
	Columns [2]int // of the items and the weights

	// BadSum, if not empty, says that the weights are written as chances and
	// what they add up to, which is not a whole.
	BadSum string
}

type listReader struct {
	*layout
	tally

	comma   bool // is the decimal mark, as the first rows show
	twoWays bool // some weight depends on that
	die     bool // the weights are the faces of a die
	faces   []faces
	unit    Number
	totals  totals
	percent sighting // the first weight written as a percentage
	bare    sighting // the first above 0 that is neither that nor a fraction
	overOne bool     // some such weight is over 1, and has no unit
}

// ReadList reads the rest of r as a weight list of at most maxItems. It keeps nothing of a row but
// a new item and the sum of its weights; visit, if not nil, sees each row that is good.
func (r *Reader) ReadList(maxItems int, visit func(item string, row Row)) (list List, errs []*Error) {
	columns, err := r.findLayout()
	if err != nil {
		return list, []*Error{err}
	}
	l := &listReader{layout: columns}
	l.die = diePattern.MatchString(r.Header.Name(l.weight)) || slices.ContainsFunc(l.columns[l.weight], isRange)
	if r.Header.Role(l.weight) != "" && !l.die {
		l.unit = r.Header.Unit(l.weight)
	}
	for _, row := range r.First {
		l.parse(row, CutComment(row.Cell(l.weight)))
	}
	l.comma, _ = r.DecimalComma() // later rows may yet settle a doubt
	err = r.Each(l.fits, func(row Row) bool {
		item, err := l.add(row)
		if err != nil {
			errs = append(errs, err)
		} else if visit != nil {
			visit(item, row)
		}
		switch {
		case len(errs) == maxListErrors:
			err = Errorf(row.Line, 0, "stopped here after %d errors", maxListErrors)
		case len(l.items) > maxItems:
			err = Errorf(row.Line, 0, "the list passes the limit of %d items for a table of loot: draw from it, as by lots draw", maxItems)
		default:
			return true
		}
		errs = append(errs, err)
		return false
	})
	if err == nil && errs == nil {
		list, err = l.finish()
	}
	if err != nil {
		errs = append(errs, err)
	}
	return list, errs
}

// fits reports whether a title or a comment would do as a row.
func (l *listReader) fits(row Row) bool {
	return row.Cell(l.item) != "" && IsWeight(strings.TrimLeft(row.Cell(l.weight), "#/ "))
}

// add enters a row, and returns its item.
func (l *listReader) add(row Row) (string, *Error) {
	if err := cmp.Or(l.CheckCut(row, l.weight), l.CheckWidth(row, len(l.columns))); err != nil {
		return "", err
	}
	item, fault := Name(row.Cell(l.item))
	if fault != "" {
		return "", Errorf(row.Line, l.item+1, "the item %s", fault)
	}
	cell := sighting{row.Line, l.weight + 1, CutComment(row.Cell(l.weight))}
	if item == "" || cell.cell == "" {
		return "", l.incomplete(row, item, cell.cell)
	}
	weight, err := l.weigh(row, item, cell)
	if err != nil {
		return "", err
	}
	label := sighting{row.Line, l.item + 1, item}
	if l.item > 0 && l.weight > 0 && IsTotal(row.Cells[0]) {
		label = sighting{row.Line, 1, row.Cells[0]}
	}
	l.totals.add(label, weight)
	if len(row.Cells) > 2 {
		item = strings.Clone(item) // which frees the rest of its line
	}
	l.tally.add(item, weight)
	return item, nil
}

// incomplete refuses a row that lacks its item or its weight, unless it only holds a remark.
func (l *listReader) incomplete(row Row, item, weight string) *Error {
	stray := slices.IndexFunc(row.Cells, isFilled)
	switch {
	case item != "" && l.Spaced():
		return Errorf(row.Line, 0, `%s has no weight as its first or last word: mend it, start a title or a header with "# ", or number the columns with --item and --weight`, Quote(item))
	case item != "":
		return Errorf(row.Line, l.weight+1, `%s has no weight: give it one (0 is never drawn), or start the line with "# " to make it a comment`, Quote(item))
	case weight != "":
		return Errorf(row.Line, l.item+1, "the weight %s has no item, or only an invisible one: name it, or delete the row if it is a total", Quote(weight))
	case stray < 0 || IsRemark(row.Cells[stray]):
		return nil
	}
	return Errorf(row.Line, stray+1, `%s stands in %s of a row with no item and no weight: delete it, or start the line with "# "`, Quote(row.Cells[stray]), l.Describe(stray))
}

// parse reads the number in a row's weight, and lets it show the decimal mark.
func (l *listReader) parse(row Row, cell string) (Number, bool) {
	n, ok := ParseNumber(cell)
	if !ok || at(row.Stored, l.weight) {
		return n.Point, ok
	}
	l.Observe(n, cell, row, l.weight)
	if l.twoWays = l.twoWays || n.Point != n.Comma; l.comma {
		return n.Comma, true
	}
	return n.Point, true
}

// weigh returns the weight in a cell.
func (l *listReader) weigh(row Row, item string, here sighting) (float64, *Error) {
	n, ok := l.parse(row, here.cell)
	advice := "a number: write it like 12, 0.5, 25% or 1/128"
	if l.die {
		var f faces
		f, ok = parseFaces(here.cell)
		f.sighting = here
		l.faces = append(l.faces, f)
		n, advice = Number(strconv.Itoa(f.high-f.low+1)), "a range of a die, as others are: write it like 61-90"
	}
	if !ok {
		if damage := Damage(here.cell); damage != "" {
			return 0, here.errorf("the weight %s", damage)
		} else if here.line == l.line {
			advice += "; if this line is the header, give that name to --weight"
		}
		return 0, here.errorf("the weight %s of %s is not %s", Quote(here.cell), Quote(item), advice)
	}
	weight, err := n.Per(l.unit).Float()
	if weight < 0 {
		err = errors.New("is negative: use 0 for an item that is never drawn")
	}
	if err != nil {
		return 0, here.errorf("the weight %s of %s %v", Quote(here.cell), Quote(item), err)
	}
	if n.IsPercent() {
		l.percent = cmp.Or(l.percent, here)
	} else if n.Bare() && weight > 0 {
		l.bare, l.overOne = cmp.Or(l.bare, here), l.overOne || weight > 1 && l.unit == ""
	}
	return math.Abs(weight), l.Header.CheckUnit(here.line, l.weight, here.cell) // not -0
}

// finish checks what only the whole list can show.
func (l *listReader) finish() (List, *Error) {
	comma, err := l.DecimalComma()
	if l.die {
		err = checkDie(l.faces, l.Header.Name(l.weight))
	} else if comma != l.comma && l.twoWays && err == nil {
		err = Errorf(0, 0, `only the later rows show that the decimal mark is a comma: give --decimal ","`)
	}
	if err != nil {
		return List{}, err
	}
	for i, t := range l.totals.rows {
		if l.totals.isTotal(i) {
			return List{}, t.errorf(`%s looks like a sum of other rows, not an item: delete the row, or start it with "# " (an item of that name can move up a line)`, Quote(t.cell))
		}
		l.Notef(t.line, "took %s for an item, since its weight is not the sum of other rows", Quote(t.cell))
	}
	l.merge()
	list := List{Items: l.items, Weights: l.weights, Columns: [2]int{l.item, l.weight}}
	sum := 0.0
	for i, w := range l.weights {
		if sum += w; math.IsInf(w, 0) {
			return List{}, Errorf(0, 0, "the sum of the weights of %s %v", Quote(list.Items[i]), errTooLarge)
		}
	}
	switch {
	case sum == 0:
		return List{}, Errorf(0, 0, "every weight is 0, so nothing can be drawn: give an item a weight above 0")
	case l.percent.line > 0 && l.bare.line > 0 && l.unit == "" && !IsWhole(sum):
		return List{}, l.bare.errorf(MixedPercent, Quote(l.bare.cell), Quote(l.percent.cell), l.percent.line)
	}
	shares := l.bare.line == 0 || l.Header.Unit(l.weight) == "100"
	if role := l.Header.Role(l.weight); !l.die && (role == Chance || role != Weight && shares) {
		list.BadSum = l.badSum(sum)
	}
	return list, nil
}

// MixedPercent words the fault of a weight that may have lost its percent sign.
// It takes that cell, one that has the sign, and the line of that.
const MixedPercent = "the weight %s has no %% sign, unlike %s on line %d: give every weight the sign, or none (5%% is 0.05)"

// IsWhole reports whether shares add up to 1, which shows that none has lost its percent sign.
func IsWhole(sum float64) bool { return math.Abs(sum-1) < 1e-9 }

// badSum spells the sum of chances, unless it is near enough to a whole.
func (l *listReader) badSum(sum float64) string {
	slack := 0.00501 * float64(min(3, len(l.items))) // each may be rounded to a whole percent
	whole, text := 1.0, fmt.Sprintf("%.4g%%", 100*sum)
	if l.overOne { // they may be out of 100, 10000 or the like
		whole, text = max(100, math.Pow(10, math.Round(math.Log10(sum)))), fmt.Sprintf("%.6g", sum)
	}
	if math.Abs(sum/whole-1) <= slack {
		return ""
	}
	return text
}
