package sheet

import (
	"errors"
	"math"
	"strconv"
	"strings"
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
	text := Narrow(cell)
	if above, below, ok := strings.Cut(text, "/"); ok {
		a, okAbove := parseDecimal(trim(above))
		b, okBelow := parseDecimal(trim(below))
		return Reading{a.Point + "/" + b.Point, a.Comma + "/" + b.Comma, a.marks | b.marks}, okAbove && okBelow
	}
	for _, p := range proportions {
		if digits, ok := strings.CutSuffix(text, p.sign); ok {
			n, ok := parseDecimal(trim(digits))
			return Reading{n.Point + Number(p.sign), n.Comma + Number(p.sign), n.marks}, ok
		}
	}
	return parseDecimal(text)
}

func isNumber(cell string) bool {
	_, ok := ParseNumber(CutComment(cell))
	return ok
}

func parseDecimal(text string) (Reading, bool) {
	text = strings.TrimPrefix(text, "+")
	var sign, exponent string
	if strings.HasPrefix(text, "-") {
		sign, text = "-", text[1:]
	}
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		text, exponent = text[:i], text[i:]
		digits := exponent[1:]
		if strings.HasPrefix(digits, "+") || strings.HasPrefix(digits, "-") {
			digits = digits[1:]
		}
		if !isDigits(digits) {
			return Reading{}, false
		}
	}
	point, asPoint := plainDecimal(text, ".", ",", exponent == "")
	comma, asComma := plainDecimal(text, ",", ".", exponent == "")
	var shown marks
	switch {
	case asPoint && asComma:
	case asPoint:
		comma, shown = point, markIf(text, ".", decimalPoint)|markIf(text, ",", groupingComma)
	case asComma:
		point, shown = comma, markIf(text, ",", decimalComma)|markIf(text, ".", groupingPoint)
	default:
		return Reading{}, false
	}
	return Reading{Number(sign + point + exponent), Number(sign + comma + exponent), shown}, true
}

func markIf(text, sign string, m marks) marks {
	if strings.Contains(text, sign) {
		return m
	}
	return 0
}

// plainDecimal respells digits that have the given decimal and grouping marks.
func plainDecimal(text, decimal, grouping string, mayGroup bool) (string, bool) {
	whole, fraction, marked := strings.Cut(text, decimal)
	if fraction != "" && !isDigits(fraction) || whole == "" && fraction == "" {
		return "", false
	}
	switch {
	case whole == "":
		whole = "0"
	case !isDigits(whole):
		var ok bool
		if whole, ok = ungroup(whole, grouping); !ok || !mayGroup {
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

// ungroup joins thousands that are set apart by the given mark, or by one that
// is never a decimal mark.
func ungroup(whole, mark string) (string, bool) {
	first := strings.IndexFunc(whole, func(r rune) bool { return r < '0' || r > '9' })
	if first < 1 || first > 3 || whole[0] == '0' {
		return "", false
	}
	for _, m := range [...]string{mark, " ", "'", "’", "_"} {
		if !strings.HasPrefix(whole[first:], m) {
			continue
		}
		groups := strings.Split(whole, m)
		for i, group := range groups[1:] {
			indian := m == "," && len(group) == 2 && len(groups[1]) == 2 && i+2 < len(groups) // 12,34,567
			if !isDigits(group) || len(group) != 3 && !indian {
				return "", false
			}
		}
		return strings.Join(groups, ""), true
	}
	return "", false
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
	if len(text) <= 15 && isDigits(text) {
		whole := int64(0)
		for i := range len(text) {
			whole = whole*10 + int64(text[i]-'0')
		}
		return float64(whole), nil
	}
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
