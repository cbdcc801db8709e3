package rows

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestARankingDrawsUpToAnyRank(t *testing.T) {
	r := Ranking{Items: make([]int32, 6), Sums: []float64{4, 0, 1, 8, 2, 1}}
	r.Items = r.Items[:r.Rank()]
	require.Equal(t, []int32{2, 5, 4, 0, 3}, r.Items)
	for u, item := range map[float64]int32{0: 2, 0.06: 2, 0.0625: 5, 0.125: 4, 0.49: 0, 0.5: 3, 1: 3} {
		require.Equal(t, item, r.Draw(u), u)
	}
	r.Items = r.Items[:3]
	require.EqualValues(t, 5, r.Draw(0.49))
	require.EqualValues(t, 4, r.Draw(1))
}
