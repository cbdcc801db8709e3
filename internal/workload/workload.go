// Package workload sets up each of the engine's calls for timing, beside what a
// program would do without it. The lots command, the bench module and this
// package's benchmarks all time these.
package workload

import (
	"slices"
	"time"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/timing"
)

// Batch is the usual number of draws a call.
const Batch = 4096

// All lists the works.
var All = []*Work{
	Batches, Single, Narrow, Bank, Keyed, Masked, Rows, Rows64, Logits, LogProbs, Greedy, Allow, Columns, TopThree, TopK, TopP,
	Distinct, Resample, Uniform, Counts, Build, BankRows, Replace,
}

// A Work is one kind of call.
type Work struct {
	Name   string // one lower-case word
	About  string
	Unit   string // what the nanoseconds are for, such as "draw"
	SizeOf string // what a size counts; empty if the work has no size
	Sizes  []int  // those worth timing
	Most   int    // the greatest size

	Batched   bool // the length of a batch bears on it
	PerKernel bool // it is worth timing on each kernel
	// SizeBytes is the memory that the draws range over for each unit of size, or 0
	// if the size does not decide that.
	SizeBytes int

	prepare func(Params) contest
}

// Items is the SizeOf of the works that take one list of weights.
const Items = "items"

// Params say how much work to do.
type Params struct {
	Size, Batch int
	// Weights returns n valid weights, and others for another seed if it can.
	Weights func(n int, seed uint64) []float64
}

// A rival is one way to do a work. start is called once for each goroutine, with its number.
type rival struct {
	name  string
	start func(worker uint64) (run func())
}

type contest struct {
	ops      int
	ours     rival
	beside   []rival // other calls of ours that can do the work
	baseline rival
	limit    rival // optional: the part of the work that no sampler can avoid
}

// A Field is the cases of one work at one size.
type Field struct {
	Ours     []timing.Case // one for each kernel, the portable one first; or only one
	Beside   []timing.Case
	Baseline timing.Case
	Limit    []timing.Case // one or none
}

// Prepare builds the work's data, and its cases for that many goroutines.
func (w *Work) Prepare(p Params, goroutines int) Field {
	c := w.prepare(p)
	enter := func(r rival) timing.Case {
		entry := timing.Case{Name: r.name, Ops: c.ops, Run: r.start(0)}
		for worker := 1; worker < goroutines; worker++ {
			entry.Others = append(entry.Others, r.start(uint64(worker)))
		}
		return entry
	}
	f := Field{Ours: []timing.Case{enter(c.ours)}, Baseline: enter(c.baseline)}
	if w.PerKernel {
		f.Ours = slices.Repeat(f.Ours, len(kernel.Available))
		for i, id := range kernel.Available {
			f.Ours[i].Name, f.Ours[i].Around = id.String(), func(runs func()) { kernel.With(id, runs) }
		}
	}
	for _, r := range c.beside {
		f.Beside = append(f.Beside, enter(r))
	}
	if c.limit.start != nil {
		f.Limit = append(f.Limit, enter(c.limit))
	}
	return f
}

// Slice returns how long each case should run at a go.
func (w *Work) Slice(size, goroutines int) time.Duration {
	if goroutines > 1 {
		return timing.Spreading
	}
	return max(timing.Settling(size*w.SizeBytes/cellBytes), 3*time.Millisecond)
}

// check stops the program if a call fails, as none can on valid weights.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
