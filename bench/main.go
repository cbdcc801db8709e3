// Bench times this module beside its peers, interleaved in one run.
//
//	go run .                     # everything, as Markdown tables
//	go run . -run 'peers/zipf'   # the contests whose suite/name matches
//	go run . -benchstat          # a line a round, for benchstat
//	go run . -docs ../docs       # also rewrite the tables and the chart in the docs
//
// With -tags cpeers it also times Abseil and GSL, which must be installed.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/alias/alias/internal/timing"
)

// A suite is one table of results: a row for each contest.
type suite struct {
	name     string // one lower-case word
	unit     string // what the nanoseconds are for, such as "draw"
	contests []contest
}

// A contest is one piece of work, done by several rivals.
type contest struct {
	name string
	// slice is how long a rival runs at a go, 2 ms unless set. Work that
	// outgrows the caches needs longer to settle into them.
	slice time.Duration
	// rivals prepares the work. The first is ours, and the rest are compared with it.
	rivals func() []timing.Case
}

var suites []suite

// register adds a suite. Each file calls it from init.
func register(s suite) { suites = append(suites, s) }

// must stops the run if preparing a contest fails.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A row is the outcome of a contest.
type row struct {
	name    string
	results []timing.Result
}

func main() {
	only := flag.String("run", "", "time only the contests whose suite/name matches this `regexp`")
	rounds := flag.Int("rounds", 15, "how many times each rival is timed")
	benchstat := flag.Bool("benchstat", false, "print in the form that benchstat reads")
	docs := flag.String("docs", "", "rewrite performance.md and img/speed.svg in this `folder`")
	flag.Parse()
	if err := run(os.Stdout, *only, *rounds, *benchstat, *docs); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, only string, rounds int, benchstat bool, docs string) error {
	wanted, err := regexp.Compile(only)
	switch {
	case err != nil:
		return err
	case rounds < 1:
		return errors.New("-rounds must be at least 1")
	case docs != "" && only != "":
		return errors.New("the docs take their figures from one whole run: leave out -run")
	}
	slices.SortFunc(suites, func(a, b suite) int { return strings.Compare(a.name, b.name) })
	machine := timing.ThisMachine()
	if benchstat {
		machine.WriteBenchstat(out)
	} else {
		fmt.Fprintln(out, machine)
	}
	sections := map[string]string{"machine": machine.String() + "\n"}
	var charted []row
	for _, s := range suites {
		rows := s.measure(wanted, rounds)
		if len(rows) == 0 {
			continue
		}
		if s.name == chartedSuite {
			charted = rows
		}
		sections[s.name] = markdown(s, rows)
		if !benchstat {
			fmt.Fprintf(out, "\n## %s\n\n%s", s.name, sections[s.name])
			continue
		}
		for _, r := range rows {
			timing.WriteBenchstat(out, s.name+"/"+r.name, r.results)
		}
	}
	if len(sections) == 1 {
		return fmt.Errorf("no contest matches %q", only)
	}
	if docs == "" {
		return nil
	}
	return writeDocs(docs, sections, chart(charted, machine))
}

func (s suite) measure(wanted *regexp.Regexp, rounds int) []row {
	var rows []row
	for _, c := range s.contests {
		if !wanted.MatchString(s.name + "/" + c.name) {
			continue
		}
		race := timing.NewRace(c.rivals(), max(c.slice, 2*time.Millisecond))
		runtime.GC() // not during the first round
		for range rounds {
			race.Round()
		}
		rows = append(rows, row{c.name, race.Results})
	}
	return rows
}
