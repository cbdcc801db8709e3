package sheet

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Number is the value of a cell, spelled with ASCII digits, a decimal point and
// no grouping: "4779736", "12.5%", "1/128", "1e-6".
type Number string

// A Reading is what a cell holds if the file's decimal mark is a point, and what
// if it is a comma. The two differ only for the likes of 1,234 and 1.234.
type Reading struct {
	Point, Comma Number
	style        style
}

// A style is what a number shows of its file's decimal mark.
type style uint8

const (
	noStyle     style = iota // 12, 1 000
	pointStyle               // 12.5, 1,000,000
	commaStyle               // 12,5, 1.000.000
	eitherStyle              // 1,234
)

// Each sign stands for a power of ten.
var proportions = []struct{ sign, exponent string }{{"%", "e-2"}, {"‰", "e-3"}, {"‱", "e-4"}}

// longestNumber leaves room for any float64 written out in full.
const longestNumber = 400

// ParseNumber reads a cell that holds one number and nothing else.
func ParseNumber(cell string) (Reading, bool) {
	if len(cell) > longestNumber {
		return Reading{}, false
	}
	if isDigits(cell) {
		return Reading{Point: Number(cell), Comma: Number(cell)}, true
	}
	// Nearly all the rest is like 12.5 or 0.125, whose point cannot set thousands apart.
	if whole, fraction, _ := strings.Cut(cell, "."); isDigits(whole) && isDigits(fraction) && (len(fraction) != 3 || whole == "0") {
		return Reading{Number(cell), Number(cell), pointStyle}, true
	}
	text, sign := Narrow(cell), Number("")
	for _, p := range proportions {
		if digits, ok := strings.CutSuffix(text, p.sign); ok && sign == "" {
			text, sign = trim(digits), Number(p.sign)
		}
	}
	above, below, isFraction := strings.Cut(text, "/")
	if !isFraction {
		n, ok := parseDecimal(text)
		return Reading{n.Point + sign, n.Comma + sign, n.style}, ok
	}
	if n, ok := mixedFraction(trim(above), trim(below)); ok {
		return Reading{Point: n + sign, Comma: n + sign}, true
	}
	a, okAbove := parseDecimal(trim(above))
	b, okBelow := parseDecimal(trim(below))
	return Reading{a.Point + "/" + b.Point, a.Comma + "/" + b.Comma, max(a.style, b.style)}, okAbove && okBelow && sign == ""
}

// mixedFraction reads the two sides of the slash in "33 1/3", which is no share and so takes
// its column's unit. Where the fraction is not a proper one, as in "1 000/3", the space sets thousands apart.
func mixedFraction(above, below string) (Number, bool) {
	whole, part, _ := strings.Cut(above, " ")
	w, errW := strconv.ParseUint(whole, 10, 31)
	p, errP := strconv.ParseUint(trim(part), 10, 31)
	d, errD := strconv.ParseUint(below, 10, 31)
	if errW != nil || errP != nil || errD != nil || p >= d || part[0] == '0' {
		return "", false
	}
	return Number(strconv.FormatFloat(float64(w*d+p)/float64(d), 'f', -1, 64)), true
}

func isNumber(cell string) bool {
	_, ok := ParseNumber(CutComment(cell))
	return ok
}

// IsShare reports whether a cell is a number that is written as a part of a whole: 0.5, 25% or 1/8.
func IsShare(cell string) bool {
	n, ok := ParseNumber(cell)
	return ok && (!n.Point.Bare() || strings.HasPrefix(string(n.Point), "0.") || strings.Contains(cell, "e-"))
}

func parseDecimal(text string) (Reading, bool) {
	text = strings.TrimPrefix(text, "+")
	var sign, exponent string
	if strings.HasPrefix(text, "-") {
		sign, text = "-", text[1:]
	}
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		text, exponent = text[:i], text[i:]
		if _, err := strconv.ParseInt(exponent[1:], 10, 64); err != nil {
			return Reading{}, false
		}
	}
	point, comma := plainDecimal(text, ".", exponent == ""), plainDecimal(text, ",", exponent == "")
	n := Reading{Point: Number(sign + point + exponent), Comma: Number(sign + comma + exponent)}
	switch {
	case comma == "":
		n.Comma, n.style = n.Point, pointStyle
	case point == "":
		n.Point, n.style = n.Comma, commaStyle
	case point != comma:
		n.style = eitherStyle
	}
	return n, point != "" || comma != ""
}

// plainDecimal respells digits that have the given decimal mark, or returns "".
func plainDecimal(text, decimal string, mayGroup bool) string {
	whole, fraction, marked := strings.Cut(text, decimal)
	if mayGroup && !isDigits(whole) {
		whole = ungroup(whole)
	}
	switch {
	case isDigits(fraction) && (whole == "" || isDigits(whole)):
		return cmp.Or(whole, "0") + "." + fraction
	case fraction == "" && isDigits(whole) && (!marked || decimal == "."): // "5." is a number, but "5," is a slip
		return whole
	}
	return ""
}

