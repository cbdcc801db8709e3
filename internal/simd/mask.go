package simd

import (
	"math"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// A Span is where one table lies among many. The assembly loads it whole.
type Span struct{ Size, Start uint32 }

// MaskRows writes a row of the given width for each table: the weights of its
// allowed items, and zeros. There must be a table. It may write up to [Slack]
// elements more, and reads up to 64 weights from a table's start.
func MaskRows(dst []float32, width int, weights []float32, spans []Span, tables []uint32, allowed []uint64) {
	race.Read(weights[:1])
	race.Read(allowed[:len(tables)])
	if kernel.AMD64 && kernel.HasAVX512() {
		maskRowsAVX512(&dst[0], width, &weights[0], &spans[0], tables, &allowed[0])
	} else if kernel.AMD64 && kernel.HasVector() {
		maskRowsAVX2(&dst[0], width, &weights[0], &spans[0], tables, &allowed[0])
	} else if kernel.ARM64 && kernel.HasVector() {
		maskRowsNEON(&dst[0], width, &weights[0], &spans[0], tables, &allowed[0])
	} else {
		maskRowsGeneric(dst, width, weights, spans, tables, allowed)
	}
}

func maskRowsGeneric(dst []float32, width int, weights []float32, spans []Span, tables []uint32, allowed []uint64) {
	for i, table := range tables {
		s := spans[table]
		mask, row := allowed[i]&lowBits[s.Size], dst[i*width:][:width]
		for j, w := range weights[s.Start:][:width] {
			row[j] = math.Float32frombits(math.Float32bits(w) & -uint32(mask&1))
			mask >>= 1
		}
	}
}

//go:noescape
func maskRowsAVX512(dst *float32, width int, weights *float32, spans *Span, tables []uint32, allowed *uint64)

//go:noescape
func maskRowsAVX2(dst *float32, width int, weights *float32, spans *Span, tables []uint32, allowed *uint64)

//go:noescape
func maskRowsNEON(dst *float32, width int, weights *float32, spans *Span, tables []uint32, allowed *uint64)
