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
		set, err := await(a.ctx, 0, func() (*loot.Set, error) { return a.loader.Load(paths...) })
		if err != nil {
			return nil, directive
		}
		return slices.DeleteFunc(names(set), func(name string) bool { return !plainName.MatchString(name) }), directive
	})
}

var plainName = regexp.MustCompile(`^[\pL\pN_./=-]+$`)

// loadTable loads the rules at paths, and returns the table that the flags
// choose with the variables that they set.
func (a *app) loadTable(paths []string, f tableFlags) (q odds.Query, err error) {
	set, err := a.loadRules(paths...)
	if err != nil {
		return q, err
	}
	if f.table == "" {
		tables := set.Tables()
		if len(tables) > 1 {
			return q, usagef("choose a table with --table: %s", someOf(tables))
		}
		f.table = tables[0]
	}
	if q.Roller, err = set.Roller(f.table); err != nil {
		return q, err
	}
	q.Vars = set.NewVars()
	for _, setting := range f.vars {
		if err := setVar(q.Vars, setting); err != nil {
			return q, err
		}
	}
	return q, nil
}

func setVar(vars *loot.Vars, setting string) error {
	name, value, ok := strings.Cut(setting, "=")
	if !ok {
		return usagef("--var %q: want NAME=VALUE", setting)
	}
	if err := vars.Parse(name, value); err != nil {
		return fmt.Errorf("--var: %w", err)
	}
	return nil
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
