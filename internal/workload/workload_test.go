package workload

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/baseline"
	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/timing"
)

// With -race, this also shows that the goroutines share only what they read.
func TestEveryWorkRunsOnItsKernelAndGoroutines(t *testing.T) {
	for _, w := range All {
		for _, p := range []Params{{1, 1, baseline.Uniform}, {64, 100, baseline.Zipf}} {
			f := w.Prepare(p, 3)
			for _, c := range slices.Concat(f.Ours, f.Beside, f.Limit, []timing.Case{f.Baseline}) {
				assert.Len(t, c.Others, 2, w.Name)
				assert.Positive(t, c.Ops, w.Name)
				timing.NewRace([]timing.Case{c}, 0).Round()
			}
			if !w.PerKernel {
				continue
			}
			assert.Len(t, f.Ours, len(kernel.Available), w.Name)
			for _, c := range f.Ours {
				c.Within(func() { assert.Equal(t, c.Name, alias.Kernel(), w.Name) })
			}
		}
	}
}
