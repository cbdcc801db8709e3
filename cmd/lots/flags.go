package main

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
)

// parsedFlag gives cmd a flag without a default, whose text set reads. The help shows
// its value as the placeholder.
func parsedFlag(cmd *cobra.Command, name, placeholder, usage string, set func(string) error) {
	cmd.Flags().Var(parser{placeholder, set}, name, usage)
}

type parser struct {
	placeholder string
	set         func(string) error
}

func (p parser) String() string        { return "" }
func (p parser) Type() string          { return p.placeholder }
func (p parser) Set(text string) error { return p.set(text) }

// A format is the value of --format.
type format string

const (
	formatText format = "text"
	formatJSON format = "json"
	formatCSV  format = "csv"
)

func (f *format) String() string { return string(*f) }
func (f *format) Type() string   { return "FORMAT" }

func (f *format) Set(s string) error {
	switch v := format(strings.ToLower(s)); v {
	case formatText, formatJSON, formatCSV:
		*f = v
		return nil
	}
	return errors.New("want text, json or csv")
}

// formatFlag gives cmd the --format flag, which sets a.format.
func (a *app) formatFlag(cmd *cobra.Command) {
	cmd.Flags().Var(&a.format, "format", "print text, json or csv")
	complete(cmd, "format", "text", "json", "csv")
}

// complete offers the shell these values for a flag, and no file names.
func complete(cmd *cobra.Command, flag string, values ...string) {
	completeWith(cmd, flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

func completeWith(cmd *cobra.Command, flag string, f cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(flag, f); err != nil {
		panic(err) // no such flag
	}
}

// A count is a flag's whole number, which may be written 1000000, 1_000_000,
// 1,000,000 or 1e6.
type count int64

var countSyntax = regexp.MustCompile(`^(\d{1,3}(,\d{3})+|\d+(_\d+)*|\d+(\.\d+)?[eE]\+?\d{1,2})$`)

func (c *count) String() string { return strconv.FormatInt(int64(*c), 10) }
func (c *count) Type() string   { return "N" }

func (c *count) Set(s string) error {
	if countSyntax.MatchString(s) {
		n, ok := new(big.Rat).SetString(strings.NewReplacer(",", "", "_", "").Replace(s))
		if ok && n.IsInt() && n.Num().IsInt64() {
			*c = count(n.Num().Int64())
			return nil
		}
	}
	return fmt.Errorf("want a whole number from 0 to %d, such as 1000 or 1e6", int64(math.MaxInt64))
}

// seedFlag gives cmd the --seed flag, which sets a.seed.
func (a *app) seedFlag(cmd *cobra.Command) {
	parsedFlag(cmd, "seed", "S", "seed, for a repeatable run (default: a fresh one, which is printed)", func(text string) error {
		seed, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			return fmt.Errorf("want a whole number from 0 to %d", uint64(math.MaxUint64))
		}
		a.seed = &seed
		return nil
	})
	complete(cmd, "seed")
}

var freshSeed = rand.Uint64 // a variable for tests, which must not depend on luck

// resolveSeed returns the user's seed, or picks one and prints it.
func (a *app) resolveSeed() uint64 {
	if a.seed == nil {
		a.seed = new(freshSeed())
		a.notef("seed %d", *a.seed)
	}
	return *a.seed
}

// needArgs accepts the named arguments. A last name such as "PATH..." stands
// for one or more.
func needArgs(names ...string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) < len(names) {
			return usagef("missing %s", strings.Join(names[len(args):], " "))
		}
		if len(args) > len(names) && !strings.HasSuffix(names[len(names)-1], "...") {
			return usagef("unexpected argument %q after %s", args[len(names)], strings.Join(names, " "))
		}
		return nil
	}
}

// pathFlag gives cmd a flag that names a file. The name cannot be empty, so that
// --state "$UNSET" does not quietly lose a player's pity.
func pathFlag(cmd *cobra.Command, path *string, name, usage string) {
	parsedFlag(cmd, name, "FILE", usage, func(text string) error {
		if *path = text; text == "" {
			return errors.New("want a file name")
		}
		return nil
	})
}
