//go:build linux || darwin

package simd

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestArgMaxesStayInBounds(t *testing.T) {
	betweenGuards(t, func(t *testing.T, f fence) {
		for _, width := range append([]int{2*peakPiece + 70}, runLengths...) {
			rows := min(43, 3+6000/width)
			logits, items := f.logits(rows*width), fenced[uint32](f, rows)
			for i := range rows {
				switch row := logits[i*width:][:width]; f.IntN(5) {
				case 0:
					copy(row, slices.Repeat([]float32{minusInf}, width))
				case 1:
					row[f.IntN(width)], row[f.IntN(width)] = 7, 7
				case 2:
					row[width-1] = 7
				case 3:
					row[f.IntN(width)], row[width-1] = float32(math.Copysign(0, -1)), 0
				}
			}
			step := func() []uint32 {
				clear(items)
				return slices.Clone(items[:ArgMax(items, logits, width)])
			}
			require.Len(t, step(), rows)
			requireAsPortable(t, step, width)
			for _, bad := range []float32{nan32, -nan32, inf32} {
				i := f.IntN(len(logits))
				logits[i] = bad
				require.Len(t, step(), i/width)
				logits[i] = 0
			}
		}
	})
}
