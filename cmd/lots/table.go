package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/odds"
)

// tableFlags are the flags that choose a table and the inputs of its rolls.
type tableFlags struct {
	table string
	vars  []string
	past  bool // a game has already run the rules, as for loadPastRules
}

func (f *tableFlags) register(a *app, cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.table, "table", "t", "", "the `TABLE` to use, where there are several")
	varFlag(cmd, &f.vars)
	a.completeFromRules(cmd, "table", cobra.ShellCompDirectiveNoFileComp, (*loot.Set).Tables)
	a.completeFromRules(cmd, "var", cobra.ShellCompDirectiveNoFileComp|cobra.ShellCompDirectiveNoSpace,
		func(set *loot.Set) (names []string) {
			for name := range set.NewVars().All() {
				names = append(names, name+"=")
			}
			return names
		})
}

func varFlag(cmd *cobra.Command, settings *[]string) {
	cmd.Flags().StringArrayVar(settings, "var", nil, "set a variable, as `NAME=VALUE`; may be repeated")
}

// completeFromRules offers the shell names from the rules already on the
// command line. A shell may expand what it is offered, so only plain names are.
func (a *app) completeFromRules(cmd *cobra.Command, flag string, directive cobra.ShellCompDirective, names func(*loot.Set) []string) {
	completeWith(cmd, flag, func(_ *cobra.Command, paths []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(paths) == 0 {
			return nil, directive
		}
		set, err := a.loader.Load(paths...)
		if err != nil {
			return nil, directive
		}
		return slices.DeleteFunc(names(set), func(name string) bool { return !plainName.MatchString(name) }), directive
	})
}

var plainName = regexp.MustCompile(`^[\pL\pN_./=-]+$`)

// loadSweep loads the rules at paths, and returns the table that the flags
// choose with the variables that they set, and the range among those, if any.
func (a *app) loadSweep(paths []string, f tableFlags) (q odds.Query, s sweep, err error) {
	set, err := a.loadSet(paths, f.past)
	if err != nil {
		return q, s, err
	}
	if f.table == "" {
		tables := set.Tables()
		if len(tables) > 1 {
			return q, s, usagef("choose a table with --table: %s", someOf(tables))
		}
		f.table = tables[0]
	}
	if q.Roller, err = set.Roller(f.table); err != nil {
		return q, s, err
	}
	q.Vars = set.NewVars()
	s, err = a.setVars(f.vars, q.Vars)
	return q, s, err
}

// loadTable is loadSweep for a command that takes no range.
func (a *app) loadTable(paths []string, f tableFlags) (odds.Query, error) {
	q, s, err := a.loadSweep(paths, f)
	if err == nil && s.values != nil {
		err = usagef("--var %s needs one value here; odds, simulate and diff take a range", s.name)
	}
	return q, err
}

// someOf lists the first few names, for a message.
func someOf(names []string) string {
	const most = 12
	list := term.Clean(strings.Join(names[:min(most, len(names))], ", "))
	if len(names) > most {
		list += fmt.Sprintf(" and %s more", term.Count(len(names)-most))
	}
	return list
}
