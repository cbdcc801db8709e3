package sheet

import (
	"cmp"
	"slices"
	"strings"
)

// spaces is the delimiter of a file whose cells are set apart by runs of spaces.
// Spaces also stand inside names, so this file turns its words into cells.
const spaces = " "

// splitWords appends the words of a line. If the line has wide gaps, single spaces part only numbers.
func splitWords(cells []string, text string) []string {
	text = trim(text)
	aligned := isAligned(text)
	for more := true; more && len(cells) <= MaxColumns; more = text != "" && !IsRemark(text) {
		if quoted, rest, ok := cutQuoted(text); ok && (rest == "" || skipPadding(rest, spaces) != rest) {
			cells, text = append(cells, unwrapFormula(trim(quoted))), skipPadding(rest, spaces)
			continue
		}
		var cell string
		cell, text = cutAtGap(text, aligned)
		cells = append(cells, unwrapFormula(trim(cell)))
		last := len(cells) - 1
		switch {
		case aligned && last > 0 && strings.Contains(cell, " ") && !isNumber(cell):
			// Numbers that have outgrown their columns, as in "5.000 11.000".
			if words := strings.Fields(cell); count(words, isNumber) == len(words) {
				cells = append(cells[:last], words...)
			}
		case aligned:
		case last >= 1 && slices.Contains([]string{"%", "％", "‰", "‱"}, cell) && isNumber(cells[last-1]):
			cells = join(cells, last-1, 1)
		case last >= 2 && cells[last-1] == "/" && isNumber(cells[last-2]) && isNumber(cell):
			cells = join(cells, last-2, 2)
		}
	}
	return cells
}

// isAligned reports whether a line has wide gaps, of which an indent is one.
func isAligned(text string) bool {
	if i := strings.IndexByte(text, '#'); i > 0 && IsRemark(text[i:]) {
		text = trim(text[:i])
	}
	_, rest := cutAtGap(text, true)
	return rest != ""
}

// hasWideGap is isAligned for the gaps between a row's words alone.
func (r Row) hasWideGap() bool { return isAligned(trim(r.text)) }

// cutAtGap cuts text around its first run of spaces; if wide, a lone space does not count.
func cutAtGap(text string, wide bool) (cell, rest string) {
	for i, r := range text {
		if r != ' ' && r != '\t' && r != '\u3000' {
			continue
		}
		rest = skipPadding(text[i+len(string(r)):], spaces)
		if !wide || len(text)-len(rest)-i > 1 || r != ' ' {
			return text[:i], rest
		}
	}
	return text, ""
}

// join merges a cell with the n after it, in place.
func join(cells []string, column, n int) []string {
	cells[column] = strings.Join(cells[column:column+n+1], " ")
	return slices.Delete(cells, column+1, column+n+1)
}

// A spacing is the shape that the rows of a file share: one column of names, which
// may have several words, and perhaps a note at the end, which may too.
type spacing struct {
	Options
	width    int
	name     int
	number   int  // a column of numbers after the name, which shows where that ends; else 0
	noteLast bool // the last column holds text
	odds     bool // every row has a fraction, so none is a mixed one

	warnedOfNote, warnedOfGap bool // each is said once
}

