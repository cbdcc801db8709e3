//go:build linux || darwin

package simd

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestMaskedRowsStayInBounds(t *testing.T) {
	const rows = 9
	betweenGuards(t, func(t *testing.T, f fence) {
		for width := 1; width <= 64; width += 1 + width/17*6 {
			spans := fenced[Span](f, 3)
			copy(spans, []Span{{uint32(width), 5}, {0, 0}, {uint32(width / 2), 70}})
			weights, dst := fencedWeights[float32](f, 70+64), fenced[float32](f, rows*width+Slack)
			tables, allowed, want := fenced[uint32](f, rows), fenced[uint64](f, rows), make([]float32, rows*width)
			for i := range rows {
				tables[i], allowed[i] = uint32(i%3), f.Uint64()
				for j := range int(spans[i%3].Size) {
					want[i*width+j] = weights[int(spans[i%3].Start)+j] * float32(allowed[i]>>j&1)
				}
			}
			MaskRows(dst, width, weights, spans, tables, allowed)
			require.Equal(t, want, dst[:len(want)], width)
		}
	})
}
