package loot

import (
	"math/big"
	"strings"

	"github.com/alias/alias/loot/internal/expr"
	"github.com/alias/alias/loot/internal/plan"
)

// compileTables returns the tables in the order of the plan's.
func (c *compiler) compileTables(parts []Table) []*Table {
	if len(parts) == 0 {
		c.errs.Add(Pos{}, "the rules have no tables")
	}
	var tables []*Table
	c.tables, tables = declare(c, "table", parts, func(t *Table) (string, *Origin) { return t.Name, t.Origin })
	c.declareBoxes(tables)
	c.plan.Tables = make([]plan.Table, len(tables))
	for i, t := range tables {
		c.at = place{origin: t.Origin, kind: "table", name: t.Name}
		if len(t.Groups) == 0 {
			c.errorf("", "has no groups")
		}
		out := plan.Table{Name: t.Name, Gate: c.gate(t.When, t.Chance), Groups: make([]plan.Group, len(t.Groups))}
		for j := range t.Groups {
			c.at = placeOf(t, j)
			c.group(&out.Groups[j], &t.Groups[j])
		}
		c.plan.Tables[i] = out
	}
	return tables
}

func placeOf(t *Table, group int) place {
	g := &t.Groups[group]
	return place{origin: nearest(g.Origin, t.Origin), kind: "table", name: t.Name, groupName: g.Name, group: group + 1}
}

func placeOfEntry(t *Table, group, entry int) place {
	at := placeOf(t, group)
	at.entry, at.origin = entry+1, nearest(t.Groups[group].Entries[entry].Origin, at.origin)
	return at
}

// nearest returns a part's origin or, if it has none, the place of its parent.
func nearest(part, parent *Origin) *Origin {
	if part != nil || parent == nil {
		return part
	}
	if parent.Fields == nil {
		return parent
	}
	return &Origin{Pos: parent.Pos}
}

func (c *compiler) gate(when, chance string) plan.Gate {
	return plan.Gate{When: c.condition(when), Chance: c.chance(chance).value()}
}

func (c *compiler) mode(m Mode) (mode plan.Mode, ok bool) {
	switch m {
	case "", Pick:
		return plan.Pick, true
	case All:
		return plan.All, true
	case First:
		return plan.First, true
	}
	modes := &names{sorted: []string{string(Pick), string(All), string(First)}}
	c.errorf("mode", "unknown mode %s%s; there are pick, all and first", quote(string(m)), c.hint(string(m), modes))
	return plan.Pick, false
}

func (c *compiler) group(out *plan.Group, g *Group) {
	c.groups++
	if g.Name != "" {
		c.checkName("name", g.Name)
	}
	box, mode, knownMode := c.startBox(g), plan.Pick, true
	if box == nil {
		mode, knownMode = c.mode(g.Mode)
	}
	*out = plan.Group{
		Name: g.Name, Gate: c.gate(g.When, g.Chance), Mode: mode, Unique: g.Unique,
		Rolls: c.amount("rolls", g.Rolls), Entries: make([]plan.Entry, len(g.Entries)),
	}
	if g.Unique && mode != plan.Pick {
		c.errorf("unique", "unique needs mode pick, not %s", g.Mode)
	}
	if len(g.Entries) == 0 {
		c.errorf("", "has no entries; to drop nothing, give it the item %q", Nothing)
	}
	var sum chanceSum
	groupAt, overAt := c.at, c.at
	fallback := nearest(nil, c.at.origin)
	for i := range g.Entries {
		e := &out.Entries[i]
		c.at.entry, c.at.origin = i+1, nearest(g.Entries[i].Origin, fallback)
		if box != nil {
			c.boxEntry(e, &g.Entries[i], i, box)
			continue
		}
		chance := c.entry(e, &g.Entries[i], mode)
		out.Pity = out.Pity || e.Track != nil
		if chance != nil && knownMode && mode == plan.Pick && e.When.Const == 1 && sum.add(chance) {
			overAt = c.at
		}
	}
	if c.at = groupAt; box != nil {
		c.endBox(out, box)
	}
	if sum.over {
		c.at = overAt
		c.errorf("chance", "with this entry the chances of the pick pass 100%%; they add up to %s (mode all tries each by itself)", sum.percent())
	}
}

