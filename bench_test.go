package alias_test

import (
	"strconv"
	"testing"

	"github.com/alias/alias/internal/baseline"
	"github.com/alias/alias/internal/timing"
	"github.com/alias/alias/internal/workload"
)

// These time the calls alone, for profiles and for benchstat. The bench module
// times them beside their rivals.

func BenchmarkFill(b *testing.B)          { overSizes(b, workload.Batches, workload.Batch) }
func BenchmarkFillTen(b *testing.B)       { overSizes(b, workload.Batches, 10) }
func BenchmarkSample(b *testing.B)        { overSizes(b, workload.Single, workload.Batch) }
func BenchmarkFillTableByte(b *testing.B) { overSizes(b, workload.Narrow, workload.Batch) }
func BenchmarkBankFill(b *testing.B)      { overSizes(b, workload.Bank, workload.Batch) }
func BenchmarkKeyed(b *testing.B)         { overSizes(b, workload.Keyed, workload.Batch) }
func BenchmarkFillMasked(b *testing.B)    { overSizes(b, workload.Masked, workload.Batch) }
func BenchmarkFillRows(b *testing.B)      { overSizes(b, workload.Rows, workload.Batch) }
func BenchmarkFillRows64(b *testing.B)    { overSizes(b, workload.Rows64, workload.Batch) }
func BenchmarkFillLogits(b *testing.B)    { overSizes(b, workload.Logits, workload.Batch) }
func BenchmarkFillUniform(b *testing.B)   { overSizes(b, workload.Uniform, workload.Batch) }
func BenchmarkCounts(b *testing.B)        { overSizes(b, workload.Counts, workload.Batch) }
func BenchmarkBuilder(b *testing.B)       { overSizes(b, workload.Build, workload.Batch) }
func BenchmarkNewBankRows(b *testing.B)   { overSizes(b, workload.BankRows, workload.Batch) }
func BenchmarkReplace(b *testing.B)       { overSizes(b, workload.Replace, workload.Batch) }

func overSizes(b *testing.B, w *workload.Work, batch int) {
	for _, size := range w.Sizes {
		b.Run("n="+strconv.Itoa(size), func(b *testing.B) {
			for _, c := range w.Prepare(workload.Params{Size: size, Batch: batch, Weights: baseline.Uniform}, 1).Ours {
				b.Run("by="+c.Name, func(b *testing.B) { loop(b, c, w.Unit) })
			}
		})
	}
}

func loop(b *testing.B, c timing.Case, unit string) {
	b.ReportAllocs()
	c.Within(func() {
		for b.Loop() {
			c.Run()
		}
	})
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(c.Ops), "ns/"+unit)
}