func newSpacedReader(words Source, opts Options) (*Reader, *Error) {
	rows, err := sample(words)
	if err != nil {
		return nil, err
	}
	// The shortest pattern of a row is what all have in common: "wn" for "Iron Sword 10".
	pattern, shortest, longest := "", MaxColumns, 0
	for _, row := range data(rows) {
		if p := patternOf(row, opts.Item != "" && row.hasWideGap()); len(p) > 1 && strings.Contains(p, "n") && opts.names(row) < 2 {
			shortest, longest = min(shortest, len(row.Cells)), max(longest, slices.IndexFunc(row.Cells, isNumber)+1)
			if pattern == "" || len(p) < len(pattern) || len(p) == len(pattern) && p > pattern {
				pattern = p
			}
		}
	}
	joinHeadings(rows, len(pattern), shortest, longest, opts)
	byName := opts
	if _, byNumber := position(opts.Weight, shortest); byNumber {
		byName.Weight = "" // words are not yet columns
	}
	h, below := findHeader(rows, byName)
	if !h.certain && h.Width()-len(h.Columns(Remark)) > shortest {
		h = Header{} // a title, or its words are not one to a column
	}
	if c := at(h.Columns(Item), 0); h.Role(c) == Item && (h.Role(c+1) == ItemName || h.Role(c+1) == ItemID) && len(pattern) < h.Width()-len(h.Columns(Remark)) {
		opts.warnf(h.Rows[0].Line, "took %s and %s for two columns; if they are one, put the two words in double quotes", Quote(h.Name(c)), Quote(h.Name(c+1)))
	}
	s, next := newSpacing(cmp.Or(pattern, "wn"), h, shortest, opts), Rows(rows, words)
	s.odds = all(data(below), func(row Row) bool { return strings.Contains(row.text, "/") })
	return NewReader(func() (*Row, *Error) {
		row, err := next()
		if row != nil && len(below) > 0 && row.Line >= below[0].Line && !h.repeatedBy(*row) {
			row.words = len(row.Cells)
			s.fit(row)
		}
		return row, err
	}, opts)
}

// patternOf has an n for each number in a row, or else each range, and a w for each run of other words,
// or for each of them if they are known to be apart.
func patternOf(row Row, apart bool) string {
	var pattern []byte
	is := isNumber
	if !slices.ContainsFunc(row.Cells, is) {
		is = isRange
	}
	for _, word := range row.Cells {
		if is(word) {
			pattern = append(pattern, 'n')
		} else if apart || at(pattern, len(pattern)-1) != 'w' {
			pattern = append(pattern, 'w')
		}
	}
	return string(pattern)
}

// joinHeadings makes one cell of prose, and of each header such as "drop rate" or "chance (%)".
// Rows show that many columns. They have at least shortest words, and at most longest up to their first number.
func joinHeadings(rows []Row, columns, shortest, longest int, opts Options) {
	for i := range rows {
		row := &rows[i]
		below := data(rows[i+1 : min(len(rows), i+extraRows)])
		numbered := len(row.Cells) == columns && at(below, 0).Cell(0) == "1" && at(below, 1).Cell(0) == "2"
		headsColumn := numbered || len(row.Cells) == shortest && row.hasWideGap()
		if row.Comment != NoComment && len(row.Cells) > 2 && Key(row.Cells[0]) == "" && !headsColumn {
			row.Cells = join(row.Cells, 0, 1) // the mark and the first word
		}
		if HasValue(uncommented(*row)) && opts.names(uncommented(*row)) < 2 {
			continue
		}
		for c := len(row.Cells) - 2; c >= 0 && len(row.Cells) > 2; c-- {
			a, b := row.Cells[c], row.Cells[c+1]
			isUnit := RoleOf(a) != "" && unitOf(b) != "" && Key(unitPattern.ReplaceAllString(Narrow(b), "")) == ""
			// "item name" is one header only if some row has too few words for two, or too many.
			if isUnit || Key(a) != "" && Key(b) != "" && roles[Key(a+b)] != "" && (RoleOf(a) == "" || shortest < len(row.Cells) || longest > len(row.Cells)) {
				row.Cells = join(row.Cells, c, 1)
			}
		}
		// Of two rows of words, the upper is a title, unless it has the better names.
		names, next := opts.names(uncommented(*row)), at(below, 0)
		isTitle := names < 2 && len(next.Cells) > 1 && !HasValue(next) && names <= opts.names(next)
		if isTitle || row.Comment != NoComment && names < len(row.Cells) {
			row.Cells = join(row.Cells, 0, len(row.Cells)-1)
		}
	}
}

