package sheet

import "strings"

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
			return false, r.errorf(a.line, a.column, "%s has a decimal mark that sets thousands apart in %s on line %d: write all numbers one way", Quote(a.cell), Quote(b.cell), b.line)
		}
	}
	point, comma, u := ns.seen&pointStyle != 0, ns.seen&commaStyle != 0, ns.unclear
	switch {
	case r.Decimal != "" || u.line == 0:
		return r.Decimal == ",", nil
	case point != comma:
		return comma, nil
	case !comma && r.delimiter == ",":
		// Where the comma is the decimal mark, spreadsheets write semicolons.
		if ns.unclearComma {
			r.Notef(u.line, `%s is read as %s; --decimal "," makes it %s`, Quote(u.cell), ns.reading.Point, ns.reading.Comma)
		}
		return false, nil
	case !comma && r.delimiter != ";" && !ns.unclearComma:
		return false, nil
	}
	return false, r.errorf(u.line, u.column, `%s could be %s or %s: give the decimal mark with --decimal "." or --decimal ","`, Quote(u.cell), ns.reading.Point, ns.reading.Comma)
}
