package sheet

import (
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
	if l.delimiter == "," && next != l.item && isDigits(row.Cell(next)) && isDigits(row.Cell(l.weight)) {
		if surplus > 0 && len(row.Cells) > l.padded || l.Weight == "" && l.header.Name(next) == "" {
			return l.errorf(row.Line, next+1, "the weight could be %s or %s: put double quotes around a number that has a comma in it",
				Quote(row.Cells[l.weight]), Quote(row.Cells[l.weight]+","+row.Cells[next]))
		}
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

// join merges a cell with the n after it, in place.
func join(cells []string, column, n int) []string {
	cells[column] = strings.Join(cells[column:column+n+1], " ")
	return slices.Delete(cells, column+1, column+n+1)
}
