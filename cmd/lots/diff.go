package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/odds"
)

type diffFlags struct {
	vars      []string
	failAbove threshold
}

func (a *app) diffCommand() *cobra.Command {
	var f diffFlags
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show what a change of rules does to the odds",
		Long: `Show how each table's long-run odds differ between two versions of the rules, and
which pity tracks were removed or renamed. OLD and NEW are files or folders.

With --fail-above the exit status is 1 if a chance or a mean count moves by more
than that part of its old value. An item that appears or vanishes, a removed
table, a removed or renamed track, and an edit that the variables hide are above
any threshold.`,
		Example: `  lots diff live/ draft/
  lots diff old.yaml new.yaml --var level=50
  git show main:rules.yaml | lots diff - rules.yaml --fail-above 10%`,
		Args: needArgs("OLD", "NEW"),
		RunE: func(_ *cobra.Command, args []string) error { return a.diff(args[0], args[1], f) },
	}
	varFlag(cmd, &f.vars)
	complete(cmd, "var")
	cmd.Flags().Var(&f.failAbove, "fail-above", "exit with status 1 if a relative change is above this, such as 10%")
	a.formatFlag(cmd)
	a.fileFlags(cmd)
	return cmd
}

// A threshold is a relative change, written 10% or 0.1.
type threshold struct {
	part float64
	text string // empty if there is no threshold
}

func (t *threshold) String() string { return t.text }
func (t *threshold) Type() string   { return "PERCENT" }

func (t *threshold) Set(s string) error {
	digits, percent := strings.CutSuffix(s, "%")
	part, err := strconv.ParseFloat(digits, 64)
	if err != nil || !(part >= 0) || math.IsInf(part, 0) || !percent && part >= 1 { // is a bare 5 5% or 500%?
		return errors.New("want a percentage, such as 10%")
	}
	if percent {
		part /= 100
	}
	*t = threshold{part, s}
	return nil
}

// exceededBy allows for the rounding in computed odds, so that a change from
// 10% to 11% is not above 10%.
func (t threshold) exceededBy(size float64) bool {
	return t.text != "" && size > t.part*(1+1e-8)
}

func (a *app) diff(oldPath, newPath string, f diffFlags) error {
	if oldPath == "-" && newPath == "-" {
		return errStdinTwice
	}
	oldSet, err := a.loadRules(oldPath)
	if err != nil {
		return err
	}
	newSet, err := a.loadRules(newPath)
	if err != nil {
		return err
	}
	before, after := odds.Version{Set: oldSet, Vars: oldSet.NewVars()}, odds.Version{Set: newSet, Vars: newSet.NewVars()}
	for _, setting := range f.vars {
		// A variable may be new, or gone, but one side must know it.
		oldErr, newErr := setVar(before.Vars, setting), setVar(after.Vars, setting)
		switch {
		case newErr != nil && (oldErr != nil || !errors.Is(newErr, loot.ErrUnknownVar)):
			return newErr
		case oldErr != nil && !errors.Is(oldErr, loot.ErrUnknownVar):
			return oldErr
		}
	}

	changes, err := compute(a, "computing", func() (*odds.Changes, error) { return odds.Diff(a.ctx, before, after) })
	if err != nil {
		return err
	}
	switch a.format {
	case formatJSON:
		a.printChangesJSON(changes)
	case formatCSV:
		a.printChangesCSV(changes)
	default:
		a.printChanges(changes, f.failAbove)
	}
	size := changes.Size()
	switch {
	case !f.failAbove.exceededBy(size):
		return nil
	case math.IsInf(size, 1):
		return errors.New("the change is above any threshold: something appeared, vanished, or cannot be compared with these variables")
	}
	return fmt.Errorf("the largest change is %s%%, above --fail-above %s", term.Number(100*size), f.failAbove.text)
}

