//go:build linux || darwin

package alias

import (
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/build"
	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/kerneltest"
	"github.com/alias/alias/internal/simd"
)

func TestKernelsStayInBounds(t *testing.T) { kerneltest.Each(t, kernelStaysInBounds) }

func kernelStaysInBounds(t *testing.T) {
	const longest, canary = 600, -7
	choice := rand.New(rand.NewPCG(3, 3))
	dstMemory, whichMemory := kerneltest.Guarded[int](t, longest), kerneltest.Guarded[int](t, longest)
	for _, atEnd := range []bool{false, true} {
		r := (*Rand)(unsafe.Pointer(&kerneltest.Against(kerneltest.Guarded[byte](t, int(unsafe.Sizeof(Rand{}))), int(unsafe.Sizeof(Rand{})), atEnd)[0]))
		for _, n := range []int{5, 16, 17, 48, 100, 129} {
			table := mustNew(t, varied(n))
			bank, err := NewBank(mustNew(t, varied(3)), table)
			require.NoError(t, err)
			edges := edgeWords(table, 40, choice)
			table.quick = kerneltest.Moved(t, table.quick[:cap(table.quick)], atEnd)[:n]
			bank.quick, bank.spans = kerneltest.Moved(t, bank.quick[:wholeLines(len(bank.quick))], atEnd)[:len(bank.quick)], kerneltest.Moved(t, bank.spans, atEnd)

			for length := range longest + 1 {
				which := kerneltest.Against(whichMemory, length, atEnd)
				for i := range which {
					which[i] = choice.IntN(2)
				}
				run := func() (items []int, state []byte) {
					for i := range dstMemory {
						dstMemory[i] = canary
					}
					dst := kerneltest.Against(dstMemory, length, atEnd)
					r.Seed(uint64(length), 0)
					inject(r, edges[:length%len(edges)])
					table.Fill(r, dst)
					items = slices.Clone(dstMemory)
					bank.Fill(r, dst, which)
					return append(items, dstMemory...), saved(t, r)
				}
				items, state := run()
				kernel.With(kernel.Generic, func() {
					wantItems, wantState := run()
					require.True(t, slices.Equal(wantItems, items), "n = %d, length %d", n, length)
					require.Equal(t, wantState, state)
				})
			}
		}
	}
}

// A kernel loads whole lines of cells, and vectors of spans, into registers.
func TestRegistersAreLoadedInBounds(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		dstMemory := kerneltest.Guarded[int](t, 600)
		for n := 1; n <= 130; n++ {
			table := mustNew(t, varied(n))
			table.quick = kerneltest.Moved(t, table.quick[:cap(table.quick)], true)[:n]
			bank, _ := testBank(t, slices.Repeat([]int{2}, min(n, 66))...)
			bank.quick, bank.spans = kerneltest.Moved(t, bank.quick[:wholeLines(len(bank.quick))], true)[:len(bank.quick)], kerneltest.Moved(t, bank.spans, true)
			onGuarded(t, dstMemory, 600, true, table.Fill)
			onGuarded(t, dstMemory, 64, true, func(r *Rand, dst []int) { bank.Fill(r, dst, make([]int, len(dst))) })
		}
	})
}

// onGuarded runs fill on a destination that touches a guard page, and requires
// the portable kernel's result, in it and in the memory around it.
func onGuarded[E comparable](t *testing.T, memory []E, length int, atEnd bool, fill func(r *Rand, dst []E)) {
	t.Helper()
	run := func() []E {
		clear(memory)
		fill(NewRand(1), kerneltest.Against(memory, length, atEnd))
		return slices.Clone(memory)
	}
	got := run()
	kernel.With(kernel.Generic, func() { require.True(t, slices.Equal(run(), got), "length %d", length) })
}

func TestEveryTypeAndKeysStayInBounds(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for _, test := range []func(*testing.T){staysInBounds[uint8], staysInBounds[int16], staysInBounds[int32], staysInBounds[uint64]} {
			test(t)
		}
	})
}

