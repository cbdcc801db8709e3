// Bench times this module beside its peers, interleaved in one run.
//
//	go run . -list               # the contests
//	go run . -run 'peers/zipf'   # those whose suite/name matches, as Markdown tables
//	go run . -benchstat          # a line a round, for benchstat
//	go run . -docs ../docs       # rewrite the tables and the chart in the docs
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
func register(s suite) {
	suites = append(suites, s)
	slices.SortFunc(suites, func(a, b suite) int { return strings.Compare(a.name, b.name) })
}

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

type options struct {
	only, docs      string
	rounds          int
	patience        time.Duration
	list, benchstat bool
}

func main() {
	var o options
	flag.StringVar(&o.only, "run", "", "time only the contests whose suite/name matches this `regexp`")
	flag.BoolVar(&o.list, "list", false, "name the contests, and time none")
	flag.IntVar(&o.rounds, "rounds", 15, "how many times each rival is timed; a slow contest stops after 5 rounds and 3 seconds")
	flag.DurationVar(&o.patience, "patience", 0, "repeat a noisy contest for up to this long, and keep the steadiest")
	flag.BoolVar(&o.benchstat, "benchstat", false, "print in the form that benchstat reads")
	flag.StringVar(&o.docs, "docs", "", "rewrite the tables and the chart in this `folder`, and the READMEs above it")
	flag.Parse()
	if err := run(os.Stdout, o); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, o options) error {
	switch {
	case o.rounds < 1:
		return errors.New("-rounds must be at least 1")
	case o.docs != "" && (o.only != "" || o.list || o.benchstat):
		return errors.New("the docs name their own contests: leave out -run, -list and -benchstat")
	case o.docs != "":
		return writeDocs(out, o)
	}
	chosen, err := choose(o.only)
	if err != nil {
		return err
	}
	switch {
	case o.list:
		for _, s := range chosen {
			for _, c := range s.contests {
				fmt.Fprintln(out, s.name+"/"+c.name)
			}
		}
	case o.benchstat:
		timing.ThisMachine().WriteBenchstat(out)
		for _, s := range chosen {
			for _, r := range s.measure(o) {
				timing.WriteBenchstat(out, s.name+"/"+r.name, r.results)
			}
		}
	default:
		fmt.Fprintln(out, timing.ThisMachine())
		for _, s := range chosen {
			fmt.Fprintf(out, "\n## %s\n\n%s", s.name, markdown(s, s.measure(o)))
		}
	}
	return nil
}

// choose returns the suites, cut down to the contests whose suite/name matches.
func choose(pattern string) (chosen []suite, err error) {
	wanted, err := regexp.Compile(pattern)
	if err != nil {
		return nil, err
	}
	for _, s := range suites {
		s.contests = slices.DeleteFunc(slices.Clone(s.contests), func(c contest) bool { return !wanted.MatchString(s.name + "/" + c.name) })
		if len(s.contests) > 0 {
			chosen = append(chosen, s)
		}
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("no contest matches %q", pattern)
	}
	return chosen, nil
}

func (s suite) measure(o options) (rows []row) {
	for _, c := range s.contests {
		rows = append(rows, row{c.name, c.measure(o)})
	}
	return rows
}

func (c contest) measure(o options) (steadiest []timing.Result) {
	race := timing.NewRace(c.rivals(), max(c.slice, 2*time.Millisecond))
	for first := time.Now(); steadiest == nil || worstSpread(steadiest) > timing.NoiseLimit && time.Since(first) < o.patience; {
		for i := range race.Results {
			race.Results[i].Rounds = nil
		}
		runtime.GC() // not during the first round
		for round, start := 0, time.Now(); round < o.rounds && (round < 5 || time.Since(start) < 3*time.Second); round++ {
			race.Round()
		}
		if steadiest == nil || worstSpread(race.Results) < worstSpread(steadiest) {
			steadiest = slices.Clone(race.Results)
		}
	}
	return steadiest
}

func worstSpread(results []timing.Result) (worst float64) {
	for _, r := range results {
		worst = max(worst, r.Spread())
	}
	return worst
}
