package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/alias/alias/cmd/lots/internal/term"
)

// The print functions below write to buffers: a.out, whose error run reports,
// or memory. Each keeps users' text harmless in its format.

// printJSON prints v as one line. It fails only if v cannot be encoded.
func printJSON(w io.Writer, v any) error {
	line, err := term.JSONLine(v)
	_, _ = w.Write(line)
	return err
}

// printCSV prints one row. Cleaned cells hold no line break, which leaves little
// for a csv.Writer to do but cost a buffer and a flush for every row.
func printCSV(w io.Writer, cells ...string) {
	for i, cell := range cells {
		if cell = term.CleanCell(cell); strings.ContainsAny(cell, `",;`) || strings.TrimSpace(cell) != cell {
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		cells[i] = cell
	}
	fmt.Fprintln(w, strings.Join(cells, ","))
}

// printLine prints one line for people.
func (a *app) printLine(style term.Style, format string, args ...any) {
	fmt.Fprintln(a.out, a.screen.Paint(style, fmt.Sprintf(format, args...)))
}

// printTable prints a table after an empty line.
func (a *app) printTable(table term.Table) {
	fmt.Fprintln(a.out)
	table.Print(a.out, a.screen)
}

// exact formats x for programs, with every digit.
func exact(x float64) string {
	if abs := math.Abs(x); abs >= 1e-6 && abs < 1e21 {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

func itoa(n int64) string { return strconv.FormatInt(n, 10) }

// plural returns "1 roll" or "2,000 rolls".
func plural[N int | int64](n N, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "x"):
		noun += "es"
	default:
		noun += "s"
	}
	return term.Count(n) + " " + noun
}

// columns makes a table's columns from their titles. A leading > aligns one to
// the right.
func columns(titles ...string) []term.Column {
	cols := make([]term.Column, len(titles))
	for i, title := range titles {
		cols[i].Title, cols[i].Right = strings.CutPrefix(title, ">")
	}
	return cols
}

// A figure is a number that may be unknown or infinite, which JSON cannot say.
// It is then null there, and an empty cell in CSV.
type figure float64

func (f figure) String() string {
	if math.IsNaN(float64(f)) || math.IsInf(float64(f), 0) {
		return ""
	}
	return exact(float64(f))
}

// or returns the figure for people, with a word for infinity.
func (f figure) or(infinite string) string {
	switch {
	case math.IsNaN(float64(f)):
		return "?"
	case math.IsInf(float64(f), 1):
		return infinite
	}
	return term.Number(float64(f))
}

func (f figure) MarshalJSON() ([]byte, error) {
	if f.String() == "" {
		return json.Marshal(nil)
	}
	return json.Marshal(float64(f))
}
