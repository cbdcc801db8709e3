package plan

import (
	"math"
	"sort"
)

// Rise counts an attempt.
func (t *Track) Rise(counters []int64) {
	if counters[t.Slot] < math.MaxInt64 {
		counters[t.Slot]++
	}
}

// Reset applies a hit.
func (t *Track) Reset(counters []int64) {
	counters[t.Slot] = 0
	for _, other := range t.Resets {
		counters[other] = 0
	}
}

// Forces reports whether the attempt after counter misses is forced.
func (t *Track) Forces(counter int64) bool { return t.Hard > 0 && counter >= t.Hard-1 }

// FirstEffect returns the least counter at which the track may have an effect.
func (t *Track) FirstEffect() int64 {
	first := int64(math.MaxInt64)
	if t.PRD {
		return 0
	}
	if t.Hard > 0 {
		first = t.Hard - 1
	}
	if len(t.Ramp) > 0 {
		first = min(first, t.Ramp[0].From-1)
	}
	return first
}

// Added returns what the ramps add at the attempt after counter misses.
func (t *Track) Added(counter int64) float64 {
	started := sort.Search(len(t.Ramp), func(i int) bool { return t.Ramp[i].From-1 > counter })
	if started == 0 {
		return 0
	}
	r := &t.Ramp[started-1]
	return r.Before + float64((float64(counter-(r.From-1))+1)*r.Add)
}

// Effective returns the chance or weight of an entry with a track, at the
// attempt after counter misses. The base is its Candidate.Value.
// It takes no account of Track.Hard.
func (e *Entry) Effective(base float64, counter int64) float64 {
	var value float64
	if e.Track.PRD {
		value = float64((float64(counter) + 1) * e.PRD)
	} else if added := e.Track.Added(counter); added > 0 {
		value = base + added
	} else {
		return base
	}
	// Steps that add up to 100% must be certain, however they were rounded.
	if !e.Weighted && value > 1-0x1p-50 {
		return 1
	}
	return clamp(value, e.most())
}
