package sheet

import (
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
	marks        marks
}

// marks records what a number shows of how its file uses points and commas.
type marks uint8

const (
	decimalPoint marks = 1 << iota
	decimalComma
	groupingPoint
	groupingComma

	pointStyle = decimalPoint | groupingComma
	commaStyle = decimalComma | groupingPoint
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
		return Reading{Number(cell), Number(cell), decimalPoint}, true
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
		return Reading{n.Point + sign, n.Comma + sign, n.marks}, ok
	}
	if n, ok := mixedFraction(trim(above), trim(below)); ok {
		return Reading{Point: n + sign, Comma: n + sign}, true
	}
	a, okAbove := parseDecimal(trim(above))
	b, okBelow := parseDecimal(trim(below))
	return Reading{a.Point + "/" + b.Point, a.Comma + "/" + b.Comma, a.marks | b.marks}, okAbove && okBelow && sign == ""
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
	point, asPoint := plainDecimal(text, ".", exponent == "")
	comma, asComma := plainDecimal(text, ",", exponent == "")
	var shown marks
	switch {
	case asPoint && asComma:
	case asPoint:
		comma, shown = point, marksIn(text)&pointStyle
	case asComma:
		point, shown = comma, marksIn(text)&commaStyle
	default:
		return Reading{}, false
	}
	return Reading{Number(sign + point + exponent), Number(sign + comma + exponent), shown}, true
}

func marksIn(text string) marks {
	return marks(min(1, strings.Count(text, ".")))*(decimalPoint|groupingPoint) | marks(min(1, strings.Count(text, ",")))*(decimalComma|groupingComma)
}

// plainDecimal respells digits that have the given decimal mark.
func plainDecimal(text, decimal string, mayGroup bool) (string, bool) {
	whole, fraction, marked := strings.Cut(text, decimal)
	if fraction != "" && !isDigits(fraction) || whole == "" && fraction == "" {
		return "", false
	}
	switch {
	case whole == "":
		whole = "0"
	case !isDigits(whole):
		if whole = ungroup(whole); whole == "" || !mayGroup {
			return "", false
		}
	case decimal == "." && fraction != "":
		return text, true
	}
	if fraction == "" {
		return whole, !marked || decimal == "." // "5." is a number, but "5," is a slip
	}
	return whole + "." + fraction, true
}

// ungroup joins thousands that are all set apart by one mark, or returns "".
func ungroup(whole string) string {
	mark, _ := utf8.DecodeRuneInString(strings.TrimLeft(whole, "0123456789"))
	groups := strings.Split(whole, string(mark))
	ok := strings.ContainsRune(",. '’_", mark) && isDigits(groups[0]) && len(groups[0]) <= 3 && whole[0] != '0'
	for i, group := range groups[1:] {
		indian := mark == ',' && len(group) == 2 && len(groups[1]) == 2 && i+2 < len(groups) // 12,34,567
		ok = ok && isDigits(group) && (len(group) == 3 || indian)
	}
	if !ok {
		return ""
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

var (
	errTooLarge = errors.New("is too large: the limit is about 1.8e308")
	errTooSmall = errors.New("is too small to tell from 0: the limit is about 5e-324")
	errByZero   = errors.New("divides by zero")
	errNegative = errors.New("is negative: use 0 for an item that is never drawn")
)

// Float returns the value of n. An error completes a sentence about the cell.
func (n Number) Float() (float64, error) {
	text := string(n)
	if n.Bare() {
		if value, err := strconv.ParseFloat(text, 64); err == nil && value != 0 {
			return value, nil
		}
	}
	above, below, isFraction := strings.Cut(text, "/")
	for _, p := range proportions {
		if digits, ok := strings.CutSuffix(text, p.sign); ok {
			// Moving the point rounds once, so that 0.7% is the very float64 that 0.007 is.
			above = digits + p.exponent
			if strings.ContainsAny(digits, "eE") {
				above, below, isFraction = digits, "1e"+p.exponent[2:], true
			}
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
	digits, _, _ := strings.Cut(strings.ToLower(above), "e")
	switch {
	case err != nil || math.IsInf(value, 0):
		return 0, errTooLarge
	case value == 0 && strings.ContainsAny(digits, "123456789"):
		return 0, errTooSmall
	}
	return value, nil
}

// Numbers gathers what a file's numbers show of its decimal mark.
type Numbers struct {
	seen     marks
	examples [4]sighting // the first of each mark
	unclear  sighting    // the first number that reads two ways
	reading  Reading     // and its readings

	unclearComma bool // whether a number that reads two ways has a comma
}

type sighting struct {
	line, column int
	cell         string
}

// Add takes note of a number, read from a cell in a column counted from 0.
func (ns *Numbers) Add(n Reading, cell string, line, column int) {
	if fresh := n.marks &^ ns.seen; fresh != 0 {
		for i := range ns.examples {
			if fresh&(1<<i) != 0 {
				ns.examples[i] = sighting{line, column + 1, cell}
			}
		}
		ns.seen |= fresh
	}
	if n.Point != n.Comma && !ns.unclearComma {
		// 1,234 is more in doubt than 1.234, so it is the one to show.
		if ns.unclearComma = strings.ContainsAny(cell, ",，"); ns.unclearComma || ns.unclear.line == 0 {
			ns.unclear, ns.reading = sighting{line, column + 1, cell}, n
		}
	}
}

// DecimalComma reports, once all of a file's numbers are in ns, whether their
// Comma readings are the right ones.
func (r *Reader) DecimalComma(ns *Numbers) (bool, *Error) {
	for _, pair := range [][2]int{{0, 2}, {1, 3}} { // one sign as the decimal and the grouping mark
		if a, b := ns.examples[pair[0]], ns.examples[pair[1]]; a.line > 0 && b.line > 0 {
			return false, Errorf(a.line, a.column, "%s has a decimal mark that sets thousands apart in %s on line %d: write all numbers one way", Quote(a.cell), Quote(b.cell), b.line)
		}
	}
	point, comma, u := ns.seen&pointStyle != 0, ns.seen&commaStyle != 0, ns.unclear
	switch {
	case r.Decimal != "" || u.line == 0:
		return r.Decimal == ",", nil
	case point != comma:
		return comma, nil
	case !comma && r.delimiter == "," && !ns.unclearComma: // where the comma is the decimal mark, spreadsheets write semicolons
		return false, nil
	case !comma && (r.delimiter == "," || r.delimiter != ";" && !ns.unclearComma):
		r.warnf(u.line, `%s is read as %s; %s "," makes it %s`, Quote(u.cell), ns.reading.Point, r.Name("Decimal"), ns.reading.Comma)
		return false, nil
	}
	return false, Errorf(u.line, u.column, `%s could be %s or %s: give the decimal mark with %s "." or ","`, Quote(u.cell), ns.reading.Point, ns.reading.Comma, r.Name("Decimal"))
}
