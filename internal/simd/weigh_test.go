//go:build linux || darwin

package simd

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestWeighedLogitsStayInBounds(t *testing.T) {
	betweenGuards(t, func(t *testing.T, f fence) {
		for _, n := range runLengths {
			logits, dst := f.logits(n), fenced[float32](f, n+Slack)
			logits[f.IntN(n)] = minusInf
			for _, temperature := range []float32{0.2, 3} {
				Weigh(dst, logits, -2, temperature)
				for i, logit := range logits {
					if want := Weight(logit, -2, temperature); dst[i] != want {
						require.Equal(t, want, dst[i], "%d of %d", i, n)
					}
				}
			}
		}
	})
}
