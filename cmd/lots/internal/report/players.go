package report

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/odds"
)

// Prefixes of the keys in Options.Names that are not items.
const (
	tagKey = "tag:"
	varKey = "var:"
)

// rates is a disclosure, laid out for the template.
type rates struct {
	Pity       bool
	Means      bool // some row has an average count
	Notes      []template.HTML
	Guarantees []template.HTML
	SoftPity   bool // is among them
	Shared     bool // one of them has the footnote
	Tiers      []tier
	Boxes      []box
}

// GuaranteesFirst is false where they would push the rates off the first screen,
// as with a sentence for each prize of a large box.
func (r *rates) GuaranteesFirst() bool { return len(r.Guarantees) <= 6 }

type tier struct {
	Heading template.HTML // of the untagged items, if others have tags
	Total   *rateRow
	Rows    []rateRow
}

type rateRow struct {
	odds.Rate
	Name template.HTML
	Mean string // empty where it would repeat the rate
}

type box struct {
	Rule  template.HTML
	Rows  []prize
	Total int64
}

type prize struct {
	Name   template.HTML
	Copies int64
}

func (v *view) itemName(id string) string {
	return cmp.Or(v.Names[id], v.Query.Roller.Set().Item(id).Name)
}

func (v *view) tagName(tag string) string { return cmp.Or(v.Names[tagKey+tag], tag) }

func (v *view) varName(name string) string { return cmp.Or(v.Names[varKey+name], name) }

// isolated returns a name as text that cannot reorder the words around it.
func isolated(name string) template.HTML { return English.say("<bdi>%s</bdi>", name) }

// Unnamed returns the keys that Names lacks, for all that the players' page would
// show by its id in the rules.
func (p *Page) Unnamed() (keys []string) {
	for _, t := range p.Disclosure.Tiers {
		if t.Total.ID != "" {
			keys = append(keys, tagKey+t.Total.ID)
		}
		for _, r := range t.Items {
			if p.Query.Roller.Set().Item(r.ID).Name == r.ID {
				keys = append(keys, r.ID)
			}
		}
	}
	for _, name := range p.Disclosure.Vars {
		keys = append(keys, varKey+name)
	}
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key string) bool { return p.Names[key] != "" })
}

type variable struct{ Name, Value string }

// variables lists those that bear on the table, or all if that is unknown.
func (v *view) variables() (vars []variable) {
	for name, value := range cmp.Or(v.Query.Vars, v.Query.Roller.Set().NewVars()).All() {
		text := value.String()
		switch {
		case v.Sweep != nil && name == v.Sweep.Var:
			text = v.Sweep.span(v.Lang)
		case v.Disclosure != nil && !slices.Contains(v.Disclosure.Vars, name):
			continue
		case value == loot.Bool(true):
			text = v.Lang.words("yes")
		case value == loot.Bool(false):
			text = v.Lang.words("no")
		}
		vars = append(vars, variable{v.varName(name), cmp.Or(v.Names[varKey+name+"="+value.String()], text)})
	}
	return vars
}

// unit returns what the page calls one roll, and several.
func (v *view) unit() (one, many string) {
	one, many, hasPlural := strings.Cut(v.Unit, "/")
	if one == "" && v.Disclosure.Several {
		one = v.Lang.words("round")
	}
	if one = cmp.Or(one, v.Lang.words("roll")); hasPlural {
		return one, many
	}
	return one, fmt.Sprintf(v.Lang.words("%ss"), one)
}

// row shows an average count only where a roll can give the prize more than once.
func (v *view) row(r odds.Rate) rateRow {
	row, each := rateRow{Rate: r, Name: v.item(r.ID)}, (float64(r.Min)+float64(r.Max))/2
	if r.Min < r.Max {
		row.Name = English.say("%s ×%s–%s", row.Name, term.Count(r.Min), term.Count(r.Max))
	} else if r.Max > 1 {
		row.Name = English.say("%s ×%s", row.Name, term.Count(r.Max))
	}
	if term.Number(r.Mean) != term.Number(r.Chance*each) {
		row.Mean = term.Number(r.Mean)
	}
	return row
}

func (v *view) layOutRates(d *odds.Disclosure) *rates {
	r := &rates{Pity: d.Pity, SoftPity: d.SoftPity != nil}
	repeated, listed := false, map[odds.Rate]bool{}
	for _, t := range d.Tiers {
		var out tier
		if t.Total.ID != "" {
			out.Total = &rateRow{Rate: t.Total, Name: isolated(v.tagName(t.Total.ID))}
		} else if len(d.Tiers) > 1 {
			out.Heading = v.Lang.say("Other items")
		}
		for _, item := range t.Items {
			row := v.row(item)
			out.Rows, r.Means = append(out.Rows, row), r.Means || row.Mean != ""
			repeated, listed[item] = repeated || listed[item], true
		}
		if out.Total != nil && slices.ContainsFunc(out.Rows, func(row rateRow) bool { return row.Mean != "" }) {
			out.Total.Mean = term.Number(t.Total.Mean)
		}
		r.Tiers = append(r.Tiers, out)
	}
	for _, g := range d.Guarantees {
		r.promise(v.guarantee(g), g.Shared)
	}
	for _, s := range d.SoftPity {
		r.promise(v.softPity(s), s.Shared)
	}
	for _, b := range d.Boxes {
		r.Boxes = append(r.Boxes, v.layOutBox(b))
	}

	one, many := v.unit()
	note := func(applies bool, text template.HTML) {
		if applies {
			r.Notes = append(r.Notes, text)
		}
	}
	runsOut := slices.ContainsFunc(d.Boxes, func(b odds.BoxContents) bool { return !b.Refill })
	note(true, v.Lang.say("Each rate is the chance that one %s gives at least one.", one))
	note(d.Several, v.Lang.say("One %s can hold several draws, and a rate covers them all.", one))
	note(d.Pity, v.Lang.say("The base rate leaves pity out. The rate with pity is the average over many %s with no other draws in between, and includes every guarantee.", many))
	note(d.Pity && d.Boxes != nil, v.Lang.say("The base rate is for a full box, and changes as its prizes are drawn."))
	note(!d.Pity && d.Boxes != nil, v.Lang.say("The rates are for a full box, and change as its prizes are drawn."))
	note(d.Pity && runsOut, v.Lang.say("The rate with pity supposes that no box runs out."))
	note(repeated, v.Lang.say("An item of several kinds is listed under each."))
	return r
}

