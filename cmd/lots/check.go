package main

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot"
)

func (a *app) checkCommand() *cobra.Command {
	var strict bool
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Report every error and warning in loot rules",
		Long: `Load loot rules as a server would, and report every error with its file, line
and column. All the paths are loaded together.

A warning is about rules that load but are probably not what was meant, or about
a column or a sheet that was left out.`,
		Example: `  lots check rules/
  lots check drops.csv pity.yaml
  lots check rules/ --strict --format json`,
		Args: needArgs("PATH..."),
		RunE: func(_ *cobra.Command, paths []string) error { return a.check(paths, strict) },
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on warnings too")
	a.formatFlag(cmd)
	a.fileFlags(cmd)
	return cmd
}

type checkResult struct {
	OK          bool         `json:"ok"`
	Fingerprint string       `json:"fingerprint,omitempty"`
	Tables      []string     `json:"tables"`
	Tracks      []string     `json:"tracks"`
	Boxes       []string     `json:"boxes"`
	Errors      []checkFault `json:"errors"`
	Warnings    []checkFault `json:"warnings"`
}

type checkFault struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	Sheet   string `json:"sheet,omitempty"`
}

func faultAt(pos loot.Pos, message string) checkFault {
	return checkFault{pos.File, pos.Line, pos.Column, message, pos.Sheet}
}

func (a *app) check(paths []string, strict bool) error {
	set, failure := a.loadRules(paths...)
	if errors.As(failure, new(usageError)) {
		return failure
	}
	result := checkResult{Tables: []string{}, Tracks: []string{}, Boxes: []string{}, Errors: []checkFault{}, Warnings: []checkFault{}}
	var faults loot.ErrorList
	faults.Merge(failure)
	for _, e := range faults.Errors {
		result.Errors = append(result.Errors, faultAt(e.Pos, e.Msg))
	}
	if failure == nil {
		result.Fingerprint = set.Fingerprint()
		result.Tables = append(result.Tables, set.Tables()...)
		result.Tracks = append(result.Tracks, set.Tracks()...)
		result.Boxes = append(result.Boxes, set.Boxes()...)
		for _, w := range set.Warnings() {
			result.Warnings = append(result.Warnings, faultAt(w.Pos, warningText(w)))
		}
		if strict && len(result.Warnings) > 0 {
			failure = fmt.Errorf("%s, and --strict allows none", plural(len(result.Warnings), "warning"))
		}
	}
	result.OK = failure == nil
	return errors.Join(failure, a.printCheck(result, strict))
}

// warningText returns a warning without its place.
func warningText(w loot.Warning) string {
	w.Pos = loot.Pos{}
	return w.String()
}

// printWarnings starts each line with its place, as printError does.
func (a *app) printWarnings(set *loot.Set) {
	for _, w := range set.Warnings() {
		if !a.noted[w.String()] {
			a.noted[w.String()] = true
			a.message(term.Clean(w.Pos.String()) + ": " + a.errScreen.Paint(term.Yellow, "warning:") + " " + term.Clean(warningText(w)))
		}
	}
}

func (a *app) printCheck(r checkResult, strict bool) error {
	switch {
	case a.format == formatJSON:
		return printJSON(a.out, r)
	case a.format == formatCSV:
		printCSV(a.out, "file", "line", "column", "message", "severity", "sheet")
		printFaults := func(severity string, faults []checkFault) {
			for _, f := range faults {
				printCSV(a.out, f.File, strconv.Itoa(f.Line), strconv.Itoa(f.Column), f.Message, severity, f.Sheet)
			}
		}
		printFaults("error", r.Errors)
		if strict { // a script may take any row for a failure
			printFaults("warning", r.Warnings)
		}
	case r.OK:
		summary, style := plural(len(r.Tables), "table")+", "+plural(len(r.Tracks), "pity track"), term.Green
		if len(r.Boxes) > 0 {
			summary += ", " + plural(len(r.Boxes), "box")
		}
		if len(r.Warnings) > 0 {
			summary, style = summary+"; "+plural(len(r.Warnings), "warning"), term.Yellow
		}
		a.printLine(style, "ok: %s", summary)
		a.printLine(term.Plain, "fingerprint %s", r.Fingerprint)
	}
	return nil
}
