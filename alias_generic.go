package alias

import (
	"unsafe"

	"github.com/alias/alias/internal/simd"
)

// This file is the portable kernel. It defines what the assembly ones must do.
// Its hottest loops take several steps a turn, since the compiler unrolls nothing.

func generateGeneric(l *lanes, words *[bufferWords]uint32) {
	_, _ = *l, *words // one nil check, ahead of the loops
	// A lane at a time, so that its state stays in registers.
	for lane := range laneCount {
		s0, s1, s2, s3 := l[0][lane], l[1][lane], l[2][lane], l[3][lane]
		for i := uint(2 * lane); i < bufferWords-stepWords-1; i += 2 * stepWords {
			var out uint64
			to := (*[stepWords + 2]uint32)(words[i:])
			out, s0, s1, s2, s3 = step(s0, s1, s2, s3)
			to[0], to[1] = uint32(out), uint32(out>>32)
			out, s0, s1, s2, s3 = step(s0, s1, s2, s3)
			to[stepWords], to[stepWords+1] = uint32(out), uint32(out>>32)
		}
		l[0][lane], l[1][lane], l[2][lane], l[3][lane] = s0, s1, s2, s3
	}
}

// guessTableGeneric guesses the items of words[from:], and marks those in doubt.
func guessTableGeneric[E simd.Unsigned](c *cells, words []uint32, items []E, m *simd.Marks, from int) {
	for i := from; i < len(words); i++ {
		if i += guessUntilMarked(c, words[i:], items[i:]); i < len(words) {
			m.Add(i)
		}
	}
}

// guessUntilMarked returns how many draws it made before the first marked
// one. Stopping there keeps the loop within the registers of amd64.
//
//go:noinline
func guessUntilMarked[E Index](c *cells, words []uint32, items []E) int {
	layout, quick, n := c.quickLayout, unsafe.Pointer(&c.quick[0]), uint64(len(c.quick))
	guess := func(word uint32) (item uint64, marked bool) {
		product := uint64(word) * n // so the column is below n
		return layout.guess(product, *(*uint32)(unsafe.Add(quick, 4*(product>>32))))
	}
	items = items[:len(words)]
	i := 0
	for end := len(words) - 3; i < end; i += 4 {
		item, marked := guess(words[i])
		if marked {
			return i
		}
		items[i] = E(item)
		if item, marked = guess(words[i+1]); marked {
			return i + 1
		}
		items[i+1] = E(item)
		if item, marked = guess(words[i+2]); marked {
			return i + 2
		}
		items[i+2] = E(item)
		if item, marked = guess(words[i+3]); marked {
			return i + 3
		}
		items[i+3] = E(item)
	}
	for ; uint(i) < uint(len(words)); i++ {
		item, marked := guess(words[i])
		if marked {
			break
		}
		items[i] = E(item)
	}
	return i
}

// guessBankGeneric is guessTableGeneric with the table at spans[tables[i]] for word i.
func guessBankGeneric[E simd.Unsigned](c *cells, spans []span, tables, words []uint32, items []E, m *simd.Marks, from int) {
	for i := from; i < len(words); i++ {
		if i += guessBankUntilMarked(c, spans, tables[i:], words[i:], items[i:]); i < len(words) {
			m.Add(i)
		}
	}
}

// guessBankUntilMarked also stops at a table that is out of range, and gives no
// item for an empty one. Like the assembly, it relies on each span to lie within quick.
//
//go:noinline
func guessBankUntilMarked[I, J Index](c *cells, spans []span, tables []J, words []uint32, items []I) int {
	quick := unsafe.Pointer(&c.quick[0])
	tables, items = tables[:len(words)], items[:len(words)]
	for i := range words {
		table := uint64(tables[i])
		if table >= uint64(len(spans)) {
			return i
		}
		s, item := &spans[table], ^uint64(0)
		if size := uint64(s.Size); size != 0 {
			product := uint64(words[i]) * size
			var marked bool
			if item, marked = c.guess(product, *(*uint32)(unsafe.Add(quick, 4*(uint64(s.Start)+product>>32)))); marked {
				return i
			}
		}
		items[i] = I(item)
	}
	return len(words)
}
