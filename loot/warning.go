package loot

import (
	"fmt"
	"slices"

	"github.com/alias/alias/loot/internal/plan"
	"github.com/alias/alias/loot/internal/spell"
)

// A Warning is something in rules that load, but is probably not what was meant.
// Its wording is for people, and may change.
type Warning struct {
	Pos    Pos
	Effect string // what happens with the rules as they are
	Advice string // the way out; may be empty
}

// String returns "file:line:column: effect; advice".
func (w Warning) String() string {
	msg := w.Effect
	if w.Advice != "" {
		msg += "; " + w.Advice
	}
	return (&Error{w.Pos, msg}).Error()
}

// Warnings returns what [Compile] found doubtful, and the Notes of the rules,
// sorted by place. A server should log them at each load. A later release may
// find more.
func (s *Set) Warnings() []Warning { return slices.Clone(s.made().warnings) }

// A reviewer looks for warnings in rules that have compiled.
type reviewer struct {
	*Set
	source   []*Table // like plan.Tables
	uses     []int    // by track slot: the entries that name it
	reset    []bool   // by track slot: another track resets it
	counters []int64  // all 0 between uses
	budget   int      // steps left for searches and figures
	found    []Warning
}

// reviewBudget keeps the review of any rules to a fraction of a second, beyond
// the time that is in proportion to their size.
const reviewBudget = 5_000_000

// A site is a group under review.
type site struct {
	*plan.Group
	table  *plan.Table
	source *Table
	index  int
}

func (g site) entryAt(entry int) place { return placeOfEntry(g.source, g.index, entry) }

func review(set *Set, tables []*Table, tracks []Track) []Warning {
	n := len(set.plan.Tracks)
	r := reviewer{Set: set, source: tables, uses: make([]int, n), reset: make([]bool, n), counters: make([]int64, n), budget: reviewBudget}
	r.unusedTracks(tracks)
	r.misspeltItems()
	worst := set.plan.WorstCosts(set.defaults)
	for i, t := range tables {
		at := place{origin: t.Origin, kind: "table", name: t.Name}
		r.heldChance(set.plan.Tables[i].Chance, func() place { return at })
		if err := worst(i).Check(); err != nil {
			r.warnf(at, "", "bound its amounts with min", "with the default variables, %v; such a roll fails", err)
		}
	}
	for g := range r.groups {
		if len(r.found) > plan.MaxErrors {
			break
		}
		r.heldChance(g.Chance, func() place { return placeOf(g.source, g.index) })
		for i := range g.Entries {
			if e := &g.Entries[i]; !e.Weighted {
				r.heldChance(e.Value, func() place { return g.entryAt(i) })
			}
		}
		r.shortBox(g)
		r.unreachable(g)
		r.overfullPick(g)
		r.shutOutTier(g)
	}
	return r.found
}

func (r *reviewer) groups(yield func(site) bool) {
	for i := range r.plan.Tables {
		t := &r.plan.Tables[i]
		for j := range t.Groups {
			if !yield(site{&t.Groups[j], t, r.source[i], j}) {
				return
			}
		}
	}
}

func (r *reviewer) warnf(at place, field, advice, format string, args ...any) {
	switch n := len(r.found); {
	case n < plan.MaxErrors:
		r.found = append(r.found, Warning{at.origin.at(field), at.String() + ": " + fmt.Sprintf(format, args...), advice})
	case n == plan.MaxErrors:
		r.found = append(r.found, Warning{Effect: fmt.Sprintf("there are more warnings than the %d listed", n)})
	}
}

// spend reports whether the budget had that many steps left.
func (r *reviewer) spend(steps int) bool {
	if steps > r.budget {
		return false
	}
	r.budget -= steps
	return true
}

func (r *reviewer) name(e *plan.Entry) string { return quote(entryName(r.plan, e)) }

func (r *reviewer) unusedTracks(tracks []Track) {
	for g := range r.groups {
		for i := range g.Entries {
			if t := g.Entries[i].Track; t != nil {
				r.uses[t.Slot]++
			}
		}
	}
	for _, t := range tracks {
		slot := r.tracks.slots[t.Name]
		for _, other := range r.plan.Tracks[slot].Resets {
			r.reset[other] = true
		}
		if r.uses[slot] == 0 {
			r.warnf(place{origin: t.Origin, kind: "track", name: t.Name}, "",
				"name it in an entry's pity, or remove it", "no entry uses it, so it guarantees nothing")
		}
	}
}

func (r *reviewer) misspeltItems() {
	described := len(r.described) // they come first
	if described == 0 || described == len(r.plan.Items) {
		return
	}
	var known spell.Index
	for _, item := range r.plan.Items[:described] {
		known.Add(item.ID)
	}
	dropped, firsts := make(map[string]bool, len(r.plan.Items)), []place{}
	for g := range r.groups {
		for i, e := range g.source.Groups[g.index].Entries {
			if int(g.Entries[i].Item) >= described && !dropped[e.Item] {
				firsts = append(firsts, g.entryAt(i))
			}
			dropped[e.Item] = true
		}
	}
	for i, item := range r.plan.Items[described:] { // also in order of first mention
		if meant := known.Near(item.ID, func(name string) bool { return !dropped[name] }); meant != "" {
			r.warnf(firsts[i], "item", fmt.Sprintf("did you mean %s? If not, describe it under items", quote(meant)),
				"%s drops as an item of its own, with no description", quote(item.ID))
		}
	}
}

func (r *reviewer) heldChance(chance plan.Value, at func() place) {
	if chance.Expr == nil {
		return
	}
	if s := r.search(chance.Eval, nil, []plan.Value{chance}); s.best > 1+slack {
		r.warnf(at(), "chance", "write a percentage with its sign, as in 5%, or use min(100%, ...) if this is meant",
			"chance %s is %s with %s, and is held at 100%%", quote(chance.Expr.Source), percent(s.best), s.setting())
	}
}

func (r *reviewer) shortBox(g site) {
	if g.Box != nil && !g.Box.Refill && g.Rolls.Const.Min > g.Box.Tickets {
		r.warnf(placeOf(g.source, g.index), "rolls", "add copies, lower rolls, or set refill",
			"box %s has %d tickets, so it never pays all %d rolls", quote(g.Box.Name), g.Box.Tickets, g.Rolls.Const.Min)
	}
}

// unreachable looks past the entry of a first that always hits. Only a forced
// entry can overtake that one, and only if it has no track itself.
func (r *reviewer) unreachable(g site) {
	sure := slices.IndexFunc(g.Entries, func(e plan.Entry) bool { return e.When == plan.Always && e.Value == plan.Always })
	if g.Mode != plan.First || sure < 0 {
		return
	}
	for i := sure + 1; i < len(g.Entries); i++ {
		if e := &g.Entries[i]; !e.IsNothing() && (!canForce(e) || g.Entries[sure].Track != nil) {
			r.warnf(g.entryAt(i), "", "give that entry a chance below 100%, or list it last",
				"%s never drops, because %s before it always hits", r.name(e), r.name(&g.Entries[sure]))
			return
		}
	}
}
