package workload

import (
	"strconv"
	"testing"

	"github.com/alias/alias/internal/baseline"
	"github.com/alias/alias/internal/timing"
)

// These time the calls alone, for profiles and for benchstat. The bench module
// times them beside their rivals.

func BenchmarkFill(b *testing.B)          { overSizes(b, Batches, Batch) }
func BenchmarkFillTen(b *testing.B)       { overSizes(b, Batches, 10) }
func BenchmarkSample(b *testing.B)        { overSizes(b, Single, Batch) }
func BenchmarkFillTableByte(b *testing.B) { overSizes(b, Narrow, Batch) }
func BenchmarkBankFill(b *testing.B)      { overSizes(b, Bank, Batch) }
func BenchmarkKeyed(b *testing.B)         { overSizes(b, Keyed, Batch) }
func BenchmarkFillMasked(b *testing.B)    { overSizes(b, Masked, Batch) }
func BenchmarkFillRows(b *testing.B)      { overSizes(b, Rows, Batch) }
func BenchmarkFillRows64(b *testing.B)    { overSizes(b, Rows64, Batch) }
func BenchmarkFillLogits(b *testing.B)    { overSizes(b, Logits, Batch) }
func BenchmarkAllow(b *testing.B)         { overSizes(b, Allow, Batch) }
func BenchmarkFillColumns(b *testing.B)   { overSizes(b, Columns, Batch) }
func BenchmarkTopThree(b *testing.B)      { overSizes(b, TopThree, Batch) }
func BenchmarkTopK(b *testing.B)          { overSizes(b, TopK, Batch) }
func BenchmarkTopP(b *testing.B)          { overSizes(b, TopP, Batch) }
func BenchmarkLogProbs(b *testing.B)      { overSizes(b, LogProbs, Batch) }
func BenchmarkGreedy(b *testing.B)        { overSizes(b, Greedy, Batch) }
func BenchmarkFillDistinct(b *testing.B)  { overSizes(b, Distinct, Batch) }
func BenchmarkResample(b *testing.B)      { overSizes(b, Resample, Batch) }
func BenchmarkFillUniform(b *testing.B)   { overSizes(b, Uniform, Batch) }
func BenchmarkCounts(b *testing.B)        { overSizes(b, Counts, Batch) }
func BenchmarkBuilder(b *testing.B)       { overSizes(b, Build, Batch) }
func BenchmarkNewBankRows(b *testing.B)   { overSizes(b, BankRows, Batch) }
func BenchmarkReplace(b *testing.B)       { overSizes(b, Replace, Batch) }

func overSizes(b *testing.B, w *Work, batch int) {
	for _, size := range w.Sizes {
		b.Run("n="+strconv.Itoa(size), func(b *testing.B) {
			for _, c := range w.Prepare(Params{Size: size, Batch: batch, Weights: baseline.Uniform}, 1).Ours {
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
