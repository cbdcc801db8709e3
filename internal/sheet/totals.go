package sheet

import (
	"math"
	"strings"
)

var totalWords = []string{
	"total", "totals", "subtotal", "sub-total", "sub total", "grand total", "sum", "summe", "gesamt",
	"合计", "合計", "总计", "總計", "小计", "小計", "总和", "總和", "共计", "共計", "总共", "总数", "汇总", "总权重",
}

// IsTotal reports whether a cell is the label of a row of sums, such as "Total (50 states):".
func IsTotal(cell string) bool {
	if len(cell) < 3 {
		return false
	}
	// Every item comes through here, so most are turned away by one byte.
	second := cell[1] | 0x20
	for _, word := range totalWords {
		if word[1]|0x20 == second && len(cell) >= len(word) && strings.EqualFold(cell[:len(word)], word) {
			if rest := trim(Narrow(cell[len(word):])); rest == "" || rest == ":" || rest[0] == '(' {
				return true
			}
		}
	}
	return false
}

// sums holds a weight under each reading of the decimal mark.
type sums = [2]float64

// totals tells rows of sums from items that are only named so, as in a list of words.
type totals struct {
	rows     []totalRow
	all      sums // of the rows with other names
	section  sums // of those since the last row named as a total
	lastLine int  // of the last such row
}

type totalRow struct {
	item                   string
	line                   int
	weight, above, section sums
}

func (t *totals) add(item string, line int, weight sums) {
	if IsTotal(item) {
		if len(t.rows) < maxListErrors {
			t.rows = append(t.rows, totalRow{item, line, weight, t.all, t.section})
		}
		t.section = sums{}
		return
	}
	t.lastLine = line
	for i, w := range weight {
		t.all[i] += w
		t.section[i] += w
	}
}

// isTotal reports whether a row closes the list, or weighs what other rows do together.
func (t *totals) isTotal(row totalRow, reading int) bool {
	weight := row.weight[reading]
	near := func(s sums) bool { return weight > 0 && math.Abs(s[reading]-weight) <= weight/100 } // cells are often rounded
	return row.line > t.lastLine || near(row.above) || near(row.section) || near(t.all)
}