// newSpacing goes by the options and the header, and for the rest by the pattern.
func newSpacing(pattern string, h Header, shortest int, opts Options) *spacing {
	s := &spacing{Options: opts, width: cmp.Or(h.Width(), len(pattern))}
	items := append(h.named(opts.Item, shortest), h.ItemColumns()...)
	weights := append(h.named(opts.Weight, shortest), h.Columns(Weight, Chance)...)
	for _, column := range slices.Concat(items, weights) {
		s.width = max(s.width, column+1)
	}
	if s.noteLast = h.Role(s.width-1) == Remark; s.noteLast {
		pattern = strings.TrimSuffix(pattern, "w")
	}
	first := max(0, strings.Index(pattern, "w"))
	s.name = min(append(items, first)[0], s.width-1)
	if len(weights) > 0 && weights[0] > s.name {
		s.number = weights[0]
	} else if tail := len(pattern) - first - 1; tail > 0 && len(weights) == 0 && s.name+1 < s.width {
		s.number = max(s.name+1, s.width-tail-len(h.Columns(Remark)))
	}
	return s
}

// fit shares a row's surplus words between its name and a note at its end.
func (s *spacing) fit(row *Row) {
	cells := row.Cells
	surplus, last := len(cells)-s.width, cells[len(cells)-1]
	if surplus < 0 {
		return
	}
	extra, unclear := surplus, surplus > 0 && s.name < s.width-1 && s.number == 0 // extra: the words of the name after its first
	if s.number > 0 && (s.noteLast || !looksLikeValue(last)) {
		places := cells[s.number : s.number+surplus+1]
		if first := slices.IndexFunc(places, looksLikeValue); first >= 0 {
			extra, unclear = first, slices.ContainsFunc(places[first+1:], looksLikeValue)
		}
	}
	if i := s.number + extra; s.number > 0 && extra > 0 && !unclear && isDigits(cells[i-1]) {
		// The two would do as one number, as in "Potion 1 000" and "Potion 1 1/2".
		unclear = (strings.HasPrefix(cells[i], "0") || !s.odds && strings.Contains(cells[i], "/")) && isNumber(cells[i-1]+" "+cells[i])
	}
	if unclear {
		row.fault = "cannot tell where the item ends in " + Quote(row.joined()) + ": put it in double quotes, or set the columns two spaces apart"
		return
	}
	// The weight may be what is taken for a note, as in "Potion 2 l0", or "Potion 2 10" where a note is optional.
	after := len(cells) - 1 - s.number - extra
	if !s.warnedOfNote && row.Comment == NoComment && (s.number == s.width-1 && after > 0 && strings.ContainsAny(last, "0123456789") || s.noteLast && s.number == s.width-2 && after == 1 && isNumber(last)) {
		s.warnedOfNote = true
		s.warnf(row.Line, "took %s for a note, and %s for the weight", Quote(last), Quote(cells[s.number+extra]))
	}
	row.Cells = join(cells, s.name, extra)
	if !s.warnedOfGap && row.Comment == NoComment && extra > 0 && row.hasWideGap() {
		s.warnedOfGap = true
		s.warnf(row.Line, "took %s for one item, across a wide gap; if that parts two columns, give each a header, or choose one with %s", Quote(row.Cells[s.name]), s.Name("Item"))
	}
}

// Complete prepares a row of a table in which cells may be empty. Spaces cannot
// show an empty cell, so such a row needs a word for each, and "-" for none.
func (r *Reader) Complete(row Row) *Error {
	if row.words == 0 {
		return nil
	}
	if row.words != r.Header.Width() {
		return Errorf(row.Line, 1, "the row has %d cells and the header %d, and spaces cannot show which is which: write - for an empty cell and put double quotes around a name with spaces, or save the sheet as CSV", row.words, r.Header.Width())
	}
	for i, cell := range row.Cells {
		if cell == "-" {
			row.Cells[i] = ""
		}
	}
	return nil
}
