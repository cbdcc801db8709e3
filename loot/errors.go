package loot

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/alias/alias/loot/internal/plan"
)

// Errors that rolls and replays wrap, for use with [errors.Is].
var (
	ErrUnknownTable = errors.New("unknown table")
	ErrUnknownVar   = errors.New("unknown variable")
	ErrUnknownBox   = errors.New("unknown box")
	ErrOtherRules   = errors.New("made for other rules")
	ErrBadReceipt   = errors.New("bad receipt")
	ErrBadState     = errors.New("bad pity state")
)

// A Pos is a place in a file. Lines and columns count from 1; 0 is unknown.
type Pos struct {
	File         string
	Line, Column int
	Sheet        string // of a workbook, in which Line is the row
}

// String returns "file:line:column", without the parts that are unknown.
// In a workbook it returns the sheet and the cell, as in "drops.xlsx:Boss!D7".
func (p Pos) String() string {
	s := p.File
	if p.Sheet != "" {
		s += ":" + p.Sheet
	}
	if p.Sheet != "" && p.Line > 0 {
		letters := ""
		for c := p.Column; c > 0; c = (c - 1) / 26 {
			letters = string(rune('A'+(c-1)%26)) + letters
		}
		s += "!" + letters + strconv.Itoa(p.Line)
	} else if p.Line > 0 {
		s += ":" + strconv.Itoa(p.Line)
		if p.Column > 0 {
			s += ":" + strconv.Itoa(p.Column)
		}
	}
	return strings.TrimPrefix(s, ":")
}

func (p Pos) compare(q Pos) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Sheet, q.Sheet), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

// An Origin says where a part of the [Rules] was written, so that errors can
// point there. Loaders fill it in; rules written in Go leave it nil.
type Origin struct {
	Pos Pos // the part as a whole, and any field not in Fields

	// Fields holds the place of each field's value, under its key in a loot
	// file: "weight", "from", "hard" and so on.
	Fields map[string]Pos
}

// at returns the place of a field. The origin may be nil.
func (o *Origin) at(field string) Pos {
	if o == nil {
		return Pos{}
	}
	if p, ok := o.Fields[field]; ok {
		return p
	}
	return o.Pos
}

// An Error is one fault in the rules.
type Error struct {
	Pos Pos
	Msg string
}

// Error returns "file:line:column: message".
func (e *Error) Error() string {
	if pos := e.Pos.String(); pos != "" {
		return pos + ": " + e.Msg
	}
	return e.Msg
}

// An ErrorList is all the faults found in one load. The zero value is empty.
type ErrorList struct {
	Errors  []*Error // cut off at a limit, which is 1,000 or more
	Omitted int      // how many more there were
}

// Add records a fault.
func (l *ErrorList) Add(pos Pos, msg string) {
	if len(l.Errors) >= plan.MaxErrors {
		l.Omitted++
		return
	}
	l.Errors = append(l.Errors, &Error{pos, msg})
}

// Merge adds the faults in err, which may be nil, an *ErrorList, an *Error or
// any other error.
func (l *ErrorList) Merge(err error) {
	var list *ErrorList
	var one *Error
	switch {
	case err == nil:
	case errors.As(err, &list):
		for _, e := range list.Errors {
			l.Add(e.Pos, e.Msg)
		}
		l.Omitted += list.Omitted
	case errors.As(err, &one):
		l.Add(one.Pos, one.Msg)
	default:
		l.Add(Pos{}, err.Error())
	}
}

// Err sorts the list by place and returns it, or returns nil if it is empty.
func (l *ErrorList) Err() error {
	if len(l.Errors) == 0 {
		return nil
	}
	slices.SortStableFunc(l.Errors, func(a, b *Error) int { return a.Pos.compare(b.Pos) })
	return l
}

// Error returns the faults, one to a line.
func (l *ErrorList) Error() string {
	lines := make([]string, len(l.Errors), len(l.Errors)+1)
	for i, e := range l.Errors {
		lines[i] = e.Error()
	}
	if l.Omitted > 0 {
		lines = append(lines, fmt.Sprintf("and %d more errors", l.Omitted))
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns the faults, so that [errors.As] finds the first [*Error].
func (l *ErrorList) Unwrap() []error {
	errs := make([]error, len(l.Errors))
	for i, e := range l.Errors {
		errs[i] = e
	}
	return errs
}
