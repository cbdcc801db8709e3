package plan

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/loot/internal/expr"
)

func formula(t *testing.T, src string) Value {
	t.Helper()
	r, err := expr.Compile(src, expr.Number, func(string) (int, expr.Kind, bool) { return 0, expr.Number, true })
	require.NoError(t, err)
	return Value{Const: r.Const, Expr: r.Expr}
}

// fullPlan has every part, with both constants and formulas.
func fullPlan(t *testing.T) *Plan {
	x, open := formula(t, "x"), Gate{Always, Always}
	amount := func(lo, hi Value) Amount { return Amount{Formula: &Formula{Min: lo, Max: hi}} }
	p := &Plan{
		Vars:   []Var{{Name: "x"}},
		Items:  []Item{{ID: "a"}, {ID: "b"}},
		Tracks: []Track{{Name: "p", Ramp: []Ramp{{From: 2}}, Resets: []int{0}}, {Name: "q", Slot: 1}},
	}
	entries := []Entry{
		{Table: None, Count: Once, When: Always, Value: Always, Track: &p.Tracks[0]},
		{Item: None, Count: amount(Always, x), When: x, Value: x},
		{Item: None, Table: None, Count: amount(x, Always)},
	}
	p.Tables = []Table{{Name: "t", Gate: open}, {Name: "u", Gate: Gate{x, x}, Groups: []Group{
		{Gate: open, Rolls: Once, Entries: entries},
		{Gate: Gate{x, x}, Rolls: amount(Always, x), Box: &Box{Name: "box"}},
		{Rolls: amount(x, Always)},
	}}}
	return p
}

// allFields is all that a diff can see of the plan.
func allFields(p *Plan) string {
	var out strings.Builder
	env := expr.Env{p.Vars[0].Default}
	add := func(fields []Field) {
		for _, f := range fields {
			fmt.Fprintln(&out, f.Key, f.Written, f.Value)
		}
	}
	for i := range p.Tracks {
		add(p.TrackFields(&p.Tracks[i]))
	}
	for _, t := range p.Tables {
		add(p.TableFields(&t, env))
		for _, g := range t.Groups {
			add(p.GroupFields(&g, env))
			for _, e := range g.Entries {
				add(p.EntryFields(&e, env))
			}
		}
	}
	return out.String()
}

// changeEach changes each value under v in turn, calls changed with its path,
// and puts it back. It needs no telling of a new field.
func changeEach(t *testing.T, v reflect.Value, path string, changed func(path string)) {
	old := reflect.New(v.Type()).Elem()
	old.Set(v)
	defer v.Set(old)
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for i := range v.NumField() {
			changeEach(t, v.Field(i), strings.TrimPrefix(path+"."+v.Type().Field(i).Name, "."), changed)
		}
		return
	case v.Type() == reflect.TypeFor[*expr.Expr]():
		v.Set(reflect.ValueOf(formula(t, "x + 7").Expr))
	case v.Type() == reflect.TypeFor[*Track](): // its fields are those of Plan.Tracks
		v.SetZero()
	case kind == reflect.Pointer && v.IsNil():
		v.Set(reflect.New(v.Type().Elem()))
	case kind == reflect.Pointer:
		changeEach(t, v.Elem(), path, changed)
		v.SetZero()
	case kind == reflect.Slice && v.Len() > 0:
		for i := range v.Len() {
			changeEach(t, v.Index(i), path, changed)
		}
		return
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
	case kind == reflect.Bool:
		v.SetBool(!v.Bool())
	case kind == reflect.String:
		v.SetString(v.String() + "'")
	case v.CanInt():
		v.SetInt(v.Int() + 1)
	case v.CanUint():
		v.SetUint(v.Uint() + 1)
	case v.CanFloat():
		v.SetFloat(v.Float() + 1)
	default:
		t.Fatalf("%s: teach this test to change a %v", path, kind)
	}
	changed(path)
}

