package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// diePattern matches the header of a column of a die's faces. Its group is their number.
var diePattern = regexp.MustCompile(`(?i)^(?:(?:(?:die|dice) )?roll|die|dice|骰子?|(?:roll )?\(?\d?d(\d+|%)\)?(?: roll)?)$`)

var facesPattern = regexp.MustCompile(`^(\d{1,9})(?: ?(?:-|\.\.|~) ?(\d{1,9}))?$`)

// faces are the results of a die that give one row, such as 61-90.
type faces struct {
	low, high int
	sighting
}

// parseFaces reads a range or one face. A die shows its highest face as zeros: 00 is 100.
func parseFaces(cell string) (f faces, ok bool) {
	match := facesPattern.FindStringSubmatch(Narrow(cell))
	if match == nil {
		return f, false
	}
	last := cmp.Or(match[2], match[1])
	if strings.Trim(last, "0") == "" {
		last = "1" + last
	}
	f.high, _ = strconv.Atoi(last) // ten digits at most, and then a round number
	if f.low = f.high; match[2] != "" {
		f.low, _ = strconv.Atoi(match[1])
	}
	return f, f.low <= f.high
}

func isRange(cell string) bool {
	text := Narrow(cell)
	return strings.ContainsAny(text, "-.~") && facesPattern.MatchString(text)
}

// numbersRows reports whether cells count 1, 2, 3, or from 0 as programs do, or from over 100 as ids do.
func numbersRows(cells []string) bool {
	first, _ := strconv.ParseFloat(cells[0], 64)
	for i, cell := range cells {
		if n, _ := strconv.ParseFloat(cell, 64); n != first+float64(i) {
			return false
		}
	}
	return (first == 0 || first == 1 || first > 100) && len(cells) >= 3 || cells[0] == "1." && len(cells) == 2
}

// checkDie refuses rows that do not cover each face of the die under a header once.
func checkDie(rows []faces, header string) *Error {
	slices.SortStableFunc(rows, func(a, b faces) int { return a.low - b.low })
	var last faces
	for _, f := range rows {
		if f.low != last.high+1 {
			return f.errorf(`%s starts at %d where %d is next: cover each face of the die once, from 1, or head the column "weight" if it holds weights`, Quote(f.cell), f.low, last.high+1)
		}
		last = f
	}
	if match := diePattern.FindStringSubmatch(header); match != nil && match[1] != "" && strings.Replace(match[1], "%", "100", 1) != strconv.Itoa(last.high) {
		return last.errorf("the ranges end at %d, but the die is %s: cover each of its faces", last.high, Quote(header))
	}
	return nil
}
