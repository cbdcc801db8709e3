package odds

import (
	"cmp"
	"context"
	"slices"

	"github.com/alias/alias/loot/internal/markov"
	"github.com/alias/alias/loot/internal/plan"
)

// A Disclosure is what a game tells its players about one table. It speaks only
// of items, tags and rolls of that table, and leaves out what cannot drop.
type Disclosure struct {
	Vars       []string // those that bear on the table, sorted
	Pity       bool     // a roll can meet a pity track
	Several    bool     // a roll can be made of several draws, as a ten-pull is
	Tiers      []Tier   // rarest first, with the untagged items last
	Guarantees []Guarantee
	SoftPity   []SoftPity
	Unstated   []string      // the tracks, sorted, whose Hard no guarantee covers
	Boxes      []BoxContents // sorted by the names of the boxes
}

// A Rate is the odds in one roll of a tag, or of an item at one count. An item that
// entries drop in different counts has a Rate for each, so that a jackpot shows.
type Rate struct {
	// With Pity, Item has the odds in the long run, as if every box refilled.
	// Otherwise it has those of a first roll.
	Item
	Base     float64 // the chance with every box full, if no miss had raised it
	Min, Max int64   // of the count; 0 for a tag
}

// A Tier is the items of one tag, rarest first. An item is in the tier of each of
// its tags. The tier of the untagged items has the zero Total.
type Tier struct {
	Total Rate // of any of them; its ID is the tag
	Items []Rate
}

// BoxContents is what a full box holds.
type BoxContents struct {
	Refill bool
	Kinds  []TicketKind // rarest first
}

// A TicketKind is the tickets of a box that pay alike.
type TicketKind struct {
	Items  []string // what one can drop; empty if nothing
	Rolled bool     // it rolls a table, which may give several of the items or none
	Count  string   // of the item or of those rolls, such as "10" or "2-4"
	Copies int64
}

// Disclose returns what there is to publish about a table, for a new player. It
// ignores the query's state.
func Disclose(ctx context.Context, q Query) (d *Disclosure, err error) {
	q.State = nil
	err = q.run(ctx, func(m *model, table int) {
		view := plan.View{Plan: m.plan, Table: table, Env: m.env, Counters: m.start, Stocks: m.stocks}
		d = discloser{ctx, view, m, m.open(table), movedElsewhere(m, table)}.disclose()
	})
	return d, err
}

// A discloser asks each question of a new model, as each counts other sets of items.
type discloser struct {
	ctx    context.Context
	view   plan.View
	plain  *model  // counts every item by itself
	root   *table  // in plain
	shared slotSet // what a roll of another table can move
}

func (d discloser) counting(sets [][]int32) *model {
	m := newModel(markov.NewBudget(d.ctx), d.view)
	m.count(sets)
	return m
}

// movedElsewhere counts nested tables too, since a game can roll any table.
func movedElsewhere(m *model, table int) (slots slotSet) {
	for i := range m.plan.Tables {
		for g, e := range m.plan.Tables[i].Entries {
			if i != table && g.Box != nil {
				slots = slots.union(setOf(m.boxSlot(g.Box)))
			} else if i != table {
				slots = slots.union(changedBy(e))
			}
		}
	}
	return slots
}

func (d discloser) disclose() *Disclosure {
	p, tables := d.view.Plan, d.plain.reach(d.root)
	out := &Disclosure{Pity: len(spansOf(tables)) > 0, Several: slices.ContainsFunc(tables, drawsSeveral), Boxes: d.boxes(), SoftPity: d.softPity()}
	for _, slot := range inputsOf(d.view).vars {
		out.Vars = append(out.Vars, p.Vars[slot].Name)
	}
	items := d.itemsOf(d.root)
	tags, tagged := tagsOf(p, items)
	out.Tiers = d.tiers(tags, tagged, out.Pity)
	out.Guarantees, out.Unstated = d.guarantees(append(slices.Collect(slices.Chunk(items, 1)), tagged...))
	return out
}

func drawsSeveral(t *table) bool {
	return len(t.groups) > 1 || slices.ContainsFunc(t.groups, func(g *group) bool {
		return g.rolls.Max > 1 || slices.ContainsFunc(g.there, func(c plan.Candidate) bool { return g.nested[c.Index] != nil && g.counts[c.Index].Max > 1 })
	})
}