// A field that a roll depends on must be in both encodings. These are the rest.
var (
	derivedOrForShow = []string{
		"Items.Tags", "Items.Value", "Groups.Name", "Formula.Source", "Formula.Place", "Formula.Unit", "Tables.Measures",
		"Groups.Pity", "Groups.Fixed", "Groups.Shape", "Entries.PRD", "Ramp.Before",
		"Box.Slot", "Box.Tickets", "Box.Copies", "Box.Prizes", "Boxes",
	}
	// These change no odds, or reach a diff through its variables.
	notInFields = []string{"Items.NoStack", "Tracks.Slot", "Vars.Name", "Vars.Kind", "Default.Text"}
)

func TestEveryFieldIsEncoded(t *testing.T) {
	p := fullPlan(t)
	fingerprint, fields := p.Fingerprint(), allFields(p)
	type seen struct{ byFingerprint, byDiff bool }
	found := map[string]seen{}
	changeEach(t, reflect.ValueOf(p).Elem(), "", func(path string) {
		s := found[path]
		found[path] = seen{s.byFingerprint || p.Fingerprint() != fingerprint, s.byDiff || allFields(p) != fields}
	})
	require.Contains(t, found, "Tables.Groups.Entries.Count.Formula.Max.Expr")
	for path, got := range found {
		isUnder := func(part string) bool { return strings.Contains("."+path+".", "."+part+".") }
		encoded := !slices.ContainsFunc(derivedOrForShow, isUnder)
		assert.Equal(t, seen{encoded, encoded && !slices.ContainsFunc(notInFields, isUnder)}, got, path)
	}
}

// A new field must keep a part from having a shape, or be taught to the fast ways.
func TestShapesKnowEveryField(t *testing.T) {
	for part, known := range map[reflect.Type]string{
		reflect.TypeFor[Table](): "Name Gate When Chance Groups Measures Pity Boxes CanFail Shape Nesting Cost",
		reflect.TypeFor[Group](): "Name Gate When Chance Mode Unique Rolls Box Entries Pity Fixed Shape",
		reflect.TypeFor[Entry](): "Item Table Weighted Count When Value Low Track PRD",
		reflect.TypeFor[Track](): "Name Slot Ramp Hard Resets PRD",
	} {
		var names []string
		for _, f := range reflect.VisibleFields(part) {
			names = append(names, f.Name)
		}
		assert.Equal(t, strings.Fields(known), names, part)
	}
}

func TestShapes(t *testing.T) {
	x, open := formula(t, "x"), Gate{Always, Always}
	item := Entry{Table: None, Weighted: true, Count: Once, When: Always, Value: Always}
	for name, c := range map[string]struct {
		change func(*Group)
		group  GroupShape
		table  TableShape
	}{
		"constants":         {func(*Group) {}, FixedRoll, List},
		"a chance to run":   {func(g *Group) { g.Chance.Const = 0.5 }, FixedRoll, Leaf},
		"a count formula":   {func(g *Group) { g.Entries[0].Count.Formula = &Formula{Min: x, Max: x} }, FixedRoll, Sequence},
		"a weight formula":  {func(g *Group) { g.Entries[0].Value = x }, FewWeights, Sequence},
		"all, with a track": {func(g *Group) { g.Mode, g.Pity, g.Entries[0].Track = All, true, new(Track) }, FewCoins, Sequence},
		"all, with a reset": {func(g *Group) { g.Mode, g.Pity, g.Entries[0].Track = All, true, &Track{Resets: []int{1}} }, AnyGroup, Sequence},
		"a box":             {func(g *Group) { g.Box = new(Box) }, BoxRoll, List},
		"a range of rolls":  {func(g *Group) { g.Rolls.Const.Max = 2 }, AnyGroup, Sequence},
		"a rolls formula":   {func(g *Group) { g.Entries[0].Value, g.Rolls.Formula = x, &Formula{Min: x, Max: x} }, AnyGroup, Sequence},
	} {
		p := Plan{Items: []Item{{ID: "a"}}, Tables: []Table{{Gate: open, Groups: []Group{{Gate: open, Rolls: Once, Entries: []Entry{item, item}}}}}}
		table := &p.Tables[0]
		c.change(&table.Groups[0])
		p.Measure(table)
		assert.Equal(t, c.group, table.Groups[0].Shape, name)
		assert.Equal(t, c.table, table.Shape, name)
	}
}
