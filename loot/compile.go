package loot

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/alias/alias/loot/internal/expr"
	"github.com/alias/alias/loot/internal/plan"
	"github.com/alias/alias/loot/internal/spell"
)

// Compile checks rules and makes a [Set] of them. Several Rules load together:
// each may use the variables, items, tracks and tables of the others, and their
// order does not matter. The error is an [*ErrorList] of every fault found.
//
// It refuses rules that could hang, overflow or exhaust memory when rolled, such
// as a roll that may take over 10,000,000 steps. A later release may raise the
// limits, but not lower them. It also refuses rules that state one chance and pay
// another. Rules that load may still have [Set.Warnings].
//
// Compile neither changes the rules nor depends on them afterwards.
func Compile(rules ...Rules) (*Set, error) { return compile(rules, false) }

// CompileForReplay is [Compile] for rules that a game has run in the past. So that
// all their receipts replay, it only warns of rules that state one chance and pay
// another, and variables may hold dates in any form. Do not serve such a Set.
func CompileForReplay(rules ...Rules) (*Set, error) { return compile(rules, true) }

func compile(rules []Rules, forReplay bool) (*Set, error) {
	var all Rules
	for _, r := range rules {
		all.Vars = append(all.Vars, r.Vars...)
		all.Items = append(all.Items, r.Items...)
		all.Tracks = append(all.Tracks, r.Tracks...)
		all.Tables = append(all.Tables, r.Tables...)
		all.Notes = append(all.Notes, r.Notes...)
	}
	c := compiler{
		forReplay: forReplay,
		plan:      new(plan.Plan),
		described: make(map[string]Item, len(all.Items)),
		exprs:     make(map[exprKey]compiled),
		prd:       make(map[float64]float64),
	}
	vars := c.compileVars(all.Vars)
	c.compileItems(all.Items, all.Tables)
	c.compileTracks(all.Tracks)
	tables := c.compileTables(all.Tables)
	c.checkDates(vars)
	c.measure(tables)
	if err := c.errs.Err(); err != nil {
		return nil, err
	}
	set, err := newSet(&c)
	if err != nil {
		return nil, err
	}
	set.warnings = append(all.Notes, c.review(set, tables, all.Tracks)...)
	if err := c.errs.Err(); err != nil {
		return nil, err
	}
	slices.SortStableFunc(set.warnings, func(a, b Warning) int { return a.Pos.compare(b.Pos) })
	return set, nil
}

// A compiler turns rules into a plan. It carries on after an error with a
// harmless value, so that it finds them all.
type compiler struct {
	forReplay                   bool
	plan                        *plan.Plan
	vars, tracks, tables, boxes *names
	items                       map[string]int32
	described                   map[string]Item
	exprs                       map[exprKey]compiled
	prd                         map[float64]float64 // C by rate
	uses                        []trackUse          // by track slot
	dates                       [][]expr.DateForm   // by variable: of the dates that it is ordered against
	groups                      int                 // how many have been started
	at                          place
	errs                        ErrorList
}

// A place is the part of the rules being compiled.
type place struct {
	origin       *Origin
	kind, name   string
	groupName    string
	group, entry int // from 1; 0 for none
}

func (p place) String() string {
	s := fmt.Sprintf("%s %s", p.kind, quote(p.name))
	if p.groupName != "" {
		s += ", group " + quote(p.groupName)
	} else if p.group > 0 {
		s += fmt.Sprintf(", group %d", p.group)
	}
	if p.entry > 0 {
		s += fmt.Sprintf(", entry %d", p.entry)
	}
	return s
}

// quote makes a user's text short and harmless, for a message.
func quote(s string) string {
	const most = 80
	if len(s) > most && utf8.RuneCountInString(s) > most {
		return fmt.Sprintf("%.*q...", most, s)
	}
	return fmt.Sprintf("%q", s)
}

// errorf reports a fault in a field of the current place.
func (c *compiler) errorf(field, format string, args ...any) {
	if len(c.errs.Errors) >= plan.MaxErrors {
		c.errs.Omitted++
		return
	}
	c.errs.Add(c.at.origin.at(field), c.at.String()+": "+fmt.Sprintf(format, args...))
}

