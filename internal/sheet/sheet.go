// Package sheet reads tables as people save them from Excel, WPS or an editor.
//
// A [Source] yields rows of cells: from delimited text, from text set apart by
// spaces, or from a workbook. A [Reader] finds the header, the columns and the
// numbers in the rows of any source.
//
// What the user states, by an option or a known header, decides. Otherwise the
// reader takes a reading only if no other fits. A doubt is an [Error] that says
// how to settle it. Notes only say what was used and what was left out.
package sheet

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
)

// Limits on any one file.
const (
	MaxBytes     = 2 << 30
	MaxLines     = 25_000_000
	MaxLineBytes = 1 << 20 // also bounds a row whose quoted cell runs over several lines
	MaxColumns   = 16_384  // as many as Excel has
)

// Options settle what a file leaves open. Messages call them --encoding, --decimal, --item and --weight.
type Options struct {
	Encoding string // a label, such as "gbk"
	Decimal  string // the decimal mark, "." or ","
	Item     string // a weight list's item column: a name, or a number from 1
	Weight   string // its weight column

	Notef func(line int, format string, args ...any) // line is 0 for the whole file
}

// Check refuses options that no file could be read under.
func (o Options) Check() error {
	if _, err := htmlindex.Get(o.Encoding); o.Encoding != "" && err != nil {
		return fmt.Errorf("unknown encoding %s: use utf-16le, gb18030, big5, shift_jis, windows-1252 or another WHATWG label", Quote(o.Encoding))
	}
	if o.Decimal != "" && o.Decimal != "." && o.Decimal != "," {
		return fmt.Errorf(`the decimal mark must be "." or ",", not %s`, Quote(o.Decimal))
	}
	return nil
}

// An Error is a fault at a place in a file. Line and Column count from 1, and
// are 0 where they do not apply. Column counts cells.
type Error struct {
	Line, Column int
	Message      string
	Cause        error // a failed read, in place of Message
}

// Errorf returns the fault at a place.
func Errorf(line, column int, format string, args ...any) *Error {
	return &Error{Line: line, Column: column, Message: fmt.Sprintf(format, args...)}
}

// Quote makes a user's text safe and short enough for a one-line message.
func Quote(text string) string {
	if utf8.RuneCountInString(text) > 60 {
		return fmt.Sprintf("%.60q...", text)
	}
	return strconv.Quote(text)
}

// Narrow replaces full-width characters, typographic minus signs and unusual
// spaces by their ASCII forms.
func Narrow(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf:
		case '！' <= r && r <= '～':
			return r - '！' + '!'
		case r == '−' || r == '–' || r == '—':
			return '-'
		case isSpace(r):
			return ' '
		}
		return r
	}, text)
}

// isSpace also covers what exports leave unseen around a value:
// the end-of-file mark of DOS, zero-width spaces and a second byte order mark.
func isSpace(r rune) bool {
	return r == 0x1a || r == 0x200b || r == 0xfeff || r <= 0x3000 && unicode.IsSpace(r)
}

func trim(text string) string {
	if n := len(text); n == 0 || isGraphicASCII(text[0]) && isGraphicASCII(text[n-1]) {
		return text
	}
	return strings.TrimFunc(text, isSpace)
}

func isGraphicASCII(c byte) bool { return ' ' < c && c < utf8.RuneSelf }
