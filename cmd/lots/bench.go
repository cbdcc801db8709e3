package main

import (
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/alias/alias"
	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/internal/baseline"
	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/timing"
)

const (
	benchBatch  = 4096
	benchRounds = 15
	benchRival  = "tuned scalar"
)

var benchSizes = []int{4, 8, 32, 100, 1e3, 1e4, 1e5, 1e6, 1e7}

func (a *app) benchCommand() *cobra.Command {
	var benchstat bool
	cmd := &cobra.Command{
		Use:   "bench [LIST]",
		Short: "Time the kernels on this machine",
		Long: `Time a draw with each kernel that this machine can run, beside a tuned scalar
loop in plain Go. It covers tables of 4 to 10,000,000 items, or just the weight
list LIST, and takes under a minute. Run nothing else meanwhile.`,
		Example: `  lots bench
  lots bench monsters.csv --format json
  lots bench --benchstat > new.txt`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			return needArgs("LIST")(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if benchstat && cmd.Flags().Changed("format") {
				return usagef("--benchstat and --format cannot be used together")
			}
			return a.bench(args, benchstat)
		},
	}
	cmd.Flags().BoolVar(&benchstat, "benchstat", false, "print every round, in the form that benchstat reads")
	a.formatFlag(cmd)
	a.fileFlags(cmd)
	return cmd
}

// A benchRow is the timing of one table: the kernels, then the scalar loop.
type benchRow struct {
	items   int
	results []timing.Result
}

func (r benchRow) speedup(result timing.Result) float64 {
	return result.Speedup(r.results[len(r.results)-1])
}

func (a *app) bench(paths []string, benchstat bool) error {
	sizes, weights := benchSizes, func(n int) []float64 { return baseline.Uniform(n, 1) }
	if len(paths) > 0 {
		list, err := a.loadList(paths[0])
		if err != nil {
			return err
		}
		sizes, weights = []int{len(list.Weights)}, func(int) []float64 { return list.Weights }
	}
	rows, err := a.timeTables(sizes, weights)
	if err != nil {
		return err
	}
	machine := timing.ThisMachine()
	if !benchstat {
		return a.printBench(machine, rows)
	}
	machine.WriteBenchstat(a.out)
	for _, row := range rows {
		timing.WriteBenchstat(a.out, "n="+strconv.Itoa(row.items), row.results)
	}
	return nil
}

func (a *app) timeTables(sizes []int, weights func(n int) []float64) ([]benchRow, error) {
	slice := func(n int) time.Duration { return max(timing.Settling(n), 5*time.Millisecond) }
	var total time.Duration
	for _, n := range sizes {
		total += slice(n)
	}
	progress := a.progress("timing", int64(total)*benchRounds)
	defer progress.Stop()

	var rows []benchRow
	for _, n := range sizes {
		table, err := alias.New(weights(n))
		if err != nil {
			return nil, err
		}
		r, dst, scalar := alias.NewRand(1), make([]int, benchBatch), baseline.NewScalar(table)
		var cases []timing.Case
		for _, id := range kernel.Available {
			name := id.String()
			cases = append(cases, timing.Case{Name: name, Ops: len(dst), Run: func() {
				kernel.With(id, func() { table.Fill(r, dst) })
			}})
		}
		cases = append(cases, timing.Case{Name: benchRival, Ops: len(dst), Run: func() { scalar.Fill(dst) }})
		race := timing.NewRace(cases, slice(n))
		for range benchRounds {
			if err := a.ctx.Err(); err != nil {
				return nil, err
			}
			race.Round()
			progress.Add(int64(slice(n)))
		}
		rows = append(rows, benchRow{n, race.Results})
	}
	return rows, nil
}

func (a *app) printBench(machine timing.Machine, rows []benchRow) error {
	type figure struct {
		Items   int     `json:"items"`
		Sampler string  `json:"sampler"`
		Time    float64 `json:"ns_per_draw"`
		Speedup float64 `json:"speedup"`
	}
	var figures []figure
	table := term.Table{Columns: columns(">items")}
	for _, result := range rows[0].results {
		table.Columns = append(table.Columns, columns(">"+result.Name)...)
	}
	for _, row := range rows {
		cells := []string{term.Count(row.items)}
		for _, result := range row.results {
			f := figure{row.items, result.Name, result.Median(), row.speedup(result)}
			figures = append(figures, f)
			cell := fmt.Sprintf("%.2f", f.Time)
			if f.Sampler != benchRival {
				cell += fmt.Sprintf(" (%.1fx)", f.Speedup)
			}
			cells = append(cells, cell)
		}
		table.Add(cells...)
	}

	switch a.format {
	case formatJSON:
		return printJSON(a.out, struct {
			Machine timing.Machine `json:"machine"`
			Batch   int            `json:"batch"`
			Results []figure       `json:"results"`
		}{machine, benchBatch, figures})
	case formatCSV:
		printCSV(a.out, "items", "sampler", "ns_per_draw", "speedup")
		for _, f := range figures {
			printCSV(a.out, strconv.Itoa(f.Items), f.Sampler, exact(f.Time), exact(f.Speedup))
		}
	default:
		a.printLine(term.Plain, "%s", machine.String())
		a.printLine(term.Plain, "Nanoseconds a draw in batches of %d, and speed against the %s loop:", benchBatch, benchRival)
		table.Print(a.out, a.screen)
	}
	return nil
}
