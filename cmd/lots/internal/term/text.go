// Package term prints for people: aligned tables, bars, numbers and progress.
// It also keeps users' text harmless in a terminal, a spreadsheet or a JSON
// line.
package term

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// unsafe reports whether r could drive a terminal, break a line or reorder the
// text around it.
func unsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || unicode.Is(unicode.Bidi_Control, r)
}

// Clean returns s as one line of inert text. Control characters, direction
// overrides and bytes that are not UTF-8 become visible escapes such as \x1b,
// so that nothing is hidden from the reader.
func Clean(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, unsafe) {
		return s
	}
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if char := s[:size]; unsafe(r) || !utf8.ValidString(char) {
			b.WriteString(strings.Trim(strconv.QuoteToASCII(char), `"`))
		} else {
			b.WriteString(char)
		}
		s = s[size:]
	}
	return b.String()
}

// JSONLine returns v as one line of JSON. It also escapes the characters that
// encoding/json lets through although a terminal acts on them.
func JSONLine(v any) ([]byte, error) {
	var line bytes.Buffer
	enc := json.NewEncoder(&line)
	enc.SetEscapeHTML(false)
	err := enc.Encode(v)
	data := line.Bytes()
	if err != nil || !slices.ContainsFunc(data, func(c byte) bool { return c >= 0x7f }) {
		return data, err
	}
	out := make([]byte, 0, len(data))
	for _, r := range string(data) {
		if r >= ' ' && unsafe(r) {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return out, nil
}

var (
	// A spreadsheet that splits at semicolons starts a new cell after one, so
	// a formula can begin there too.
	formulaStart = regexp.MustCompile(`(^|;)([\s\p{Z}\p{Cf}"]*[-=+@－＝＋＠])`)
	signedNumber = regexp.MustCompile(`^[-+][0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?$`)
)

// CleanCell returns s as a CSV cell that a spreadsheet shows and never
// evaluates: it is cleaned, and an apostrophe goes before whatever could start
// a formula. Plain numbers are left alone.
func CleanCell(s string) string {
	s = Clean(s)
	if !strings.ContainsAny(s, "-=+@－＝＋＠") || signedNumber.MatchString(s) {
		return s
	}
	return formulaStart.ReplaceAllString(s, "$1'$2")
}

// truncate shortens s to at most width cells, without splitting a character.
func truncate(s string, width int) string {
	if uniseg.StringWidth(s) <= width {
		return s
	}
	used, end := 1, 0 // one cell is the ellipsis
	for g := uniseg.NewGraphemes(s); g.Next() && used+g.Width() <= width; {
		used += g.Width()
		_, end = g.Positions()
	}
	return s[:end] + "…"
}
