package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/timing"
	"github.com/alias/alias/internal/workload"
)

type benchJSON struct {
	Machine           struct{ Kernel string }
	Batch, Goroutines int
	Noisy             bool
	Results           []struct {
		Items           int
		Sampler, Work   string
		Time            float64 `json:"ns_per_draw"`
		Limit           float64 `json:"limit_ns"`
		Speedup, Spread float64
		Noisy           bool
	}
}

func TestBenchCoversEveryKernel(t *testing.T) {
	report := fromJSON[benchJSON](t, succeed(t, "bench", tempFile(t, "list.csv", "a,3\nb,2\nc,1\n"), "--format", "json"))
	assert.Equal(t, alias.Kernel(), report.Machine.Kernel)
	assert.Equal(t, 4096, report.Batch)
	require.Len(t, report.Results, len(kernel.Available)+1)
	scalar := report.Results[len(kernel.Available)]
	assert.Equal(t, "tuned scalar", scalar.Sampler)
	for i, id := range kernel.Available {
		result := report.Results[i]
		assert.Equal(t, 3, result.Items)
		assert.Equal(t, id.String(), result.Sampler)
		assert.Positive(t, result.Time)
		assert.Positive(t, result.Limit)
		assert.Equal(t, scalar.Time/result.Time, result.Speedup)
	}
}

func TestBenchTakesSizesAndDrawsAChart(t *testing.T) {
	chart := filepath.Join(t.TempDir(), "speed.svg")
	rounds := succeed(t, "bench", "--work", "narrow", "--sizes", "1e2, 7,7", "--batch", "10", "--chart", chart, "--benchstat")
	for _, size := range []string{"7", "100"} {
		assert.Equal(t, benchRounds, strings.Count(rounds, "BenchmarkAlias/work=narrow/n="+size+"/batch=10/goroutines=1/by=uint8\t1\t"))
	}
	assert.Contains(t, readFile(t, chart), "batches of 10")

	quickest := []string{"bench", "--work", "narrow", "--sizes", "1,2", "--chart"}
	succeed(t, append(quickest, chart)...)
	assert.Contains(t, readFile(t, chart), "batches of 4,096")
	assert.True(t, timing.IsChart(strings.NewReader(succeed(t, append(quickest, "-")...))))
}

func TestBenchRefusesWhatItCannotTime(t *testing.T) {
	var manyItems strings.Builder
	for i := range 300 {
		fmt.Fprintf(&manyItems, "item%d,1\n", i)
	}
	list := tempFile(t, "list.csv", manyItems.String())
	for flags, want := range map[string]string{
		"--work fast":                      "want all, or some of batch,single",
		"--sizes 0":                        "want sizes from 1",
		"--sizes 8,":                       "want sizes from 1",
		"--sizes 10,000":                   "with commas only between them",
		"--sizes 1e12":                     "batch takes at most 100,000,000 items",
		"--batch 0":                        "--batch must be from 1",
		"--batch 1e8 --goroutines 2":       "--batch must be from 1 to 50,000,000",
		"--goroutines 0":                   "--goroutines must be from 1",
		"--chart a.svg --sizes 8":          "two sizes or more",
		"--chart a.svg --work batch,build": "one --work",
		"LIST --sizes 8":                   "cannot be used together",
		"LIST --work bank":                 "takes no LIST",
		"LIST --work narrow":               "narrow takes at most 256 items",
		"--chart LIST":                     "would overwrite what is not a chart made by lots",
		"--chart - --format json":          "both want standard output",
		"--benchstat --format csv":         "cannot be used together",
	} {
		args := strings.Fields("bench " + flags)
		if i := slices.Index(args, "LIST"); i >= 0 {
			args[i] = list
		}
		result := lots(t, args...)
		assert.Equal(t, 2, result.status, flags)
		assert.Contains(t, result.stderr, want, flags)
	}
}

// The first size is steady, and at the second the baseline is not.
var madeUpRun = benchRun{
	machine: timing.Machine{CPU: "Abacus", L1: 1 << 10}, batch: workload.Batch, goroutines: 1,
	series: []benchSeries{{work: workload.Batches, sizes: []int{8, 1000}, baseline: 1, results: [][]timing.Result{
		{{Name: "avx2", Rounds: []float64{0.47, 0.48, 0.49}}, {Name: "tuned scalar", Rounds: []float64{4.16}}, {Name: "limit", Rounds: []float64{0.25}}},
		{{Name: "avx2", Rounds: []float64{1.92}}, {Name: "tuned scalar", Rounds: []float64{2, 4, 8}}, {Name: "limit", Rounds: []float64{0.25}}},
	}}},
}

func printedBench(t *testing.T, f format, benchstat bool) (stdout, stderr string) {
	var out, messages strings.Builder
	a := newApp(context.Background(), nil, &out, &messages)
	a.format = f
	require.NoError(t, a.printBench(madeUpRun, benchstat))
	require.NoError(t, a.out.Flush())
	return out.String(), messages.String()
}

func TestBenchShowsSpreadAndNoise(t *testing.T) {
	text, _ := printedBench(t, formatText, false)
	_, text, _ = strings.Cut(text, "\n\n")
	assert.Equal(t, `batch: Table.Fill; batches of 4,096
Nanoseconds per draw ± spread, and speed against tuned scalar:
items              avx2  tuned scalar       limit
    8  0.480  ±2%  8.7x     4.16  ±0%  0.250  ±0%
1,000   1.92  ±0%     ?     4.00 ±50%  0.250  ±0%

Time against size, on a log scale:
         items   avx2
             8  0.480  ██████▋
past L1, 1 KiB
         1,000   1.92  ████████████████████

? is too noisy to tell: 1 of 6 times varied by over 10%. Stop other work, and run it again.
`, text)

	text, _ = printedBench(t, formatJSON, false)
	report := fromJSON[benchJSON](t, text)
	assert.True(t, report.Noisy)
	assert.False(t, report.Results[0].Noisy)
	assert.True(t, report.Results[2].Noisy)
	assert.Equal(t, 0.5, report.Results[3].Spread)

	text, messages := printedBench(t, formatCSV, false)
	assert.Contains(t, text, "items,sampler,ns_per_draw,speedup,work,unit,spread,noisy,limit_ns\n")
	assert.Contains(t, text, "1000,tuned scalar,4,1,batch,draw,0.5,true,0.25\n")
	assert.Contains(t, messages, "too noisy to tell")

	text, _ = printedBench(t, formatText, true)
	assert.Contains(t, text, "BenchmarkAlias/work=batch/n=8/batch=4096/goroutines=1/by=tuned_scalar\t1\t4.1600 ns/op\n")
}
