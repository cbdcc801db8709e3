package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/alias/alias/cmd/lots/internal/jsonline"
	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot"
)

// A rollResult is what roll and replay print for one roll.
type rollResult struct {
	Drops       []loot.Drop      `json:"drops"`
	Explanation loot.Explanation `json:"explanation,omitempty"`
}

func (a *app) printRollHeader(w io.Writer) {
	if a.format == formatCSV {
		printCSV(w, "roll", "item", "count")
	}
}

// printRoll prints a little at a time, since one roll can have millions of
// drops. It writes to a buffer that keeps its first error, and may return that.
func (a *app) printRoll(w io.Writer, number int64, r rollResult) error {
	switch {
	case a.format == formatJSON:
		return jsonline.Write(w, rollResult{[]loot.Drop{}, r.Explanation}, jsonline.ListOf("drops", r.Drops))
	case a.format == formatCSV:
		if len(r.Drops) == 0 {
			printCSV(w, itoa(number), loot.Nothing, "0")
		}
		for i := 0; i < len(r.Drops) && works(w); i++ {
			printCSV(w, itoa(number), r.Drops[i].Item, itoa(r.Drops[i].Count))
		}
	case r.Explanation == nil:
		a.printDrops(w, term.Plain, "", r.Drops)
	default:
		if number > 1 {
			fmt.Fprintln(w)
		}
		a.printDrops(w, term.Bold, fmt.Sprintf("roll %d: ", number), r.Drops)
		for _, step := range r.Explanation {
			fmt.Fprintln(w, strings.Repeat("  ", step.Depth+1)+term.Clean(step.String()))
		}
	}
	return nil
}

// works reports whether a buffer that keeps its first error has none.
func works(w io.Writer) bool {
	_, err := w.Write(nil)
	return err == nil
}

// printDrops prints a line such as "gold x912, sword", or "nothing".
func (a *app) printDrops(w io.Writer, style term.Style, prefix string, drops []loot.Drop) {
	if len(drops) == 0 {
		fmt.Fprint(w, a.screen.Paint(style, prefix+loot.Nothing))
	}
	for _, d := range drops {
		if _, err := io.WriteString(w, a.screen.Paint(style, prefix+describeDrop(d.Item, d.Count))); err != nil {
			return
		}
		prefix = ", "
	}
	fmt.Fprintln(w)
}

func describeDrop(item string, count int64) string {
	if count == 1 {
		return item
	}
	return item + " x" + itoa(count)
}
