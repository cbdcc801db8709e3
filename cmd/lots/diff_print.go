package main

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/odds"
)

// printChanges prints the values of a range that show the same as one.
func (a *app) printChanges(s sweep, all []*odds.Changes, limit threshold) {
	lines := func(i int) []string { return (&changeList{screen: a.screen, limit: limit}).of(all[i]) }
	if s.values == nil {
		fmt.Fprintln(a.out, strings.Join(lines(0), "\n"))
		return
	}
	s.runs(lines, func(_ int, values string, lines []string) {
		a.printLine(term.Cyan, "%s=%s", s.name, values)
		fmt.Fprintln(a.out, "  "+strings.Join(lines, "\n  "))
	})
}

// A changeList is changes as lines for people.
type changeList struct {
	screen term.Screen
	limit  threshold
	lines  []string
}

func (l *changeList) add(style term.Style, format string, args ...any) {
	l.lines = append(l.lines, l.screen.Paint(style, fmt.Sprintf(format, args...)))
}

func (l *changeList) style(size float64) term.Style {
	if l.limit.exceededBy(size) {
		return term.Red
	}
	return term.Plain
}

func (l *changeList) of(c *odds.Changes) []string {
	for _, t := range c.Tables {
		l.table(t)
	}
	for _, t := range c.Tracks {
		l.add(term.Bold, "pity track %s %s", t.Track, describeFate(t.Kind, t.NewName))
		for _, table := range t.ResetBy {
			l.add(term.Red, "  table %s can now reset it, so its guarantees fail for players who roll that too", table)
		}
	}
	for _, b := range c.Boxes {
		l.box(b)
	}
	for _, g := range c.Guarantees {
		l.add(l.style(g.Size()), "%s", describeGuarantee(g))
	}
	for _, h := range c.Hidden {
		place := ""
		if h.Table != "" {
			place = "table " + h.Table + ": "
		}
		l.add(cmp.Or(l.style(math.Inf(1)), term.Yellow), "hidden by the variables: %s%s", place, h.Edit)
	}
	l.probes(c.Probes)
	for _, loss := range c.Losses {
		l.add(term.Red, "loss: %s", loss)
	}
	if l.lines == nil {
		l.add(term.Plain, "No change in the odds.")
	}
	return l.lines
}

func describeFate(kind odds.ChangeKind, newName string) string {
	if kind == odds.Renamed {
		return "renamed to " + newName
	}
	return kind.String()
}

func (l *changeList) box(b odds.BoxChange) {
	fate := describeFate(b.Kind, b.NewName)
	if b.Before != b.After {
		fate += ": tickets for each player " + move(b.Before, b.After, func(x float64) string { return figure(x).or("no limit") })
	}
	l.add(cmp.Or(l.style(b.Size()), term.Bold), "box %s %s", b.Box, fate)
	for _, p := range b.Prizes {
		l.add(term.Plain, "  copies of %s: %s", describePrize(p), move(float64(p.Before), float64(p.After), term.Number))
	}
}

func describePrize(p odds.PrizeChange) string {
	name := cmp.Or(p.Item, "table "+p.From)
	if p.Count != "1" {
		name += " (count " + p.Count + ")"
	}
	return name
}

// probes lists the worst few, as an edit to a shared table gives many that are alike.
func (l *changeList) probes(probes []odds.Probe) {
	const most = 5
	probes = slices.SortedStableFunc(slices.Values(probes), func(x, y odds.Probe) int { return cmp.Compare(y.Size(), x.Size()) })
	for _, p := range probes[:min(most, len(probes))] {
		what, size := fmt.Sprint("not compared: ", p.Err), p.Size()
		isWorst := func(c odds.ItemChange) bool { return c.Size() == size }
		if i := slices.IndexFunc(p.Guarantees, func(g odds.GuaranteeChange) bool { return g.Size() == size }); i >= 0 {
			what = describeGuarantee(p.Guarantees[i])
		} else if i := slices.IndexFunc(p.Items, isWorst); i >= 0 {
			what = describeChange(p.Items[i], "")
		} else if i := slices.IndexFunc(p.Base, isWorst); i >= 0 {
			what = describeChange(p.Base[i], ", base rate")
		}
		l.add(l.style(p.Size()), "with %s, table %s changes more: %s", describeSettings(p.Vars), p.Table, what)
	}
	if rest := len(probes) - most; rest > 0 {
		l.add(term.Plain, "with other variables, the same goes for %s; --format json lists them", plural(rest, "more table"))
	}
}

func (l *changeList) table(t odds.TableChange) {
	l.add(term.Bold, "table %s %s", t.Table, t.Kind)
	items := func(changes []odds.ItemChange, kind string) {
		for _, item := range changes {
			style := term.Plain
			if t.Kind != odds.Added {
				style = l.style(item.Size())
			}
			l.add(style, "  %s", describeChange(item, kind))
		}
	}
	items(t.Items, "")
	items(t.Base, ", base rate")
	items(t.Emptied, ", once boxes are empty")
	for _, tag := range t.Tags {
		l.add(term.Plain, "  %s%s", tagPrefix, describeChange(tag, ""))
	}
	if t.ValueBefore != t.ValueAfter {
		l.add(term.Plain, "  mean value of a roll: %s", move(t.ValueBefore, t.ValueAfter, term.Number))
	}
	if t.Err != nil {
		l.add(term.Red, "  not compared: %v", t.Err)
	}
	for _, err := range t.Skipped {
		l.add(term.Yellow, "  not compared: %v", err)
	}
	if t.Conditional {
		l.add(term.Yellow, "  rules that depend on variables changed: try other --var values too")
	}
}

func describeGuarantee(g odds.GuaranteeChange) string {
	return fmt.Sprintf("guarantee of %s in table %s, in %s: %s", g.Target, g.Table, guaranteeUnit(g), move(g.Before, g.After, func(x float64) string { return figure(x).or("none") }))
}

func guaranteeUnit(g odds.GuaranteeChange) string {
	switch {
	case g.Track != "":
		return "attempts of track " + g.Track
	case g.Box != "":
		return "tickets of box " + g.Box
	}
	return "rolls"
}

func describeSettings(vars map[string]loot.Value) string {
	var settings []string
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		settings = append(settings, name+"="+vars[name].String())
	}
	return strings.Join(settings, " ")
}

// move returns "100 → 150 (+50%)".
func move(before, after float64, format func(float64) string) string {
	text := format(before) + " → " + format(after)
	if before > 0 && after > 0 && !math.IsInf(before+after, 1) {
		change := term.Number(100 * (after/before - 1))
		if after > before {
			change = "+" + change
		}
		text += " (" + change + "%)"
	}
	return text
}

// describeChange returns "mount: 1 in 2,000 → 1 in 200 (+900%)", and the mean count
// where that moved in another way than the chance.
func describeChange(c odds.ItemChange, kind string) string {
	differ := func(x, y float64) bool { return math.Abs(x-y) > 1e-9*max(x, y) }

	var parts []string
	b, a := c.Before, c.After
	if differ(b.Chance, a.Chance) {
		parts = append(parts, move(b.Chance, a.Chance, term.OneIn))
	}
	if len(parts) == 0 || differ(b.Mean*a.Chance, a.Mean*b.Chance) {
		parts = append(parts, "mean count "+move(b.Mean, a.Mean, term.Number))
	}
	return a.ID + kind + ": " + strings.Join(parts, ", ")
}
