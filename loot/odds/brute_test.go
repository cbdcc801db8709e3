package odds

import (
	"maps"
	"math"
	"slices"
)

// This file is a second reading of the loot format, for the property test. It
// shares no code with the roller or the odds: it lists every way that a roll can go.

const (
	specItems  = 4
	specTracks = 3
	specBoxes  = 2
	specWidth  = 4 // the most entries of a group
)

// specTargets are the items of each id and tag, as bitmaps.
var specTargets = []specTarget{{"item0", 1}, {"item1", 2}, {"item2", 4}, {"item3", 8}, {"tag:low", 3}, {"tag:odd", 10}}

type specTarget struct {
	name  string
	items uint8
}

func (t specTarget) in(w world) (count int) {
	for item, n := range w.drops {
		count += int(n) * int(t.items>>item&1)
	}
	return count
}

// Chances are in per cent, which keeps their sums exact.
type spec struct {
	tracks [specTracks]specTrack
	tables []specTable // each names only later ones
}

type specTrack struct {
	ramp   map[int]float64
	hard   int
	resets []int
	prd    bool
}

type specTable struct {
	chance float64
	groups []specGroup
}

type specGroup struct {
	mode    string
	box     int // from 1; the entries' values are then their copies
	refill  bool
	unique  bool
	absent  bool
	chance  float64
	rolls   [2]int
	entries []specEntry
}

type specEntry struct {
	item, from, track int // -1 for none
	weighted, absent  bool
	value             float64
	count             [2]int
}

// counters hold the misses on each track, then the tickets taken of each entry of each box.
type counters [specTracks + specBoxes*specWidth]int8

func (c *counters) takenFrom(box int) []int8 { return c[specTracks+(box-1)*specWidth:][:specWidth] }

// A world is how far one possible roll has come.
type world struct {
	counters counters
	drops    [specItems]int16
	taken    uint8 // entries of the current group
}

type worlds map[world]float64

type brute struct {
	*spec
	highest counters // higher counters are stored as these
	rolled  map[bruteKey]worlds
	prd     map[float64]float64
	steps   int
}

type bruteKey struct {
	table    int
	counters counters
}

// tooLong says that the listing was given up, and its results are void.
func (b *brute) tooLong() bool { return b.steps > 150_000 }

func (w worlds) add(p float64, other worlds) {
	for k, q := range other {
		if p > 0 {
			w[k] += p * q
		}
	}
}

func (b *brute) then(from worlds, step func(world) worlds) worlds {
	to := worlds{}
	for w, p := range from {
		if b.tooLong() {
			break
		}
		after := step(w)
		b.steps += len(after)
		to.add(p, after)
	}
	return to
}

func (b *brute) repeat(from worlds, times [2]int, step func(world) worlds) worlds {
	to := worlds{}
	for n := 0; n <= times[1]; n++ {
		if n > 0 {
			from = b.then(from, step)
		}
		if n >= times[0] {
			to.add(1/float64(times[1]-times[0]+1), from)
		}
	}
	return to
}

func maybe(chance float64, yes, no worlds) worlds {
	to := worlds{}
	to.add(chance/100, yes)
	to.add((100-chance)/100, no)
	return to
}

func (b *brute) table(index int, start counters) worlds {
	if known, ok := b.rolled[bruteKey{index, start}]; ok {
		return known
	}
	t := b.tables[index]
	now := worlds{{counters: start}: 1}
	for _, g := range t.groups {
		if g.absent {
			continue
		}
		after := b.repeat(now, g.rolls, func(w world) worlds { return b.roll(g, w) })
		after = b.then(after, func(w world) worlds { w.taken = 0; return worlds{w: 1} })
		now = maybe(g.chance, after, now)
	}
	now = maybe(t.chance, now, worlds{{counters: start}: 1})
	b.rolled[bruteKey{index, start}] = now
	return now
}

