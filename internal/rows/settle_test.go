package rows

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/reference"
)

// The edge is at 1/3, and the further values are given, so each depth is reached.
func TestARowReadsOnlyTheValuesItNeeds(t *testing.T) {
	row := []float64{1, 2}
	for seed := range uint64(50) {
		got, want := reference.NewStream(seed, 0), reference.NewStream(seed, 0)
		more := func(int, int) uint64 { return got.Side.Uint64() }
		item, ok := settle(row, math.MaxUint32/3, 0, more)
		require.True(t, ok)
		require.Equal(t, reference.Row(row, math.MaxUint32/3, want.Side.Uint64), item)
		require.Equal(t, want.Side, got.Side)

		// These weights put edges on and around the start of that U, to the last bit.
		stream := reference.NewStream(seed, 0).Side
		a, b, c := stream.Uint64(), stream.Uint64(), stream.Uint64()
		var deep []float64
		for i, value := range []uint64{7, a >> 32, a << 32 >> 32, b >> 32, b << 32 >> 32, c >> 32, c << 32 >> 32}[:1+seed%7] {
			deep = append(deep, math.Ldexp(float64(value), -32*(i+1)))
		}
		for i, w := range deep { // and the rest of 1
			deep = append(deep, math.Ldexp(math.MaxUint32, -32*(i+1))-w)
		}
		deep = append(deep, math.Ldexp(1, -16*len(deep)))
		got, want = reference.NewStream(seed, 0), reference.NewStream(seed, 0)
		item, _ = settle(deep, 7, 0, more)
		require.Equal(t, reference.Row(deep, 7, want.Side.Uint64), item)
		require.Equal(t, want.Side, got.Side)
	}
}
