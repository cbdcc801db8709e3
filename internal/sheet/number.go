package sheet

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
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
	noStyle      style = iota // 12, 1 000
	pointStyle                // 12.5, 1,000,000
	commaStyle                // 12,5, 1.000.000
	pointInDoubt              // 1.234
	commaInDoubt              // 1,234
)

// Each sign stands for a power of ten.
var proportions = []struct{ sign, exponent string }{{"%", "e-2"}, {"‰", "e-3"}, {"‱", "e-4"}}

// longestNumber leaves room for any float64 written out in full.
const longestNumber = 400

// ParseNumber reads a cell that holds one number and nothing else.
func ParseNumber(cell string) (Reading, bool) {
	if !mayBeNumber(cell) {
		return Reading{}, false
	}
	if n, ok := parseSimple(cell); ok {
		return n, true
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

// IsWeight reports whether a cell is a number, or the faces of a die.
func IsWeight(cell string) bool { return mayBeNumber(cell) && (isNumber(cell) || isRange(cell)) }

// mayBeNumber turns most names away at their first character.
func mayBeNumber(cell string) bool {
	first, _ := utf8.DecodeRuneInString(cell)
	return len(cell) <= longestNumber && !unicode.IsLetter(first)
}

// looksLikeValue reports whether a cell is a number, or an attempt at one.
func looksLikeValue(cell string) bool {
	text := strings.TrimLeft(Narrow(cell), "+-.,~<>≈$€£¥ ")
	return text != "" && isDigits(text[:1]) && !diePattern.MatchString(text) || Damage(cell) != "" || missingValue.MatchString(text)
}

var missingValue = regexp.MustCompile(`(?i)^(nan|inf|infinity|∞|n/?a|null|tbd|todo|\?)$`)

// parseSimple is the quick way for nearly all numbers: 12, and 12.5, 12,5 or 0.125, whose mark cannot set thousands apart.
func parseSimple(text string) (Reading, bool) {
	if isDigits(text) {
		return Reading{Point: Number(text), Comma: Number(text)}, true
	}
	for i, mark := range []string{".", ","} {
		if whole, fraction, _ := strings.Cut(text, mark); isDigits(whole) && isDigits(fraction) && (len(fraction) != 3 || whole == "0") {
			n := Number(strings.Replace(text, mark, ".", 1))
			return Reading{n, n, pointStyle + style(i)}, true
		}
	}
	return Reading{}, false
}

func parseDecimal(text string) (Reading, bool) {
	if n, ok := parseSimple(text); ok {
		return n, true
	}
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
	case point != comma && strings.Contains(text, ","):
		n.style = commaInDoubt
	case point != comma:
		n.style = pointInDoubt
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
func (n Number) Bare() bool { return !n.IsPercent() && !strings.Contains(string(n), "/") }

// IsPercent reports whether n ends in %, ‰ or ‱.
func (n Number) IsPercent() bool { return !isDigits(string(n[len(n)-1:])) }

// Per returns n in a column's unit, unless it has its own or the column has none.
func (n Number) Per(unit Number) Number {
	if unit == "" || !n.Bare() {
		return n
	}
	return n + "/" + unit
}

var errTooLarge = errors.New("is too large: the limit is about 1.8e308")

// Float returns the value of n. An error completes a sentence about the cell.
func (n Number) Float() (float64, error) {
	above, below, isFraction := strings.Cut(string(n), "/")
	for i := 0; i < len(proportions) && n.IsPercent(); i++ {
		p := proportions[i]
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
			return 0, errors.New("divides by zero")
		}
		value /= divisor
	}
	switch {
	case err != nil || math.IsInf(value, 0):
		return 0, errTooLarge
	case value == 0 && strings.IndexAny(strings.TrimLeft(above, "-0."), "123456789") == 0:
		return 0, errors.New("is too small to tell from 0: the limit is about 5e-324")
	}
	return value, nil
}
