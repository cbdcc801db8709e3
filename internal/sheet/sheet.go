// Package sheet reads tables of text as people save them: from Excel, WPS, an
// editor or an old server's export.
//
// It works in layers. Bytes are decoded to UTF-8 and cut into lines, a [Reader]
// splits the lines into cells, and a [Header] says which rows name the columns.
// [Reader.ReadList] puts these together for weight lists. Whatever the package has to
// guess, it reports through [Options.Note]; whatever it cannot tell is an [Error].
package sheet

import (
	"fmt"
	"strconv"
	"strings"
)

// Limits on any one file.
const (
	MaxBytes     = 2 << 30
	MaxLines     = 25_000_000
	MaxLineBytes = 1 << 20 // also bounds a row whose quoted cell runs over several lines
	MaxColumns   = 16_384  // as many as Excel has
)

// Options settle what a file leaves open. The zero value works it all out.
type Options struct {
	Encoding string // a WHATWG label, such as "gbk"
	Decimal  string // the decimal mark, "." or ","
	Item     string // a weight list's item column: a name, or a number from 1
	Weight   string // its weight column
	Note     func(message string)
}

// Check refuses options that no file could be read under.
func (o Options) Check() error {
	if _, ok := charsetNamed(o.Encoding); o.Encoding != "" && !ok {
		return fmt.Errorf("unknown encoding %s: use utf-8, utf-16, gbk, big5, shift_jis, windows-1252 or another name that web browsers know", Quote(o.Encoding))
	}
	if o.Decimal != "" && o.Decimal != "." && o.Decimal != "," {
		return fmt.Errorf(`the decimal mark must be "." or ",", not %s`, Quote(o.Decimal))
	}
	return nil
}

// An Error is a fault at a place in a file. Line and Column count from 1, and
// are 0 where they do not apply. In a table, Column counts cells.
type Error struct {
	File         string
	Line, Column int
	Message      string
	Cause        error // the failed read, if that is the fault
}

func (e *Error) Error() string {
	place := e.File
	if e.Line > 0 {
		place += ":" + strconv.Itoa(e.Line)
		if e.Column > 0 {
			place += ":" + strconv.Itoa(e.Column)
		}
	}
	return place + ": " + e.Message
}

func (e *Error) Unwrap() error { return e.Cause }

// A source is a file's name together with the options that it is read under.
type source struct {
	name string
	Options
}

func (s source) errorf(line, column int, format string, args ...any) *Error {
	return &Error{File: s.name, Line: line, Column: column, Message: fmt.Sprintf(format, args...)}
}

// Notef tells the user of a guess made at a line, or about the whole file if line is 0.
func (s source) Notef(line int, format string, args ...any) {
	if s.Note != nil {
		s.Note(s.errorf(line, 0, format, args...).Error())
	}
}

// Quote makes a user's text safe and short enough for a one-line message.
func Quote(text string) string {
	const most = 60
	runes := 0
	for i := range text {
		if runes++; runes > most {
			return strconv.Quote(text[:i]) + "..."
		}
	}
	return strconv.Quote(text)
}

// Narrow replaces full-width characters, typographic minus signs and unusual
// spaces by their ASCII forms.
func Narrow(text string) string {
	return strings.Map(narrowRune, text)
}

func narrowRune(r rune) rune {
	switch {
	case r < 0x80:
		return r
	case '！' <= r && r <= '～':
		return r - '！' + '!'
	case r == '−' || r == '–' || r == '—':
		return '-'
	case isSpace(r):
		return ' '
	}
	return r
}
