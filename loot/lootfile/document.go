package lootfile

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"github.com/alias/alias/internal/sheet"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/internal/expr"
	"github.com/alias/alias/loot/internal/spell"
)

// Stand-ins take the place of parts that were faulted for their shape, so that
// the compiler does not fault them again for being empty.
var (
	standInEntry = loot.Entry{Item: loot.Nothing}
	standInGroup = loot.Group{Entries: []loot.Entry{standInEntry}}
)

// A shape is a part of the rules, and the keys that it may have.
type shape struct {
	what string
	keys []string
}

var (
	fileShape  = shape{"a loot file", []string{"version", "vars", "items", "pity", "tables"}}
	itemShape  = shape{"an item", []string{"name", "stack", "tags", "value", "meta"}}
	trackShape = shape{"a pity track", []string{"ramp", "hard", "resets", "prd"}}
	tableShape = shape{"a table", []string{"when", "chance", "groups"}}
	groupShape = shape{"a group", []string{"name", "mode", "when", "chance", "rolls", "unique", "box", "refill", "entries"}}
	entryShape = shape{"an entry", []string{"item", "from", "weight", "chance", "count", "when", "pity", "copies"}}
)

// fields returns the keys of n that its shape has, and reports the others.
func (t *tree) fields(n *yaml.Node, s shape) (fields []pair, origin *loot.Origin, ok bool) {
	pairs, ok := t.pairs(n, s.what)
	origin = &loot.Origin{Pos: t.pos(n), Fields: make(map[string]loot.Pos, len(pairs))}
	for _, p := range pairs {
		if slices.Contains(s.keys, p.name) {
			origin.Fields[p.name] = t.pos(p.value)
		}
	}
	for i := 0; i < len(pairs); i++ {
		p := pairs[i]
		if !slices.Contains(s.keys, p.name) {
			// Going on with the key that was meant avoids errors that only follow from this one.
			p.name = t.unknownKey(p, s)
			if _, given := origin.Fields[p.name]; given || p.name == "" {
				continue
			}
			origin.Fields[p.name] = t.pos(p.value)
		}
		if pieces := splitPieces(p, pairs[i+1:], s); len(pieces) > 1 {
			whole := strings.Join(pieces, ", ")
			if _, isNumber := sheet.ParseNumber(strings.Join(pieces, ",")); isNumber {
				t.faultf(p.value, "a comma splits the number %s inside braces: write it without commas, and with a decimal point", sheet.Quote(strings.Join(pieces, ",")))
				whole = "1"
			} else {
				t.faultf(p.value, "a comma splits %s inside braces: put the whole value in quotes", sheet.Quote(whole))
			}
			p.value = &yaml.Node{Kind: yaml.ScalarNode, Value: whole, Line: p.value.Line, Column: p.value.Column}
			i += len(pieces) - 1
		}
		fields = append(fields, p)
	}
	return fields, origin, ok
}

// splitPieces returns the parts of a value such as min(1, luck), which YAML
// reads between braces as a value and then keys that have none.
func splitPieces(p pair, rest []pair, s shape) []string {
	n := 0
	for n < len(rest) && isNull(rest[n].value) && rest[n].value.Value == "" && rest[n].key.Line == p.value.Line && !slices.Contains(s.keys, rest[n].name) && !strings.Contains(rest[n].name, ":") {
		n++
	}
	if n == 0 || p.value.Kind != yaml.ScalarNode || p.value.Style != 0 {
		return nil
	}
	pieces := []string{p.value.Value}
	for _, q := range rest[:n] {
		pieces = append(pieces, q.name)
	}
	return pieces
}

// unknownKey reports a key, and returns the one that was probably meant, or "".
func (t *tree) unknownKey(p pair, s shape) (meant string) {
	if s.what == fileShape.what && (strings.HasPrefix(p.name, "x-") || p.name == "$schema") {
		return "" // a place for anchors, and a hint for editors
	}
	hint := spell.Hint(p.name, s.keys)
	for _, key := range s.keys {
		if hint != "" && hint == spell.Hint(p.name, []string{key}) {
			meant = key
		}
	}
	if strings.ContainsAny(p.name, ":：") {
		hint, meant = colonAdvice, ""
	} else if hint == "" && p.value.Anchor != "" && s.what == fileShape.what {
		hint = " (start it with x- if it only holds anchors)"
	}
	t.faultf(p.key, "unknown key %s%s; %s has %s", sheet.Quote(p.name), hint, s.what, strings.Join(s.keys, ", "))
	return meant
}

