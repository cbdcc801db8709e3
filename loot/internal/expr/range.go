package expr

import (
	"regexp"
	"strings"
	"unicode"
)

// CutRange splits A..B, or A~B, into its ends.
func CutRange(src string) (first, last string, ok bool) {
	for i := 0; i < len(src); i++ {
		if src[i] == '"' || src[i] == '\'' {
			_, rest, err := scanText(src[i:])
			if err != nil {
				break
			}
			i = len(src) - len(rest) - 1
			continue
		}
		for _, mark := range [...]string{"..", "~", "～"} {
			if last, ok := strings.CutPrefix(src[i:], mark); ok {
				return src[:i], last, true
			}
		}
	}
	return src, src, false
}

// CutDash splits src at a minus that could be meant as the dash of a range: the
// outermost operator, or one outside parentheses with no space around it.
func CutDash(src string) (before, after string, ok bool) {
	depth, afterOperand := 0, false
	for rest := src; ; {
		t, next, err := scan(rest)
		if err != nil || t.kind == tokenEnd {
			return before, after, ok && err == nil
		}
		symbol := ""
		if t.kind == tokenSymbol {
			symbol = t.text
		}
		switch {
		case symbol == "(":
			depth++
		case symbol == ")":
			depth--
		case depth == 0 && (symbol == "+" || symbol == "-") && (afterOperand || rest == src):
			before, after, ok = src[:len(src)-len(rest)], next, symbol == "-"
			if afterOperand && rest[0] == '-' && next == strings.TrimLeftFunc(next, unicode.IsSpace) {
				return before, after, true
			}
		}
		rest, afterOperand = next, symbol == "" || symbol == ")" || units[symbol] != 0
	}
}

var (
	quotedText  = regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'`)
	nestedRange = regexp.MustCompile(`[(,]\s*(\d+(?:[-–]|\s*(?:\.\.|[~～])\s*)\d+)\s*[,)]`)
)

// NestedRange returns a range of two numbers that stands as an argument or in
// parentheses, or "". The 1-3 of if(hard, 1-3, 1) would be read as -2.
func NestedRange(src string) string {
	if m := nestedRange.FindStringSubmatch(quotedText.ReplaceAllString(src, `""`)); m != nil {
		return m[1]
	}
	return ""
}
