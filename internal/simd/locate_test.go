//go:build linux || darwin

package simd

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestLocatedValuesStayInBounds(t *testing.T) {
	betweenGuards(t, func(t *testing.T, f fence) {
		for _, n := range []int{1, Block - 1, Block} {
			requireLocated(t, f, fenced[float32](f, n))
			requireLocated(t, f, fenced[float64](f, n))
		}
	})
}

// requireLocated aims at both ends of each value. Whole numbers add up exactly in any order.
func requireLocated[F Float](t *testing.T, f fence, values []F) {
	for i := range values {
		values[i] = F(1 + f.IntN(1000))
	}
	const start = 7.0
	running := start
	for i, value := range values {
		next := running + float64(value)
		for _, target := range []float64{running, math.Nextafter(next, 0)} {
			at, before, with := Locate(values, start, target)
			require.Equal(t, [3]float64{float64(i), running, next}, [3]float64{float64(at), before, with})
		}
		running = next
	}
	none, _, _ := Locate(values, start, running)
	require.Equal(t, len(values), none)

	// A search leaves stale values after its own.
	for i := len(values) - 1; i > 0; i-- {
		running -= float64(values[i])
		values[i] = F(nan32)
		at, _, with := Locate(values, start, running-1)
		require.Equal(t, [2]float64{float64(i - 1), running}, [2]float64{float64(at), with})
	}
}
