package main

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/odds"
)

const rangeUsage = "set a variable, as `NAME=VALUE`, or try each of NAME=1..60; may be repeated"

// maxSweep keeps a slip of the finger from starting hours of work.
const maxSweep = 10_000

var dashBetweenDigits = regexp.MustCompile(`(\d)\s*-\s*(-?\d)`)

// A sweep is a variable with a range of values, such as level=1..60.
// The zero sweep stands for the variables as they are.
type sweep struct {
	name   string
	values []float64
}

// setVars applies --var to the variables of one or more versions of the rules, and
// returns the range among the settings, if any. One of the versions must know each name.
func (a *app) setVars(settings []string, versions ...*loot.Vars) (s sweep, err error) {
	seen := map[string]bool{}
	for _, setting := range settings {
		name, value, ok := strings.Cut(setting, "=")
		if !ok {
			return s, usagef("--var %q: want NAME=VALUE", setting)
		}
		dotted := dashBetweenDigits.ReplaceAllString(value, "$1..$2")
		if _, err := parseSweep(name, dotted); err == nil && dotted != value && holdsNumber(name, versions) {
			return s, usagef("--var %s: a range has two dots, as in %s=%s", setting, name, dotted)
		}
		isRange := strings.Contains(value, "..") && holdsNumber(name, versions)
		if s.values != nil && (isRange || name == s.name) || isRange && seen[name] {
			return s, usagef("--var %s: only one variable can have a range, and it can have no other value", setting)
		}
		if seen[name] = true; isRange {
			if s, err = parseSweep(name, value); err != nil {
				return s, usagef("--var %s: %v", setting, err)
			}
			value = exact(s.values[0])
		}
		var unknown []error
		for _, vars := range versions {
			if err := vars.Parse(name, value); errors.Is(err, loot.ErrUnknownVar) {
				unknown = append(unknown, err)
			} else if err != nil {
				return s, fmt.Errorf("--var: %w", err)
			}
		}
		if len(unknown) == len(versions) {
			return s, fmt.Errorf("--var: %w", unknown[len(unknown)-1])
		}
	}
	return s, nil
}

// holdsNumber finds out by setting the variable, so the caller must set it again.
func holdsNumber(name string, versions []*loot.Vars) bool {
	return slices.ContainsFunc(versions, func(v *loot.Vars) bool { return v.Set(name, loot.Number(0)) == nil })
}

func parseSweep(name, text string) (sweep, error) {
	first, last, _ := strings.Cut(text, "..")
	lo, errLo := strconv.ParseInt(strings.TrimSpace(first), 10, 53)
	hi, errHi := strconv.ParseInt(strings.TrimSpace(last), 10, 53)
	if errLo != nil || errHi != nil || lo > hi {
		return sweep{}, errors.New("want two whole numbers, the lower first, such as 1..60")
	}
	if hi-lo >= maxSweep {
		return sweep{}, fmt.Errorf("a range can have up to %d values", maxSweep)
	}
	s := sweep{name: name}
	for x := lo; x <= hi; x++ {
		s.values = append(s.values, float64(x))
	}
	return s, nil
}

// size returns the number of results.
func (s sweep) size() int { return max(len(s.values), 1) }

// each calls f with the query at each value, which it sets in the query's own variables.
func (s sweep) each(q odds.Query, f func(i int, q odds.Query) error) error {
	if s.values == nil {
		return f(0, q)
	}
	for i, x := range s.values {
		if err := cmp.Or(q.Vars.Set(s.name, loot.Number(x)), f(i, q)); err != nil {
			return fmt.Errorf("at %s: %w", s.setting(i), err)
		}
	}
	return nil
}

func (s sweep) value(i int) string {
	if s.values == nil {
		return ""
	}
	return exact(s.values[i])
}

func (s sweep) setting(i int) string { return s.name + "=" + s.value(i) }

// vars returns what a result's JSON says of the value that it is for.
func (s sweep) vars(i int) map[string]float64 {
	if s.values == nil {
		return nil
	}
	return map[string]float64{s.name: s.values[i]}
}

// row puts a cell for the variable before the others, if there is a range.
func (s sweep) row(value string, cells ...string) []string {
	if s.values == nil {
		return cells
	}
	return append([]string{value}, cells...)
}

// runs calls f for each run of values whose cells are the same, named as "1..49" or "50".
func (s sweep) runs(cells func(i int) []string, f func(first int, values string, cells []string)) {
	for first, end := 0, 0; first < s.size(); first = end {
		same := cells(first)
		for end++; end < len(s.values) && slices.Equal(same, cells(end)); {
			end++
		}
		values := s.value(first)
		if end > first+1 {
			values += ".." + s.value(end-1)
		}
		f(first, values, same)
	}
}

// A sweepResult is the answer at one value. It is its own JSON.
type sweepResult interface {
	csv() (header []string, rows [][]string)
}

// printResults prints the results in the format that was asked for.
func printResults[T sweepResult](a *app, s sweep, results []T, printText func()) error {
	switch {
	case a.format == formatText:
		printText()
	case a.format == formatJSON && s.values == nil:
		return printJSON(a.out, results[0])
	case a.format == formatJSON:
		return printJSON(a.out, sweepResults[T]{s.name, results})
	default:
		for i, r := range results {
			header, rows := r.csv()
			if i == 0 {
				printCSV(a.out, s.row(s.name, header...)...)
			}
			for _, row := range rows {
				printCSV(a.out, s.row(s.value(i), row...)...)
			}
		}
	}
	return nil
}

type sweepResults[T any] struct {
	Var     string `json:"var"`
	Results []T    `json:"results"`
}