// value returns an entry's chance or weight at this attempt, and whether it is forced.
func (b *brute) value(e specEntry, c counters) (float64, bool) {
	if e.track < 0 {
		return e.value, false
	}
	t, attempt, value := b.tracks[e.track], int(c[e.track])+1, e.value
	if t.prd {
		value = float64(attempt) * b.prdConstant(e.value)
	}
	step := 0.0
	for a := 1; a <= attempt; a++ {
		if s, ok := t.ramp[a]; ok {
			step = s
		}
		value += step
	}
	if !e.weighted {
		value = min(value, 100)
	}
	return value, t.hard > 0 && attempt >= t.hard
}

func (b *brute) prdConstant(rate float64) float64 {
	if _, ok := b.prd[rate]; !ok {
		lo, hi := 0.0, rate
		for range 60 {
			if mid := (lo + hi) / 2; 100/meanAttempts(func(a float64) float64 { return a * mid / 100 }) < rate {
				lo = mid
			} else {
				hi = mid
			}
		}
		b.prd[rate] = hi
	}
	return b.prd[rate]
}

// hits returns the chance of each set of entries that one roll can hit.
func (b *brute) hits(g specGroup, there []int, c counters) map[uint8]float64 {
	if g.mode == "all" {
		sets := map[uint8]float64{0: 1}
		for _, i := range there {
			chance, forced := b.value(g.entries[i], c)
			if forced {
				chance = 100
			}
			for set, p := range maps.Clone(sets) {
				sets[set], sets[set|1<<i] = p*(100-chance)/100, p*chance/100
			}
		}
		return sets
	}
	forced := slices.IndexFunc(there, func(i int) bool { _, f := b.value(g.entries[i], c); return f })
	sets, left, weights := map[uint8]float64{}, 100.0, 0.0
	for at, i := range there {
		e := g.entries[i]
		value, _ := b.value(e, c)
		switch {
		case at == forced:
			sets[1<<i] = left / 100
			return sets
		case forced >= 0 && (e.track < 0 || e.weighted):
		case e.weighted:
			weights += value
		case g.mode == "first":
			sets[1<<i], left = left*value/1e4, left*(100-value)/100
		default:
			sets[1<<i], left = min(left, value)/100, max(0, left-value)
		}
	}
	if weights == 0 {
		sets[0] = left / 100
		return sets
	}
	for _, i := range there {
		if value, _ := b.value(g.entries[i], c); g.entries[i].weighted {
			sets[1<<i] = left / 100 * value / weights
		}
	}
	return sets
}

func (b *brute) ticket(g specGroup, before world) worlds {
	var tickets []int
	for i, e := range g.entries {
		tickets = append(tickets, slices.Repeat([]int{i}, int(e.value)-int(before.counters.takenFrom(g.box)[i]))...)
	}
	if len(tickets) == 0 {
		return worlds{before: 1}
	}
	to := worlds{}
	for _, i := range tickets {
		w := before
		if w.counters.takenFrom(g.box)[i]++; len(tickets) == 1 && g.refill {
			clear(w.counters.takenFrom(g.box))
		}
		to.add(1/float64(len(tickets)), b.repeat(worlds{w: 1}, g.entries[i].count, func(w world) worlds { return b.payOne(g.entries[i], w) }))
	}
	return to
}

func (b *brute) roll(g specGroup, before world) worlds {
	if g.box > 0 {
		return b.ticket(g, before)
	}
	var there []int
	for i, e := range g.entries {
		if !e.absent && before.taken>>i&1 == 0 {
			there = append(there, i)
		}
	}
	to := worlds{}
	for set, p := range b.hits(g, there, before.counters) {
		if p == 0 {
			continue
		}
		w := before
		for _, i := range there {
			if t := g.entries[i].track; t >= 0 {
				w.counters[t] = min(w.counters[t]+1, b.highest[t])
			}
		}
		hit := slices.DeleteFunc(slices.Clone(there), func(i int) bool { return set>>i&1 == 0 })
		for _, i := range hit {
			e := g.entries[i]
			if e.track >= 0 {
				w.counters[e.track] = 0
				for _, other := range b.tracks[e.track].resets {
					w.counters[other] = 0
				}
			}
			if g.unique && (e.item >= 0 || e.from >= 0) {
				w.taken |= 1 << i
			}
		}
		now := worlds{w: 1}
		for _, i := range hit {
			now = b.repeat(now, g.entries[i].count, func(w world) worlds { return b.payOne(g.entries[i], w) })
		}
		to.add(p, now)
	}
	return to
}

