package main

import (
	"bytes"
	"fmt"
	"iter"
	"slices"

	"github.com/spf13/cobra"

	"github.com/alias/alias"
	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot/lootfile"
)

const (
	drawBatch = 2048     // draws to a Fill, few enough to stay in the first cache
	drawChunk = 64 << 10 // bytes to a write
)

type drawFlags struct {
	n                count
	distinct, counts bool
}

func (a *app) drawCommand() *cobra.Command {
	f := drawFlags{n: 1}
	cmd := &cobra.Command{
		Use:   "draw LIST",
		Short: "Draw items from a weight list",
		Long: `Draw items from a weight list, and print one a line.

LIST is a CSV, TSV or .xlsx file with a column of items and a column of weights,
or YAML or JSON: a list of records, or a map of items to weights. Memory use
does not grow with -n.`,
		Example: `  lots draw monsters.csv -n 5
  lots draw monsters.csv -n 1e9 --counts
  lots draw entrants.csv -n 3 --distinct --weight tickets --seed 2025
  printf 'heads,1\ntails,1\n' | lots draw -`,
		Args: needArgs("LIST"),
		RunE: func(_ *cobra.Command, args []string) error { return a.draw(args[0], f) },
	}
	cmd.Flags().VarP(&f.n, "draws", "n", "how many items to draw")
	cmd.Flags().BoolVar(&f.distinct, "distinct", false, "draw no item twice")
	cmd.Flags().BoolVar(&f.counts, "counts", false, "print how often each item was drawn, not the draws")
	a.seedFlag(cmd)
	a.formatFlag(cmd)
	a.fileFlags(cmd)
	return cmd
}

func (a *app) draw(path string, f drawFlags) error {
	if f.distinct && f.counts {
		return usagef("--distinct and --counts cannot be used together")
	}
	list, err := a.loadList(path)
	if err != nil {
		return err
	}
	table, err := alias.New(list.Weights)
	if err != nil {
		return fmt.Errorf("%s: %w", displayName(path), err)
	}
	n := int64(f.n)
	if f.distinct {
		if most := countPositive(list.Weights); n > most {
			return fmt.Errorf("%s: cannot draw %s: only %s can be drawn",
				displayName(path), plural(n, "distinct item"), term.Count(most))
		}
	}
	r := alias.NewRand(a.resolveSeed())
	a.notef("kernel %s", alias.Kernel())

	switch {
	case f.counts:
		return a.printCounts(list, table.Probabilities(), a.countDraws(table, r, n), n)
	case f.distinct:
		drawn := make([]int, n)
		a.progress("drawing", 0)
		if err := table.SampleDistinct(r, drawn); err != nil {
			return err
		}
		return a.printDraws(list, n, func(batch []int) { drawn = drawn[copy(batch, drawn):] })
	}
	return a.printDraws(list, n, func(batch []int) { table.Fill(r, batch) })
}

func countPositive(weights []float64) (n int64) {
	for _, w := range weights {
		if w > 0 {
			n++
		}
	}
	return n
}

// batches yields room for n draws, a batch at a time, and shows the progress.
func (a *app) batches(n int64) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		progress, batch := a.progress("drawing", n), make([]int, drawBatch)
		for ; n > 0 && yield(batch[:min(n, drawBatch)]); n -= drawBatch {
			progress.Add(min(n, drawBatch))
		}
	}
}

// printDraws prints n draws from fill. It writes whole lines only, so that the
// file of an interrupted run does not end in half a name.
func (a *app) printDraws(list *lootfile.List, n int64, fill func(batch []int)) error {
	var chunk []byte
	if a.format == formatCSV {
		chunk = append(chunk, "item\n"...)
	}
	lines := make([]string, len(list.Items)) // each is made when first drawn
	for batch := range a.batches(n) {
		fill(batch)
		for _, i := range batch {
			if lines[i] == "" {
				lines[i] = a.drawLine(list.Items[i])
			}
			if chunk = append(chunk, lines[i]...); len(chunk) >= drawChunk {
				if _, err := a.Write(chunk); err != nil {
					return err
				}
				chunk = chunk[:0]
			}
		}
	}
	_, err := a.out.Write(chunk)
	return err
}

type drawResult struct {
	Item string `json:"item"`
}

func (a *app) drawLine(item string) string {
	var line bytes.Buffer
	switch a.format {
	case formatJSON:
		_ = printJSON(&line, drawResult{item}) // a string always encodes
	case formatCSV:
		printCSV(&line, item)
	default:
		return term.Clean(item) + "\n"
	}
	return line.String()
}

// countDraws tallies the very draws that printDraws would print.
func (a *app) countDraws(table *alias.Table, r *alias.Rand, n int64) []int64 {
	counts := make([]int64, table.Len())
	for batch := range a.batches(n) {
		table.Fill(r, batch)
		for _, i := range batch {
			counts[i]++
		}
	}
	return counts
}

type countsResult struct {
	Draws int64   `json:"draws"`
	Items []tally `json:"items"`
}

type tally struct {
	Item   string  `json:"item"`
	Count  int64   `json:"count"`
	Chance float64 `json:"chance"`
}

func (a *app) printCounts(list *lootfile.List, chances []float64, counts []int64, n int64) error {
	switch {
	case a.format == formatJSON:
		items := make([]tally, len(counts))
		for i, item := range list.Items {
			items[i] = tally{item, counts[i], chances[i]}
		}
		return printJSON(a.out, countsResult{n, items})
	case a.format == formatCSV:
		printCSV(a.out, "item", "count", "chance")
		for i, item := range list.Items {
			printCSV(a.out, item, itoa(counts[i]), exact(chances[i]))
		}
	case !a.screen.Terminal:
		for i, item := range list.Items {
			fmt.Fprintf(a.out, "%s\t%d\n", term.Clean(item), counts[i])
		}
	default:
		table := term.Table{Columns: columns("item", ">count", ">share", ">expected")}
		most := slices.Max(counts)
		for i, item := range list.Items {
			share := float64(counts[i]) / float64(max(n, 1))
			table.Rows = append(table.Rows, term.Row{
				Cells: []string{item, term.Count(counts[i]), term.Percent(share), term.Percent(chances[i])},
				Bar:   float64(counts[i]) / float64(max(most, 1)),
			})
		}
		table.Print(a.out, a.screen)
	}
	return nil
}