// document adds the rules in one YAML document, or in a JSON file.
func (t *tree) document(root *yaml.Node) {
	root = resolve(root)
	// A newer file may have other keys, so its version is all that it is faulted for.
	pairs, ok := t.pairs(root, fileShape.what)
	if !ok {
		t.partial = true
		return
	}
	for _, p := range pairs {
		if p.name == "version" {
			if text := t.text(p.value, p.name); text != "" && !t.readVersion(text, t.pos(p.value)) {
				return
			}
		}
	}
	sections, _, _ := t.fields(root, fileShape)
	for _, section := range sections {
		if section.name == "version" {
			continue
		}
		parts, ok := t.pairs(section.value, section.name)
		t.partial = t.partial || !ok
		for _, p := range parts {
			switch section.name {
			case "vars":
				t.rules.Vars = append(t.rules.Vars, t.variable(p))
			case "items":
				t.rules.Items = append(t.rules.Items, t.item(p))
			case "pity":
				t.rules.Tracks = append(t.rules.Tracks, t.track(p))
			case "tables":
				t.rules.Tables = append(t.rules.Tables, t.table(p))
			}
		}
	}
}

func (t *tree) variable(p pair) loot.Var {
	n := p.value
	v := loot.Var{Name: p.name, Origin: &loot.Origin{Pos: t.pos(p.key), Fields: map[string]loot.Pos{"default": t.pos(n)}}}
	what := "variable " + sheet.Quote(p.name)
	number, isNumber := sheet.ParseNumber(n.Value)
	switch {
	case !t.is(n, yaml.ScalarNode, what):
	case isNull(n):
		t.faultf(n, `%s needs a default, which also gives its type: 0, "" or false`, what)
	case n.Tag == "!!bool":
		v.Default = loot.Bool(t.flag(pair{name: what, value: n}))
	case isNumber && !strings.Contains(n.Value, ",") && (n.Style == 0 || n.Tag != "!!str"):
		x, err := number.Point.Float()
		if err != nil {
			t.faultf(n, "%s: %s %v", what, sheet.Quote(n.Value), err)
		}
		v.Default = loot.Number(x)
	case n.Tag == "!!int" || n.Tag == "!!float":
		t.faultf(n, "%s: write %s as a finite decimal number, or put it in quotes if it is a text", what, sheet.Quote(n.Value))
	default:
		v.Default = loot.Text(norm.NFC.String(n.Value))
	}
	return v
}

// label reads a name that is only for show, and so may be empty.
func (t *tree) label(p pair) string {
	if !t.is(p.value, yaml.ScalarNode, p.name) || isNull(p.value) {
		return ""
	}
	return norm.NFC.String(p.value.Value)
}

func (t *tree) flag(p pair) bool {
	text := t.text(p.value, p.name)
	value, ok := truth(text)
	if !ok && text != "" {
		t.faultf(p.value, "%s must be true or false, not %s", p.name, sheet.Quote(text))
	}
	return value
}

// attempt reads the number of an attempt, counted from 1.
func (t *tree) attempt(n *yaml.Node, what string) (number int64, ok bool) {
	text := t.text(n, what)
	if number, ok = wholeNumber(text); ok && number >= 1 {
		return number, true
	}
	if text != "" {
		t.faultf(n, "%s must be a whole number from 1 to 9e15, not %s", what, sheet.Quote(text))
	}
	return 0, false
}

