package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/internal/timing"
	"github.com/alias/alias/internal/workload"
)

// A benchRun is all that lots bench measured.
type benchRun struct {
	machine           timing.Machine
	batch, goroutines int
	series            []benchSeries
}

// A benchSeries is one work, timed at each size.
type benchSeries struct {
	work    *workload.Work
	sizes   []int
	results [][]timing.Result // for each size: ours, the baseline, and the limit if there is one
	// Where in a size's results the kernel in use is, and the baseline.
	fastest, baseline int
}

type benchReport struct {
	Machine    timing.Machine `json:"machine"`
	Batch      int            `json:"batch"`
	Goroutines int            `json:"goroutines"`
	Noisy      bool           `json:"noisy"`
	Results    []benchFigure  `json:"results"`
}

type benchFigure struct {
	Items   int     `json:"items"`
	Sampler string  `json:"sampler"`
	Time    float64 `json:"ns_per_draw"`
	Speedup float64 `json:"speedup"`
	Work    string  `json:"work"`
	Unit    string  `json:"unit"`
	Spread  float64 `json:"spread"`
	Noisy   bool    `json:"noisy"` // it or its baseline
	Limit   figure  `json:"limit_ns"`
}

func (r benchRun) figures() (figures []benchFigure) {
	for _, s := range r.series {
		for i, results := range s.results {
			base, limit := results[s.baseline], math.NaN()
			if len(results) > s.baseline+1 {
				limit = results[s.baseline+1].Median()
			}
			for _, result := range results[:s.baseline+1] {
				figures = append(figures, benchFigure{
					Items: s.sizes[i], Sampler: result.Name, Time: result.Median(), Speedup: result.Speedup(base),
					Work: s.work.Name, Unit: s.work.Unit,
					Spread: result.Spread(), Noisy: result.Noisy() || base.Noisy(), Limit: figure(limit),
				})
			}
		}
	}
	return figures
}

// noise says which figures cannot be trusted, or is empty if all can.
func (r benchRun) noise() string {
	noisy, all := 0, 0
	for _, s := range r.series {
		for _, result := range slices.Concat(s.results...) {
			if all++; result.Noisy() {
				noisy++
			}
		}
	}
	if noisy == 0 {
		return ""
	}
	return fmt.Sprintf("too noisy to tell: %d of %d times varied by over %.0f%%. Stop other work, and run it again.", noisy, all, 100*timing.NoiseLimit)
}

func (a *app) printBench(r benchRun, benchstat bool) error {
	noise := r.noise()
	switch {
	case benchstat:
		a.printBenchstat(r)
	case a.format == formatJSON:
		return printJSON(a.out, benchReport{r.machine, r.batch, r.goroutines, noise != "", r.figures()})
	case a.format == formatCSV:
		printCSV(a.out, "items", "sampler", "ns_per_draw", "speedup", "work", "unit", "spread", "noisy", "limit_ns")
		for _, f := range r.figures() {
			printCSV(a.out, strconv.Itoa(f.Items), f.Sampler, exact(f.Time), exact(f.Speedup),
				f.Work, f.Unit, exact(f.Spread), strconv.FormatBool(f.Noisy), f.Limit.String())
		}
	default:
		a.printLine(term.Plain, "%s", r.machine)
		for _, s := range r.series {
			a.printBenchTable(r, s)
			a.printBenchBars(r, s)
		}
		if noise != "" {
			a.printLine(term.Plain, "")
			a.printLine(term.Yellow, "? is %s", noise)
		}
		return nil
	}
	if noise != "" {
		a.notef("%s", noise)
	}
	return nil
}

func (a *app) printBenchstat(r benchRun) {
	r.machine.WriteBenchstat(a.out)
	for _, s := range r.series {
		for i, results := range s.results {
			name := fmt.Sprintf("work=%s/n=%d/batch=%d/goroutines=%d", s.work.Name, s.sizes[i], r.batch, r.goroutines)
			timing.WriteBenchstat(a.out, name, results)
		}
	}
}

// setting says how the work was done.
func (r benchRun) setting(w *workload.Work) string {
	text := w.About
	if w.Batched {
		text += "; batches of " + term.Count(r.batch)
	}
	if r.goroutines > 1 {
		text += fmt.Sprintf("; %d goroutines together", r.goroutines)
	}
	return text
}

func (a *app) printBenchTable(r benchRun, s benchSeries) {
	a.printLine(term.Plain, "")
	a.printLine(term.Bold, "%s: %s", s.work.Name, r.setting(s.work))
	a.printLine(term.Plain, "Nanoseconds per %s ± spread, and speed against %s:", s.work.Unit, s.results[0][s.baseline].Name)
	var table term.Table
	if s.work.SizeOf != "" {
		table.Columns = columns(">" + s.work.SizeOf)
	}
	for _, result := range s.results[0] {
		table.Columns = append(table.Columns, columns(">"+result.Name)...)
	}
	for i, results := range s.results {
		var cells []string
		if s.work.SizeOf != "" {
			cells = append(cells, term.Count(s.sizes[i]))
		}
		for k, result := range results {
			cell := fmt.Sprintf("%s %4s", timing.Figure(result.Median()), fmt.Sprintf("±%.0f%%", math.Ceil(100*result.Spread())))
			switch base := results[s.baseline]; {
			case k < s.baseline && (result.Noisy() || base.Noisy()):
				cell += fmt.Sprintf(" %5s", "?")
			case k < s.baseline:
				cell += fmt.Sprintf(" %4sx", timing.Ratio(result, base))
			}
			cells = append(cells, cell)
		}
		table.Add(cells...)
	}
	table.Print(a.out, a.screen)
}

// printBenchBars charts the kernel in use, with a line where its data outgrows each cache.
func (a *app) printBenchBars(r benchRun, s benchSeries) {
	if len(s.sizes) < 2 || s.work.SizeBytes == 0 {
		return
	}
	var times []float64
	for _, results := range s.results {
		times = append(times, results[s.fastest].Median())
	}
	floor := slices.Min(times) / 2
	caches := r.machine.Caches(s.work.SizeBytes)
	table := term.Table{Columns: columns(">"+s.work.SizeOf, ">"+s.results[0][s.fastest].Name)}
	for i, size := range s.sizes {
		for ; len(caches) > 0 && caches[0].Holds < size; caches = caches[1:] {
			table.Rows = append(table.Rows, term.Row{Cells: []string{"past " + caches[0].String(), ""}, Style: term.Faint})
		}
		table.Rows = append(table.Rows, term.Row{
			Cells: []string{term.Count(size), timing.Figure(times[i])},
			Bar:   math.Log(times[i]/floor) / math.Log(slices.Max(times)/floor),
		})
	}
	a.printLine(term.Plain, "")
	a.printLine(term.Plain, "Time against size, on a log scale:")
	table.Print(a.out, a.screen)
}

// chart draws the only series.
func (r benchRun) chart() timing.Chart {
	s := r.series[0]
	return timing.Chart{
		Title:    "Nanoseconds per " + s.work.Unit + " on " + r.machine.CPU,
		Subtitle: r.setting(s.work),
		SizeOf:   s.work.SizeOf, Sizes: s.sizes, Results: s.results,
		Caches: r.machine.Caches(s.work.SizeBytes),
	}
}
