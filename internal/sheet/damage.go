package sheet

import (
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var datePattern = regexp.MustCompile(`(?i)^(` +
	`\d{1,2}[-./ ]+` + monthPattern + `([-./ ]+\d{2,4})?|` + monthPattern + `[-./ ]+\d{1,4}(, \d{4})?|` +
	`(\d{2,4}年)?\d{1,2}月(\d{1,2}[日号])?|` +
	`(19|20)\d\d[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](19|20)\d\d|\d\d?/\d\d?/\d\d|0\d-\d\d|\d\d:\d\d:\d\d` +
	`)([ T]\d\d?:\d\d(:\d\d)?)?$`)

const monthPattern = `(jan|feb|mar|mär|mrz|apr|may|mai|jun|jul|aug|sep|sept|oct|okt|nov|dec|dez)\.?`

// Damage describes what a spreadsheet has done to a cell that was meant to hold a
// number, and how to undo it. It returns "" if there is no sign of that.
func Damage(cell string) string {
	switch {
	case cell == Uncalculated:
		return "is a formula with no saved result: open the workbook in a spreadsheet, recalculate it and save it again"
	case cell == UnclearFormat:
		return "has a number format that prints %, ‰ or / in a way that is not understood: give the cell a plain format, and type what it should show"
	case IsBroken(cell):
		return fmt.Sprintf("%s is a spreadsheet's error value: mend the formula and save again", Quote(cell))
	case isOverflow(cell):
		return fmt.Sprintf("%s is what a spreadsheet shows in too narrow a column: widen it and save again", Quote(cell))
	case len(cell) < 40 && !isDigits(cell) && datePattern.MatchString(Narrow(cell)):
		return fmt.Sprintf("%s is a date, which a spreadsheet makes of a range like 2-4 or a fraction like 1/8: format the column as text and type it again", Quote(cell))
	}
	return ""
}

func isOverflow(cell string) bool { return len(cell) >= 4 && strings.Trim(cell, "#") == "" }

var roundedID = regexp.MustCompile(`^\d[.,]\d+E\+\d\d$`)

// Name returns a cell as the name of an item or a table, or else what is wrong
// with it. Accents are composed, so that names that look the same are the same.
func Name(cell string) (name, fault string) {
	switch {
	case IsBroken(cell):
		return "", Damage(cell)
	case len(cell) > 6 && cell[len(cell)-3] == '+' && roundedID.MatchString(cell):
		return "", fmt.Sprintf("%s is a long id that a spreadsheet has rounded: format the column as text and enter the ids again", Quote(cell))
	case strings.Contains(cell, "\n"):
		return "", fmt.Sprintf("%s runs over several lines: remove the line break, or close its quote", Quote(cell))
	}
	return norm.NFC.String(cell), ""
}

// These stand in the cells of a workbook that have no certain value.
const (
	Uncalculated  = "#FORMULA!" // a formula that was saved without its result
	UnclearFormat = "#FORMAT!"  // a number that may show as something else
)

var formulaError = regexp.MustCompile(`^#(N/A|NAME\?|(FORMULA|FORMAT|REF|DIV/0|VALUE|NUM|NULL|SPILL|CALC|ERROR)!)`)

// IsBroken reports whether a cell holds an error in place of its value, such as #N/A.
func IsBroken(text string) bool {
	return strings.HasPrefix(text, "#") && formulaError.MatchString(text)
}
