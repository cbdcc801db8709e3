//go:build linux || darwin

package planes_test

import (
	"slices"
	"testing"

	"github.com/alias/alias/internal/kerneltest"
	"github.com/alias/alias/internal/planes"
	"github.com/alias/alias/internal/simd"
)

// guard moves b's cells and spans against pages that fault when touched.
func (b *bank) guard(t *testing.T, atEnd bool) {
	n := len(b.accept)
	b.cells.Quick = kerneltest.Moved(t, b.cells.Quick[:(n+15)&^15], atEnd)[:n]
	b.spans = kerneltest.Moved(t, b.spans, atEnd)
}

func TestTablesStayInBounds(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		for _, n := range []int{3, 17, 64, 80, 129, 256} {
			for _, test := range []func(*testing.T, *bank){tableInBounds[uint8], tableInBounds[uint16], tableInBounds[uint32], tableInBounds[uint64]} {
				test(t, bankOf(t, n))
			}
		}
	})
}

func tableInBounds[E simd.Unsigned](t *testing.T, table *bank) {
	itemMemory, wordMemory := kerneltest.Guarded[E](t, chunkSize), kerneltest.Guarded[uint32](t, chunkSize)
	copy(wordMemory, table.marginWords(0))
	for _, atEnd := range []bool{false, true} {
		table.guard(t, atEnd)
		for length := chunkSize; length >= chunkSize-32 && suitsTable(len(table.accept), length); length-- {
			var m simd.Marks
			words, items := kerneltest.Against(wordMemory, length, atEnd), kerneltest.Against(itemMemory, length, atEnd)
			planes.Guess(&table.cells, words, simd.IntsOf(items), &m)
			for i, word := range words {
				requireSureOrNear(t, table, 0, word, items[i], isMarked(&m, i))
			}
		}
	}
}

func TestBanksStayInBounds(t *testing.T) {
	skipWithoutBanks(t)
	banks := banksAtBounds(t)
	for tables := 1; tables < 64; tables += 3 { // the spans are loaded eight at a time
		banks = append(banks, bankOf(t, slices.Repeat([]int{2}, tables)...))
	}
	for _, b := range banks {
		for _, atEnd := range []bool{false, true} {
			if b.guard(t, atEnd); b.suitsPlanes() {
				bankInBounds[uint8](t, b, atEnd)
				bankInBounds[uint64](t, b, atEnd)
			}
		}
	}
}

func bankInBounds[E simd.Unsigned](t *testing.T, b *bank, atEnd bool) {
	which := kerneltest.Moved(t, slices.Repeat([]int{0, b.Len() - 1}, chunkSize/2), atEnd)
	words, items := (*simd.Chunk)(kerneltest.Moved(t, make([]uint32, chunkSize), atEnd)), kerneltest.Moved(t, make([]E, chunkSize), atEnd)
	lanes := &kerneltest.Moved(t, []planes.Lanes{{{1, 2, 3, 4, 5, 6, 7, 8}}}, atEnd)[0]
	var m simd.Marks
	planes.GenerateAndGuessBank(&b.cells, b.spans, simd.IntsOf(which), lanes, words, simd.IntsOf(items), 1, &m)

	m = simd.Marks{}
	tables := (*simd.Chunk)(kerneltest.Moved(t, converted[uint32](which), atEnd))
	planes.GuessBank(&b.cells, b.spans, tables, words, simd.IntsOf(items), &m)
	for i, word := range words {
		requireSureOrNear(t, b, which[i], word, items[i], isMarked(&m, i))
	}
}
