package main

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot"
)

// detailFlags ask roll and replay for more than the drops.
type detailFlags struct{ each, explain bool }

func (f *detailFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.each, "each", false, "list the results in order, with their tables and whether pity forced them")
	cmd.Flags().BoolVar(&f.explain, "explain", false, "show each condition, chance and pick")
}

var errExplainCSV = usagef("--explain needs --format text or json")

// A rollResult is what roll and replay print for one roll.
type rollResult struct {
	Drops       []loot.Drop      `json:"drops"`
	Results     []loot.Result    `json:"results,omitzero"`
	Explanation loot.Explanation `json:"explanation,omitempty"`
}

// size returns about how many bytes r takes to print.
func (r rollResult) size() (bytes int64) {
	const punctuation = 24
	for _, d := range r.Drops {
		bytes += int64(punctuation + len(d.Item))
	}
	for _, result := range r.Results {
		bytes += int64(3*punctuation + len(result.Item))
		for _, table := range result.Tables {
			bytes += int64(len(tableSeparator) + len(table))
		}
	}
	for _, step := range r.Explanation {
		bytes += int64(3*punctuation + 2*step.Depth + len(step.Name) + len(step.Detail))
	}
	return bytes
}

// of returns what the flags ask for of a sound receipt.
func (f detailFlags) of(set *loot.Set, receipt *loot.Receipt) (r rollResult, err error) {
	r.Drops = receipt.Drops
	if f.each {
		var outcome loot.Outcome
		err = set.ReplayEach(&outcome, receipt)
		r.Results = outcome.Results
	}
	if f.explain && err == nil {
		r.Explanation, err = set.Explain(receipt)
	}
	return r, err
}

func (a *app) printRollHeader(w io.Writer, f detailFlags) {
	switch {
	case a.format != formatCSV:
	case f.each:
		printCSV(w, "roll", "item", "count", "pull", "tables", "forced")
	default:
		printCSV(w, "roll", "item", "count")
	}
}

func (a *app) printRoll(w io.Writer, f detailFlags, number int64, r rollResult) error {
	switch {
	case a.format == formatJSON:
		if r.Drops == nil {
			r.Drops = []loot.Drop{}
		}
		if f.each && r.Results == nil {
			r.Results = []loot.Result{}
		}
		return printJSON(w, r)
	case a.format == formatCSV && f.each:
		printResultsCSV(w, number, r.Results)
	case a.format == formatCSV:
		printDropsCSV(w, number, r.Drops)
	case f.each || f.explain:
		if number > 1 {
			fmt.Fprintln(w)
		}
		a.printDrops(w, term.Bold, fmt.Sprintf("roll %d: ", number), r.Drops)
		a.printResults(w, r.Results)
		for _, step := range r.Explanation {
			fmt.Fprintln(w, strings.Repeat("  ", step.Depth+1)+term.Clean(step.String()))
		}
	default:
		a.printDrops(w, term.Plain, "", r.Drops)
	}
	return nil
}

func printDropsCSV(w io.Writer, number int64, drops []loot.Drop) {
	if len(drops) == 0 {
		printCSV(w, itoa(number), loot.Nothing, "0")
	}
	for _, d := range drops {
		printCSV(w, itoa(number), d.Item, itoa(d.Count))
	}
}

const tableSeparator = " > "

func printResultsCSV(w io.Writer, number int64, results []loot.Result) {
	if len(results) == 0 {
		printCSV(w, itoa(number), loot.Nothing, "0", "", "", "")
	}
	for _, r := range results {
		printCSV(w, itoa(number), r.Item, itoa(r.Count), strconv.Itoa(r.Pull), strings.Join(r.Tables, tableSeparator), strconv.FormatBool(r.Forced))
	}
}

// printResults prints lines such as "7. storm_bow, from pull > epic, forced by pity".
func (a *app) printResults(w io.Writer, results []loot.Result) {
	for _, r := range results {
		style := term.Plain
		line := fmt.Sprintf("%4d. %s", r.Pull, describeDrop(r.Item, r.Count))
		if nested := r.Tables[1:]; len(nested) > 0 {
			line += ", from " + strings.Join(nested, tableSeparator)
		}
		if r.Forced {
			line, style = line+", forced by pity", term.Yellow
		}
		fmt.Fprintln(w, a.screen.Paint(style, line))
	}
}

// printDrops prints a line such as "gold x912, sword", or "nothing".
func (a *app) printDrops(w io.Writer, style term.Style, prefix string, drops []loot.Drop) {
	if len(drops) == 0 {
		fmt.Fprint(w, a.screen.Paint(style, prefix+loot.Nothing))
	}
	for _, d := range drops {
		_, _ = io.WriteString(w, a.screen.Paint(style, prefix+describeDrop(d.Item, d.Count)))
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
