package term

import (
	"io"
	"math"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

const (
	gap      = 2  // cells between columns
	barWidth = 20 // cells of a full bar, where there is room
	minBar   = 5  // a shorter bar says nothing, and is left out
	minText  = 16 // text is never cut shorter than this
	maxPad   = 60 // one huge name overflows rather than widen every row
)

// A Column is the heading and alignment of a table's column.
type Column struct {
	Title string
	Right bool // for numbers, which are never cut short
}

// A Row is one line of a table.
type Row struct {
	Cells []string // one for each column; the table cleans them
	Bar   float64  // from 0 to 1, drawn after the last column
	Style Style
}

// A Table is text in aligned columns, with an optional bar on each row.
type Table struct {
	Columns []Column
	Rows    []Row
}

// Add appends a row of plain cells.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, Row{Cells: cells}) }

// Print writes the table. On a screen too narrow for it the bars shrink and
// go, and then the widest text is cut short. Errors are left to w, which is
// meant to be a buffered writer.
func (t *Table) Print(w io.Writer, s Screen) {
	widths, bar := t.layout(s.Width)
	titles := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		titles[i] = c.Title
	}
	emit := func(r Row) bool {
		line := t.line(r.Cells, widths, s.Width > 0)
		if drawn := drawBar(r.Bar, bar); drawn != "" {
			line = s.Paint(r.Style, line) + strings.Repeat(" ", gap) + s.Paint(Cyan, drawn)
		} else {
			line = s.Paint(r.Style, strings.TrimRight(line, " "))
		}
		_, err := io.WriteString(w, line+"\n")
		return err == nil
	}
	emit(Row{Cells: titles, Style: Bold})
	for _, r := range t.Rows {
		if !emit(r) {
			return
		}
	}
}

// layout returns the width of each column and of a full bar.
func (t *Table) layout(limit int) (widths []int, bar int) {
	widths = make([]int, len(t.Columns))
	for i, c := range t.Columns {
		widths[i] = uniseg.StringWidth(Clean(c.Title))
	}
	for _, r := range t.Rows {
		for i, cell := range r.Cells {
			widths[i] = max(widths[i], min(maxPad, uniseg.StringWidth(Clean(cell))))
		}
	}
	if limit == 0 {
		return widths, barWidth
	}

	spare := limit - gap*(len(widths)-1)
	cuttable := make([]int, len(widths))
	for i, c := range t.Columns {
		spare -= widths[i]
		if !c.Right {
			cuttable[i] = widths[i]
		}
	}
	for ; spare < 0 && slices.Max(cuttable) > minText; spare++ {
		i := slices.Index(cuttable, slices.Max(cuttable))
		cuttable[i]--
		widths[i]--
	}
	if spare-gap < minBar {
		return widths, 0
	}
	return widths, min(barWidth, spare-gap)
}

func (t *Table) line(cells []string, widths []int, cut bool) string {
	var b strings.Builder
	for i, cell := range cells {
		cell = Clean(cell)
		if cut && !t.Columns[i].Right {
			cell = truncate(cell, widths[i])
		}
		pad := strings.Repeat(" ", max(0, widths[i]-uniseg.StringWidth(cell)))
		if i > 0 {
			b.WriteString(strings.Repeat(" ", gap))
		}
		if t.Columns[i].Right {
			b.WriteString(pad + cell)
		} else {
			b.WriteString(cell + pad)
		}
	}
	return b.String()
}

// drawBar draws share of width cells, in eighths of a cell. Any positive share
// shows.
func drawBar(share float64, width int) string {
	if !(share > 0) || width == 0 {
		return ""
	}
	eighths := max(1, int(math.Round(min(share, 1)*float64(8*width))))
	return strings.Repeat("█", eighths/8) + [8]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}
