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
	return cell != "" && !isDigits(cell) && strings.ContainsAny(cell, "-.~–—−～－") && facesPattern.MatchString(Narrow(cell)) && !isNumber(cell)
}

func byLow(a, b faces) int { return a.low - b.low }

// firstGap sorts rows, and returns the first that does not start where the one before it ends, or 0.
func firstGap(rows []faces) int {
	slices.SortStableFunc(rows, byLow)
	for i := 1; i < len(rows); i++ {
		if rows[i].low != rows[i-1].high+1 {
			return i
		}
	}
	return 0
}

// runsOn reports whether cells are numbers and ranges that leave no gap, and whether they count up from 1.
func runsOn(cells []string) (runs, counts bool) {
	if at(cells, 0) == "0" { // programs number rows from 0
		cells = cells[1:]
	}
	rows := make([]faces, len(cells))
	for i, cell := range cells {
		if rows[i], runs = parseFaces(cell); !runs {
			return false, false
		}
	}
	sorted := slices.IsSortedFunc(rows, byLow)
	runs = runs && firstGap(rows) == 0
	return runs, runs && sorted && rows[0].low == 1
}

// checkDie refuses rows that do not cover each face of the die under a header once.
func checkDie(rows []faces, header string) *Error {
	rows = append(rows, faces{low: -1}) // sorts first, and ends at 0
	if i := firstGap(rows); i > 0 {
		f := rows[i]
		return Errorf(f.line, f.column, "%s starts at %d where %d is next: the ranges of a die must cover each number from 1 once", Quote(f.cell), f.low, rows[i-1].high+1)
	}
	last := rows[len(rows)-1]
	if match := diePattern.FindStringSubmatch(header); match != nil && match[1] != "" && strings.Replace(match[1], "%", "100", 1) != strconv.Itoa(last.high) {
		return Errorf(last.line, last.column, "the ranges end at %d, but the die is %s: cover each of its faces", last.high, Quote(header))
	}
	return nil
}
