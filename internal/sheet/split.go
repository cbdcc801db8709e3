package sheet

import (
	"slices"
	"strings"
)

// split appends the cells of text, stopping once there are too many. It reports
// whether the text ends inside quotes.
func split(cells []string, text, delimiter string) (_ []string, open bool) {
	aligned := false
	if delimiter == spaces {
		text = trim(text)
		aligned = isAligned(text)
	}
	for more := true; more && len(cells) <= MaxColumns; {
		var quoted string
		var isQuoted bool
		if start := skipPadding(text, delimiter); strings.HasPrefix(start, `"`) {
			end := closingQuote(start)
			if end < 0 {
				return append(cells, start), true
			}
			// Otherwise the quotes are part of the text, as in `"Big" Sword`.
			if isQuoted = endsCell(start[end+1:], delimiter); isQuoted {
				quoted, text = strings.ReplaceAll(start[1:end], `""`, `"`), start[end+1:]
			}
		}
		var cell string
		if delimiter == spaces {
			cell, text = cutAtGap(text, aligned && !isQuoted)
			more = text != "" && !IsRemark(text)
		} else {
			cell, text, more = strings.Cut(text, delimiter)
		}
		if isQuoted {
			cell = quoted
		}
		cells = append(cells, unwrapFormula(trim(cell)))
		if delimiter == spaces && !aligned && !isQuoted {
			cells = closeUpNumber(cells)
		}
	}
	return cells, false
}

// closeUpNumber joins the last cells if they are "25 %" or "1 / 4".
func closeUpNumber(cells []string) []string {
	switch last := len(cells) - 1; {
	case last >= 1 && slices.Contains([]string{"%", "％", "‰", "‱"}, cells[last]) && isNumber(cells[last-1]):
		return join(cells, last-1, 1)
	case last >= 2 && cells[last-1] == "/" && isNumber(cells[last-2]) && isNumber(cells[last]):
		return join(cells, last-2, 2)
	}
	return cells
}

// closingQuote finds the end of the quoted text that starts at text[0], or -1.
func closingQuote(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] == '"' {
			if i+1 == len(text) || text[i+1] != '"' {
				return i
			}
			i++
		}
	}
	return -1
}

func skipPadding(text, delimiter string) string {
	if text == "" || isGraphicASCII(text[0]) {
		return text
	}
	return strings.TrimLeftFunc(text, func(r rune) bool { return isSpace(r) && (r != '\t' || delimiter != "\t") })
}

// endsCell reports whether rest, which follows a closing quote, adds nothing to its cell.
func endsCell(rest, delimiter string) bool {
	next := skipPadding(rest, delimiter)
	if delimiter == spaces {
		return rest == "" || len(next) < len(rest)
	}
	return next == "" || strings.HasPrefix(next, delimiter) || len(next) < len(rest) && IsRemark(next)
}

// unwrapFormula undoes ="007", which exports write to keep Excel from dropping zeros.
func unwrapFormula(cell string) string {
	if len(cell) > 2 && cell[0] == '=' && cell[1] == '"' && closingQuote(cell[1:]) == len(cell)-2 {
		return trim(cell[2 : len(cell)-1])
	}
	return cell
}

// isAligned reports whether a line has wide gaps, so that single spaces in it belong to a cell.
func isAligned(text string) bool {
	if i := strings.IndexByte(text, '#'); i > 0 && IsRemark(text[i:]) {
		text = trim(text[:i])
	}
	_, rest := cutAtGap(text, true)
	return rest != ""
}

// cutAtGap cuts text around its first run of spaces; if wide, a lone space does not count.
func cutAtGap(text string, wide bool) (cell, rest string) {
	for i, r := range text {
		if r != ' ' && r != '\t' && r != '\u3000' {
			continue
		}
		rest = strings.TrimLeftFunc(text[i:], isSpace)
		if !wide || len(text)-len(rest)-i > 1 || r != ' ' {
			return text[:i], rest
		}
	}
	return text, ""
}
