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
	Tiers      []Tier   // rarest first, with the untagged items last
	Guarantees []Guarantee
	Unstated   []string      // the tracks, sorted, whose Hard no guarantee covers
	Boxes      []BoxContents // sorted by the names of the boxes
}

// A Rate is the odds of an item or a tag in one roll.
type Rate struct {
	// With Pity, Item has the odds in the long run, as if every box refilled.
	// Otherwise it has those of a first roll.
	Item
	Base float64 // the chance with every box full, if no miss had raised it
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
	Kinds  []TicketKind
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
		d = discloser{ctx, view, m, m.open(table)}.disclose()
	})
	return d, err
}

// A discloser asks each question of a new model, as each counts other sets of items.
type discloser struct {
	ctx   context.Context
	view  plan.View
	plain *model // counts every item by itself
	root  *table // in plain
}

func (d discloser) counting(v plan.View, sets [][]int32) *model {
	m := newModel(markov.NewBudget(d.ctx), v)
	m.count(sets)
	return m
}

func (d discloser) disclose() *Disclosure {
	p, out := d.view.Plan, new(Disclosure)
	for _, slot := range inputsOf(d.view).vars {
		out.Vars = append(out.Vars, p.Vars[slot].Name)
	}
	out.Pity = len(spansOf(d.plain.reach(d.root))) > 0
	out.Boxes = d.boxes()

	items := d.itemsOf(d.root)
	tags, tagged := tagsOf(p, items)
	var sets [][]int32 // each item, and then each tag
	for i := range items {
		sets = append(sets, items[i:i+1])
	}
	sets = append(sets, tagged...)
	rates := d.rates(sets, out.Pity)
	for i, id := range append(d.ids(items), tags...) {
		rates[i].ID = id
	}
	out.Tiers = d.tiers(items, tagged, rates)
	out.Guarantees, out.Unstated = d.guarantees(sets)
	return out
}

// rates returns the rate of each set of items.
func (d discloser) rates(sets [][]int32, pity bool) []Rate {
	rates := make([]Rate, len(sets))
	base := d.counting(withoutPity(d.view), sets)
	odds := base.next(base.open(d.view.Table), 1)
	for _, g := range odds {
		rates[g.item].Base = g.hit
	}
	if pity {
		m := d.counting(d.view, sets)
		m.refillAll = true
		odds = m.longRun(m.open(d.view.Table))
	}
	for _, g := range odds {
		rates[g.item].Chance, rates[g.item].Mean = g.hit, g.mean
	}
	return rates
}

// withoutPity returns a view in which every attempt has the chance or the weight
// that the entry starts from.
func withoutPity(v plan.View) plan.View {
	p := *v.Plan
	p.Tables = slices.Clone(p.Tables)
	for t := range p.Tables {
		groups := slices.Clone(p.Tables[t].Groups)
		for i := range groups {
			if g := &groups[i]; g.Pity {
				g.Pity, g.Entries = false, slices.Clone(g.Entries)
				for j := range g.Entries {
					e := &g.Entries[j]
					if e.Track != nil && e.Track.PRD { // its written chance is the long-run one
						e.Value, e.Low = plan.Value{Const: e.PRD}, 0
					}
					e.Track = nil
				}
			}
		}
		p.Tables[t].Groups = groups
	}
	v.Plan = &p
	return v
}

// tiers groups the items. The rates are those of the items, and then of the tags.
func (d discloser) tiers(items []int32, tagged [][]int32, rates []Rate) (tiers []Tier) {
	rateOf := map[int32]Rate{}
	for i, item := range items {
		rateOf[item] = rates[i]
	}
	rarer := func(a, b Rate) int { return cmp.Compare(a.Chance, b.Chance) }
	add := func(total Rate, members []int32) {
		t := Tier{Total: total}
		for _, item := range members {
			if r := rateOf[item]; r.Chance > 0 || r.Base > 0 {
				t.Items = append(t.Items, r)
			}
		}
		if slices.SortStableFunc(t.Items, rarer); t.Items != nil {
			tiers = append(tiers, t)
		}
	}
	for i, members := range tagged {
		add(rates[len(items)+i], members)
	}
	slices.SortStableFunc(tiers, func(a, b Tier) int { return rarer(a.Total, b.Total) })
	add(Rate{}, slices.DeleteFunc(slices.Clone(items), func(item int32) bool { return len(d.view.Plan.Items[item].Tags) > 0 }))
	return tiers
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
		boxes = append(boxes, box)
	}
	return boxes
}

// itemsOf returns the items that a table may drop with these variables, as a set.
func (d discloser) itemsOf(t *table) (items []int32) {
	for _, t := range d.plain.reach(t) {
		for _, g := range t.groups {
			for _, c := range g.there {
				if item := g.Entries[c.Index].Item; item != plan.None && g.pays(c.Index) {
					items = append(items, item)
				}
			}
		}
	}
	return distinct(items)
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