// rates returns the rate of each set of items. The prizes count towards the sets too.
func (d discloser) rates(sets [][]int32, prizes map[prize]int32, pity bool) []Rate {
	rates := make([]Rate, len(sets))
	m := d.counting(sets)
	m.prizes, m.noPity = prizes, true
	odds := m.next(m.open(d.view.Table), 1)
	for _, g := range odds {
		rates[g.item].Base = g.hit
	}
	if pity {
		m = d.counting(sets)
		m.prizes, m.refillAll = prizes, true
		odds = m.longRun(m.open(d.view.Table))
	}
	for _, g := range odds {
		rates[g.item].Chance, rates[g.item].Mean = g.hit, g.mean
	}
	return rates
}

func (d discloser) tiers(tags []string, tagged [][]int32, pity bool) (tiers []Tier) {
	prizes := d.prizesIn(d.root)
	setOf := make(map[prize]int32, len(prizes))
	for i, p := range prizes {
		setOf[p] = int32(len(tags) + i)
	}
	rates := d.rates(slices.Concat(tagged, make([][]int32, len(prizes))), setOf, pity)
	rows := map[string][]Rate{} // by tag, or "" for none
	for _, p := range prizes {
		r, item := rates[setOf[p]], d.view.Plan.Items[p.item]
		if r.ID, r.Min, r.Max = item.ID, p.count.Min, p.count.Max; r.Chance == 0 && r.Base == 0 {
			continue
		}
		for _, tag := range item.Tags {
			rows[tag] = append(rows[tag], r)
		}
		if len(item.Tags) == 0 {
			rows[""] = append(rows[""], r)
		}
	}
	for i, tag := range tags {
		rates[i].ID = tag
		tiers = append(tiers, Tier{rates[i], rows[tag]})
	}
	slices.SortStableFunc(tiers, func(a, b Tier) int { return rarer(a.Total, b.Total) })
	tiers = append(tiers, Tier{Items: rows[""]})
	for _, t := range tiers {
		slices.SortStableFunc(t.Items, rarer)
	}
	return slices.DeleteFunc(tiers, func(t Tier) bool { return t.Items == nil })
}

// rarer rounds, so that the last digits of equal rates do not decide their order.
func rarer(a, b Rate) int {
	return cmp.Or(cmp.Compare(float32(a.Chance), float32(b.Chance)), cmp.Compare(float32(a.Base), float32(b.Base)))
}

func (d discloser) boxes() (boxes []BoxContents) {
	for _, g := range d.plain.boxes {
		if g == nil {
			continue
		}
		box := BoxContents{Refill: g.Box.Refill}
		for entry, copies := range g.Box.Copies {
			if copies > 0 {
				box.Kinds = append(box.Kinds, TicketKind{d.ids(d.paidBy(g, entry)), g.nested[entry] != nil, g.counts[entry].String(), copies})
			}
		}
		slices.SortStableFunc(box.Kinds, func(a, b TicketKind) int { return cmp.Compare(a.Copies, b.Copies) })
		boxes = append(boxes, box)
	}
	return boxes
}

// prizesIn returns the prizes that a table may drop with these variables, sorted.
func (d discloser) prizesIn(t *table) (prizes []prize) {
	for _, g := range d.plain.groups(t) {
		for _, c := range g.there {
			if g.Entries[c.Index].Item != plan.None && g.pays(c.Index) {
				prizes = append(prizes, g.prize(c.Index))
			}
		}
	}
	slices.SortFunc(prizes, func(a, b prize) int {
		return cmp.Or(cmp.Compare(a.item, b.item), cmp.Compare(a.count.Min, b.count.Min), cmp.Compare(a.count.Max, b.count.Max))
	})
	return slices.Compact(prizes)
}

// itemsOf returns their items, as a set.
func (d discloser) itemsOf(t *table) (items []int32) {
	for _, p := range d.prizesIn(t) {
		items = append(items, p.item)
	}
	return slices.Compact(items)
}

// paidBy returns the set of items that a hit on an entry may drop.
func (d discloser) paidBy(g *group, entry int) []int32 {
	if t := g.nested[entry]; t != nil {
		return d.itemsOf(t)
	}
	if item := g.Entries[entry].Item; item != plan.None && g.pays(entry) {
		return []int32{item}
	}
	return nil
}

func (d discloser) ids(items []int32) (ids []string) {
	for _, item := range items {
		ids = append(ids, d.view.Plan.Items[item].ID)
	}
	return ids
}
