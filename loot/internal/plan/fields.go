package plan

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/alias/alias/loot/internal/expr"
)

// A Field is one setting of a part of the rules, as text that is free of spelling
// and of indexes, so that it can be compared with one from another plan.
//
// A part has the same keys in the same order whatever it holds. Its fields leave
// out the parts within it, and those that it names.
type Field struct {
	Key     string // as in a loot file
	Written string
	Value   string // the same with the variables applied
	Varies  bool   // it has a variable
}

func constant(key, text string) Field { return Field{Key: key, Written: text, Value: text} }

func number(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

// String returns the value free of spelling.
func (v Value) String() string {
	if v.Expr != nil {
		return v.Expr.String()
	}
	return number(v.Const)
}

func (v Value) field(key string, env expr.Env) Field {
	if v.Expr == nil {
		return constant(key, v.String())
	}
	return Field{key, v.String(), number(v.Eval(env)), true}
}

func (v Value) condition(env expr.Env) Field {
	f := v.field("when", env)
	if x := v.Eval(env); x == 0 || x == 1 {
		f.Value = strconv.FormatBool(x == 1)
	}
	if !f.Varies {
		f.Written = f.Value
	}
	return f
}

func (a *Amount) field(key string, env expr.Env) Field {
	f := constant(key, a.String())
	if f.Varies = a.Formula != nil; f.Varies {
		f.Value = "NaN"
		if r, err := a.At(env); err == nil {
			f.Value = r.String()
		}
	}
	return f
}

// TableFields returns the fields of a table.
func (p *Plan) TableFields(t *Table, env expr.Env) []Field {
	return []Field{t.When.condition(env), t.Chance.field("chance", env)}
}

// GroupFields returns the fields of a group.
func (p *Plan) GroupFields(g *Group, env expr.Env) []Field {
	var box Box
	if g.Box != nil {
		box = *g.Box
	}
	return []Field{
		g.When.condition(env), g.Chance.field("chance", env), g.Rolls.field("rolls", env),
		constant("mode", g.Mode.String()), constant("unique", strconv.FormatBool(g.Unique)),
		constant("box", box.Name), constant("refill", strconv.FormatBool(box.Refill)),
	}
}

// EntryFields returns the fields of an entry. Of weight and chance, one is "".
// The weight of an entry of a box is its copies.
func (p *Plan) EntryFields(e *Entry, env expr.Env) []Field {
	weight, chance := constant("weight", ""), e.Value.field("chance", env)
	if e.Weighted {
		weight, chance = e.Value.field("weight", env), constant("chance", "")
	}
	// What is left of a chance after its rounding shows in what it leaves to others.
	rest := constant("chance's last digits", number(e.Low))
	drop, pity := constant("drop", p.target(e)), constant("pity", "")
	if e.Track != nil {
		pity = constant("pity", e.Track.Name)
	}
	return []Field{drop, e.Count.field("count", env), e.When.condition(env), weight, chance, rest, pity}
}

// NameOf returns the name of an entry's item, or of the table that it rolls.
func (p *Plan) NameOf(e *Entry) string {
	switch {
	case e.Table != None:
		return p.Tables[e.Table].Name
	case e.Item != None:
		return p.Items[e.Item].ID
	}
	return "nothing"
}

// Label is NameOf, with "from" before a table.
func (p *Plan) Label(e *Entry) string {
	if e.Table != None {
		return "from " + p.NameOf(e)
	}
	return p.NameOf(e)
}

// target is like Label, but no item's can equal a table's.
func (p *Plan) target(e *Entry) string {
	if e.Table != None {
		return p.Label(e)
	}
	return "item " + p.NameOf(e)
}

// TrackFields returns the fields of a track.
func (p *Plan) TrackFields(t *Track) []Field {
	var ramps, resets []string
	for _, r := range t.Ramp {
		ramps = append(ramps, fmt.Sprintf("%d: %s", r.From, number(r.Add)))
	}
	for _, slot := range t.Resets {
		resets = append(resets, strconv.Quote(p.Tracks[slot].Name))
	}
	return []Field{
		constant("hard", strconv.FormatInt(t.Hard, 10)), constant("ramp", "{"+strings.Join(ramps, ", ")+"}"),
		constant("resets", "["+strings.Join(resets, ", ")+"]"), constant("prd", strconv.FormatBool(t.PRD)),
	}
}
