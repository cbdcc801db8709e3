package expr

import "strings"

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

// CutMinus splits src at its outermost operator, if that is a minus.
func CutMinus(src string) (before, after string, ok bool) {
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
		}
		rest, afterOperand = next, symbol == "" || symbol == ")" || units[symbol] != 0
	}
}
