package sheet

import (
	"regexp"
	"strconv"
	"strings"
)

// unitPattern matches the units that a header may give. Its groups are the size
// in "10000=100%"; the size in "1/10000", "per 10k" or "0-100", and what multiplies
// it; and the size in 万分比.
var unitPattern = regexp.MustCompile(`(?i)(10+) ?(?:=|表示|代表|为|即) ?100 ?%|` +
	`(?:(?:1 ?)?/|\bper|\bout of|\b1 in|\b0 ?[-~]) ?([1-9]\d*(?:[,. '_]\d{3})*(?:e\d)?)([km]\b|[万萬])?|` +
	`([十百]?[万萬]|千|百)分(?:[比率制数]|之[一1]?)?|` +
	`%|‰|‱|percent(?:age)?|per mille|\bppm\b|\bbps?\b|basis points`)

var unitSizes = map[string]float64{
	"%": 100, "percent": 100, "percentage": 100, "百": 100,
	"‰": 1e3, "per mille": 1e3, "k": 1e3, "千": 1e3,
	"‱": 1e4, "bp": 1e4, "bps": 1e4, "basis points": 1e4, "万": 1e4,
	"十万": 1e5, "ppm": 1e6, "m": 1e6, "百万": 1e6,
}

// unitOf returns how many of a header's unit make 1: "100" for "chance (%)".
func unitOf(header string) Number {
	match := unitPattern.FindStringSubmatch(strings.ReplaceAll(strings.ToLower(Narrow(header)), "萬", "万"))
	if match == nil {
		return ""
	}
	size := unitSizes[match[0]] + unitSizes[match[4]] // one at most is known
	if digits := match[1] + match[2]; digits != "" {
		var err error
		if size, err = strconv.ParseFloat(ungroup(digits), 64); err != nil {
			return ""
		}
		size *= max(1, unitSizes[match[3]])
	}
	return Number(strconv.FormatFloat(size, 'f', -1, 64))
}

var (
	// oneIn matches a heading under which 128 stands for 1/128.
	oneIn = regexp.MustCompile(`(?i)\b(1 ?/ ?[nx]\b|(1|one)[ _-]in(\W*$|[ _-][nx]\b))|[nx几]分之[一1]|分母`)
	// amount matches what is left of a unit that we know only in part, as of 0.01% or 千万分比.
	amount = regexp.MustCompile(`(?i)[\d十百千万萬亿億]|hundred|thousand|illion|tenth`)
)

// hasStrangeUnit reports whether a heading may give a unit that we don't know.
// Weights are relative, so among the units of those only "1 in N" matters.
func hasStrangeUnit(heading string, role Role) bool {
	heading = Narrow(heading)
	if oneIn.MatchString(heading) {
		return true
	} else if role != Chance && role != TableChance && role != GroupChance || typePattern.MatchString(Key(heading)) {
		return false
	}
	return amount.MatchString(unitPattern.ReplaceAllString(heading, "")) || unitOf(heading) == "" && strings.ContainsAny(heading, "([【")
}
