package simd

import (
	"math/bits"
	"unsafe"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// A distinct draw takes its words a Round at a time. It may go on while it has made
// fewer than FreeRounds rounds, and one more for every two items that it has.
// docs/spec/draws.md calls these rounds passes.
const (
	Round      = 8
	FreeRounds = 2
)

// Cells is the quick cells of a bank, and how to read them.
type Cells struct {
	Quick           []uint32
	Spans           []Span
	AliasMask, Safe uint32
}

const (
	// fewToCompare is the greatest k for the assembly, which compares each item with all the earlier ones.
	fewToCompare = 48

	// fewToStamp is the most items that a table may have for the portable loop.
	fewToStamp = 1024
)

// Distinct draws k different items from each of one or more tables, which must be in range.
// It stops at an element that its rounds do not complete, that has a marked word, or
// for which the words run out. It returns how many elements came before that, and how
// many words those used. It takes up to a chunk of words, and declines some k and
// tables altogether, so its caller must be able to draw any element.
func Distinct(items *[ChunkSize + Round]uint32, k int, c *Cells, tables, words []uint32) (done, used int) {
	words = words[:min(len(words), ChunkSize)&^(Round-1)]
	race.Read(c.Spans[:1])
	if kernel.AMD64 && kernel.HasAVX512() && k > Round && k <= fewToCompare {
		return distinctAVX512(&items[0], k, c, tables, words)
	} else if kernel.AMD64 && kernel.HasVector() && k <= fewToCompare {
		return distinctAVX2(&items[0], k, c, tables, words)
	} else if c.Spans[tables[0]].Size > fewToStamp {
		return 0, 0 // before the stamps are cleared for nothing
	}
	var stamps [fewToStamp]uint8 // the last element to draw each item
	for _, table := range tables {
		s := c.Spans[table]
		if k > int(s.Size) || s.Size > fewToStamp || k > len(words)-used {
			break
		}
		n := distinctGeneric(items[done*k:][:k], c, s, words[used:], &stamps, uint8(done+1))
		if n == 0 {
			break
		}
		done, used = done+1, used+(n+Round-1)&-Round
	}
	return done, used
}

// distinctGeneric draws one element, and returns how many words it read, or 0 to stop.
func distinctGeneric(items []uint32, c *Cells, s Span, words []uint32, stamps *[fewToStamp]uint8, stamp uint8) int {
	quick, n, have := unsafe.Pointer(&c.Quick[s.Start]), uint64(s.Size), 0
	_ = *stamps
	for i, word := range words {
		product := uint64(word) * n // so the column is below n
		cell := *(*uint32)(unsafe.Add(quick, 4*(product>>32)))
		past := uint64(uint32(product)) - uint64(cell)
		if uint32(product) > c.Safe || uint32(past) > c.Safe || i&-Round >= Round*FreeRounds+Round/2*have {
			break
		}
		// The compiler would make a condition a branch, since the item is an index.
		item := cell & c.AliasMask
		item ^= (item ^ uint32(product>>32)) & uint32(past>>32)
		items[have] = item
		if stamps[item%fewToStamp] != stamp {
			have++
		}
		if stamps[item%fewToStamp] = stamp; have == len(items) {
			return i + 1
		}
	}
	return 0
}

// newLanes[repeats] lists the lanes whose bits are clear, a byte for each, and then lane
// 0. The assembly reads it, and newCounts.
//
//nolint:unused // the assembly reads it
var newLanes, newCounts = func() (lists [1 << Round]uint64, counts [1 << Round]uint32) {
	for repeats := range lists {
		fresh := ^uint8(repeats)
		lists[repeats], counts[repeats] = setLanes[fresh], uint32(bits.OnesCount8(fresh))
	}
	return lists, counts
}()

//go:noescape
func distinctAVX2(items *uint32, k int, c *Cells, tables, words []uint32) (done, used int)

//go:noescape
func distinctAVX512(items *uint32, k int, c *Cells, tables, words []uint32) (done, used int)
