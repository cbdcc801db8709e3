package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/alias/alias/internal/timing"
	"github.com/alias/alias/internal/workload"
)

// A section of a page opens with a comment that holds "machine", or a pattern
// for some contests of one suite. So the pages decide what is run for them.
var sections = regexp.MustCompile(`(?s)<!-- ([^\n]+) -->\n.*?<!-- end -->`)

// The chart shows these contests, which are one for each of tableSizes.
const charted = "^peers/uniform"

// contestsFor returns the suite that each section of the page shows, by its pattern.
func contestsFor(page string) (map[string]suite, error) {
	shown := map[string]suite{}
	for _, section := range sections.FindAllStringSubmatch(page, -1) {
		if pattern := section[1]; pattern != "machine" {
			chosen, err := choose("^" + pattern)
			if err != nil {
				return nil, err
			}
			if len(chosen) > 1 {
				return nil, fmt.Errorf("%q matches more than one suite", pattern)
			}
			shown[pattern] = chosen[0]
		}
	}
	return shown, nil
}

// fillSections gives each section the text for its pattern.
func fillSections(page string, text func(pattern string) string) string {
	return sections.ReplaceAllStringFunc(page, func(section string) string {
		opening, _, _ := strings.Cut(section, "\n")
		return opening + "\n\n" + text(sections.FindStringSubmatch(section)[1]) + "\n<!-- end -->"
	})
}

// pages are those that may have sections, from the docs folder.
var pages = []string{"performance.md", "../README.md", "../README.zh.md"}

// writeDocs times each contest once, so that pages that share one agree.
func writeDocs(out io.Writer, o options) error {
	texts := make([]string, len(pages))
	for i, name := range pages {
		text, err := os.ReadFile(filepath.Join(o.docs, name))
		if err != nil {
			return err
		}
		texts[i] = string(text)
	}
	shown, err := contestsFor(strings.Join(texts, "\n"))
	if err != nil {
		return err
	}
	measured := map[[2]string][]timing.Result{}
	rowsOf := func(s suite) (rows []row) {
		for _, c := range s.contests {
			key := [2]string{s.name, c.name}
			if measured[key] == nil {
				measured[key] = c.measure(o)
			}
			rows = append(rows, row{c.name, measured[key]})
		}
		return rows
	}

	machine := timing.ThisMachine()
	for i := range texts {
		texts[i] = fillSections(texts[i], func(pattern string) string {
			if pattern == "machine" {
				return machine.String() + "\n"
			}
			table := markdown(shown[pattern], rowsOf(shown[pattern]))
			fmt.Fprintln(out, table)
			return table
		})
	}
	chart := timing.Chart{
		Title:    "Nanoseconds a draw (lower is better)",
		Subtitle: fmt.Sprintf("Batches of %d, %s kernel, %s", batch, machine.Kernel, machine.CPU),
		SizeOf:   "items in the table", Sizes: tableSizes, Caches: machine.Caches(workload.Batches.SizeBytes),
	}
	for _, r := range rowsOf(must(choose(charted))[0]) {
		chart.Results = append(chart.Results, r.results)
	}
	err = os.WriteFile(filepath.Join(o.docs, "img", "speed.svg"), []byte(chart.SVG()), 0o666)
	for i, name := range pages {
		err = errors.Join(err, os.WriteFile(filepath.Join(o.docs, name), []byte(texts[i]), 0o666))
	}
	return err
}
