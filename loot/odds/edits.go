package odds

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/alias/alias/loot/internal/expr"
	"github.com/alias/alias/loot/internal/plan"
)

// edits compares the rules of two models as they are written.
type edits struct {
	a, b      *model
	sameSlots bool // both have the same variables
	reached   map[[2]int]bool
}

func newEdits(a, b *model) *edits {
	sameSlots := slices.EqualFunc(a.plan.Vars, b.plan.Vars, func(x, y plan.Var) bool { return x.Name == y.Name })
	return &edits{a, b, sameSlots, map[[2]int]bool{}}
}

// reach reports whether two tables, or any that they name, differ at the
// models' variables. If not, their odds need not be computed to be equal.
func (e *edits) reach(a, b int) bool {
	differ, ok := e.reached[[2]int{a, b}]
	if ok {
		return differ
	}
	before, after := &e.a.plan.Tables[a], &e.b.plan.Tables[b]
	differ = describe(e.a, before, true, e.sameSlots) != describe(e.b, after, true, e.sameSlots)
	for i := 0; !differ && i < len(before.Groups); i++ {
		for j, entry := range before.Groups[i].Entries {
			if entry.Table != plan.None && e.reach(int(entry.Table), int(after.Groups[i].Entries[j].Table)) {
				differ = true
			}
		}
	}
	e.reached[[2]int{a, b}] = differ
	return differ
}

// conditional reports whether two tables differ in an expression, or in a part
// that the variables switch off.
func (e *edits) conditional(a, b int) bool {
	return describe(e.a, &e.a.plan.Tables[a], false, e.sameSlots) != describe(e.b, &e.b.plan.Tables[b], false, e.sameSlots)
}

// A description is an encoding of rules that can be compared across plans.
type description struct {
	m         *model
	sameSlots bool
	bytes     []byte
}

// describe encodes a whole table with the values of its expressions, or else
// just its expressions and the parts that they switch off.
func describe(m *model, t *plan.Table, whole, sameSlots bool) string {
	d := description{m: m, sameSlots: sameSlots}
	// values describes a condition with its chance or weight. It reports whether
	// to describe what they govern.
	values := func(shown bool, when, value plan.Value) bool {
		shown = shown || d.switchesOff(when) || d.switchesOff(value)
		d.value(when, shown, whole)
		d.value(value, shown, whole)
		return shown
	}
	tableShown := values(whole, t.When, t.Chance)
	for i := range t.Groups {
		g := &t.Groups[i]
		groupShown := values(tableShown, g.When, g.Chance)
		if groupShown {
			d.ints(int64(g.Mode), g.Rolls.Const.Min, g.Rolls.Const.Max, int64(len(g.Entries)))
			d.flags(g.Unique)
		}
		for j := range g.Entries {
			if e := &g.Entries[j]; values(groupShown, e.When, e.Value) {
				d.entry(e)
			}
		}
	}
	return string(d.bytes)
}

func (d *description) switchesOff(v plan.Value) bool {
	return v.Expr != nil && !(v.Expr.Eval(d.m.env) > 0)
}

func (d *description) value(v plan.Value, shown, evaluate bool) {
	switch {
	case v.Expr == nil:
		if shown {
			d.float(v.Const)
		}
	case evaluate:
		d.float(v.Expr.Eval(d.m.env))
	default:
		d.expr(v.Expr)
	}
}

func (d *description) expr(e *expr.Expr) {
	if d.sameSlots {
		d.text(string(e.Encode(nil))) // which ignores spelling
	} else {
		d.text(e.Source)
	}
}

func (d *description) entry(e *plan.Entry) {
	d.text(entryName(d.m.plan, e))
	d.ints(e.Count.Const.Min, e.Count.Const.Max)
	d.float(e.Low)
	d.flags(e.Table != plan.None, e.Weighted, e.Track != nil)
	if e.Track != nil {
		d.text(e.Track.Name)
		d.track(d.m.plan, e.Track)
	}
}

func (d *description) track(p *plan.Plan, t *plan.Track) {
	d.ints(t.Hard, int64(len(t.Ramp)), int64(len(t.Resets)))
	d.flags(t.PRD)
	for _, r := range t.Ramp {
		d.ints(r.From)
		d.float(r.Add)
	}
	for _, slot := range t.Resets {
		d.text(p.Tracks[slot].Name)
	}
}

func (d *description) ints(values ...int64) {
	for _, v := range values {
		d.bytes = binary.AppendVarint(d.bytes, v)
	}
}

func (d *description) float(x float64) {
	d.bytes = binary.LittleEndian.AppendUint64(d.bytes, math.Float64bits(x))
}

func (d *description) flags(values ...bool) {
	var bits int64
	for _, v := range values {
		if bits <<= 1; v {
			bits++
		}
	}
	d.ints(bits)
}

func (d *description) text(s string) {
	d.ints(int64(len(s)))
	d.bytes = append(d.bytes, s...)
}

// A trackUse is a track's rules, and the entries that carry it.
type trackUse struct {
	rules   string
	entries [][2]string // table and entry, by name
}

func trackUses(p *plan.Plan) map[string]*trackUse {
	uses := map[string]*trackUse{}
	for i := range p.Tracks {
		var d description
		d.track(p, &p.Tracks[i])
		uses[p.Tracks[i].Name] = &trackUse{rules: string(d.bytes)}
	}
	for _, t := range p.Tables {
		for _, g := range t.Groups {
			for i := range g.Entries {
				if e := &g.Entries[i]; e.Track != nil {
					use := uses[e.Track.Name]
					use.entries = append(use.entries, [2]string{t.Name, entryName(p, e)})
				}
			}
		}
	}
	return uses
}

// trackChanges takes a track for renamed if it is gone, and a new one stands on
// one of its entries or, failing that, has the same rules.
func trackChanges(a, b *plan.Plan) []TrackChange {
	before, after := trackUses(a), trackUses(b)
	var changes []TrackChange
	var added []string
	for _, t := range b.Tracks {
		if old := before[t.Name]; old == nil {
			added = append(added, t.Name)
		} else if old.rules != after[t.Name].rules {
			changes = append(changes, TrackChange{Track: t.Name, Kind: Changed})
		}
	}
	for _, t := range a.Tracks {
		if after[t.Name] == nil {
			changes = append(changes, TrackChange{Track: t.Name, Kind: Removed})
		}
	}
	sameEntry := func(x, y *trackUse) bool {
		return slices.ContainsFunc(x.entries, func(e [2]string) bool { return slices.Contains(y.entries, e) })
	}
	sameRules := func(x, y *trackUse) bool { return x.rules == y.rules }
	for _, alike := range []func(x, y *trackUse) bool{sameEntry, sameRules} {
		for i, c := range changes {
			if c.Kind != Removed {
				continue
			}
			if at := slices.IndexFunc(added, func(name string) bool { return alike(before[c.Track], after[name]) }); at >= 0 {
				changes[i].Kind, changes[i].NewName = Renamed, added[at]
				added = slices.Delete(added, at, at+1)
			}
		}
	}
	for _, name := range added {
		changes = append(changes, TrackChange{Track: name, Kind: Added})
	}
	slices.SortFunc(changes, func(x, y TrackChange) int { return cmp.Compare(x.Track, y.Track) })
	return changes
}
