package odds

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/alias/alias/loot/internal/expr"
	"github.com/alias/alias/loot/internal/plan"
)

// This file compares rules as they are written, by the plan's fields.

// A digest sums up a table, so that most need no closer look.
type digest struct {
	written [sha256.Size]byte // its own fields
	exprs   []*expr.Expr      // in those
	tracks  map[string]bool   // those on its entries: whether one of them is switched on

	// These take in the tracks and the tables that it names.
	rules   [sha256.Size]byte // the fields as written
	values  [sha256.Size]byte // the fields' values, and the items' tags and values
	vars    []string          // sorted
	limited []string          // the boxes that do not refill, sorted
}

func (s *side) digest(table int) *digest {
	if s.digests[table] != nil {
		return s.digests[table]
	}
	p, t := s.Plan, &s.Plan.Tables[table]
	d := &digest{exprs: t.Exprs(), tracks: map[string]bool{}}
	written, named, values := sha256.New(), sha256.New(), sha256.New()
	var buf []byte
	// add reports whether the fields switch their part off.
	add := func(fields []plan.Field) bool {
		for _, f := range fields {
			buf = strconv.AppendQuote(append(buf[:0], f.Key...), f.Written)
			written.Write(buf)
			values.Write(strconv.AppendQuote(buf[:len(f.Key)], f.Value))
		}
		return switchedOff(fields)
	}
	tableOff := add(p.TableFields(t, s.Env))
	for i := range t.Groups {
		g := &t.Groups[i]
		groupOff := add(p.GroupFields(g, s.Env))
		if g.Box != nil && !g.Box.Refill {
			d.limited = append(d.limited, g.Box.Name)
		}
		for j := range g.Entries {
			e := &g.Entries[j]
			off := add(p.EntryFields(e, s.Env)) || groupOff || tableOff
			if e.Track != nil {
				d.tracks[e.Track.Name] = d.tracks[e.Track.Name] || !off
				fmt.Fprint(io.MultiWriter(named, values), writtenAs(p.TrackFields(e.Track)))
			}
			if e.Table != plan.None {
				inner := s.digest(int(e.Table))
				named.Write(inner.rules[:])
				values.Write(inner.values[:])
				d.vars, d.limited = append(d.vars, inner.vars...), append(d.limited, inner.limited...)
			} else if e.Item != plan.None {
				if item := &p.Items[e.Item]; len(item.Tags) > 0 || item.Value != 0 {
					fmt.Fprintf(values, "%q %v", item.Tags, item.Value)
				}
			}
		}
	}
	for _, e := range d.exprs {
		slots, _ := e.Operands()
		for _, slot := range slots {
			d.vars = append(d.vars, p.Vars[slot].Name)
		}
	}
	named.Write(written.Sum(d.written[:0]))
	named.Sum(d.rules[:0])
	values.Sum(d.values[:0])
	d.vars, d.limited, s.digests[table] = distinct(d.vars), distinct(d.limited), d
	return d
}

// distinct sorts a list in place, and returns a copy without repeats.
func distinct[T cmp.Ordered](list []T) []T {
	slices.Sort(list)
	return slices.Clone(slices.Compact(list))
}

func writtenAs(fields []plan.Field) string {
	var text []byte
	for _, f := range fields {
		text = strconv.AppendQuote(text, f.Written)
	}
	return string(text)
}

// stops reports whether the variables make a field false, or nothing.
func stops(f plan.Field) bool {
	if !f.Varies {
		return false
	}
	x, err := strconv.ParseFloat(f.Value, 64)
	return f.Value == "false" || err == nil && x <= 0
}

// switchedOff reports whether the variables keep a part from ever dropping anything.
func switchedOff(fields []plan.Field) bool {
	hasTrack := slices.ContainsFunc(fields, func(f plan.Field) bool { return f.Key == "pity" && f.Written != "" })
	return slices.ContainsFunc(fields, func(f plan.Field) bool {
		return stops(f) && (!hasTrack || f.Key == "when" || f.Key == "count") // pity can raise a chance of 0
	})
}

// A part is a table, a group or an entry.
type part struct {
	place   string // for people
	name    string // to know it by once it is edited
	written string // with the parts within it
	fields  []plan.Field
	parts   []part
	ordered bool // the order of its parts can matter
}

func newPart(place, name string, fields []plan.Field, parts []part) part {
	written := []string{writtenAs(fields)}
	for _, inner := range parts {
		written = append(written, inner.written)
	}
	return part{place: place, name: name, written: strings.Join(written, "\n"), fields: fields, parts: parts}
}

func (s *side) outline(table int) part {
	p, t := s.Plan, &s.Plan.Tables[table]
	groups := make([]part, len(t.Groups))
	for i := range t.Groups {
		g := &t.Groups[i]
		entries, names, ordered := make([]part, len(g.Entries)), make([]string, len(g.Entries)), false
		for j := range g.Entries {
			e := &g.Entries[j]
			names[j], ordered = p.NameOf(e), ordered || !e.Weighted || e.Track != nil
			entries[j] = newPart(fmt.Sprintf("entry %d (%s)", j+1, names[j]), names[j], p.EntryFields(e, s.Env), nil)
		}
		place, name := fmt.Sprint("group ", i+1), strings.Join(distinct(names), "\n")
		if g.Name != "" {
			place, name = place+" ("+g.Name+")", g.Name
		}
		groups[i] = newPart(place, name, p.GroupFields(g, s.Env), entries)
		groups[i].ordered = ordered && g.Mode != plan.All
	}
	outline := newPart("", t.Name, p.TableFields(t, s.Env), groups)
	outline.ordered = t.Pity
	return outline
}

