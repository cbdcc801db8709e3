package expr

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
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

// isoTime matches a date with a time of day. Its groups are the time, without any
// fraction of a second, and the zone.
var isoTime = regexp.MustCompile(`^\d{4}-\d\d-\d\d(\D\d\d(?::?\d\d){0,2})(?:\.\d+)?((?:Z| ?[+-]\d\d(?::?\d\d)?)?(?: [A-Z]{3,5})?)$`)

// A DateForm is how a date is written, such as "YYYY-MM-DD hh:mm". Texts are ordered
// by their bytes, so two dates are in order of time only if their forms agree.
type DateForm struct{ clock, zone string }

// formOf returns the zero form for a date without a time of day.
func formOf(text string) (f DateForm) {
	if m := isoTime.FindStringSubmatch(text); m != nil {
		clock, letters := []byte(m[1]), "hhmmss"
		for i, b := range clock {
			if '0' <= b && b <= '9' {
				clock[i], letters = letters[0], letters[1:]
			}
		}
		f = DateForm{string(clock), m[2]}
	}
	return f
}

// AddDateForms adds, by slot, the forms of the dates that e orders variables against.
func (e *Expr) AddDateForms(forms [][]DateForm) error { return e.root.addDateForms(forms) }

func (n *node) addDateForms(forms [][]DateForm) error {
	if n == nil {
		return nil
	}
	if opTextLt <= n.op && n.op <= opTextGe {
		variable, date := n.x, n.y.value.Text
		if variable.op != opVar {
			variable, date = n.y, n.x.value.Text
		}
		if !strings.Contains(date, "-") || !isoDate.MatchString(date) {
			return nil
		}
		form, rest := formOf(date), date[min(len(date), len("YYYY-MM-DD")):]
		if form.clock == "" && hasDigits(rest) {
			return fmt.Errorf(`dates are compared as texts, so %.60q would compare wrongly: write it as "YYYY-MM-DD hh:mm:ss"`, date)
		}
		if !slices.Contains(forms[variable.slot], form) {
			forms[variable.slot] = append(forms[variable.slot], form)
		}
	}
	return cmp.Or(n.x.addDateForms(forms), n.y.addDateForms(forms), n.z.addDateForms(forms))
}

func hasDigits(text string) bool { return strings.ContainsAny(text, "0123456789") }

// CheckDateForms refuses a text that would be ordered wrongly against dates of some
// forms. A text without digits, such as "" or "never", is not taken for a date.
func CheckDateForms(text string, forms []DateForm) error {
	for _, want := range forms {
		if hasDigits(text) && !want.fits(text) {
			return fmt.Errorf(`the rules compare it with a date as a text, so %.60q would compare wrongly: write it as "YYYY-MM-DD%s%s"`, text, want.clock, want.zone)
		}
	}
	return nil
}

// fits lets a text go on past the end of a form, unless that ends with a zone.
func (f DateForm) fits(text string) bool {
	switch {
	case f.clock == "":
		return isoDate.MatchString(text)
	case f.zone == "":
		return strings.HasPrefix(formOf(text).clock, f.clock)
	}
	return formOf(text) == f
}

// refuseUnsortedDate fails if a text that is to be ordered is such a date.
func (p *parser) refuseUnsortedDate(text string) {
	if unsortedDate.MatchString(text) {
		p.fail(fmt.Errorf(`dates are compared as texts, so %.60q would compare wrongly: write it as "YYYY-MM-DD"`, text))
	}
}

// refuseDate fails if the pattern finds a date in text.
func (p *parser) refuseDate(pattern *regexp.Regexp, text string) {
	if date := pattern.FindString(text); date != "" {
		p.fail(fmt.Errorf(`%s looks like a date, but would be read as arithmetic: put a date in quotes, as "YYYY-MM-DD", or spaces around the signs`, strings.TrimSpace(date)))
	}
}
