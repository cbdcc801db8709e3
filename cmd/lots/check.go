package main

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/alias/alias/cmd/lots/internal/term"
	"github.com/alias/alias/loot"
)

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Report every error in loot rules",
		Long: `Load loot rules as a server would, and report every error with its file, line
and column. Each PATH is a YAML, JSON or CSV file, or a folder of them, and all
are loaded together.`,
		Example: `  lots check rules/
  lots check drops.csv pity.yaml
  lots check rules/ --format json`,
		Args: needArgs("PATH..."),
		RunE: func(_ *cobra.Command, paths []string) error { return a.check(paths) },
	}
	a.formatFlag(cmd)
	a.fileFlags(cmd)
	return cmd
}

type checkResult struct {
	OK          bool         `json:"ok"`
	Fingerprint string       `json:"fingerprint,omitempty"`
	Tables      []string     `json:"tables"`
	Tracks      []string     `json:"tracks"`
	Errors      []checkFault `json:"errors"`
}

type checkFault struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

func (a *app) check(paths []string) error {
	set, loadErr := a.loadRules(paths...)
	if a.ctx.Err() != nil || errors.As(loadErr, new(usageError)) {
		return loadErr
	}
	result := checkResult{OK: loadErr == nil, Tables: []string{}, Tracks: []string{}, Errors: []checkFault{}}
	if result.OK {
		result.Fingerprint = set.Fingerprint()
		result.Tables = append(result.Tables, set.Tables()...)
		result.Tracks = append(result.Tracks, set.Tracks()...)
	}
	var faults loot.ErrorList
	faults.Merge(loadErr)
	for _, e := range faults.Errors {
		result.Errors = append(result.Errors, checkFault{e.Pos.File, e.Pos.Line, e.Pos.Column, e.Msg})
	}

	switch {
	case a.format == formatJSON:
		if err := printJSON(a.out, result); err != nil {
			return err
		}
	case a.format == formatCSV:
		printCSV(a.out, "file", "line", "column", "message")
		for _, e := range result.Errors {
			printCSV(a.out, e.File, strconv.Itoa(e.Line), strconv.Itoa(e.Column), e.Message)
		}
	case result.OK:
		a.printLine(term.Green, "ok: %s, %s", plural(len(result.Tables), "table"), plural(len(result.Tracks), "pity track"))
		a.printLine(term.Plain, "fingerprint %s", result.Fingerprint)
	}
	return loadErr
}
