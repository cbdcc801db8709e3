package sheet

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A comma comes after those that leave it free for numbers.
var delimiters = []string{"\t", ";", ",", "|", "，", "；", ": "}

// findDelimiter goes by Excel's hint, or else by the header, or else by the data.
func (t *textSource) findDelimiter() {
	var sample, comments []string
	for i, l := range t.ahead {
		text := strings.TrimLeft(l.text, `" `)
		if mark, ok := strings.CutPrefix(strings.ToLower(text), "sep="); ok && len(sample) == 0 {
			// Excel's own hint. A spreadsheet that saves the line again pads it.
			if _, size := utf8.DecodeRuneInString(mark); size > 0 {
				t.delimiter, t.ahead = mark[:size], t.ahead[i+1:]
				return
			}
		}
		if text = trim(l.text); text != "" && !isComment(text) {
			sample = append(sample, l.text)
		} else if text != "" {
			comments = append(comments, l.text)
		}
	}
	if len(sample) == 0 {
		sample = comments // they may be items that start with #
	}
	if t.delimiter = headerDelimiter(sample); t.delimiter == "" {
		t.delimiter = t.voteOnDelimiter(sample)
	}
	if t.delimiter == "\t" && tabsLineUp(sample) {
		t.delimiter = spaces
	}
}

// headerDelimiter returns the delimiter that sets two known names apart, or "".
func headerDelimiter(sample []string) string {
	for i, text := range sample[:min(len(sample), titleRows)] {
		for _, d := range delimiters {
			// A title such as "Table: items" has two names as well, but no rows like it.
			if cells, _ := split(nil, text, d); knownRoles(cells) >= 2 && (i+1 == len(sample) || strings.Contains(sample[i+1], d) && d != ": ") {
				return d
			}
		}
	}
	return ""
}

// tabsLineUp reports whether runs of tabs only line the cells up, as in an
// editor, and so stand for no empty cells.
func tabsLineUp(sample []string) bool {
	filled, widths := 0, make(map[int]bool)
	for _, text := range sample {
		cells, _ := split(nil, strings.TrimRightFunc(text, isSpace), "\t")
		if n := (Row{Cells: cells}).filled(); n >= 2 {
			if filled != 0 && n != filled {
				return false
			}
			filled, widths[len(cells)] = n, true
		}
	}
	return len(widths) > 1
}

// isSpacedHeader reports whether a line is known names and spaces, and nothing else.
func isSpacedHeader(text string) bool {
	cells, _ := split(nil, text, spaces)
	return len(cells) >= 2 && knownRoles(cells) == len(cells)
}

// voteOnDelimiter picks the delimiter under which the lines look most like data.
func (t *textSource) voteOnDelimiter(sample []string) string {
	countData := func(d string) int { return count(sample, func(text string) bool { return isData(text, d) }) }
	votes := make([]int, len(delimiters))
	for i, d := range delimiters {
		votes[i] = countData(d)
	}
	most, spaced := slices.Max(votes), countData(spaces)
	for _, d := range delimiters {
		// If no line has a number, any delimiter that is there gives the clearest complaint.
		if most == 0 && spaced == 0 && slices.ContainsFunc(sample, func(text string) bool { return strings.Contains(text, d) }) {
			return d
		}
	}
	if most == 0 || spaced >= most && slices.ContainsFunc(sample, isSpacedHeader) {
		return spaces
	}
	best := slices.IndexFunc(votes, func(n int) bool { return 2*n > most })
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
		if slices.ContainsFunc(sample, hasSpacedNumber) || first > 0 && isData(sample[first-1], spaces) {
			return spaces
		}
		t.warnf(0, `read as split by commas, though spaces would fit too; a first line "sep=," or "sep= " settles it`)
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

// isData reports whether a line splits into a number, or a range at one end, and more.
func isData(text, delimiter string) bool {
	cells, _ := split(nil, text, delimiter)
	if delimiter == "\t" || delimiter == spaces {
		// White space after a comma is only padding.
		if slices.ContainsFunc(cells, func(cell string) bool { return strings.HasSuffix(cell, ",") || strings.HasSuffix(cell, ";") }) {
			return false
		}
	}
	return Row{Cells: cells}.filled() >= 2 && (slices.ContainsFunc(cells, isNumber) || isRange(cells[0]) || isRange(cells[len(cells)-1]))
}
