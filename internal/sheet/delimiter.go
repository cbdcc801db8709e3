package sheet

import (
	"regexp"
	"slices"
	"strings"
)

// A comma comes after those that leave it free for numbers.
var delimiters = []string{"\t", ";", ",", "|", "，", "；", ": "}

// hint matches Excel's "sep=;", which a spreadsheet that saves it again pads. Its
// groups are the comments above it and the delimiter.
var hint = regexp.MustCompile(`(?i)^((?:[\s\x{feff}]|(?:#|//)[^\r\n]*[\r\n])*)[" ]*sep=([^\r\n])[^\r\n]*`)

// findDelimiter goes by Excel's hint, or else by the header, or else by the data.
// It returns the head of the file without the hint.
func (t *textSource) findDelimiter(head string) string {
	if match := hint.FindStringSubmatch(head); match != nil {
		t.delimiter = match[2]
		return match[1] + head[len(match[0]):]
	}
	lines := strings.FieldsFunc(head, func(r rune) bool { return r == '\n' || r == '\r' })
	// If all are comments, they may be items that start with #.
	if rows := filter(lines, func(line string) bool { return trim(line) != "" && !isComment(trim(line)) }); len(rows) > 0 {
		lines = rows
	}
	lines = lines[:min(len(lines), sampleRows)]
	if t.delimiter = headerDelimiter(lines); t.delimiter == "" {
		t.delimiter = t.voteOnDelimiter(lines)
	}
	if t.delimiter == "\t" && tabsLineUp(lines) {
		t.delimiter = spaces
	}
	return head
}

// headerDelimiter returns the delimiter that sets two known names apart, or "".
func headerDelimiter(lines []string) string {
	for i, line := range lines[:min(len(lines), titleRows)] {
		for _, d := range delimiters {
			// A title such as "Table: items" has two names as well, but no rows like it.
			if knownRoles(cellsOf(line, d)) >= 2 && (i+1 == len(lines) || strings.Contains(lines[i+1], d) && d != ": ") {
				return d
			}
		}
	}
	return ""
}

// tabsLineUp reports whether runs of tabs only line the cells up, as in an
// editor, and so stand for no empty cells.
func tabsLineUp(lines []string) bool {
	filled, widths := map[int]bool{}, map[int]bool{}
	for _, line := range lines {
		if row := (Row{Cells: cellsOf(strings.TrimRightFunc(line, isSpace), "\t")}); row.filled() >= 2 {
			filled[row.filled()], widths[len(row.Cells)] = true, true
		}
	}
	return len(filled) == 1 && len(widths) > 1
}

// voteOnDelimiter picks the delimiter under which the lines look most like data.
func (t *textSource) voteOnDelimiter(lines []string) string {
	votes, most := map[string]int{spaces: count(lines, func(line string) bool { return isData(line, spaces) })}, 0
	for _, d := range delimiters {
		votes[d] = count(lines, func(line string) bool { return isData(line, d) })
		most = max(most, votes[d])
	}
	best := slices.IndexFunc(delimiters, func(d string) bool {
		// If no line has a number, any delimiter that is there gives the clearest complaint.
		return 2*votes[d] > most || most+votes[spaces] == 0 && strings.Contains(strings.Join(lines, "\n"), d)
	})
	if best < 0 {
		return spaces
	}
	// Spaces may fit as well, and so may a delimiter that leaves every comma inside a number, as in "gold: 1,500".
	d, rival := delimiters[best], spaces
	for _, other := range delimiters[best+1:] {
		if d == "," && count(lines, func(line string) bool { return isData(line, other) && keepsCommas(line, other) }) >= max(1, votes[d]) {
			rival = other
		}
	}
	// A title such as "Drops for 2024" has no say once the delimiter has shown up.
	first := max(0, slices.IndexFunc(lines, func(line string) bool { return isData(line, d) }))
	onlyRival := func(line string) bool { return !strings.Contains(line, d) && isData(line, rival) }
	switch ours, theirs := votes[d], votes[rival]; {
	case most == 0 || theirs < ours:
	case theirs > 2*ours, theirs > ours && (rival != spaces || slices.ContainsFunc(lines[first:], onlyRival)),
		slices.ContainsFunc(lines, func(line string) bool { return !strings.Contains(line, d) && isAllNames(cellsOf(line, rival)) }):
		return rival
	case d != "," || count(lines, func(line string) bool { return strings.Contains(line, d) }) > ours && rival == spaces:
	// Every line reads both ways: "Level 1,250" is level 1 at 250, or "Level" at 1250.
	case slices.ContainsFunc(lines, func(line string) bool { return hasCommaNumber(line, rival) }) || onlyRival(at(lines, first-1)):
		return rival
	default:
		t.warnf(0, `read as split by commas, though %q would fit too; a first line "sep=," or "sep=%.1[1]s" settles it`, rival)
	}
	return d
}

func isAllNames(cells []string) bool { return len(cells) >= 2 && knownRoles(cells) == len(cells) }

// keepsCommas reports whether a delimiter leaves all of a line's commas inside numbers.
func keepsCommas(line, delimiter string) bool {
	return all(cellsOf(line, delimiter), func(cell string) bool { return !strings.Contains(cell, ",") || isNumber(cell) })
}

var thousands = regexp.MustCompile(`,.*,|,0[^.]`)

// hasCommaNumber reports whether a line shows that its commas are inside a
// number: it stands after a wide gap, or is grouped as only thousands are.
func hasCommaNumber(line, delimiter string) bool {
	return slices.ContainsFunc(cellsOf(line, delimiter), func(cell string) bool {
		return strings.Contains(cell, ",") && isNumber(cell) && (thousands.MatchString(cell) || delimiter == spaces && isAligned(line))
	})
}

var mixedEnd = regexp.MustCompile(`\d +\d+/\d+$`)

// isData reports whether a line splits into a number, or a range at one end, and more.
func isData(line, delimiter string) bool {
	cells := cellsOf(line, delimiter)
	// White space after a comma is only padding.
	padded := trim(delimiter) == "" && slices.ContainsFunc(cells, func(cell string) bool { return strings.HasSuffix(cell, ",") || strings.HasSuffix(cell, ";") })
	// Only spreadsheets write mixed fractions: "Tier: 5 1/10" is a name and its odds.
	mixed := !slices.Contains([]string{"\t", ";", ",", spaces}, delimiter) && slices.ContainsFunc(cells, mixedEnd.MatchString)
	return !padded && !mixed && Row{Cells: cells}.filled() >= 2 && (slices.ContainsFunc(cells, isNumber) || isRange(cells[0]) || isRange(cells[len(cells)-1]))
}

func cellsOf(line, delimiter string) []string {
	cells, _ := split(nil, line, delimiter)
	return cells
}
