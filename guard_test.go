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

func TestKernelsStayInBounds(t *testing.T) {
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
