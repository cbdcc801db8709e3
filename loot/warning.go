package loot

import (
	"fmt"
	"slices"

	"github.com/alias/alias/loot/internal/expr"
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

// A reviewer looks in compiled rules for what is probably not meant.
type reviewer struct {
	*Set
	source   []*Table   // like plan.Tables
	refused  *ErrorList // nil if the rules are only for replay
	counters []int64    // all 0
	budget   int        // steps left for searches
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

// review returns the warnings. Rules that state one chance and pay another are
// errors, and go first so that no other search uses up their budget.
func (c *compiler) review(set *Set, tables []*Table, tracks []Track) []Warning {
	r := reviewer{Set: set, source: tables, counters: make([]int64, len(set.plan.Tracks)), budget: reviewBudget}
	if !c.forReplay {
		r.refused = &c.errs
	}
	for g := range r.groups {
		r.shutOutTier(g)
	}
	r.unusedTracks(tracks)
	r.misspeltItems()
	worst := set.plan.WorstCosts(set.defaults)
	for i, t := range tables {
		at := place{origin: t.Origin, kind: "table", name: t.Name}
		r.gate(func() place { return at }, set.plan.Tables[i].Gate)
		if err := worst(i).Check(); err != nil {
			r.warnf(at, "", "bound its amounts with min", "with the default variables, %v; such a roll fails", err)
		}
	}
	for g := range r.groups {
		r.gate(func() place { return placeOf(g.source, g.index) }, g.Gate, g.table.When)
		for i := range g.Entries {
			e := &g.Entries[i]
			gate := plan.Gate{When: e.When, Chance: e.Value}
			if e.Weighted {
				gate.Chance = plan.Always
			}
			r.gate(func() place { return g.entryAt(i) }, gate, g.table.When, g.When)
		}
		r.shortBox(g)
		r.crowdedOut(g)
		r.overfullPick(g)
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

// refusef reports rules that state one chance and pay another.
func (r *reviewer) refusef(at place, advice, format string, args ...any) {
	if r.refused == nil {
		r.warnf(at, "chance", advice, format, args...)
		return
	}
	r.refused.Add(at.origin.at("chance"), fmt.Sprintf("%v: %s; %s", at, fmt.Sprintf(format, args...), advice))
}

// spend reports whether the budget had that many steps left.
func (r *reviewer) spend(steps int) bool {
	if steps > r.budget {
		return false
	}
	r.budget -= steps
	return true
}

func (r *reviewer) name(e *plan.Entry) string { return quote(r.plan.Label(e)) }

func (r *reviewer) unusedTracks(tracks []Track) {
	used := map[string]bool{}
	for g := range r.groups {
		for _, e := range g.source.Groups[g.index].Entries {
			used[e.Pity] = true
		}
	}
	for _, t := range tracks {
		if !used[t.Name] {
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

// gate reviews the condition and the chance of a table, a group or an entry, given
// the conditions around it.
func (r *reviewer) gate(at func() place, g plan.Gate, outer ...plan.Value) {
	if g.When.Expr != nil && !plan.NeverHold(outer...) && plan.NeverHold(append(outer, g.When)...) {
		r.warnf(at(), "when", `check its bounds, and whether an "and" should be an "or"`,
			"when %s is never true here, so this never drops", quote(g.When.Expr.Source))
	}
	if g.Chance.Expr == nil {
		return
	}
	const advice = "write a percentage with its sign, as in 5%, or use min(100%, ...) if this is meant"
	const effect = "chance %s is %s with %s, but cannot pay more than 100%%"
	source := quote(g.Chance.Expr.Source)
	conditions := append(outer, g.When)
	s := r.search(func(env expr.Env) float64 { return where(conditions, env, g.Chance.Eval(env)) }, conditions, []plan.Value{g.Chance})
	// A condition can rule out the defaults, as level >= 20 does for 10 / level.
	if chance := g.Chance.Eval(r.defaults); chance > 1+slack && (s.best > 1+slack || s.best < 0) {
		r.refusef(at(), advice, effect, source, percent(chance), "the default variables")
	} else if s.best > 1+slack {
		r.warnf(at(), "chance", advice, effect, source, percent(s.best), s.setting())
	}
}

func (r *reviewer) shortBox(g site) {
	if g.Box != nil && !g.Box.Refill && g.Rolls.Const.Min > g.Box.Tickets {
		r.warnf(placeOf(g.source, g.index), "rolls", "add copies, lower rolls, or set refill",
			"box %s has %d tickets, so it never pays all %d rolls", quote(g.Box.Name), g.Box.Tickets, g.Rolls.Const.Min)
	}
}

func (r *reviewer) crowdedOut(g site) {
	last := len(g.Entries) - 1
	if e := &g.Entries[last]; g.Mode == plan.Pick && last > 0 && !e.Weighted && e.Track != nil && len(e.Track.Ramp) > 0 && g.IsFull() {
		r.warnf(g.entryAt(last), "pity", "list it first", "the ramp never raises the chance of %s, because the chances in its group add up to 100%%", r.name(e))
	}
	crowdedOut := g.CrowdedOut()
	for i := range g.Entries {
		if e := &g.Entries[i]; crowdedOut(i) && !e.IsNothing() && (e.Value != plan.Value{} || e.Track != nil) {
			cause, advice := "the chances in its group add up to 100%", "lower those chances, or give it a chance too"
			if g.Mode == plan.First {
				cause, advice = "an entry before it always hits", "give that entry a chance below 100%, or list it last"
			}
			r.warnf(g.entryAt(i), "", advice, "%s never drops, because %s", r.name(e), cause)
			return
		}
	}
}
