package sheet

import (
	"slices"
	"strings"
	"unicode/utf8"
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
	}
	return cells, false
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

// A comma comes after those that leave it free for numbers.
var delimiters = []string{"\t", ";", ",", "|", "，", "；"}

func (r *Reader) findDelimiter() {
	var sample []string
	for i, l := range r.unsplit {
		text := strings.TrimLeft(l.text, `" `)
		if mark, ok := strings.CutPrefix(strings.ToLower(text), "sep="); ok && len(sample) == 0 {
			// Excel's own hint. A spreadsheet that saves the line again pads it.
			if _, size := utf8.DecodeRuneInString(mark); size > 0 {
				r.delimiter, r.unsplit = mark[:size], r.unsplit[i+1:]
				return
			}
		}
		if text = trim(l.text); text != "" && !isComment(text) {
			sample = append(sample, l.text)
		}
	}
	for _, text := range sample[:min(len(sample), titleRows)] {
		for _, d := range delimiters {
			if cells, _ := split(nil, text, d); knownRoles(cells) >= 2 {
				r.delimiter = d
				return
			}
		}
	}
	r.delimiter = r.voteOnDelimiter(sample)
}

// voteOnDelimiter picks the delimiter under which the lines look most like data.
func (r *Reader) voteOnDelimiter(sample []string) string {
	votes := make([]int, len(delimiters))
	for i, d := range delimiters {
		votes[i] = countData(sample, d)
	}
	most, spaced := slices.Max(votes), countData(sample, spaces)
	if most == 0 && spaced == 0 {
		// No line has a number. Any delimiter that is there gives the clearest complaint.
		for _, d := range delimiters {
			if slices.ContainsFunc(sample, func(text string) bool { return strings.Contains(text, d) }) {
				return d
			}
		}
	}
	if most == 0 {
		return spaces
	}
	best := slices.IndexFunc(votes, func(n int) bool { return 2*n >= most })
	d := delimiters[best]

	// A title such as "Drops for 2024" has no say once the delimiter has shown up.
	first := slices.IndexFunc(sample, func(text string) bool { return isData(text, d) })
	if 2*votes[best] < spaced || slices.ContainsFunc(sample[first:], func(text string) bool {
		return spaced > votes[best] && !strings.Contains(text, d) && isData(text, spaces)
	}) {
		return spaces
	}
	if d != "," || spaced < votes[best] {
		return d
	}
	// Every line reads both ways: "Level 1,250" is level 1 at 250, or "Level" at 1250.
	if !slices.ContainsFunc(sample, func(text string) bool { return strings.Contains(text, d) && !isData(text, d) }) {
		if slices.ContainsFunc(sample, hasSpacedNumber) || !strings.Contains(sample[0], d) && isData(sample[0], spaces) {
			return spaces
		}
		r.Notef(0, `read as split by commas, though spaces would fit too; a first line "sep=," or "sep= " settles it`)
	}
	return d
}

// hasSpacedNumber reports whether a line shows that its commas are inside a
// number: it stands after a wide gap, or is grouped as only thousands are.
func hasSpacedNumber(text string) bool {
	cells, _ := split(nil, text, spaces)
	return slices.ContainsFunc(cells, func(cell string) bool {
		groups := strings.Count(cell, ",")
		return groups > 0 && isNumber(cell) && (groups > 1 || strings.Contains(cell, ",0") && !strings.Contains(cell, ",0.") && !strings.HasSuffix(cell, ",0") || isAligned(text))
	})
}

func countData(sample []string, delimiter string) int {
	n := 0
	for _, text := range sample {
		if isData(text, delimiter) {
			n++
		}
	}
	return n
}

// isData reports whether a line splits into a number and something more.
func isData(text, delimiter string) bool {
	cells, _ := split(nil, text, delimiter)
	if delimiter == "\t" || delimiter == spaces {
		// White space after a comma is only padding.
		if slices.ContainsFunc(cells, func(cell string) bool { return strings.HasSuffix(cell, ",") || strings.HasSuffix(cell, ";") }) {
			return false
		}
	}
	return Row{Cells: cells}.filled() >= 2 && slices.ContainsFunc(cells, isNumber)
}