func staysInBounds[I Index](t *testing.T) {
	const longest = 82
	table := mustNew(t, varied(128))
	bank, _ := testBank(t, slices.Repeat([]int{3}, 65)...)
	dstMemory, floatMemory := kerneltest.Guarded[I](t, longest), kerneltest.Guarded[float32](t, longest)
	whichMemory, idMemory := kerneltest.Guarded[I](t, longest), kerneltest.Guarded[uint64](t, longest)
	for _, atEnd := range []bool{false, true} {
		for length := range longest {
			which, keys := kerneltest.Against(whichMemory, length, atEnd), Keys{IDs: kerneltest.Against(idMemory, length, atEnd)}
			for i := range which {
				which[i], keys.IDs[i] = I(i%bank.Len()), uint64(i)
			}
			onGuarded(t, dstMemory, length, atEnd, func(_ *Rand, dst []I) { FillTable(keys, dst, table) })
			onGuarded(t, dstMemory, length, atEnd, func(r *Rand, dst []I) { FillBank(r, dst, bank, which) })
			onGuarded(t, dstMemory, length, atEnd, func(r *Rand, dst []I) { FillMasked(r, dst, bank, which, keys.IDs) })
			onGuarded(t, dstMemory, length&^1, atEnd, func(r *Rand, dst []I) { FillDistinct(r, dst, 2, bank, which[:length/2]) })
			onGuarded(t, dstMemory, length, atEnd, func(_ *Rand, dst []I) { FillDistinct(keys, dst, 1, bank, which) })
			onGuarded(t, floatMemory, length, atEnd, func(r *Rand, dst []float32) { FillUniform(r, dst) })
		}
	}
}

func TestRowsStayInBounds(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		dstMemory := kerneltest.Guarded[int](t, 64)
		for _, atEnd := range []bool{false, true} {
			for _, width := range append([]int{6, 7, 127, 200}, testWidths...) {
				for _, rows := range []int{1, 8, 16, 17} {
					if width > simd.NarrowRow && rows > 1 {
						continue
					}
					doubles := kerneltest.Moved(t, varied(width*rows), atEnd)
					short := kerneltest.Moved(t, singles(doubles), atEnd)
					onGuarded(t, dstMemory, rows, atEnd, func(r *Rand, dst []int) { require.NoError(t, FillRows(r, dst, short)) })
					onGuarded(t, dstMemory, rows, atEnd, func(r *Rand, dst []int) { require.NoError(t, FillRows(r, dst, doubles)) })
					onGuarded(t, dstMemory, rows, atEnd, func(r *Rand, dst []int) { require.NoError(t, FillLogits(r, dst, short, 50, nil)) })
					onGuarded(t, dstMemory, 3*rows, atEnd, func(r *Rand, dst []int) { require.NoError(t, Resample(r, dst, short)) })
					onGuarded(t, dstMemory, 3*rows, atEnd, func(r *Rand, dst []int) { require.NoError(t, Resample(r, dst, doubles)) })
				}
				if width <= maskBits {
					bank, _ := testBank(t, width, 1)
					bank.masked.weights = kerneltest.Moved(t, bank.maskWeights(), atEnd)
					onGuarded(t, dstMemory, 2, atEnd, func(r *Rand, dst []int) { FillMasked(r, dst, bank, []int{0, 1}, []uint64{^uint64(0), 1}) })
				}
			}
		}
	})
}

func TestBuildStaysInBounds(t *testing.T) {
	for _, atEnd := range []bool{false, true} {
		for n := 1; n <= 40; n++ {
			weights := kerneltest.Moved(t, varied(n), atEnd)
			want := mustNew(t, weights)
			table := Table{
				cells:  cells{quick: kerneltest.Moved(t, make([]uint32, n), atEnd)},
				accept: kerneltest.Moved(t, make([]float32, n), atEnd),
				alias:  kerneltest.Moved(t, make([]int32, n), atEnd),
			}
			table.build(weights, build.Sum(weights), kerneltest.Moved(t, make([]int64, n), atEnd))
			require.Equal(t, *want, table)
		}
	}
}
