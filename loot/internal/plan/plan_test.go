package plan

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSolvePRD(t *testing.T) {
	assert.InDelta(t, 0.084744091852317, SolvePRD(0.25), 1e-15)
	assert.Zero(t, SolvePRD(0))
	assert.Equal(t, 1.0, SolvePRD(1))
	assert.InEpsilon(t, 2-1/0.8, SolvePRD(0.8), 1e-15) // two attempts at most
	assert.InEpsilon(t, math.Pi/2*1e-24, SolvePRD(1e-12), 1e-11)
	assert.InEpsilon(t, math.Pi/2*1e-300, SolvePRD(MinPRD), 1e-11)

	// These lie on both sides of the switch to the series.
	for _, rate := range []float64{0.999, 0.5, 0.05, 0.0081, 0.008, 0.0079, 1e-3, 1e-5} {
		c, attempts := SolvePRD(rate), 0.0
		for a, missed := 1.0, 1.0; missed > 1e-25; a++ {
			attempts += a * missed * min(1, a*c)
			missed *= 1 - min(1, a*c)
		}
		assert.InEpsilon(t, rate, 1/attempts, 1e-11)
	}
}

// Seeded rolls depend on every bit of C.
func TestSolvePRDIsTheSameEverywhere(t *testing.T) {
	for rate, want := range map[float64]uint64{
		0.25: 0x3fb5b1c9ef08f09c, 0.01: 0x3f2473e3ecd51672, 1e-3: 0x3eba560672777424, 1e-12: 0x3afe6234e81027ed,
	} {
		assert.Equal(t, want, math.Float64bits(SolvePRD(rate)), rate)
	}
}

func TestShares(t *testing.T) {
	yes := Value{Const: 1}
	chance := func(p float64, track *Track) Entry { return Entry{When: yes, Value: Value{Const: p}, Track: track} }
	weight := func(w float64, track *Track) Entry {
		return Entry{When: yes, Value: Value{Const: w}, Track: track, Weighted: true}
	}
	// Both counters are 4, so this is attempt 5.
	notDue, due, alsoDue := &Track{Hard: 6}, &Track{Slot: 1, Hard: 5}, &Track{Hard: 2}
	ramp := &Track{Ramp: []Ramp{{From: 4, Add: 0.25}}}
	for name, c := range map[string]struct {
		mode    Mode
		entries []Entry
		want    []float64 // then none
	}{
		"chances before weights":  {Pick, []Entry{weight(3, nil), chance(0.5, nil), weight(1, nil)}, []float64{0.375, 0.5, 0.125, 0}},
		"no weight left":          {Pick, []Entry{chance(0.25, nil), weight(0, nil)}, []float64{0.25, 0, 0.75}},
		"earlier chances first":   {Pick, []Entry{chance(0.25, ramp), chance(0.5, nil), weight(1, nil)}, []float64{0.75, 0.25, 0, 0}},
		"ramp on a weight":        {Pick, []Entry{weight(0.5, ramp), weight(3, nil)}, []float64{0.25, 0.75, 0}},
		"huge weights":            {Pick, []Entry{weight(1.5e308, nil), weight(1.5e308, nil)}, []float64{0.5, 0.5, 0}},
		"forced beats no track":   {Pick, []Entry{chance(0.5, nil), weight(99, nil), weight(0, due)}, []float64{0, 0, 1, 0}},
		"forced beats a weight":   {Pick, []Entry{weight(9, notDue), chance(0, due)}, []float64{0, 1, 0}},
		"forced beats later tier": {Pick, []Entry{chance(0, due), chance(0.5, notDue)}, []float64{1, 0, 0}},
		"higher tier keeps":       {Pick, []Entry{chance(0.25, notDue), chance(0.5, nil), weight(1, due)}, []float64{0.25, 0, 0.75, 0}},
		"earlier forced wins":     {Pick, []Entry{weight(1, alsoDue), chance(0.5, due)}, []float64{1, 0, 0}},
		"first":                   {First, []Entry{chance(0.5, nil), chance(0.5, nil)}, []float64{0.5, 0.25, 0.25}},
		"first, forced":           {First, []Entry{chance(1, nil), chance(0.25, notDue), chance(0, due)}, []float64{0, 0.25, 0.75, 0}},
		"all":                     {All, []Entry{chance(0.75, ramp), chance(0, due), chance(0.5, nil)}, []float64{1, 1, 0.5, 0}},
	} {
		g := Group{Mode: c.mode, Entries: c.entries}
		there, err := g.Open(nil, nil)
		require.NoError(t, err)
		none := g.Shares(there, []int64{4, 4})
		var got []float64
		for _, c := range there {
			got = append(got, c.Share)
		}
		assert.Equal(t, c.want, append(got, none), name)
	}
}

func TestAdvanceRisesBeforeItResets(t *testing.T) {
	g := Group{Mode: All, Entries: []Entry{
		{Track: &Track{Slot: 0, Resets: []int{1}}}, {Track: &Track{Slot: 1, Resets: []int{2}}}, {Track: &Track{Slot: 2}}, {Track: &Track{Slot: 3}}, {Track: &Track{Slot: 4}},
	}}
	counters := []int64{5, 5, 5, math.MaxInt64, 5}
	g.Advance([]Candidate{{Index: 0}, {Index: 1}, {Index: 2}, {Index: 3}}, []int{0}, counters)
	assert.Equal(t, []int64{0, 0, 6, math.MaxInt64, 5}, counters)
}
