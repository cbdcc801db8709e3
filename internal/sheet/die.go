package sheet

import (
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
	face := func(digits string) int {
		if strings.Trim(digits, "0") == "" {
			digits = "1" + digits
		}
		n, _ := strconv.Atoi(digits) // ten digits at most, and then a round number
		return n
	}
	if f.low, f.high = face(match[1]), face(match[1]); match[2] != "" {
		f.high = face(match[2])
	}
	return f, f.low <= f.high
}

func isRange(cell string) bool {
	return cell != "" && !isDigits(cell) && strings.ContainsAny(cell, "-.~–—−～－") && facesPattern.MatchString(Narrow(cell)) && !isNumber(cell)
}

// checkDie refuses rows that do not cover each face of the die under a header once.
func checkDie(rows []faces, header string) *Error {
	slices.SortStableFunc(rows, func(a, b faces) int { return a.low - b.low })
	last := faces{}
	for _, f := range rows {
		if f.low != last.high+1 {
			return Errorf(f.line, f.column, "%s starts at %d where %d is next: the ranges of a die must cover each number from 1 once", Quote(f.cell), f.low, last.high+1)
		}
		last = f
	}
	if match := diePattern.FindStringSubmatch(header); match != nil && match[1] != "" && strings.Replace(match[1], "%", "100", 1) != strconv.Itoa(last.high) {
		return Errorf(last.line, last.column, "the ranges end at %d, but the die is %s: cover each of its faces", last.high, Quote(header))
	}
	return nil
}