// names reads a list of names. One name needs no brackets.
func (t *tree) names(p pair) (names []string) {
	nodes := []*yaml.Node{p.value}
	if p.value.Kind != yaml.ScalarNode {
		nodes, _ = t.list(p.value, p.name)
	}
	for _, n := range nodes {
		if name := t.text(n, p.name); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// itemValue reads the value of an item: a constant, such as 5000 or 1/3.
func (t *tree) itemValue(p pair) float64 {
	text := t.text(p.value, p.name)
	x, err := expr.Constant(text)
	if err != nil && text != "" {
		t.faultf(p.value, "%s must be a number such as 5000 or 0.25, not %s", p.name, sheet.Quote(text))
	}
	return x
}

func (t *tree) item(p pair) loot.Item {
	fields, origin, _ := t.fields(p.value, itemShape)
	origin.Pos = t.pos(p.key)
	item := loot.Item{ID: p.name, Origin: origin}
	for _, f := range fields {
		switch f.name {
		case "name":
			item.Name = t.label(f)
		case "stack":
			item.NoStack = !t.flag(f)
		case "tags":
			if item.Tags = t.names(f); f.value.Kind == yaml.ScalarNode && len(item.Tags) == 1 {
				item.Tags = splitTags(item.Tags[0]) // as in a sheet
			}
		case "value":
			item.Value = t.itemValue(f)
		case "meta":
			item.Meta = t.appendJSON(nil, f.value)
		}
	}
	return item
}

func (t *tree) track(p pair) loot.Track {
	fields, origin, _ := t.fields(p.value, trackShape)
	origin.Pos = t.pos(p.key)
	track := loot.Track{Name: p.name, Origin: origin}
	for _, f := range fields {
		switch f.name {
		case "hard":
			track.Hard, _ = t.attempt(f.value, f.name)
		case "prd":
			track.PRD = t.flag(f)
		case "ramp":
			steps, _ := t.pairs(f.value, f.name)
			for _, step := range steps {
				from, ok := t.attempt(step.key, "the attempt at which a ramp starts")
				if add := t.text(step.value, "the step of a ramp"); ok && add != "" {
					at := &loot.Origin{Pos: t.pos(step.key), Fields: map[string]loot.Pos{"add": t.pos(step.value)}}
					track.Ramp = append(track.Ramp, loot.Ramp{From: from, Add: add, Origin: at})
				}
			}
		case "resets":
			track.Resets = t.names(f)
		}
	}
	return track
}

func (t *tree) table(p pair) loot.Table {
	fields, origin, ok := t.fields(p.value, tableShape)
	origin.Pos = t.pos(p.key)
	table := loot.Table{Name: p.name, Origin: origin}
	for _, f := range fields {
		switch f.name {
		case "when":
			table.When = t.text(f.value, f.name)
		case "chance":
			table.Chance = t.text(f.value, f.name)
		case "groups":
			var groups []*yaml.Node
			groups, ok = t.list(f.value, f.name)
			for _, n := range groups {
				table.Groups = append(table.Groups, t.group(n))
			}
		}
	}
	if !ok {
		table.Groups = append(table.Groups, standInGroup)
	}
	return table
}

func (t *tree) group(n *yaml.Node) loot.Group {
	fields, origin, ok := t.fields(n, groupShape)
	group := loot.Group{Origin: origin}
	for _, f := range fields {
		switch f.name {
		case "name":
			group.Name = t.label(f)
		case "mode":
			group.Mode = loot.Mode(strings.ToLower(t.text(f.value, f.name)))
		case "when":
			group.When = t.text(f.value, f.name)
		case "chance":
			group.Chance = t.text(f.value, f.name)
		case "rolls":
			group.Rolls = t.text(f.value, f.name)
		case "unique":
			group.Unique = t.flag(f)
		case "box":
			group.Box = t.text(f.value, f.name)
		case "refill":
			group.Refill = t.flag(f)
		case "entries":
			var entries []*yaml.Node
			entries, ok = t.list(f.value, f.name)
			for _, n := range entries {
				group.Entries = append(group.Entries, t.entry(n))
			}
		}
	}
	t.checkWeights(group, false)
	if !ok {
		group.Entries = append(group.Entries, standInEntry)
	}
	return group
}

func (t *tree) entry(n *yaml.Node) loot.Entry {
	fields, origin, ok := t.fields(n, entryShape)
	entry := loot.Entry{Origin: origin}
	for _, f := range fields {
		text := t.text(f.value, f.name)
		*entryField(&entry, f.name) = text
		ok = ok && text != ""
	}
	if !ok && entry.Item == "" && entry.From == "" {
		entry.Item = standInEntry.Item
	}
	return entry
}

// entryField returns the field for one of entryShape's keys.
func entryField(e *loot.Entry, key string) *string {
	switch key {
	case "item":
		return &e.Item
	case "from":
		return &e.From
	case "weight":
		return &e.Weight
	case "chance":
		return &e.Chance
	case "count":
		return &e.Count
	case "when":
		return &e.When
	case "copies":
		return &e.Copies
	}
	return &e.Pity
}
