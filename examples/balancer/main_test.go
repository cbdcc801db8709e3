package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTrafficFollowsSpeed(t *testing.T) {
	var b balancer
	require.NoError(t, b.add("a"))
	require.NoError(t, b.add("b"))
	latency := map[string]time.Duration{"a": 10 * time.Millisecond}
	for _, phase := range []struct {
		latency time.Duration
		share   float64
	}{{10 * time.Millisecond, 0.5}, {90 * time.Millisecond, 0.1}, {10 * time.Millisecond, 0.5}} {
		latency["b"] = phase.latency
		shares, err := serve(&b, latency)
		require.NoError(t, err)
		// The draws are not seeded, but this is over ten standard deviations.
		assert.InDelta(t, phase.share, shares["b"], 0.03)
		assert.InDelta(t, 1-phase.share, shares["a"], 0.03)
	}
}

func TestRemovedBackendGetsNothing(t *testing.T) {
	var b balancer
	require.NoError(t, b.add("a"))
	require.NoError(t, b.add("b"))
	b.remove("a")
	require.NoError(t, b.observe("a", time.Millisecond), "a request that was in flight")
	shares, err := serve(&b, map[string]time.Duration{"b": 0})
	require.NoError(t, err)
	assert.Equal(t, map[string]float64{"b": 1}, shares)

	b.remove("b")
	_, err = b.pick()
	assert.ErrorIs(t, err, errNoBackend)
}
