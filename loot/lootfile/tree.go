package lootfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"github.com/alias/alias/internal/sheet"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/internal/plan"
)

var tooDeep = fmt.Sprintf("values nest deeper than the limit of %d", maxTreeDepth)

const colonAdvice = " (a key needs an ordinary colon, and an ordinary space after it)"

// A tree is a YAML or JSON file, parsed into nodes.
type tree struct {
	*load
	name    string
	marks   []spot // see loneMarks
	extents map[*yaml.Node]extent
	said    map[loot.Error]bool
}

// readTree adds the rules of a YAML or JSON file to the load.
func (ld *load) readTree(name string, r io.Reader, form format) {
	t, roots := ld.openTree(name, r, form)
	at := loot.Pos{File: name}
	isVersion := func(n *yaml.Node) bool { return n.Value == "version" }
	if isList(roots) && !slices.ContainsFunc(roots[0].Content, isVersion) {
		if rows := t.listRows(roots[0]); ld.lootColumn(rows.Header) >= 0 {
			ld.giveUpf(at, "records can only make a weight list, which has no use for %s: remove that key, or write the rules as tables", rows.Describe(ld.lootColumn(rows.Header)))
		} else {
			ld.addList(at, rows)
		}
		return
	}
	parts := func() int {
		return len(ld.rules.Vars) + len(ld.rules.Items) + len(ld.rules.Tracks) + len(ld.rules.Tables)
	}
	before := parts()
	for _, root := range roots {
		t.document(root)
	}
	if parts() == before && !ld.partial {
		ld.leftOutf(at, "the file defines nothing, so it has no effect: write rules in it, or remove it")
	}
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// openTree parses a file, and returns the documents in it that are safe to walk.
func (ld *load) openTree(name string, r io.Reader, form format) (t *tree, roots []*yaml.Node) {
	data, ok := ld.readAll(name, r, maxTreeBytes, "YAML and JSON")
	if !ok {
		return nil, nil
	}
	data, _ = io.ReadAll(sheet.Decode(bytes.NewReader(data), "")) // from memory, and no decoder fails
	text, number := []byte(strings.TrimSuffix(lineEnds.Replace(string(data)), "\n")+"\n"), 0
	for line := range bytes.Lines(text) {
		if number++; !sheet.IsText(line) {
			ld.giveUpf(loot.Pos{File: name, Line: number}, "%s is not UTF-8, which YAML and JSON have to be: save the file as UTF-8", sheet.Quote(string(bytes.TrimSpace(line))))
			return nil, nil
		}
	}
	if len(bytes.TrimSpace(text)) == 0 {
		// A file is empty for a moment while it is saved, and a reload must not take that for the rules.
		ld.giveUpf(loot.Pos{File: name}, "the file is empty: write rules in it, or remove it")
		return nil, nil
	}
	breaks := 0
	for _, mark := range [...]string{"\n", ",", ":", "[", "{", "- ", "-\t", "? ", "?\t"} {
		breaks += bytes.Count(text, []byte(mark))
	}
	if breaks > maxTreeBreaks {
		ld.giveUpf(loot.Pos{File: name}, "the file has more than the limit of %d lines, commas, colons, list dashes and opening brackets: split it into several files", maxTreeBreaks)
		return nil, nil
	}
	t = &tree{load: ld, name: name, extents: make(map[*yaml.Node]extent), said: make(map[loot.Error]bool)}
	roots = t.parse(text, form)
	for i, root := range roots {
		if _, ok := t.measure(root, 1); !ok {
			return t, roots[:i]
		}
	}
	return t, roots
}

func (t *tree) parse(text []byte, form format) []*yaml.Node {
	var notJSON *jsonFault
	if form != yamlFormat {
		var root *yaml.Node
		if root, notJSON = parseJSON(text); notJSON == nil {
			return []*yaml.Node{root}
		}
	}
	if form != jsonFormat {
		roots, err := parseYAML(text)
		if err == nil {
			t.marks = loneMarks(text)
			return roots
		}
		if form == yamlFormat {
			pos, message := yamlFault(t.name, text, err)
			t.giveUpf(pos, "%s", message)
			return nil
		}
	}
	t.giveUpf(loot.Pos{File: t.name, Line: notJSON.line, Column: notJSON.column}, "%s", notJSON.message)
	return nil
}

func (t *tree) pos(n *yaml.Node) loot.Pos {
	return loot.Pos{File: t.name, Line: n.Line, Column: n.Column}
}

// faultf reports a fault at a node, once however many aliases lead there.
func (t *tree) faultf(n *yaml.Node, format string, args ...any) {
	fault := loot.Error{Pos: t.pos(n), Msg: fmt.Sprintf(format, args...)}
	if t.said[fault] {
		return
	}
	if len(t.said) < plan.MaxErrors {
		t.said[fault] = true
	}
	t.errs.Add(fault.Pos, fault.Msg)
}

// An extent is how large and deep a node is with its aliases written out.
type extent struct{ values, depth int }

// measure refuses a node that would be too large or deep to walk, without expanding anything.
func (t *tree) measure(n *yaml.Node, depth int) (e extent, ok bool) {
	if n.Kind == yaml.AliasNode {
		if e, ok = t.extents[n.Alias]; !ok {
			t.giveUpf(t.pos(n), "the alias %s stands inside its own anchor", sheet.Quote("*"+n.Value))
			return e, false
		}
		if t.expansion += e.values; t.expansion > maxExpansion {
			t.giveUpf(t.pos(n), "aliases expand to more than the limit of %d values: share entries through a table and from instead", maxExpansion)
			return e, false
		}
	} else {
		e = extent{values: 1 + len(n.Value)/64, depth: 1} // a long text counts for several
	}
	if depth+e.depth-1 > maxTreeDepth {
		t.giveUpf(t.pos(n), "%s", tooDeep)
		return e, false
	}
	for _, child := range n.Content {
		c, ok := t.measure(child, depth+1)
		if !ok {
			return e, false
		}
		e = extent{e.values + c.values, max(e.depth, c.depth+1)}
	}
	if n.Anchor != "" {
		t.extents[n] = e
	}
	return e, true
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

// untagged reports whether n is free of tags, apart from YAML's own such as !!str.
func (t *tree) untagged(n *yaml.Node) bool {
	tag := n.Tag
	if n.Kind == yaml.ScalarNode && t.startsWithMark(n) {
		tag = "!"
	} else if n.Style&yaml.TaggedStyle == 0 || strings.Contains("!!str !!int !!float !!bool !!null !!map !!seq !!merge ", tag+" ") && strings.HasPrefix(tag, "!!") {
		return true
	}
	t.faultf(n, "YAML takes %s for a tag: put the whole value in quotes, as in '!hard', or write not for !", sheet.Quote(tag))
	return false
}

// is reports whether n is of the kind that what has to be.
func (t *tree) is(n *yaml.Node, kind yaml.Kind, what string) bool {
	if !t.untagged(n) {
		return false
	}
	if n.Kind == kind {
		return true
	}
	kinds := map[yaml.Kind]string{yaml.ScalarNode: "a single value", yaml.SequenceNode: "a list", yaml.MappingNode: "a set of keys and values"}
	found := kinds[n.Kind]
	if n.Kind == yaml.ScalarNode {
		found = sheet.Quote(n.Value)
		if strings.ContainsAny(n.Value, ":：") {
			found += colonAdvice
		}
	}
	t.faultf(n, "%s must be %s, not %s", what, kinds[kind], found)
	return false
}

// A pair is a key and its value, with aliases resolved.
type pair struct {
	name       string
	key, value *yaml.Node
}

// pairs returns what a mapping holds, its own keys before those merged in with <<.
// An empty value is an empty mapping.
func (t *tree) pairs(n *yaml.Node, what string) (pairs []pair, ok bool) {
	if isNull(n) {
		return nil, true
	}
	if !t.is(n, yaml.MappingNode, what) {
		return nil, false
	}
	pairs = make([]pair, 0, len(n.Content)/2)
	first := make(map[string]*yaml.Node)
	var merged []*yaml.Node
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := resolve(n.Content[i]), resolve(n.Content[i+1])
		if !t.is(key, yaml.ScalarNode, "a key") {
			continue
		}
		name := norm.NFC.String(key.Value)
		if earlier := first[name]; earlier != nil {
			t.faultf(n.Content[i], "duplicate key %s, first given at line %d: keep one", sheet.Quote(name), earlier.Line)
			continue
		}
		first[name] = n.Content[i]
		switch {
		case key.Tag != "!!merge":
			pairs = append(pairs, pair{name, key, value})
		case value.Kind == yaml.SequenceNode:
			merged = value.Content
		default:
			merged = []*yaml.Node{value}
		}
	}
	for _, source := range merged {
		inherited, _ := t.pairs(resolve(source), "what << merges")
		for _, p := range inherited {
			if first[p.name] == nil {
				first[p.name] = p.key
				pairs = append(pairs, p)
			}
		}
	}
	return pairs, true
}

// list returns what a sequence holds, with aliases resolved. An empty value is an empty list.
func (t *tree) list(n *yaml.Node, what string) (items []*yaml.Node, ok bool) {
	if isNull(n) {
		return nil, true
	}
	if !t.is(n, yaml.SequenceNode, what) {
		return nil, false
	}
	items = make([]*yaml.Node, len(n.Content))
	for i, item := range n.Content {
		items[i] = resolve(item)
	}
	return items, true
}

// text returns a scalar as it was typed, or "" after reporting a fault.
func (t *tree) text(n *yaml.Node, what string) string {
	if !t.is(n, yaml.ScalarNode, what) {
		return ""
	}
	if isNull(n) && n.Value != "" {
		t.faultf(n, "%s is null: give it a value or remove it, or put %s in quotes if that is a name", what, sheet.Quote(n.Value))
		return ""
	}
	if strings.TrimSpace(n.Value) == "" {
		t.faultf(n, "%s is empty: give it a value or remove it", what)
		return ""
	}
	if what == "when" && n.Tag == "!!bool" { // in a condition, YAML's True and TRUE are true
		return strings.ToLower(n.Value)
	}
	return norm.NFC.String(n.Value)
}

// appendJSON writes a node as JSON. A scalar that is not a number as JSON spells
// them, such as 007 or a date, stays the text that was typed.
func (t *tree) appendJSON(out []byte, n *yaml.Node) []byte {
	switch {
	case n.Kind == yaml.MappingNode:
		pairs, _ := t.pairs(n, "meta")
		out = append(out, '{')
		for _, p := range pairs {
			out = append(appendJSONString(out, p.key.Value), ':')
			out = append(t.appendJSON(out, p.value), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), '}')
	case n.Kind == yaml.SequenceNode:
		items, _ := t.list(n, "meta")
		out = append(out, '[')
		for _, item := range items {
			out = append(t.appendJSON(out, item), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']')
	case !t.untagged(n) || isNull(n):
		return append(out, "null"...)
	case n.Tag == "!!bool" || n.Tag == "!!int" || n.Tag == "!!float":
		if literal := []byte(strings.ToLower(n.Value)); json.Valid(literal) {
			return append(out, literal...)
		}
	}
	return appendJSONString(out, n.Value)
}

func appendJSONString(out []byte, text string) []byte {
	quoted, _ := json.Marshal(text) // a string always marshals
	return append(out, quoted...)
}