// ungroup joins thousands that are all set apart by one mark, and leaves any other text as it is.
func ungroup(whole string) string {
	mark, _ := utf8.DecodeRuneInString(strings.TrimLeft(whole, "0123456789"))
	groups := strings.Split(whole, string(mark))
	ok := strings.ContainsRune(",. '’_", mark) && isDigits(groups[0]) && len(groups[0]) <= 3 && whole[0] != '0'
	for i, group := range groups[1:] {
		indian := mark == ',' && len(group) == 2 && len(groups[1]) == 2 && i+2 < len(groups) // 12,34,567
		ok = ok && (len(group) == 3 || indian)
	}
	if !ok {
		return whole
	}
	return strings.Join(groups, "")
}

func isDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text != ""
}

// Bare reports whether n has no unit of its own, so that its column's unit applies.
func (n Number) Bare() bool {
	return isDigits(string(n[len(n)-1:])) && !strings.Contains(string(n), "/")
}

// Per returns n in a column's unit, unless it has its own or the column has none.
func (n Number) Per(unit Number) Number {
	if unit == "" || !n.Bare() {
		return n
	}
	return n + "/" + unit
}

var (
	errTooLarge = errors.New("is too large: the limit is about 1.8e308")
	errTooSmall = errors.New("is too small to tell from 0: the limit is about 5e-324")
	errByZero   = errors.New("divides by zero")
	errNegative = errors.New("is negative: use 0 for an item that is never drawn")
)

// Float returns the value of n. An error completes a sentence about the cell.
func (n Number) Float() (float64, error) {
	if n.Bare() {
		if value, err := strconv.ParseFloat(string(n), 64); err == nil && value != 0 {
			return value, nil
		}
	}
	above, below, isFraction := strings.Cut(string(n), "/")
	for _, p := range proportions {
		if digits, ok := strings.CutSuffix(above, p.sign); ok && strings.ContainsAny(digits, "eE") {
			above, below, isFraction = digits, "1e"+p.exponent[2:], true
		} else if ok {
			above = digits + p.exponent // moving the point rounds once, so that 0.7% is the very float64 that 0.007 is
		}
	}
	value, err := strconv.ParseFloat(above, 64)
	if isFraction && err == nil {
		var divisor float64
		if divisor, err = strconv.ParseFloat(below, 64); divisor == 0 {
			return 0, errByZero
		}
		value /= divisor
	}
	switch {
	case err != nil || math.IsInf(value, 0):
		return 0, errTooLarge
	case value == 0 && strings.IndexAny(strings.TrimLeft(above, "-0."), "123456789") == 0:
		return 0, errTooSmall
	}
	return value, nil
}

// Numbers gathers what a file's numbers show of its decimal mark.
type Numbers struct {
	first [eitherStyle + 1][2]sighting // of each style: the first with a point, and the first with a comma
}

type sighting struct {
	line, column int
	cell         string
}

// Add takes note of a number, read from a cell in a column counted from 0.
func (ns *Numbers) Add(n Reading, cell string, line, column int) {
	for i, marks := range [...]string{".．", ",，"} {
		if first := &ns.first[n.style][i]; n.style != noStyle && first.line == 0 && strings.ContainsAny(cell, marks) {
			*first = sighting{line, column + 1, cell}
		}
	}
}

// DecimalComma reports, once all of a file's numbers are in ns, whether their
// Comma readings are the right ones.
func (r *Reader) DecimalComma(ns *Numbers) (bool, *Error) {
	points, commas, unclear := ns.first[pointStyle], ns.first[commaStyle], ns.first[eitherStyle]
	for _, pair := range [][2]sighting{{points[0], commas[0]}, {commas[1], points[1]}} { // one sign as the decimal and the grouping mark
		if a, b := pair[0], pair[1]; a.line > 0 && b.line > 0 {
			return false, Errorf(a.line, a.column, "%s has a decimal mark that sets thousands apart in %s on line %d: write all numbers one way", Quote(a.cell), Quote(b.cell), b.line)
		}
	}
	point, comma := points != [2]sighting{}, commas != [2]sighting{}
	u, hasComma := cmp.Or(unclear[1], unclear[0]), unclear[1].line > 0 // 1,234 is more in doubt than 1.234, so it is the one to show
	n, _ := ParseNumber(u.cell)
	switch {
	case r.Decimal != "" || u.line == 0:
		return r.Decimal == ",", nil
	case point != comma:
		return comma, nil
	case !comma && r.delimiter == "," && !hasComma: // where the comma is the decimal mark, spreadsheets write semicolons
		return false, nil
	case !comma && (r.delimiter == "," || r.delimiter != ";" && !hasComma):
		r.warnf(u.line, `%s is read as %s; %s "," makes it %s`, Quote(u.cell), n.Point, r.Name("Decimal"), n.Comma)
		return false, nil
	}
	return false, Errorf(u.line, u.column, `%s could be %s or %s: give the decimal mark with %s "." or ","`, Quote(u.cell), n.Point, n.Comma, r.Name("Decimal"))
}
