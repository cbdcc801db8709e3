package kernel

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// Pages are dropped, so a slip in their bounds would wipe the array's neighbours.
func TestHugePagesSpareTheMemoryAround(t *testing.T) {
	const cells, margin = 5 << 20, 1 << 20
	memory := make([]uint32, cells+2*margin)
	for _, start := range []int{margin, margin - 1, margin / 3} {
		for i := range memory {
			memory[i] = 1
		}
		zeros := memory[start:][:cells]
		clear(zeros)
		want := slices.Clone(memory)
		AskForHugePages(zeros)
		require.True(t, slices.Equal(want, memory), "from cell %d", start)
	}
}
