package main

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/alias/alias/cmd/lots/internal/atomicfile"
	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/internal/baseline"
	"github.com/alias/alias/internal/timing"
	"github.com/alias/alias/internal/workload"
)

const (
	benchRounds    = 15
	mostBenchDraws = 1e8 // in the batches of all goroutines
)

type benchOptions struct {
	works      []*workload.Work
	sizes      []int // ascending
	batch      count
	goroutines count
	chart      string
	benchstat  bool
}

func (a *app) benchCommand() *cobra.Command {
	o := benchOptions{batch: workload.Batch, goroutines: 1}
	var names []string
	var listing strings.Builder
	for _, w := range workload.All {
		names = append(names, w.Name)
		fmt.Fprintf(&listing, "\n  %-9s %s", w.Name, w.About)
	}
	cmd := &cobra.Command{
		Use:   "bench [LIST]",
		Short: "Time the kernels on this machine",
		Long: `Time draws with each kernel that this machine can run, beside plain Go. It covers
tables of 4 to 10,000,000 items, or just the weight list LIST. Run nothing else
meanwhile: it says so if the machine is too noisy to tell.

--work chooses what to time:` + listing.String(),
		Example: `  lots bench
  lots bench monsters.csv --format json
  lots bench --work single,bank,build
  lots bench --sizes 1e3,1e5,1e7 --batch 64 --goroutines 4 --chart speed.svg
  lots bench --benchstat > new.txt`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if o.benchstat && cmd.Flags().Changed("format") {
				return usagef("--benchstat and --format cannot be used together")
			}
			if a.isStdout(o.chart) && (o.benchstat || a.format != formatText) {
				return usagef("--chart %s and the figures both want standard output", o.chart)
			}
			if len(o.works) == 0 {
				o.works = []*workload.Work{workload.Batches}
			}
			if err := o.check(len(args) > 0); err != nil {
				return err
			}
			return a.bench(args, o)
		},
	}
	flags := cmd.Flags()
	parsedFlag(cmd, "work", "NAMES", "what to time, or all (default batch)", func(text string) error { return o.addWorks(text, names) })
	parsedFlag(cmd, "sizes", "N,N", "sizes to time, such as 8,1e3,1e6 (default: a range that suits the work)", o.addSizes)
	flags.Var(&o.batch, "batch", "draws a call")
	flags.Var(&o.goroutines, "goroutines", "goroutines that work at once, sharing the tables")
	pathFlag(cmd, &o.chart, "chart", "also draw time against size, as SVG")
	flags.BoolVar(&o.benchstat, "benchstat", false, "print every round, in the form that benchstat reads")
	complete(cmd, "work", append(names, "all")...)
	for _, flag := range []string{"sizes", "batch", "goroutines"} {
		complete(cmd, flag)
	}
	a.formatFlag(cmd)
	a.fileFlags(cmd)
	return cmd
}

func (o *benchOptions) addWorks(text string, names []string) error {
	for name := range strings.SplitSeq(strings.ToLower(text), ",") {
		name, known := strings.TrimSpace(name), false
		for _, w := range workload.All {
			if name == w.Name || name == "all" {
				if known = true; !slices.Contains(o.works, w) {
					o.works = append(o.works, w)
				}
			}
		}
		if !known {
			return errors.New("want all, or some of " + strings.Join(names, ","))
		}
	}
	return nil
}

func (o *benchOptions) addSizes(text string) error {
	for field := range strings.SplitSeq(text, ",") {
		var n count
		// A leading zero is a size of none, or a thousands separator, as in 1,050.
		if field = strings.TrimSpace(field); n.Set(field) != nil || field[0] == '0' {
			return errors.New("want sizes from 1, with commas only between them, such as 8,1000,1e6")
		}
		o.sizes = append(o.sizes, int(min(n, math.MaxInt32)))
	}
	slices.Sort(o.sizes)
	o.sizes = slices.Compact(o.sizes)
	return nil
}

func (o benchOptions) check(hasList bool) error {
	switch {
	case o.goroutines < 1 || o.goroutines > 1024:
		return usagef("--goroutines must be from 1 to 1,024")
	case o.batch < 1 || o.batch > mostBenchDraws/o.goroutines:
		return usagef("--batch must be from 1 to %s", term.Count(int64(mostBenchDraws/o.goroutines)))
	case hasList && len(o.sizes) > 0:
		return usagef("LIST and --sizes cannot be used together")
	case o.chart != "" && (len(o.works) > 1 || hasList || len(o.sizesOf(o.works[0])) < 2):
		return usagef("--chart needs one --work, at two sizes or more")
	}
	for _, w := range o.works {
		if hasList && w.SizeOf != workload.Items {
			return usagef("--work %s makes its own weights, and takes no LIST", w.Name)
		}
		if w.SizeOf != "" && len(o.sizes) > 0 && slices.Max(o.sizes) > w.Most {
			return usagef("--work %s takes at most %s %s", w.Name, term.Count(w.Most), w.SizeOf)
		}
	}
	return nil
}

func (o benchOptions) sizesOf(w *workload.Work) []int {
	if len(o.sizes) == 0 || w.SizeOf == "" {
		return w.Sizes
	}
	return o.sizes
}

func (a *app) bench(paths []string, o benchOptions) error {
	weights := baseline.Uniform
	if len(paths) > 0 {
		list, err := a.loadList(paths[0])
		if err != nil {
			return err
		}
		o.sizes, weights = []int{len(list.Weights)}, func(int, uint64) []float64 { return list.Weights }
		if err := o.check(false); err != nil {
			return err
		}
	}
	chartOnly := a.isStdout(o.chart)
	if o.chart != "" && !chartOnly {
		err := refuseOverwrite("--chart", o.chart, fileKind{"a chart made by lots", timing.IsChart}, nil)
		if err != nil {
			return err
		}
	}

	run := benchRun{machine: timing.ThisMachine(), batch: int(o.batch), goroutines: int(o.goroutines)}
	for _, w := range o.works {
		run.series = append(run.series, a.timeWork(w, o, weights))
	}
	if chartOnly {
		_, err := a.out.WriteString(run.chart().SVG())
		return err
	}
	if err := a.printBench(run, o.benchstat); err != nil || o.chart == "" {
		return err
	}
	return atomicfile.Write(o.chart, []byte(run.chart().SVG()))
}

// timeWork takes every size in turn in each round, so that a figure's rounds
// span the whole run. A slow spell then shows as spread, and not as a slow size.
func (a *app) timeWork(w *workload.Work, o benchOptions, weights func(n int, seed uint64) []float64) benchSeries {
	series := benchSeries{work: w, sizes: o.sizesOf(w)}
	progress := a.progress("timing "+w.Name, int64(1+benchRounds)*int64(len(series.sizes)))
	races := make([]*timing.Race, len(series.sizes))
	for i, size := range series.sizes {
		f := w.Prepare(workload.Params{Size: size, Batch: int(o.batch), Weights: weights}, int(o.goroutines))
		series.baseline = len(f.Ours) + len(f.Beside)
		series.fastest = len(f.Ours) - 1
		races[i] = timing.NewRace(slices.Concat(f.Ours, f.Beside, []timing.Case{f.Baseline}, f.Limit), w.Slice(size, int(o.goroutines)))
		runtime.GC() // not during a round
		progress.Add(1)
	}
	for _, race := range slices.Repeat(races, benchRounds) {
		race.Round()
		progress.Add(1)
	}
	for _, race := range races {
		series.results = append(series.results, race.Results)
	}
	return series
}
