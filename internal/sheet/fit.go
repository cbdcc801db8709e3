package sheet

import (
	"cmp"
	"slices"
	"strings"
)

// fit makes sure of a row's item and weight where a delimiter may stand inside a cell.
func (l *listReader) fit(row *Row) *Error {
	surplus := len(row.Cells) - l.width
	if l.Spaced() && surplus > 0 {
		return l.fitWords(row, surplus)
	}
	next := l.weight + 1
	if surplus > 0 {
		// Extra cells are notes, provided that they cannot be the tail of the item or the weight.
		extra := slices.IndexFunc(row.Cells[l.width:], func(cell string) bool { return cell != "" })
		itemWhole := l.item < l.weight && isNumber(row.Cell(l.weight)) || l.item > l.weight && l.item+1 < l.width
		if extra >= 0 && !IsRemark(row.Cells[l.width+extra]) && (!itemWhole || looksLikeValue(row.Cell(next))) {
			return l.errorf(row.Line, l.width+extra+1, "%s has %d cells where the list has %d columns: put double quotes around a cell that has %s in it",
				Quote(strings.Join(row.Cells, l.delimiter)), len(row.Cells), l.width, Quote(l.delimiter))
		}
	}
	if next == l.item || !l.mayBeCut(*row, l.weight) {
		return nil
	}
	if l.isLong(*row) || l.Weight == "" && l.header.Name(next) == "" {
		return l.cutNumber(*row, l.weight)
	}
	if !l.notedTail && l.header.Role(next) == Remark && (len(row.Cells[next]) == 3 || !isDigits(row.Cells[next])) {
		l.notedTail = true
		l.Notef(row.Line, "took %s for a note; if the weight is %s, put it in double quotes", Quote(row.Cells[next]), Quote(row.Cells[l.weight]+","+row.Cells[next]))
	}
	return nil
}

// mayBeCut reports whether a cell and the next would do as one number with a comma in it.
func (r *Reader) mayBeCut(row Row, column int) bool {
	tail := row.Cell(column + 1)
	return r.delimiter == "," && tail != "" && isDigits(row.Cell(column)) && isNumber(row.Cell(column)+","+tail)
}

// isLong reports whether a row has more cells than the header and than most rows.
func (r *Reader) isLong(row Row) bool {
	return len(row.Cells) > r.padded && len(row.Cells) > r.header.Width()
}

func (r *Reader) cutNumber(row Row, column int) *Error {
	return r.errorf(row.Line, column+2, "the %s could be %s or %s: put double quotes around a number that has a comma in it",
		cmp.Or(r.header.Role(column), Weight), Quote(row.Cells[column]), Quote(row.Cells[column]+","+row.Cells[column+1]))
}

// CheckCut refuses a row that is longer than the others where a comma may have
// cut the number in a column, and so moved the cells after it along.
func (r *Reader) CheckCut(row Row, column int) *Error {
	likely := len(row.Cell(column+1)) == 3 || row.Cell(column) == "0" // 1,500 or 0,5
	if likely && r.isLong(row) && !IsRemark(row.Cells[len(row.Cells)-1]) && r.mayBeCut(row, column) {
		return r.cutNumber(row, column)
	}
	return nil
}

const unclearWords = "cannot tell where the item ends in %s: put it in double quotes, or set the columns two spaces apart"

// fitWords shares a row's surplus words between its item and a note at its end.
func (l *listReader) fitWords(row *Row, surplus int) *Error {
	last := l.width - 1
	endsInNumber := looksLikeValue(row.Cells[len(row.Cells)-1])
	words := surplus
	switch {
	case l.item == last:
	case l.item > l.weight:
		return l.errorf(row.Line, l.item+1, unclearWords, quoteRow(*row))
	case !endsInNumber || l.header.Role(last) == Remark:
		// The weight is the one number among the cells where it might be.
		places := row.Cells[l.weight : l.weight+surplus+1]
		if first := slices.IndexFunc(places, looksLikeValue); first >= 0 {
			if words = first; slices.ContainsFunc(places[first+1:], looksLikeValue) {
				return l.errorf(row.Line, l.item+1, unclearWords, quoteRow(*row))
			}
		}
	}
	if at := l.weight + words; l.item < l.weight && words > 0 && isDigits(row.Cells[at-1]) && len(row.Cells[at]) == 3 && row.Cells[at][0] == '0' && isDigits(row.Cells[at]) {
		return l.errorf(row.Line, l.item+1, unclearWords, quoteRow(*row)) // as in "Potion 1 000"
	}
	if tail := row.Cells[len(row.Cells)-1]; !l.notedTail && words < surplus && l.weight == last && strings.ContainsAny(tail, "0123456789") {
		l.notedTail = true
		l.Notef(row.Line, "took %s for a note, and %s for the weight", Quote(tail), Quote(row.Cells[l.weight+words]))
	}
	row.Cells = join(row.Cells, l.item, words)
	return nil
}

// joinWords puts together, for the sake of telling the columns apart, the words
// of items that spaces have split. It returns the rows and their width.
func (r *Reader) joinWords(sample []Row, width int) ([]Row, int) {
	var before, after, both int
	ends := func(row Row) (first, last bool) {
		return looksLikeValue(row.Cells[0]), looksLikeValue(row.Cells[len(row.Cells)-1])
	}
	for _, row := range sample {
		switch first, last := ends(row); {
		case first && last:
			both++
		case first:
			before++
		case last:
			after++
		}
	}
	if len(r.header.Rows) == 0 {
		if rows, ok := cutAtWeights(sample); ok && r.Item == "" {
			return rows, 2
		}
		if 2*(before+after) <= len(sample)-both {
			// Notes follow the weights, or all cells are numbers: the shortest row shows the columns.
			for _, row := range sample {
				width = min(width, max(2, len(row.Cells)))
			}
			return sample, width
		}
		// One item, and as many numbers as every row has at that end.
		width = MaxColumns
		for _, row := range sample {
			cells := slices.Clone(row.Cells)
			if after >= before {
				slices.Reverse(cells)
			}
			if n := slices.IndexFunc(cells, func(cell string) bool { return !looksLikeValue(cell) }); n > 0 {
				width = min(width, n+1)
			}
		}
	}
	joined := slices.Clone(sample)
	for i, row := range joined {
		if len(row.Cells) > width {
			item := 0
			if named := r.header.ItemColumns(); len(named) > 0 {
				item = named[0]
			} else if before > after {
				item = width - 1
			}
			joined[i].Cells = join(slices.Clone(row.Cells), item, len(row.Cells)-width)
		}
	}
	return joined, width
}

// cutAtWeights returns just the items and weights, if no row has a second number
// or starts with one: all before the number is then the item, and all after it a note.
func cutAtWeights(sample []Row) (rows []Row, ok bool) {
	for _, row := range sample {
		at := slices.IndexFunc(row.Cells, isNumber)
		if at < 0 {
			at = slices.IndexFunc(row.Cells, looksLikeValue)
		}
		if at == 0 || at > 0 && slices.ContainsFunc(row.Cells[at+1:], looksLikeValue) {
			return nil, false
		}
		if at > 0 {
			rows = append(rows, Row{Line: row.Line, Cells: []string{strings.Join(row.Cells[:at], " "), row.Cells[at]}})
		}
	}
	return rows, len(rows) > 0
}

// join merges a cell with the n after it, in place.
func join(cells []string, column, n int) []string {
	cells[column] = strings.Join(cells[column:column+n+1], " ")
	return slices.Delete(cells, column+1, column+n+1)
}
