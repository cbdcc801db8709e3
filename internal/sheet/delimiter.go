package sheet

import (
	"regexp"
	"slices"
	"strings"
)

// A comma comes after the delimiters that leave it free for numbers.
var delimiters = []string{"\t", ";", ",", "|", "，", "；", colons, "："}

// colons is the delimiter of "gold: 5". Its space keeps "minecraft:stone" whole.
const colons = ": "

// hint matches Excel's "sep=;", which a spreadsheet that saves it again pads. Its
// groups are the comments above it and the delimiter.
var hint = regexp.MustCompile(`(?i)^((?:[\s\x{feff}]|(?:#|//)[^\r\n]*[\r\n])*)[" ]*sep=(space|[^\r\n"\x00\x{fffd}])[^\r\n]*`)

// A delimiter between quotes parts nothing.
var (
	inQuotes  = regexp.MustCompile(`"[^"]*"`)
	dropMarks = strings.NewReplacer(",", "", ";", "", "|", "")
)

// findDelimiter returns the head of a file without any hint, and its delimiter.
func findDelimiter(head string) (rest, delimiter string, err *Error) {
	if match := hint.FindStringSubmatch(head); match != nil {
		if delimiter = match[2]; strings.EqualFold(delimiter, "space") {
			delimiter = spaces
		}
		return match[1] + head[len(match[0]):], delimiter, nil
	}
	var lines []string
	for line := range strings.FieldsFuncSeq(head, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if text := trim(line); text != "" && !IsRemark(text) && len(lines) < sampleRows {
			lines = append(lines, inQuotes.ReplaceAllStringFunc(line, dropMarks.Replace))
		}
	}
	if delimiter = firstDelimiter(lines); delimiter == "," {
		delimiter, err = settleCommas(lines)
	} else if delimiter == "\t" && tabsLineUp(lines) || delimiter == colons && slices.ContainsFunc(lines, gapInNumber.MatchString) {
		delimiter = spaces
	}
	return head, delimiter, err
}

// gapInNumber matches the wide gap in "Tier: 5  1/10", whose colon is part of the name.
var gapInNumber = regexp.MustCompile(`\d  +\d`)

// firstDelimiter returns the first delimiter to make a header or a row of data of
// a line. The next line must have it too, since a title may have anything in it.
func firstDelimiter(lines []string) string {
	for i, line := range lines {
		for _, d := range delimiters {
			if strings.Contains(line, d) && strings.Contains(lines[min(i+1, len(lines)-1)], d) && isRow(cellsOf(line, d)) {
				return d
			}
		}
	}
	// Spaces need a row of their own: "ash,1 in 100" is a bad row, not the item "ash,1 in".
	if slices.ContainsFunc(lines, func(line string) bool { return !strings.ContainsAny(line, ",;") && isRow(strings.Fields(line)) }) {
		return spaces
	}
	// Nothing fits. A delimiter that is there gives the clearest complaint.
	for _, d := range delimiters {
		if strings.Contains(strings.Join(lines, ""), d) {
			return d
		}
	}
	return spaces
}

func isRow(cells []string) bool {
	padded := slices.ContainsFunc(cells, func(cell string) bool { return strings.HasSuffix(cell, ",") || strings.HasSuffix(cell, ";") }) // as by ",\t"
	return !padded && Row{Cells: cells}.filled() >= 2 && (knownRoles(cells) >= 2 || slices.ContainsFunc(cells, IsWeight))
}

// settleCommas tells commas that part cells from commas inside numbers. "Level 1,250"
// is level 1 at 250, or "Level" at 1250, unless another line reads only one way.
func settleCommas(lines []string) (string, *Error) {
	for _, other := range []string{"|", ":", "：", spaces, "="} {
		rows := filter(lines, func(line string) bool { return strings.Contains(line, ",") || isRow(cellsOf(line, other)) })
		cutsCells := func(line string) bool {
			cells := cellsOf(line, other)
			return !isRow(cells) || slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, ",") && !isNumber(cell) })
		}
		switch {
		case slices.ContainsFunc(rows, cutsCells):
		case slices.ContainsFunc(rows, func(line string) bool { return !strings.Contains(line, ",") }):
			return other, nil
		default:
			return "", Errorf(0, 0, `in %s, a comma could part two cells or be inside a number: add a first line "sep=," if it parts cells, or else "sep=%s"`,
				Quote(rows[0]), strings.Replace(other, spaces, "space", 1))
		}
	}
	return ",", nil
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

func cellsOf(line, delimiter string) []string {
	row := Row{}
	row.Cells, _ = newCSVReader(strings.NewReader(line), delimiter).Read() // a blank line has none
	row.tidy(true)
	return row.Cells
}
