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
