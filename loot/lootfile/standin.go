package lootfile

import (
	"errors"
	"slices"

	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/internal/expr"
)

// Stand-ins take the place of parts that were faulted for their shape, so that
// the compiler does not fault them again for being empty.
var (
	standInEntry = loot.Entry{Item: loot.Nothing}
	standInGroup = loot.Group{Entries: []loot.Entry{standInEntry}}
)

// dropUnresolved takes out of the rules each use of a table, track or variable
// that they lack. It is for a load that has already failed to read a file, which
// may be where they are: the compiler then reports only faults that are certain.
func dropUnresolved(rules *loot.Rules) {
	tables := nameSet(rules.Tables, func(t loot.Table) string { return t.Name })
	tracks := nameSet(rules.Tracks, func(t loot.Track) string { return t.Name })
	vars := make(scope)
	for _, v := range rules.Vars {
		vars[v.Name] = kindOf(v.Default)
	}
	for i := range rules.Tracks {
		t := &rules.Tracks[i]
		t.Resets = slices.DeleteFunc(t.Resets, func(name string) bool { return !tracks[name] })
	}
	for i := range rules.Tables {
		t := &rules.Tables[i]
		vars.settle(&t.When, &t.Chance)
		for j := range t.Groups {
			g := &t.Groups[j]
			vars.settle(&g.When, &g.Chance)
			for k := range g.Entries {
				e := &g.Entries[k]
				if vars.settle(&e.When, &e.Chance, &e.Weight) || !tracks[e.Pity] {
					e.Pity = ""
				}
				if e.From != "" && !tables[e.From] {
					e.Item, e.From = standInEntry.Item, ""
				}
			}
		}
	}
	if len(rules.Tables) == 0 {
		rules.Tables = []loot.Table{{Name: "stand-in", Groups: []loot.Group{standInGroup}}}
	}
}

func nameSet[T any](parts []T, name func(T) string) map[string]bool {
	set := make(map[string]bool, len(parts))
	for _, part := range parts {
		set[name(part)] = true
	}
	return set
}

// A scope holds the type of each variable.
type scope map[string]expr.Kind

// settle makes a condition false, and numbers 0, where they use an unknown
// variable. It reports whether any did.
func (s scope) settle(condition *string, numbers ...*string) bool {
	changed := s.replace(condition, expr.Bool, "false")
	for _, number := range numbers {
		changed = s.replace(number, expr.Number, "0") || changed
	}
	return changed
}

func (s scope) replace(source *string, kind expr.Kind, constant string) bool {
	if *source == "" {
		return false
	}
	_, err := expr.Compile(*source, kind, func(name string) (int, expr.Kind, bool) {
		kind, ok := s[name]
		return 0, kind, ok
	})
	if !errors.As(err, new(*expr.UnknownVarError)) {
		return false
	}
	*source = constant
	return true
}

func kindOf(v loot.Value) expr.Kind {
	switch v {
	case loot.Text(v.String()):
		return expr.Text
	case loot.Bool(true), loot.Bool(false):
		return expr.Bool
	}
	return expr.Number
}
