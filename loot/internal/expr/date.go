package expr

import (
	"fmt"
	"regexp"
	"strings"
)

// A date without quotes would be read as arithmetic: 2026-12-25 is 1989.
const (
	year       = `(19|20|21)\d\d`
	month      = `(0?[1-9]|1[0-2])`
	dayOrMonth = `(0?[1-9]|[12]\d|3[01])`
)

var (
	// No one writes arithmetic like this, so it is a date wherever it stands.
	leadingDate = regexp.MustCompile(`^` + year + `(-` + month + `-|/` + month + `/)` + dayOrMonth + `\b`)
	// These are dates only as one side of a comparison: 1/2/2000 is a fair chance.
	comparedDate = regexp.MustCompile(`^\s*(` + dayOrMonth + `[-/]` + dayOrMonth + `[-/]` + year + `|` + year + `-(0[1-9]|1[0-2]))\s*$`)
	// Texts like these do not sort by time: "2026-1-5" comes after "2026-01-31".
	unsortedDate = regexp.MustCompile(`^(` + dayOrMonth + `[-/]` + dayOrMonth + `[-/]` + year + `|` + year + `[-/](\d[-/]\d\d?|\d\d[-/]\d))(\D|$)`)
)

// isoDate matches the start of a date that does sort by time. A year or a month will do.
var isoDate = regexp.MustCompile(`^\d{4}($|-\d\d($|-\d\d(\D|$)))`)

// DateVariables returns the slots of the variables that e orders against a date.
func (e *Expr) DateVariables() []int { return e.root.dateVariables(nil) }

func (n *node) dateVariables(slots []int) []int {
	if n == nil {
		return slots
	}
	if opTextLt <= n.op && n.op <= opTextGe {
		for _, pair := range [...][2]*node{{n.x, n.y}, {n.y, n.x}} {
			if text := pair[1].value.Text; pair[0].op == opVar && strings.Contains(text, "-") && isoDate.MatchString(text) {
				slots = append(slots, pair[0].slot)
			}
		}
	}
	return n.z.dateVariables(n.y.dateVariables(n.x.dateVariables(slots)))
}

// CheckDate refuses a value of one of the DateVariables that would be ordered
// wrongly. A text without digits, such as "" or "never", is not taken for a date.
func CheckDate(text string) error {
	if strings.ContainsAny(text, "0123456789") && !isoDate.MatchString(text) {
		return fmt.Errorf(`the rules order it against a date, by bytes, so %.60q would not be in order of time: write it as "YYYY-MM-DD"`, text)
	}
	return nil
}

// refuseUnsortedDate fails if a text that is to be ordered is such a date.
func (p *parser) refuseUnsortedDate(text string) {
	if unsortedDate.MatchString(text) {
		p.fail(fmt.Errorf(`texts are ordered by their bytes, so the date %.60q would not be in order of time: write it as "YYYY-MM-DD"`, text))
	}
}

// refuseDate fails if the pattern finds a date in text.
func (p *parser) refuseDate(pattern *regexp.Regexp, text string) {
	if date := pattern.FindString(text); date != "" {
		p.fail(fmt.Errorf(`%s looks like a date, but would be read as arithmetic: put a date in quotes, as "YYYY-MM-DD", or spaces around the signs`, strings.TrimSpace(date)))
	}
}
