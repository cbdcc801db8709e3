package dynamic

import "math"

// Set has two shortcuts through set, which is the definition. Each applies when
// the old and new weights are in a range of levels. Those levels all have groups
// and hold only normal numbers, so a weight in range needs no other check.
type shortcuts struct {
	nearLevels levelRange // near a ticket's worth
	headLevels levelRange // of those, the ones above the tail
}

func (t *Table) findShortcuts() {
	first := max(t.base+1, level(t.unit-nearBelow)*steps, firstNormalLevel)
	end := min(t.base+level(len(t.groups)), level(t.unit+nearAbove)*steps, topLevel)
	t.shortcuts = shortcuts{levelsBetween(first, end), levelsBetween(max(first, t.tailLevel+1), end)}
}

// Set changes the weight of item i. An item of weight zero is never drawn.
//
// If the weight is negative, infinite or NaN, the error is an
// [*alias.WeightError]. An i out of range is an error too. On an error, the table
// is unchanged.
func (t *Table) Set(i int, weight float64) error {
	// In a large table, the new group nearly always has space and tickets to spare.
	// Every instruction here counts, since it limits how many cache misses overlap.
	next := math.Float64bits(weight)
	to := normalRank(next)
	if !t.headLevels.has(to.level()) || uint(i) >= uint(len(t.items)) {
		return t.setAndCover(i, weight)
	}
	it, g := &t.items[i], t.group(to.level())
	from, place := normalRank(it.weight()), it.place
	if !t.headLevels.has(from.level()) {
		return t.setAndCover(i, weight)
	}
	if from.level() != to.level() {
		if g.len == g.cap || need(to.level(), g.len+1) > g.room {
			return t.setAndCover(i, weight)
		}
		t.leave(from.level(), place)
		place = g.len
		g.len++
	}
	*it = item{uint32(next), uint32(next >> 32), place}
	t.members[g.start+int(place)] = t.member(i, to)
	t.change = t.change.plus(t.inTickets(to)).minus(t.inTickets(from))
	if t.fallen() {
		t.deal()
	}
	return nil
}

// setAndCover is the shortcut for an update that touches the tail or needs
// tickets, as many do in a small table.
func (t *Table) setAndCover(i int, weight float64) error {
	next := math.Float64bits(weight)
	to := normalRank(next)
	if !t.nearLevels.has(to.level()) || uint(i) >= uint(len(t.items)) {
		return t.checkAndSet(i, weight)
	}
	index := uint(to.level() - t.base)
	it, g := &t.items[i], &t.groups[index]
	from, place := normalRank(it.weight()), it.place
	if !t.nearLevels.has(from.level()) || g.len == g.cap {
		return t.checkAndSet(i, weight)
	}
	t.markInUse(index)
	if from.level() != to.level() {
		t.leave(from.level(), place)
		place = g.len
		g.len++
	}
	*it = item{uint32(next), uint32(next >> 32), place}
	t.members[g.start+int(place)] = t.member(i, to)

	l, loss, gain := to.level(), t.inTickets(from), t.inTickets(to)
	if min(from.level(), l) <= t.tailLevel {
		// Masks spare a second guess, at which of the two is in the tail.
		fromTail, toTail := t.inTail(from.level()), t.inTail(l)
		t.tail().len += uint32(fromTail - toTail)
		t.tailChange = t.tailChange.plus(gain.and(toTail)).minus(loss.and(fromTail))
		loss, gain = loss.and(^fromTail), gain.and(^toTail)
		index, l = index&^uint(toTail), max(l, t.tailLevel)
	}
	t.change = t.change.plus(gain).minus(loss)
	if t.fallen() || !t.cover(index, l) {
		t.deal()
	}
	return nil
}
