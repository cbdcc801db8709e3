package report

import (
	"cmp"
	"html/template"
	"slices"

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
	Notes      []template.HTML
	Guarantees []template.HTML
	Tiers      []tier
	Boxes      []box
}

// GuaranteesFirst is false where they would push the rates off the first screen,
// as with a sentence for each prize of a large box.
func (r *rates) GuaranteesFirst() bool { return len(r.Guarantees) <= 6 }

type tier struct {
	Heading template.HTML // empty if no item has a tag
	Total   *odds.Rate
	Rows    []rateRow
}

type rateRow struct {
	odds.Rate
	Name template.HTML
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

func (v *view) layOutRates(d *odds.Disclosure) *rates {
	r := &rates{Pity: d.Pity, Notes: []template.HTML{v.Lang.say("Each rate is the chance that one roll gives at least one.")}}
	listed, repeated := map[string]bool{}, false
	for _, t := range d.Tiers {
		var out tier
		if t.Total.ID != "" {
			out.Heading, out.Total = isolated(v.tagName(t.Total.ID)), &t.Total
		} else if len(d.Tiers) > 1 {
			out.Heading = v.Lang.say("Other items")
		}
		for _, item := range t.Items {
			out.Rows = append(out.Rows, rateRow{item, v.item(item.ID)})
			repeated, listed[item.ID] = repeated || listed[item.ID], true
		}
		r.Tiers = append(r.Tiers, out)
	}
	for _, g := range d.Guarantees {
		r.Guarantees = append(r.Guarantees, v.sentence(g))
	}
	for _, b := range d.Boxes {
		r.Boxes = append(r.Boxes, v.layOutBox(b))
	}
	if d.Pity {
		r.Notes = append(r.Notes, v.Lang.say("The base rate leaves pity out. The rate with pity is the average over many rolls, with every guarantee counted in."))
	}
	if len(d.Boxes) > 0 && d.Pity {
		r.Notes = append(r.Notes, v.Lang.say("The base rate is for a full box, and changes as its prizes are drawn."))
	} else if len(d.Boxes) > 0 {
		r.Notes = append(r.Notes, v.Lang.say("The rates are for a full box, and change as its prizes are drawn."))
	}
	if d.Pity && slices.ContainsFunc(d.Boxes, func(b odds.BoxContents) bool { return !b.Refill }) {
		r.Notes = append(r.Notes, v.Lang.say("The rate with pity supposes that no box runs out."))
	}
	if repeated {
		r.Notes = append(r.Notes, v.Lang.say("An item of several kinds is listed under each."))
	}
	return r
}

func (v *view) sentence(g odds.Guarantee) template.HTML {
	n, what := term.Number(g.Within), v.anyOf(g.Items)
	switch {
	case g.Among != nil && g.Repeats:
		return v.Lang.say("Of any %s drops of %s in a row, at least one is %s.", n, v.anyOf(g.Among), what)
	case g.Among != nil:
		return v.Lang.say("Of your first %s drops of %s, at least one is %s.", n, v.anyOf(g.Among), what)
	case g.Within == 1 && g.Repeats:
		return v.Lang.say("Every roll gives at least one %s.", what)
	case g.Within == 1:
		return v.Lang.say("Your first roll gives at least one %s.", what)
	case g.Repeats:
		return v.Lang.say("Any %s rolls in a row give at least one %s.", n, what)
	}
	return v.Lang.say("Your first %s rolls give at least one %s.", n, what)
}

// anyOf names some items as alternatives, by a tag wherever they include all of its.
func (v *view) anyOf(items []string) template.HTML {
	named := map[string]bool{} // has just these items
	for _, item := range items {
		named[item] = false
	}
	var names []template.HTML
	for _, t := range v.Disclosure.Tiers {
		inside, fresh := t.Total.ID != "", 0
		for _, r := range t.Items {
			done, ok := named[r.ID]
			if inside = inside && ok; !done {
				fresh++
			}
		}
		if inside && fresh > 1 {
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
			name = English.say("%s ×%s", name, kind.Count)
		}
		out.Rows, out.Total = append(out.Rows, prize{name, kind.Copies}), out.Total+kind.Copies
	}
	return out
}
