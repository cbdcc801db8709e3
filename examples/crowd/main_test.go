package main

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAnyNumberOfWorkers(t *testing.T) {
	want, err := simulate(4, 1)
	require.NoError(t, err)
	require.Contains(t, want, len(states)-1, "nobody has got as far as fleeing")
	for _, workers := range []int{2, 7, 100} {
		got, err := simulate(4, workers)
		require.NoError(t, err)
		require.True(t, slices.Equal(want, got), "%d workers", workers)
	}
}
