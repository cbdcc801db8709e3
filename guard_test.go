//go:build linux || darwin

package alias

import (
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/alias/alias/internal/build"
	"github.com/alias/alias/internal/kernel"
)

// guarded returns at least n elements between two pages that fault when touched.
func guarded[E any](t *testing.T, n int) []E {
	page, size := os.Getpagesize(), int(unsafe.Sizeof(*new(E)))
	inner := (n*size/page + 1) * page
	memory, err := unix.Mmap(-1, 0, inner+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, unix.Munmap(memory)) })
	require.NoError(t, unix.Mprotect(memory[page:page+inner], unix.PROT_READ|unix.PROT_WRITE))
	return unsafe.Slice((*E)(unsafe.Pointer(&memory[page])), inner/size)
}

// against returns the first n elements of memory, or the last.
func against[E any](memory []E, n int, atEnd bool) []E {
	if atEnd {
		return memory[len(memory)-n:]
	}
	return memory[:n:n]
}

func moved[E any](t *testing.T, s []E, atEnd bool) []E {
	to := against(guarded[E](t, len(s)), len(s), atEnd)
	copy(to, s)
	return to
}

func TestKernelsStayInBounds(t *testing.T) { eachKernel(t, kernelStaysInBounds) }

func kernelStaysInBounds(t *testing.T) {
	const longest, canary = 600, -7
	choice := rand.New(rand.NewPCG(3, 3))
	dstMemory, whichMemory := guarded[int](t, longest), guarded[int](t, longest)
	for _, atEnd := range []bool{false, true} {
		r := (*Rand)(unsafe.Pointer(&against(guarded[byte](t, int(unsafe.Sizeof(Rand{}))), int(unsafe.Sizeof(Rand{})), atEnd)[0]))
		for _, n := range []int{5, 16, 17, 48, 100, 129} {
			table := mustNew(t, varied(n))
			bank, err := NewBank(mustNew(t, varied(3)), table)
			require.NoError(t, err)
			edges := edgeWords(table, 40, choice)
			table.quick = moved(t, table.quick[:cap(table.quick)], atEnd)[:n]
			bank.quick, bank.spans = moved(t, bank.quick[:wholeLines(len(bank.quick))], atEnd)[:len(bank.quick)], moved(t, bank.spans, atEnd)

			for length := range longest + 1 {
				which := against(whichMemory, length, atEnd)
				for i := range which {
					which[i] = choice.IntN(2)
				}
				run := func() (items []int, state []byte) {
					for i := range dstMemory {
						dstMemory[i] = canary
					}
					dst := against(dstMemory, length, atEnd)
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
	eachKernel(t, func(t *testing.T) {
		dstMemory := guarded[int](t, 600)
		for n := 1; n <= 130; n++ {
			table := mustNew(t, varied(n))
			table.quick = moved(t, table.quick[:cap(table.quick)], true)[:n]
			bank, _ := testBank(t, slices.Repeat([]int{2}, min(n, 66))...)
			bank.quick, bank.spans = moved(t, bank.quick[:wholeLines(len(bank.quick))], true)[:len(bank.quick)], moved(t, bank.spans, true)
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
		fill(NewRand(1), against(memory, length, atEnd))
		return slices.Clone(memory)
	}
	got := run()
	kernel.With(kernel.Generic, func() { require.True(t, slices.Equal(run(), got), "length %d", length) })
}

func TestEveryTypeAndKeysStayInBounds(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		for _, test := range []func(*testing.T){staysInBounds[uint8], staysInBounds[int16], staysInBounds[int32], staysInBounds[uint64]} {
			test(t)
		}
	})
}

func staysInBounds[I Index](t *testing.T) {
	const longest = 82
	table := mustNew(t, varied(128))
	bank, _ := testBank(t, slices.Repeat([]int{3}, 65)...)
	dstMemory, floatMemory := guarded[I](t, longest), guarded[float32](t, longest)
	whichMemory, idMemory := guarded[I](t, longest), guarded[uint64](t, longest)
	for _, atEnd := range []bool{false, true} {
		for length := range longest {
			which, keys := against(whichMemory, length, atEnd), Keys{IDs: against(idMemory, length, atEnd)}
			for i := range which {
				which[i], keys.IDs[i] = I(i%bank.Len()), uint64(i)
			}
			onGuarded(t, dstMemory, length, atEnd, func(_ *Rand, dst []I) { FillTable(keys, dst, table) })
			onGuarded(t, dstMemory, length, atEnd, func(r *Rand, dst []I) { FillBank(r, dst, bank, which) })
			onGuarded(t, dstMemory, length, atEnd, func(r *Rand, dst []I) { FillMasked(r, dst, bank, which, keys.IDs) })
			onGuarded(t, floatMemory, length, atEnd, func(r *Rand, dst []float32) { FillUniform(r, dst) })
		}
	}
}

func TestRowsStayInBounds(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		dstMemory := guarded[int](t, 64)
		for _, atEnd := range []bool{false, true} {
			for _, width := range append([]int{6, 7, 127, 200}, testWidths...) {
				for _, rows := range []int{1, 8, 16, 17} {
					if width > narrowRow && rows > 1 {
						continue
					}
					doubles := moved(t, varied(width*rows), atEnd)
					short := moved(t, singles(doubles), atEnd)
					onGuarded(t, dstMemory, rows, atEnd, func(r *Rand, dst []int) { require.NoError(t, FillRows(r, dst, short)) })
					onGuarded(t, dstMemory, rows, atEnd, func(r *Rand, dst []int) { require.NoError(t, FillRows(r, dst, doubles)) })
					onGuarded(t, dstMemory, rows, atEnd, func(r *Rand, dst []int) { require.NoError(t, FillLogits(r, dst, short, 50, nil)) })
				}
				if width <= maskBits {
					bank, _ := testBank(t, width, 1)
					bank.masked.weights = moved(t, bank.maskWeights(), atEnd)
					onGuarded(t, dstMemory, 2, atEnd, func(r *Rand, dst []int) { FillMasked(r, dst, bank, []int{0, 1}, []uint64{^uint64(0), 1}) })
				}
			}
		}
	})
}

// The scratch is on the stack, where nothing would notice an overrun.
func TestScratchHasEnoughSlack(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		scratch := against(guarded[float32](t, scratchWeights+slack), scratchWeights+slack, true)
		logits, spans := make([]float32, scratchWeights), []span{{size: 1}}
		for width := 1; width <= scratchWeights; width += 1 + width/maskBits*4 {
			rows := scratchWeights / width
			dst := scratch[scratchWeights-rows*width:]
			subtractPeaks(dst, logits[:rows*width], width, 0)
			exponentiate(dst[:rows*width], 1)
			require.Equal(t, float32(1), scratch[scratchWeights-1])
			if width <= maskBits {
				maskRows(dst, width, logits, spans, make([]uint32, rows), make([]uint64, rows))
				require.Zero(t, scratch[scratchWeights-1])
			}
		}
	})
}

func TestBuildStaysInBounds(t *testing.T) {
	for _, atEnd := range []bool{false, true} {
		for n := 1; n <= 40; n++ {
			weights := moved(t, varied(n), atEnd)
			want := mustNew(t, weights)
			table := Table{
				cells:  cells{quick: moved(t, make([]uint32, n), atEnd)},
				accept: moved(t, make([]float32, n), atEnd),
				alias:  moved(t, make([]int32, n), atEnd),
			}
			table.build(weights, build.Sum(weights), moved(t, make([]int64, n), atEnd))
			require.Equal(t, *want, table)
		}
	}
}
