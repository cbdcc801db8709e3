package sheet

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// isComment reports whether a line starts with a comment mark. A spreadsheet's
// #N/A is a broken cell, and no comment.
func isComment(text string) bool {
	if text == "" || text[0] != '#' && text[0] != '/' && text[0] != '`' {
		return false
	}
	return text[0] == '#' && !isFormulaError(text) || strings.HasPrefix(text, "//") || strings.HasPrefix(text, "```")
}

// IsRemark reports whether text is a comment beyond doubt, unlike "#1 fan".
func IsRemark(text string) bool {
	if !isComment(text) {
		return false
	}
	next, _ := utf8.DecodeRuneInString(text[1:])
	return text[0] != '#' || len(text) == 1 || next == '#' || isSpace(next)
}

// CutComment removes a comment from the end of a cell that holds no name.
func CutComment(cell string) string {
	var quote byte
	for i := range len(cell) {
		switch c := cell[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case i == 0 && IsRemark(cell) && !isOverflow(cell), i > 0 && (cell[i-1] == ' ' || cell[i-1] == '\t') && isComment(cell[i:]):
			return trim(cell[:i])
		}
	}
	return cell
}

// withUsualMark returns a line, with "# " in place of the comment marks of old
// servers' files: a semicolon that is not the delimiter, Lua's dashes or a full-width #.
func (r *Reader) withUsualMark(l line) string {
	text := trim(l.text)
	if text == "" || text[0] != ';' && text[0] != '-' && text[0] < utf8.RuneSelf {
		return l.text
	}
	for _, mark := range [...]string{";", "；", "-- ", "＃"} {
		if rest, ok := strings.CutPrefix(text, mark); ok && mark != r.delimiter {
			if cells, _ := split(nil, rest, r.delimiter); !r.notedMark && len(cells) > 1 && slices.ContainsFunc(cells, isNumber) {
				r.notedMark = true
				r.Notef(l.number, "skipped %s, and any line like it, as a comment; if that is an item, put it in double quotes", Quote(text))
			}
			return "# " + rest
		}
	}
	return l.text
}
