package markov

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func exact(t *testing.T, want, got float64) {
	t.Helper()
	assert.InEpsilon(t, want, got, 1e-10)
}

// stationary solves the chain that has the given arcs out of each node.
func stationary(t *testing.T, n int, arcs func(node int) []arc) (x []float64) {
	require.NoError(t, Try(func() {
		g := newGraph(NewBudget(t.Context()), n)
		for node := range n {
			g.rank[node] = uint64(node)
			for _, a := range arcs(node) {
				g.add(int32(node), a.node, a.p)
			}
		}
		x = g.stationary()
		Normalize(x, x)
	}))
	return x
}

func TestStationaryBeyondTheRangeOfFloats(t *testing.T) {
	// Each node is nine times as likely as the one before: 1e954 in all.
	const n = 1000
	x := stationary(t, n, func(i int) []arc { return []arc{{int32(min(i+1, n-1)), 0.9}, {int32(max(i-1, 0)), 0.1}} })
	for below := range 250 {
		exact(t, 8.0/9*math.Pow(9, -float64(below)), x[n-1-below])
	}

	x = stationary(t, 2, func(i int) []arc { return []arc{{int32(1 - i), []float64{1, 1e-250}[i]}} })
	exact(t, 1e-250, x[0])
}

// Sweeps stand still at once on two halves that hardly meet, long before the
// halves have their right shares.
func TestStationaryIsNotFooledBySlowMixing(t *testing.T) {
	const half = 160
	r := rand.New(rand.NewPCG(1, 1))
	shifts := r.Perm(half)[:6]
	x := stationary(t, 2*half, func(i int) (arcs []arc) {
		for _, shift := range shifts {
			arcs = append(arcs, arc{int32(i/half*half + (i+shift)%half), 1.0 / 6})
		}
		return append(arcs, arc{int32((i + half) % (2 * half)), []float64{3e-20, 1e-20}[i/half]})
	})
	for i, p := range x {
		exact(t, []float64{0.25, 0.75}[i/half]/half, p)
	}
}
