package sheet

import (
	"math"
	"regexp"
	"strings"
)

// totalPattern matches the label of a row of sums, as Key spells it.
var totalPattern = regexp.MustCompile(`^(grand|sub|weights?|[权權]重|[概几機]率)?` +
	`(totals?|sum|summe|gesamt(summe|ergebnis)?|[合总總小共累][计計]|[总總][和共数數]?|[汇匯][总總])` +
	`(of)?(weights?|chances?|probability|[权權]重|[概几機]率)?$`)

// sectionTotal matches what a spreadsheet calls a subtotal that it has added.
var sectionTotal = regexp.MustCompile(`(?i) (sub)?total$|([合小][计計]|[汇匯][总總])$`)

// IsTotal reports whether a cell is the label of a row of sums, such as
// "Total (50 states):", "合 计" or "Weapons Total".
func IsTotal(cell string) bool {
	// Every item comes through here, so three bytes turn most away before the patterns run.
	for text := strings.ToLower(Narrow(cell)); len(text) >= 3; text = text[1:] {
		switch text[:3] {
		case "tot", "sum", "sam", "计", "計", "总", "總":
			return totalPattern.MatchString(Key(cell)) || sectionTotal.MatchString(cell)
		}
	}
	return false
}

// sums holds a weight under each reading of the decimal mark.
type sums = [2]float64

// totals tells rows of sums from items that are only named so, as in a list of words.
type totals struct {
	rows     []totalRow
	all      sums // of the rows with other names
	section  sums // of those since the last row named as a total
	lastLine int  // of the last such row
}

type totalRow struct {
	label                  sighting
	weight, above, section sums
}

func (t *totals) add(label sighting, weight sums) {
	if IsTotal(label.cell) {
		if len(t.rows) < maxListErrors {
			t.rows = append(t.rows, totalRow{label, weight, t.all, t.section})
		}
		t.section = sums{}
		return
	}
	t.lastLine = label.line
	for i, w := range weight {
		t.all[i] += w
		t.section[i] += w
	}
}

// isTotal reports whether a row closes the list, or weighs what other rows do together.
func (t *totals) isTotal(row totalRow, reading int) bool {
	weight := row.weight[reading]
	near := func(s sums) bool { return weight > 0 && math.Abs(s[reading]-weight) <= weight/100 } // cells are often rounded
	return row.label.line > t.lastLine || near(row.above) || near(row.section) || near(t.all)
}
