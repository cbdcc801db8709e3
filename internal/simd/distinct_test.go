//go:build linux || darwin

package simd

import (
	"math"
	"math/bits"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// halves returns two tables of a size. Each column gives its own item below one half,
// and above that an alias, which differs between the tables.
func halves(f fence, size int) *Cells {
	c := &Cells{Quick: fenced[uint32](f, 2*size), Spans: fenced[Span](f, 2), AliasMask: 1<<bits.Len(uint(size-1)) - 1}
	c.Safe = -uint32(size) - c.AliasMask - 1
	c.Spans[0], c.Spans[1] = Span{Size: uint32(size)}, Span{Size: uint32(size), Start: uint32(size)}
	for i := range c.Quick {
		c.Quick[i] = 1<<31 + uint32((i+1+i/size)%size)
	}
	return c
}

// plainDistinct is what Distinct must do: it stops only where it has to.
func plainDistinct(k int, c *Cells, tables, words []uint32) (items []uint32, used int) {
	for _, table := range tables {
		s, at, own := c.Spans[table], used, []uint32{}
		for rounds := 0; len(own) < k; rounds, at = rounds+1, at+Round {
			if k > int(s.Size) || 2*(rounds-FreeRounds) >= len(own) || at+Round > len(words) {
				return items, used
			}
			for _, word := range words[at:][:Round] {
				item, coin := bits.Mul32(word, s.Size)
				cell := c.Quick[s.Start+item]
				if len(own) < k && max(coin, coin-cell) > c.Safe {
					return items, used
				}
				if coin >= cell {
					item = cell & c.AliasMask
				}
				if len(own) < k && !slices.Contains(own, item) {
					own = append(own, item)
				}
			}
		}
		items, used = append(items, own...), at
	}
	return items, used
}

func TestDistinctStaysInBounds(t *testing.T) {
	betweenGuards(t, func(t *testing.T, f fence) {
		items, tables := &fenced[[ChunkSize + Round]uint32](f, 1)[0], fenced[uint32](f, 20)
		for _, size := range []int{8, 12, 32, 33, 64, 65, fewToStamp} {
			c := halves(f, size)
			for _, length := range []int{7, 8, 15, 16, 100, ChunkSize} {
				words := fenced[uint32](f, length)
				for trial, k := range slices.Repeat([]int{1, 3, 8, 9, 12, 16, 17, 30, 48}, 3) {
					for i := range tables {
						tables[i] = f.Uint32N(2)
					}
					for i := range words {
						// Runs of one word make the rounds run out.
						if words[i] = f.Uint32(); i > 0 && f.IntN(1+trial/9*trial/9*3) > 0 {
							words[i] = words[i-1]
						}
					}
					if trial%2 == 1 { // marked, in either way
						words[f.IntN(length)&^(Round-1)] = []uint32{math.MaxUint32, 1<<31/uint32(size) - 1}[f.IntN(2)]
					}
					want, wantUsed := plainDistinct(k, c, tables, words)
					done, used := Distinct(items, k, c, tables, words)
					require.True(t, slices.Equal(want, items[:done*k]), "%d of %d, %d words", k, size, length)
					require.Equal(t, wantUsed, used)
				}
			}
		}
	})
}
