package sheet

import (
	"math"
	"regexp"
)

var (
	// totalPattern matches the label of a row of sums, as Key spells it.
	totalPattern = regexp.MustCompile(`^(grand|sub|weights?|[权權]重|[概几機]率)?` +
		`(total[es]?|totaal|totalgénéral|[합총]계|sum|summe|gesamt(summe|ergebnis)?|[合总總小共累][计計]|[总總][和共数數]?|[汇匯][总總])` +
		`(of)?(weights?|chances?|probability|[权權]重|[概几機]率)?$|([合小][计計]|[汇匯][总總])$`)
	// sectionTotal matches what a spreadsheet calls a subtotal that it has added: "Melee Weapons Total".
	sectionTotal = regexp.MustCompile(`^(\S+ ){1,2}(?i:(sub)?total)$`)
)

// IsTotal reports whether a cell is the label of a row of sums, such as
// "Total (50 states):", "合 计" or "Weapons Total".
func IsTotal(cell string) bool {
	// Every item comes through here, so three bytes turn most away before the patterns run.
	for text := cell; len(text) >= 3; text = text[1:] {
		switch text[:3] {
		case "ota", "OTA", "계", "sum", "Sum", "SUM", "sam", "SAM", "Ｔ", "ｔ", "计", "計", "总", "總":
			return totalPattern.MatchString(Key(cell)) || sectionTotal.MatchString(cell)
		}
	}
	return false
}

// totals tells rows of sums from items that are only named so, as in a list of words.
type totals struct {
	rows     []totalRow
	all      float64 // the weight of the rows with other names
	lastLine int     // of the last such row
}

type totalRow struct {
	sighting
	weight, above float64
}

func (t *totals) add(label sighting, weight float64) {
	if !IsTotal(label.cell) {
		t.all += weight
		t.lastLine = label.line
	} else if len(t.rows) < maxListErrors {
		t.rows = append(t.rows, totalRow{label, weight, t.all})
	}
}

// isTotal reports whether the ith row closes the list, or weighs what other rows do
// together: all of them, those above it, or those since the last row of such a name.
func (t *totals) isTotal(i int) bool {
	row := t.rows[i]
	near := func(sum float64) bool { return math.Abs(sum-row.weight) < row.weight/100 } // cells are often rounded
	return row.line > t.lastLine || near(t.all) || near(row.above) || near(row.above-at(t.rows, i-1).above)
}