// hint looks through every name, so only the first errors get one.
func (c *compiler) hint(word string, known *names) string {
	if len(c.errs.Errors) >= 50 {
		return ""
	}
	return spell.Hint(word, known.sorted)
}

// names numbers the variables, tracks, tables or boxes of a set in sorted order.
type names struct {
	sorted []string
	slots  map[string]int
}

// declare sorts parts by name and numbers them. It reports bad and repeated
// names, and returns the repeats after the rest, where they have no number.
func declare[T any](c *compiler, kind string, parts []T, about func(*T) (string, *Origin)) (*names, []*T) {
	n := &names{make([]string, 0, len(parts)), make(map[string]int, len(parts))}
	firsts := make([]*T, 0, len(parts))
	var repeats []*T
	for i := range parts {
		name, origin := about(&parts[i])
		c.at = place{origin: origin, kind: kind, name: name}
		c.checkName("", name)
		if earlier, ok := n.slots[name]; ok {
			_, first := about(&parts[earlier])
			c.repeated(first)
			repeats = append(repeats, &parts[i])
			continue
		}
		n.slots[name] = i
		n.sorted = append(n.sorted, name)
	}
	slices.Sort(n.sorted)
	for slot, name := range n.sorted {
		firsts = append(firsts, &parts[n.slots[name]])
		n.slots[name] = slot
	}
	return n, append(firsts, repeats...)
}

func (c *compiler) checkName(field, name string) {
	if strings.TrimSpace(name) == "" {
		c.errorf(field, "the name is empty")
	} else if len(name) > plan.MaxText {
		c.errorf(field, "the name is %d bytes long; the limit is %d", len(name), plan.MaxText)
	} else if !utf8.ValidString(name) {
		c.errorf(field, "the name %s is not valid UTF-8", quote(name))
	}
}

func (c *compiler) repeated(first *Origin) {
	if pos := first.at("").String(); pos != "" {
		c.errorf("", "defined twice, first at %s", pos)
	} else {
		c.errorf("", "defined twice")
	}
}

// compileVars returns the variables in the order of the plan's.
func (c *compiler) compileVars(parts []Var) (vars []*Var) {
	c.vars, vars = declare(c, "variable", parts, func(v *Var) (string, *Origin) { return v.Name, v.Origin })
	for _, v := range vars {
		c.at = place{origin: v.Origin, kind: "variable", name: v.Name}
		if v.Name != "" && !expr.IsName(v.Name) {
			c.errorf("", "a variable's name may have only letters, digits and underscores; it cannot start with a digit, or be a reserved word such as \"and\" or \"min\"")
		}
		if err := v.Default.check(); err != nil {
			c.errorf("default", "%v", err)
		}
		c.plan.Vars = append(c.plan.Vars, plan.Var{Name: v.Name, Kind: v.Default.kind, Default: v.Default.v})
	}
	c.dates = make([][]expr.DateForm, len(vars))
	return vars
}

func (c *compiler) checkDates(vars []*Var) {
	for slot, v := range vars {
		if err := expr.CheckDateForms(v.Default.v.Text, c.dates[slot]); err != nil {
			c.at = place{origin: v.Origin, kind: "variable", name: v.Name}
			c.errorf("default", "%v", err)
		}
	}
}

func (c *compiler) compileItems(items []Item, tables []Table) {
	room := len(items)
	for i := range tables {
		for j := range tables[i].Groups {
			room += len(tables[i].Groups[j].Entries)
		}
	}
	c.items = make(map[string]int32, room)
	c.plan.Items = make([]plan.Item, 0, room)
	for _, item := range items {
		c.at = place{origin: item.Origin, kind: "item", name: item.ID}
		if first, ok := c.described[item.ID]; ok {
			c.repeated(first.Origin)
			continue
		}
		if item.ID == Nothing {
			c.errorf("", "the name is reserved for entries that drop nothing")
		}
		if len(item.Meta) > 0 && !json.Valid(item.Meta) {
			c.errorf("meta", "meta is not valid JSON")
		}
		item.Meta = bytes.Clone(item.Meta)
		if math.IsNaN(item.Value) || math.IsInf(item.Value, 0) {
			c.errorf("value", "the value %v is not a finite number", item.Value)
		}
		item.Tags = c.tags(item.Tags)
		c.described[item.ID] = item
		index := c.item(item.ID)
		c.plan.Items[index] = plan.Item{ID: item.ID, NoStack: item.NoStack, Tags: slices.Sorted(slices.Values(item.Tags)), Value: item.Value}
	}
}