func (a *app) printChanges(c *odds.Changes, limit threshold) {
	if len(c.Tables)+len(c.Tracks) == 0 {
		a.printLine(term.Plain, "No change in the odds.")
	}
	for _, t := range c.Tables {
		a.printLine(term.Bold, "table %s %s", t.Table, t.Kind)
		for _, item := range t.Items {
			style := term.Plain
			if t.Kind != odds.Added && limit.exceededBy(item.Size()) {
				style = term.Red
			}
			a.printLine(style, "  %s: %s", item.After.ID, describeChange(item))
		}
		if t.Err != nil {
			a.printLine(term.Red, "  not compared: %v", t.Err)
		}
		if t.Conditional {
			a.printLine(term.Yellow, "  rules that depend on variables changed: try other --var values too")
		}
	}
	for _, t := range c.Tracks {
		switch t.Kind {
		case odds.Renamed:
			a.printLine(term.Red, "pity track %s renamed to %s: players' counters start again from 0", t.Track, t.NewName)
		case odds.Removed:
			a.printLine(term.Red, "pity track %s removed: players' counters no longer count", t.Track)
		default:
			a.printLine(term.Bold, "pity track %s %s", t.Track, t.Kind)
		}
	}
}

// describeChange returns "1 in 2,000 → 1 in 200 (+900%)", and the mean count
// where that moved in another way than the chance.
func describeChange(c odds.ItemChange) string {
	move := func(before, after float64, format func(float64) string) string {
		text := format(before) + " → " + format(after)
		if before > 0 && after > 0 {
			change := term.Number(100 * (after/before - 1))
			if after > before {
				change = "+" + change
			}
			text += " (" + change + "%)"
		}
		return text
	}
	differ := func(x, y float64) bool { return math.Abs(x-y) > 1e-9*max(x, y) }

	var parts []string
	b, a := c.Before, c.After
	if differ(b.Chance, a.Chance) {
		parts = append(parts, move(b.Chance, a.Chance, term.OneIn))
	}
	if len(parts) == 0 || differ(b.Mean*a.Chance, a.Mean*b.Chance) {
		parts = append(parts, "mean count "+move(b.Mean, a.Mean, term.Number))
	}
	return strings.Join(parts, ", ")
}

func (a *app) printChangesJSON(c *odds.Changes) {
	type side struct {
		Chance figure `json:"chance"`
		Mean   figure `json:"mean"`
	}
	type item struct {
		Item string `json:"item"`
		Old  side   `json:"old"`
		New  side   `json:"new"`
		Size figure `json:"size"`
	}
	type table struct {
		Table       string `json:"table"`
		Change      string `json:"change"`
		Items       []item `json:"items"`
		Conditional bool   `json:"conditional"`
		Error       string `json:"error,omitempty"`
	}
	type track struct {
		Track   string `json:"track"`
		Change  string `json:"change"`
		NewName string `json:"new_name,omitempty"`
	}
	newSide := func(i odds.Item) side { return side{figure(i.Chance), figure(i.Mean)} }

	tables, tracks := []table{}, []track{}
	for _, t := range c.Tables {
		items := []item{}
		for _, i := range t.Items {
			items = append(items, item{i.After.ID, newSide(i.Before), newSide(i.After), figure(i.Size())})
		}
		tables = append(tables, table{t.Table, t.Kind.String(), items, t.Conditional, errorText(t.Err)})
	}
	for _, t := range c.Tracks {
		tracks = append(tracks, track{t.Track, t.Kind.String(), t.NewName})
	}
	_ = printJSON(a.out, map[string]any{"size": figure(c.Size()), "tables": tables, "tracks": tracks}) // figures always encode
}

func (a *app) printChangesCSV(c *odds.Changes) {
	printCSV(a.out, "table", "item", "track", "change", "old_chance", "new_chance", "old_mean", "new_mean", "size", "note")
	for _, t := range c.Tables {
		note := errorText(t.Err)
		if note == "" && t.Conditional {
			note = "depends on variables"
		}
		if len(t.Items) == 0 {
			printCSV(a.out, t.Table, "", "", t.Kind.String(), "", "", "", "", "", note)
		}
		for _, i := range t.Items {
			printCSV(a.out, t.Table, i.After.ID, "", t.Kind.String(),
				exact(i.Before.Chance), exact(i.After.Chance), exact(i.Before.Mean), exact(i.After.Mean), figure(i.Size()).String(), note)
		}
	}
	for _, t := range c.Tracks {
		printCSV(a.out, "", "", t.Track, t.Kind.String(), "", "", "", "", "", t.NewName)
	}
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