func (b *brute) payOne(e specEntry, w world) worlds {
	if e.item >= 0 {
		w.drops[e.item]++
	}
	if e.from < 0 {
		return worlds{w: 1}
	}
	to := worlds{}
	for inner, p := range b.table(e.from, w.counters) {
		for item, n := range w.drops {
			inner.drops[item] += n
		}
		inner.taken = w.taken
		to[inner] += p
	}
	return to
}

// next returns a target's odds over n rolls, and whether they can all miss.
func (b *brute) next(start counters, target specTarget, n int) (odds Item, canMiss bool) {
	all, missed := map[counters]float64{start: 1}, map[counters]float64{start: 1}
	for range n {
		nextAll, nextMissed := map[counters]float64{}, map[counters]float64{}
		for c, p := range all {
			for w, q := range b.table(0, c) {
				nextAll[w.counters] += p * q
				odds.Mean += p * q * float64(target.in(w))
				if target.in(w) > 0 {
					odds.Chance += missed[c] * q
				} else if missed[c] > 0 {
					nextMissed[w.counters] += missed[c] * q
				}
			}
		}
		all, missed = nextAll, nextMissed
	}
	return odds, len(missed) > 0
}

// longRun squares the matrix of all the counters together until it stands still.
// Staying put half of the time averages out any period.
func (b *brute) longRun(start counters) (odds []Item, ok bool) {
	states, place := []counters{start}, map[counters]int{start: 0}
	for i := 0; i < len(states); i++ {
		for w := range b.table(0, states[i]) {
			if _, ok := place[w.counters]; !ok {
				place[w.counters], states = len(states), append(states, w.counters)
			}
		}
	}
	n := len(states)
	if n > 50 || b.tooLong() {
		return odds, false
	}
	matrix := make([]float64, n*n)
	for i, c := range states {
		matrix[i*n+i] = 0.5
		for w, p := range b.table(0, c) {
			matrix[i*n+place[w.counters]] += p / 2
		}
	}
	for range 45 {
		square := make([]float64, n*n)
		for i := range n {
			row := square[i*n:][:n]
			for k, p := range matrix[i*n:][:n] {
				for j, q := range matrix[k*n:][:n] {
					row[j] += p * q
				}
			}
			total := 0.0
			for _, p := range row {
				total += p
			}
			for j := range row {
				if row[j] /= total; row[j] < 1e-100 {
					row[j] = 0
				}
			}
		}
		matrix = square
	}
	odds = make([]Item, len(specTargets))
	for i, c := range states {
		for w, p := range b.table(0, c) {
			for j, target := range specTargets {
				odds[j].Chance += matrix[i] * p * math.Min(1, float64(target.in(w)))
				odds[j].Mean += matrix[i] * p * float64(target.in(w))
			}
		}
	}
	return odds, true
}

// unfinished returns, for up to n rolls, the chance that a player still lacks
// some copies of the targets. It stops early once that is next to nothing.
func (b *brute) unfinished(start counters, targets []specTarget, copies, n int) (lacking []float64) {
	now := worlds{{counters: start}: 1} // with drops by target
	for lacking = []float64{1}; len(lacking) <= n && !b.tooLong(); {
		now = b.then(now, func(before world) worlds {
			to := worlds{}
			for w, p := range b.table(0, before.counters) {
				after, done := world{counters: w.counters}, true
				for i, target := range targets {
					after.drops[i] = int16(min(copies, int(before.drops[i])+target.in(w)))
					done = done && int(after.drops[i]) == copies
				}
				if b.steps++; !done {
					to[after] += p
				}
			}
			return to
		})
		sum := 0.0
		for _, p := range now {
			sum += p
		}
		if lacking = append(lacking, sum); sum < 1e-15 {
			break
		}
	}
	return lacking
}