// tags returns a copy without repeats.
func (c *compiler) tags(tags []string) (distinct []string) {
	seen := make(map[string]bool, len(tags))
	for _, tag := range tags {
		if c.checkName("tags", tag); !seen[tag] {
			distinct, seen[tag] = append(distinct, tag), true
		}
	}
	return distinct
}

// item returns the index of an item, which it adds at its first mention.
func (c *compiler) item(id string) int32 {
	index, ok := c.items[id]
	if !ok {
		c.checkName("item", id)
		index = int32(len(c.plan.Items))
		c.items[id] = index
		c.plan.Items = append(c.plan.Items, plan.Item{ID: id})
	}
	return index
}

// A trackUse is what entries need to know to check their use of a track.
type trackUse struct {
	group int    // the last group that used it, counted by compiler.groups
	steep string // a ramp step of over 100%, if it has one
}

func (c *compiler) compileTracks(parts []Track) {
	var tracks []*Track
	c.tracks, tracks = declare(c, "track", parts, func(t *Track) (string, *Origin) { return t.Name, t.Origin })
	c.uses = make([]trackUse, len(tracks))
	for slot, t := range tracks {
		c.at = place{origin: t.Origin, kind: "track", name: t.Name}
		if t.Hard < 0 {
			c.errorf("hard", "hard is %d, but attempts count from 1", t.Hard)
		}
		if t.PRD && (t.Hard != 0 || len(t.Ramp) > 0) {
			c.errorf("prd", "prd does not go with ramp or hard")
		}
		var resets []int
		for _, name := range t.Resets {
			if other, ok := c.tracks.slots[name]; !ok {
				c.errorf("resets", "unknown track %s%s", quote(name), c.hint(name, c.tracks))
			} else if other != slot {
				resets = append(resets, other)
			}
		}
		slices.Sort(resets)
		c.plan.Tracks = append(c.plan.Tracks, plan.Track{
			Name: t.Name, Slot: slot, Hard: t.Hard, PRD: t.PRD,
			Resets: slices.Compact(resets), Ramp: c.ramps(t, &c.uses[slot]),
		})
	}
}

func (c *compiler) ramps(t *Track, use *trackUse) []plan.Ramp {
	sorted := slices.Clone(t.Ramp)
	slices.SortStableFunc(sorted, func(a, b Ramp) int { return cmp.Compare(a.From, b.From) })
	var ramps []plan.Ramp
	for i, r := range sorted {
		if c.at.origin = r.Origin; r.Origin == nil {
			c.at.origin = &Origin{Pos: t.Origin.at("ramp")}
		}
		if r.From < 1 {
			c.errorf("from", "a ramp starts at attempt %d, but attempts count from 1", r.From)
		} else if i > 0 && r.From == sorted[i-1].From {
			c.errorf("from", "two ramps start at attempt %d", r.From)
		}
		add, ok := c.expr("add", "ramp", r.Add, expr.Number)
		switch {
		case !ok:
		case add.Expr != nil:
			c.errorf("add", "ramp %s depends on a variable, but must be a constant", quote(r.Add))
		case add.Const < 0:
			c.errorf("add", "ramp %s is negative", quote(r.Add))
		case add.overOne:
			use.steep = r.Add
		}
		ramp := plan.Ramp{From: r.From, Add: add.Const}
		if i > 0 {
			last := ramps[i-1]
			ramp.Before = last.Before + float64(float64(r.From-last.From)*last.Add)
		}
		ramps = append(ramps, ramp)
	}
	return ramps
}
