package expr

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	tokenEnd tokenKind = iota
	tokenNumber
	tokenText
	tokenName
	tokenSymbol
)

type token struct {
	kind tokenKind
	text string // without quotes and escapes, for a text
}

func (t token) String() string {
	if t.kind == tokenEnd {
		return "the end"
	}
	return fmt.Sprintf("%.40q", t.text)
}

// Longer symbols stand before their prefixes.
var symbols = []string{
	"&&", "||", "==", "!=", "<=", ">=", "<", ">", "!", "+", "-", "*", "/", "(", ")", ",",
	"%", "％", "‰", "‱",
}

var reserved = []string{"and", "or", "not", "true", "false", "min", "max", "floor"}

func isDigit(c byte) bool     { return '0' <= c && c <= '9' }
func startsName(r rune) bool  { return r == '_' || unicode.IsLetter(r) }
func extendsName(r rune) bool { return startsName(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

func nameLength(s string) int {
	if first, _ := utf8.DecodeRuneInString(s); !startsName(first) {
		return 0
	}
	return len(s) - len(strings.TrimLeftFunc(s, extendsName))
}

// IsName reports whether an expression can refer to a variable called s.
func IsName(s string) bool {
	return s != "" && nameLength(s) == len(s) && !slices.Contains(reserved, s)
}

// numberLength returns the length of the decimal literal that starts s, or 0.
func numberLength(s string) int {
	digits := func(i int) int {
		for i < len(s) && isDigit(s[i]) {
			i++
		}
		return i
	}
	n := digits(0)
	if n < len(s) && s[n] == '.' {
		if n = digits(n + 1); n == 1 {
			return 0
		}
	}
	if n > 0 && n+1 < len(s) && (s[n] == 'e' || s[n] == 'E') {
		start := n + 1
		if s[start] == '+' || s[start] == '-' {
			start++
		}
		if end := digits(start); end > start {
			return end
		}
	}
	return n
}

// scan splits the first token off s.
func scan(s string) (t token, rest string, err error) {
	s = strings.TrimLeftFunc(s, unicode.IsSpace)
	if s == "" {
		return token{}, "", nil
	}
	if n := numberLength(s); n > 0 {
		return token{tokenNumber, s[:n]}, s[n:], nil
	}
	if n := nameLength(s); n > 0 {
		return token{tokenName, s[:n]}, s[n:], nil
	}
	if s[0] == '"' || s[0] == '\'' {
		return scanText(s)
	}
	for _, symbol := range symbols {
		if rest, ok := strings.CutPrefix(s, symbol); ok {
			return token{tokenSymbol, symbol}, rest, nil
		}
	}
	r, _ := utf8.DecodeRuneInString(s)
	if r == '=' || r == '&' || r == '|' {
		return token{}, "", fmt.Errorf(`unexpected "%c" (did you mean "%[1]c%[1]c"?)`, r)
	}
	return token{}, "", fmt.Errorf("unexpected %q", string(r))
}

func scanText(s string) (t token, rest string, err error) {
	var text []byte
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case s[0]:
			return token{tokenText, string(text)}, s[i+1:], nil
		case '\\':
			if i++; i == len(s) || !strings.Contains(`\"'`, s[i:i+1]) {
				return token{}, "", fmt.Errorf("a backslash may only stand before a quote or a backslash")
			}
		}
		text = append(text, s[i])
	}
	return token{}, "", fmt.Errorf("a text lacks its closing %c", s[0])
}

// maxExponent is past float64's range, yet small enough to expand at once.
const maxExponent = 400

// parseNumber returns the exact value of a number token.
func parseNumber(s string) (*big.Rat, error) {
	if i := strings.IndexAny(s, "eE"); i >= 0 {
		if exp, err := strconv.Atoi(s[i+1:]); err != nil || exp > maxExponent || exp < -maxExponent {
			return nil, fmt.Errorf("the exponent of %.40s is out of range", s)
		}
	}
	x, ok := new(big.Rat).SetString(s)
	if !ok {
		return nil, fmt.Errorf("%.40q is not a number", s)
	}
	return x, nil
}

// Literal returns the value of src if it is a short decimal number and nothing
// else. The value is the one that Compile gives, found much faster.
func Literal(src string) (x float64, ok bool) {
	if len(src) > 32 || numberLength(src) != len(src) {
		return 0, false
	}
	x, err := strconv.ParseFloat(src, 64)
	// A zero with an exponent may be an underflow, which Compile refuses.
	return x, err == nil && (x != 0 || !strings.ContainsAny(src, "eE"))
}
