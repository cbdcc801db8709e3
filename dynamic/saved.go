package dynamic

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// This file writes and reads the body of a saved table, which docs/spec/dynamic.md
// defines. Levels and octaves are saved without their bias.

const (
	countSize  = 4
	itemSize   = 12
	ticketSize = 2
	levelBias  = octaveBias * steps

	// A loaded table must take at most so many attempts a draw on average, until
	// its next deal. No deal leaves a table that takes half as many.
	mostAttempts = 16
)

var order = binary.LittleEndian

// A savedDeal stands between the items and the tickets, if any item has weight.
type savedDeal struct {
	Unit, TailLevel  int16
	FloorLo, FloorHi uint64
	Limit, Tickets   uint16
}

func (t *Table) savedSize() int {
	return countSize + itemSize*len(t.items) + binary.Size(savedDeal{}) + ticketSize*len(t.tickets)
}

func (t *Table) appendTo(data []byte) []byte {
	data = order.AppendUint32(data, uint32(len(t.items)))
	for _, it := range t.items {
		if it.weight() == 0 {
			it.place = 0
		}
		data = order.AppendUint32(order.AppendUint64(data, it.weight()), it.place)
	}
	if t.live == 0 {
		return data
	}
	floor := t.sumAboveTail().minus(t.change).plus(t.leastChange())
	data, _ = binary.Append(data, order, savedDeal{ // it fails only for a type of no fixed size
		Unit: int16(t.unit - octaveBias), TailLevel: int16(t.tailLevel - levelBias),
		FloorLo: floor.lo, FloorHi: floor.hi,
		Limit: uint16(t.maxTickets), Tickets: uint16(len(t.tickets)),
	})
	for _, index := range t.tickets {
		data = order.AppendUint16(data, uint16(t.levelOf(int(index))-levelBias))
	}
	return data
}

// leastChange returns the lowest change that does not call for a deal.
func (lot *lottery) leastChange() fixed { return fixed{hi: uint64(lot.minChange)} }

// levelOf returns the level of a group, or for the tail its highest.
func (t *Table) levelOf(index int) level {
	if index == tailIndex {
		return t.tailLevel
	}
	return t.base + level(index)
}

func (t *Table) sumAboveTail() (sum fixed) {
	for _, it := range t.items {
		if r := rankOf(it.weight()); it.weight() != 0 && r.level() > t.tailLevel {
			sum = sum.plus(t.inTickets(r))
		}
	}
	return sum
}

// readTable reads what appendTo wrote. It admits only a table on which draws are
// exact and quick, whether or not any updates would lead to it.
func readTable(body []byte) (t *Table, rest []byte, err error) {
	t = new(Table)
	if rest, err = t.readItems(body); err != nil || t.live == 0 {
		return t, rest, err
	}
	var deal savedDeal
	size, err := binary.Decode(rest, order, &deal)
	end := size + ticketSize*int(deal.Tickets)
	if err != nil || end > len(rest) {
		return nil, nil, errors.New("its tickets are cut short")
	}
	if err := t.restoreDeal(deal, rest[size:end]); err != nil {
		return nil, nil, err
	}
	return t, rest[end:], nil
}

func (t *Table) readItems(body []byte) (rest []byte, err error) {
	if len(body) < countSize {
		return nil, errors.New("no number of items")
	}
	// The items must all be there, so that a few bytes cannot ask for much memory.
	count, saved := order.Uint32(body), body[countSize:]
	if uint64(count) > uint64(len(saved)/itemSize) {
		return nil, fmt.Errorf("%d items in %d bytes", count, len(saved))
	}
	if count > maxItems {
		return nil, errTooMany
	}
	t.items = makeItems(int(count), int(count))
	for i := range t.items {
		weight := math.Float64frombits(order.Uint64(saved[itemSize*i:]))
		if !valid(weight) || math.Signbit(weight) {
			return nil, fmt.Errorf("item %d has the weight %v", i, weight)
		}
		t.items[i].setWeight(weightBits(weight))
	}
	t.countItems()

	for i := range t.items {
		it, places := &t.items[i], uint32(1)
		if it.weight() != 0 {
			places = t.group(rankOf(it.weight()).level()).len
		}
		if it.place = order.Uint32(saved[itemSize*i+8:]); it.place >= places {
			return nil, fmt.Errorf("item %d has place %d in a group of %d", i, it.place, places)
		}
	}
	t.repack()
	for i, it := range t.items {
		if r := rankOf(it.weight()); it.weight() != 0 && t.members[t.group(r.level()).start+int(it.place)] != t.member(i, r) {
			return nil, fmt.Errorf("item %d shares its place with another", i)
		}
	}
	return saved[itemSize*len(t.items):], nil
}

// restoreDeal takes the place of the first deal, in a table that has its items.
func (t *Table) restoreDeal(deal savedDeal, tickets []byte) error {
	t.unit, t.tailLevel = int(deal.Unit)+octaveBias, level(deal.TailLevel)+levelBias
	t.maxTickets = int(deal.Limit)
	if deal.Tickets > deal.Limit || t.maxTickets > mostTickets(maxTicketBits) {
		return fmt.Errorf("%d tickets with a limit of %d", deal.Tickets, deal.Limit)
	}
	if err := t.reach(t.tailLevel); err != nil {
		return fmt.Errorf("the tail: %w", err)
	}
	t.tickets = make([]uint16, 0, t.maxTickets+fillBlock)
	for k := range int(deal.Tickets) {
		if err := t.restoreTicket(level(int16(order.Uint16(tickets[ticketSize*k:]))) + levelBias); err != nil {
			return fmt.Errorf("ticket %d: %w", k, err)
		}
	}

	// From the top, so that the tail is counted before it is checked.
	for index := len(t.groups) - 1; index >= 0; index-- {
		g, l := &t.groups[index], t.levelOf(index)
		if index != tailIndex && l <= t.tailLevel {
			t.tail().len += g.len
		} else if need(l, g.len) > g.room {
			return fmt.Errorf("level %d has too few tickets", l-levelBias)
		}
	}

	floor := fixed{deal.FloorHi, deal.FloorLo}
	whole := floor.hi >> (fixedPoint - 64)
	headroom := t.sumAboveTail().minus(floor)
	if whole > uint64(t.maxTickets) || whole*mostAttempts < uint64(t.maxTickets) || whole == 0 || int64(headroom.hi) < 0 {
		return errors.New("its floor does not fit its weights")
	}
	// With minChange at 0, a deal is due once the headroom is gone. The sum is
	// whole already, so the two changes must cancel.
	t.change, t.tailChange = headroom, fixed{}.minus(headroom)
	t.findShortcuts()
	return nil
}

// reach makes sure that a level can hold tickets, and has a group.
func (t *Table) reach(l level) error {
	if l < 0 || l > topLevel || !t.near(l) {
		return fmt.Errorf("level %d is too far from the worth of a ticket", l-levelBias)
	}
	if !t.spans(l) {
		t.span(l)
	}
	return nil
}

func (t *Table) restoreTicket(l level) error {
	if l < t.tailLevel {
		return fmt.Errorf("level %d is inside the tail", l-levelBias)
	}
	if err := t.reach(l); err != nil {
		return err
	}
	index := uint(tailIndex)
	if l > t.tailLevel {
		index = uint(l - t.base)
		t.markInUse(index)
	}
	g := &t.groups[index]
	if g.room += 1 << t.roomShift(l); g.room >= 2<<maxRoomShift {
		return fmt.Errorf("level %d has more tickets than any number of items needs", l-levelBias)
	}
	t.tickets = append(t.tickets, uint16(index))
	return nil
}