// promise adds a sentence, marked for the footnote if other tables can void it.
func (r *rates) promise(sentence template.HTML, shared bool) {
	if shared {
		sentence, r.Shared = sentence+"*", true
	}
	r.Guarantees = append(r.Guarantees, sentence)
}

func (v *view) guarantee(g odds.Guarantee) template.HTML {
	n, what, among := term.Number(g.Within), v.anyOf(g.Items), v.anyOf(g.Among)
	one, many := v.unit()
	var base template.HTML
	if g.Base > 0 {
		base = v.Lang.say("A drop of %s here has a base chance of %s to be %s. ", among, term.Percent(g.Base), what)
	}
	switch {
	case g.Among != nil && g.Repeats:
		return base + v.Lang.say("Of any %s drops of %s in a row here, at least one is %s.", n, among, what)
	case g.Among != nil:
		return base + v.Lang.say("Of your first %s drops of %s here, at least one is %s.", n, among, what)
	case g.Within == 1 && g.Repeats:
		return v.Lang.say("Every %s gives at least one %s.", one, what)
	case g.Within == 1:
		return v.Lang.say("Your first %s gives at least one %s.", one, what)
	case g.Repeats:
		return v.Lang.say("Any %s %s in a row give at least one %s.", n, many, what)
	}
	return v.Lang.say("Your first %s %s give at least one %s.", n, many, what)
}

func (v *view) softPity(s odds.SoftPity) template.HTML {
	if s.Without == nil {
		return v.Lang.say("Soft pity: a run of misses raises the chance of %s.", v.anyOf(s.Items))
	}
	attempts, which, rise := v.Lang.words("tries"), v.Lang.say("from number %s on", term.Count(s.From)), v.Lang.say("more")
	if s.PerRoll {
		_, attempts = v.unit()
	}
	if s.To > 0 {
		which = v.Lang.say("from number %s to %s", term.Count(s.From), term.Count(s.To))
	}
	if s.Add > 0 {
		rise = v.Lang.say("%s percentage points", term.Number(100*s.Add))
	}
	return v.Lang.say("Soft pity: in a run of %s without %s, each one %s adds %s to the chance of %s.", attempts, v.anyOf(s.Without), which, rise, v.anyOf(s.Items))
}

// anyOf names some items as alternatives, by a tag wherever they include all of its.
func (v *view) anyOf(items []string) template.HTML {
	named := map[string]bool{} // has just these items
	for _, item := range items {
		named[item] = false
	}
	var names []template.HTML
	for _, t := range v.Disclosure.Tiers {
		outside := func(r odds.Rate) bool { _, ok := named[r.ID]; return !ok }
		if t.Total.ID == "" || slices.ContainsFunc(t.Items, outside) {
			continue
		}
		fresh := map[string]bool{}
		for _, r := range t.Items {
			if !named[r.ID] {
				fresh[r.ID] = true
			}
		}
		if len(fresh) > 1 {
			names = append(names, isolated(v.tagName(t.Total.ID)))
			for _, r := range t.Items {
				named[r.ID] = true
			}
		}
	}
	for _, item := range items {
		if !named[item] {
			names = append(names, v.item(item))
		}
	}
	return v.Lang.list("%s or %s", names)
}

func (v *view) layOutBox(b odds.BoxContents) box {
	out := box{Rule: v.Lang.say("A prize that you draw is gone, and an empty box gives nothing.")}
	if b.Refill {
		out.Rule = v.Lang.say("A prize that you draw is gone until the box is empty and refills.")
	}
	for _, kind := range b.Kinds {
		name := v.anyOf(kind.Items)
		switch {
		case len(kind.Items) == 0:
			name = v.Lang.say("Nothing")
		case kind.Rolled && kind.Count == "1":
			name = v.Lang.say("A draw that can give %s", name)
		case kind.Rolled:
			name = v.Lang.say("%s draws that can give %s", kind.Count, name)
		case kind.Count != "1":
			name = English.say("%s ×%s", name, strings.ReplaceAll(kind.Count, "-", "–"))
		}
		out.Rows, out.Total = append(out.Rows, prize{name, kind.Copies}), out.Total+kind.Copies
	}
	return out
}