// edits collects what differs between two versions of a table.
type edits struct {
	table       string
	hidden      []HiddenEdit
	conditional bool
}

func (e *edits) hide(place, what string) {
	if place != "" {
		what = place + ": " + what
	}
	e.hidden, e.conditional = append(e.hidden, HiddenEdit{e.table, what}), true
}

func within(outer, place string) string { return strings.TrimPrefix(outer+", "+place, ", ") }

// compare judges each edit in a part, which may lie inside one that is switched off.
func (e *edits) compare(a, b part, place string, insideOff bool) {
	if a.written == b.written {
		return
	}
	off := insideOff || switchedOff(a.fields) || switchedOff(b.fields)
	for i, before := range a.fields {
		after := b.fields[i]
		switch varies := before.Varies || after.Varies; {
		case before.Written == after.Written:
		case before.Key == lastDigits && a.fields[i-1].Written != b.fields[i-1].Written: // the chance says it
		case insideOff, off && stops(before) == stops(after), before.Value == after.Value:
			e.hide(place, describeEdit(before, after))
		default:
			e.conditional = e.conditional || varies
		}
	}

	matches, last, moved, anyOff := matchParts(a.parts, b.parts), -1, false, off
	kept := make([]bool, len(a.parts))
	for i, inner := range b.parts {
		if at := matches[i]; at != plan.None {
			kept[at], moved, last = true, moved || at < last, at
			anyOff = anyOff || switchedOff(inner.fields)
			e.compare(a.parts[at], inner, within(place, inner.place), off)
		} else {
			e.compareLone(inner, within(place, inner.place), "added", off)
		}
	}
	for i, inner := range a.parts {
		if !kept[i] {
			e.compareLone(inner, within(place, inner.place), "removed", off)
		}
	}
	if moved && anyOff && b.ordered {
		e.hide(place, "reordered")
	}
}

// lastDigits is the key of the field that follows an entry's chance.
const lastDigits = "chance's last digits"

// compareLone judges a part that only one version has.
func (e *edits) compareLone(p part, place, what string, insideOff bool) {
	if insideOff || switchedOff(p.fields) {
		e.hide(place, what)
		return
	}
	e.conditional = e.conditional || slices.ContainsFunc(p.fields, func(f plan.Field) bool { return f.Varies })
	for _, inner := range p.parts {
		e.compareLone(inner, within(place, inner.place), what, false)
	}
}

func describeEdit(before, after plan.Field) string {
	return fmt.Sprintf("%s %s → %s", before.Key, cmp.Or(before.Written, "none"), cmp.Or(after.Written, "none"))
}

// matchParts returns, for each later part, the earlier one that it was, or
// plan.None. Equal parts go first, then namesakes, then groups with equal settings.
func matchParts(before, after []part) []int {
	matches, taken := slices.Repeat([]int{plan.None}, len(after)), make([]bool, len(before))
	for _, key := range []func(part) string{
		func(p part) string { return p.written },
		func(p part) string { return p.name },
		func(p part) string { return writtenAs(p.fields) },
	} {
		free := map[string][]int{}
		for i, p := range before {
			if !taken[i] {
				free[key(p)] = append(free[key(p)], i)
			}
		}
		for i, p := range after {
			if alike := free[key(p)]; matches[i] == plan.None && len(alike) > 0 {
				matches[i], taken[alike[0]], free[key(p)] = alike[0], true, alike[1:]
			}
		}
	}
	return matches
}

// hiddenOutsideTables returns the edits to tracks whose entries are all switched
// off, and to the defaults of variables that were given a value.
func (c *comparison) hiddenOutsideTables() []HiddenEdit {
	trackOn, used := map[string]bool{}, map[string]bool{}
	for _, s := range []*side{c.a, c.b} {
		for table := range s.Plan.Tables {
			for track, on := range s.digest(table).tracks {
				trackOn[track] = trackOn[track] || on
			}
			for _, name := range s.digest(table).vars {
				used[name] = true
			}
		}
	}
	var e edits
	a, b := c.a.Plan, c.b.Plan
	for i := range b.Tracks {
		after := &b.Tracks[i]
		at := a.Track(after.Name)
		if on, inUse := trackOn[after.Name]; at != plan.None && inUse && !on {
			e.compare(newPart("", "", a.TrackFields(&a.Tracks[at]), nil), newPart("", "", b.TrackFields(after), nil), "pity track "+after.Name, true)
		}
	}
	for slot, v := range b.Vars {
		if at := slotOf(a, v.Name, v.Kind); at >= 0 && used[v.Name] && v.Name != c.held && a.Vars[at].Default != v.Default && c.a.Env[at] == c.b.Env[slot] {
			e.hide("variable "+v.Name, fmt.Sprintf("default %v → %v", public(v.Kind, a.Vars[at].Default), public(v.Kind, v.Default)))
		}
	}
	return e.hidden
}
