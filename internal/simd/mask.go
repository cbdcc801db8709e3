package simd

import (
	"unsafe"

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

// keep[bits] has all bits set in element j if bit j is set.
var keep = func() (masks [16][4]uint32) {
	for bits := range masks {
		for j := range masks[bits] {
			masks[bits][j] = -uint32(bits >> j & 1)
		}
	}
	return masks
}()

// maskRowsGeneric takes eight weights a turn, since loops are slow in WebAssembly.
// Like the assembly, it trusts its caller for the room past a row.
func maskRowsGeneric(dst []float32, width int, weights []float32, spans []Span, tables []uint32, allowed []uint64) {
	type eight = [8]uint32
	allowed, dst = allowed[:len(tables)], dst[:len(tables)*width+8]
	row := unsafe.Pointer(&dst[0])
	for i, table := range tables {
		s := spans[table]
		mask, from := allowed[i]&lowBits[s.Size], unsafe.Pointer(&weights[s.Start])
		for j := 0; ; mask >>= 8 {
			d, w, k := (*eight)(unsafe.Add(row, 4*j)), (*eight)(unsafe.Add(from, 4*j)), &keep[mask&15]
			d[0] = w[0] & k[0]
			d[1] = w[1] & k[1]
			d[2] = w[2] & k[2]
			d[3] = w[3] & k[3]
			if width <= 4 {
				break
			}
			k = &keep[mask>>4&15]
			d[4] = w[4] & k[0]
			d[5] = w[5] & k[1]
			d[6] = w[6] & k[2]
			d[7] = w[7] & k[3]
			if j += 8; j >= width {
				break
			}
		}
		row = unsafe.Add(row, 4*width)
	}
}

//go:noescape
func maskRowsAVX512(dst *float32, width int, weights *float32, spans *Span, tables []uint32, allowed *uint64)

//go:noescape
func maskRowsAVX2(dst *float32, width int, weights *float32, spans *Span, tables []uint32, allowed *uint64)

//go:noescape
func maskRowsNEON(dst *float32, width int, weights *float32, spans *Span, tables []uint32, allowed *uint64)
