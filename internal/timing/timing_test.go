package timing

import (
	"encoding/xml"
	"math"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOneSlowRoundIsNotNoise(t *testing.T) {
	steady := Result{Rounds: []float64{100, 900, 98, 104, 97}}
	assert.Equal(t, 100.0, steady.Median())
	assert.InDelta(t, 0.04, steady.Spread(), 1e-12)
	assert.False(t, steady.Noisy())
	assert.True(t, Result{Rounds: []float64{100, 200, 98, 210, 97}}.Noisy())
}

func TestSpeedupAgreesWithTheMedians(t *testing.T) {
	// Round by round, the middle ratio would be 3.
	ours, theirs := Result{Rounds: []float64{1, 1, 4}}, Result{Rounds: []float64{3, 8, 9}}
	assert.Equal(t, 8.0, ours.Speedup(theirs))
	// 10.049 is printed as 10.0, and 19.04 as 19.0.
	assert.Equal(t, "1.90", Ratio(Result{Rounds: []float64{10.049}}, Result{Rounds: []float64{19.04}}))
}

func TestFigures(t *testing.T) {
	for x, want := range map[float64]string{0.05231: "0.0523", 0.4444: "0.444", 1.894: "1.89", 24.44: "24.4", 3422: "3422"} {
		assert.Equal(t, want, Figure(x))
	}
	for n, want := range map[int]string{100: "100", 1000: "1e3", 1024: "1024", 5000: "5000", 1e7: "1e7"} {
		assert.Equal(t, want, Short(n))
	}
}

func TestEveryGoroutineRunsWithinTheSetting(t *testing.T) {
	var set atomic.Bool
	var runs [3]int
	count := func(i int) func() {
		return func() {
			if set.Load() {
				runs[i]++
			} else {
				runs[i] = math.MinInt
			}
		}
	}
	race := NewRace([]Case{{Ops: 1, Run: count(0), Others: []func(){count(1), count(2)}, Around: func(runs func()) {
		set.Store(true)
		runs()
		set.Store(false)
	}}}, time.Millisecond)
	race.Round()
	assert.Len(t, race.Results[0].Rounds, 1)
	assert.Positive(t, runs[0])
	assert.Equal(t, [3]int{runs[0], runs[0], runs[0]}, runs)
}

func TestChartMarksTheCachesInRange(t *testing.T) {
	rivals := []Result{{"<ours>", []float64{1, 2, 3}}, {"theirs", []float64{5}}}
	svg := Chart{
		Sizes: []int{10, 1e6}, Results: [][]Result{rivals, rivals},
		Caches: Machine{L1: 32 << 10, L2: 1 << 20, L3: 32 << 20}.Caches(4),
	}.SVG()
	var parsed struct {
		Text []string `xml:"text"`
	}
	require.NoError(t, xml.Unmarshal([]byte(svg), &parsed))
	assert.Subset(t, parsed.Text, []string{"<ours>", "theirs", "10", "1e6", "L1, 32 KiB", "L2, 1 MiB"})
	assert.NotContains(t, parsed.Text, "L3, 32 MiB")
	assert.NotContains(t, svg, "NaN")
}