// entry compiles e, and returns its chance if that is written as a constant.
func (c *compiler) entry(out *plan.Entry, e *Entry, mode plan.Mode) (chance *big.Rat) {
	*out = plan.Entry{Item: plan.None, Table: plan.None, Count: c.amount("count", e.Count), When: c.condition(e.When)}
	c.target(out, e)
	if e.Copies != "" {
		c.errorf("copies", "copies are the tickets of a box; give the group a box, or write count or weight")
	}
	if e.Weight != "" && e.Chance != "" {
		c.errorf("weight", "has both a weight and a chance; keep one")
	} else if e.Weight != "" && mode != plan.Pick {
		c.errorf("weight", "a weight needs mode pick; give this entry a chance")
	}
	weight := c.weight(e.Weight)
	if out.Weighted = mode == plan.Pick && e.Chance == ""; out.Weighted {
		out.Value = weight
	} else {
		compiled := c.chance(e.Chance)
		out.Value, out.Low, chance = compiled.value(), compiled.low, compiled.Exact
	}
	if e.Pity != "" {
		c.pity(out, e.Pity)
	}
	return chance
}

func (c *compiler) target(out *plan.Entry, e *Entry) {
	switch {
	case e.Item != "" && e.From != "":
		c.errorf("from", "has both an item and a table to roll; keep one")
	case e.From != "":
		if slot, ok := c.tables.slots[e.From]; ok {
			out.Table = int32(slot)
		} else {
			c.errorf("from", "unknown table %s%s", quote(e.From), c.hint(e.From, c.tables))
		}
	case e.Item == "":
		c.errorf("", "needs an item, or a table to roll from")
	case e.Item != Nothing:
		out.Item = c.item(e.Item)
	}
}

func (c *compiler) pity(out *plan.Entry, name string) {
	slot, ok := c.tracks.slots[name]
	if !ok {
		c.errorf("pity", "unknown track %s%s", quote(name), c.hint(name, c.tracks))
		return
	}
	out.Track = &c.plan.Tracks[slot]
	use := &c.uses[slot]
	if use.group == c.groups {
		c.errorf("pity", "track %s appears twice in the group", quote(name))
	}
	use.group = c.groups
	if use.steep != "" && !out.Weighted {
		c.errorf("pity", "track %s adds %s to this entry's chance, which is over 100%%%s", quote(name), quote(use.steep), percentHint(use.steep))
	}
	if !out.Track.PRD {
		return
	}
	switch rate := out.Value.Const; {
	case out.Weighted || out.Value.Expr != nil:
		c.errorf("pity", "track %s has prd, which needs a constant chance", quote(name))
	case rate > 0 && rate < plan.MinPRD:
		c.errorf("chance", "prd needs a chance of 0 or at least %g", plan.MinPRD)
	default:
		if out.PRD, ok = c.prd[rate]; !ok {
			out.PRD = plan.SolvePRD(rate)
			c.prd[rate] = out.PRD
		}
	}
}

func percentHint(src string) string {
	if x, ok := expr.Literal(src); ok && x <= 100 {
		return ` (did you mean "` + src + `%"?)`
	}
	return ""
}

// A chanceSum adds the chances of a pick as exact fractions.
type chanceSum struct {
	total big.Rat
	over  bool
}

// add reports whether this is the chance that takes the sum past 1.
func (s *chanceSum) add(chance *big.Rat) bool {
	s.total.Add(&s.total, chance)
	// Unrelated denominators would grow without bound. Rounding down keeps the
	// work linear, and never refuses a sum that is right.
	const precision = 256
	if s.total.Denom().BitLen() > 2*precision {
		scaled := new(big.Int).Lsh(s.total.Num(), precision)
		s.total.SetFrac(scaled.Div(scaled, s.total.Denom()), new(big.Int).Lsh(big.NewInt(1), precision))
	}
	wasOver := s.over
	s.over = wasOver || overOne(&s.total)
	return s.over && !wasOver
}

func (s *chanceSum) percent() string {
	digits := new(big.Rat).Mul(&s.total, big.NewRat(100, 1)).FloatString(10)
	if digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), "."); digits == "100" {
		return "just over 100%"
	}
	return digits + "%"
}

func overOne(x *big.Rat) bool { return x.Num().Cmp(x.Denom()) > 0 }
