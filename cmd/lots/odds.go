package main

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/alias/alias/cmd/lots/internal/report"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/odds"
)

func (a *app) oddsCommand() *cobra.Command {
	var f queryFlags
	cmd := &cobra.Command{
		Use:   "odds PATH...",
		Short: "Compute the exact odds of a table",
		Long: `For each item and tag, print the chance of at least one and the expected count.
They are computed from the rules, not simulated: per roll in the long run, pity
included, or with --rolls over a player's next rolls together.

--until sets a goal, and shows how many rolls it takes. With --rolls, it also
shows the chance of getting there in time.`,
		Example: `  lots odds rules.yaml --table dragon --var luck=2
  lots odds rules.yaml --table dragon --var level=1..60
  lots odds banner.yaml --rolls 10 --state player.json
  lots odds rules.yaml --table dragon --until helm --until boots
  lots odds banner.yaml --until tag:legend --copies 3 --rolls 200
  lots odds banner.yaml --html odds.html
  lots odds banner.yaml --publish rates.html --title "Summer Banner" --unit pull`,
		Args: needArgs("PATH..."),
		RunE: func(_ *cobra.Command, paths []string) error { return a.odds(paths, f) },
	}
	f.register(a, cmd)
	pathFlag(cmd, &f.publish, "publish", "also write the page for players to FILE")
	a.formatFlag(cmd)
	a.fileFlags(cmd)
	return cmd
}

// An oddsResult is what lots odds prints, for one setting of the variables.
type oddsResult struct {
	Table string             `json:"table"`
	Vars  map[string]float64 `json:"vars,omitempty"`
	Rolls int64              `json:"rolls,omitempty"`
	Items []itemOdds         `json:"items"` // with a goal, those that count towards it
	Tags  []tagOdds          `json:"tags,omitempty"`
	Value *figure            `json:"value,omitempty"`
	Goal  *goalOdds          `json:"goal,omitempty"`

	query     odds.Query
	all, tags []odds.Item
}

type itemOdds struct {
	Item   string  `json:"item"`
	Name   string  `json:"name"`
	Chance float64 `json:"chance"`
	Mean   float64 `json:"mean"`
}

type tagOdds struct {
	Tag    string  `json:"tag"`
	Chance float64 `json:"chance"`
	Mean   float64 `json:"mean"`
}

type goalOdds struct {
	Targets []string    `json:"targets"`
	Copies  int64       `json:"copies"`
	Needed  rollsNeeded `json:"rolls_needed"`
	Mean    *figure     `json:"mean_rolls,omitempty"` // nil if it alone is out of reach
	Chance  *figure     `json:"chance,omitempty"`

	wait odds.GoalWait
}

type rollsNeeded struct {
	P50  figure `json:"p50"`
	P90  figure `json:"p90"`
	P99  figure `json:"p99"`
	Most figure `json:"most"`
}

func (a *app) odds(paths []string, f queryFlags) error {
	q, sweep, page, err := a.loadQuery(paths, f)
	if err != nil {
		return err
	}
	if f.publish != "" && sweep.values != nil {
		return usagef("--publish is for one value of each variable; --html can chart a range")
	}

	a.progress("computing", 0)
	results := make([]*oddsResult, sweep.size())
	err = sweep.each(q, func(i int, q odds.Query) error {
		results[i] = &oddsResult{Table: q.Roller.Name(), Vars: sweep.vars(i), Rolls: int64(f.rolls), query: q}
		return a.answer(results[i], f)
	})
	if errors.Is(err, odds.ErrLimit) {
		return fmt.Errorf("%w\nfor estimates with their intervals, run lots simulate with the same flags", err)
	} else if err != nil {
		return err
	}
	if err := page.write(&report.Page{Query: results[0].query}, f, sweep, results); err != nil || page.replacesOutput() {
		return err
	}
	return printResults(a, sweep, results, func() { a.printOdds(f, sweep, results) })
}

// answer fills in a result.
func (a *app) answer(r *oddsResult, f queryFlags) (err error) {
	q, set := r.query, r.query.Roller.Set()
	if f.until != nil { // first, as a target may be misspelt
		if r.Goal, err = a.answerGoal(q, f); err != nil {
			return err
		}
	}
	var tagErr error
	if r.Rolls > 0 {
		if r.all, err = odds.Next(a.ctx, q, r.Rolls); err == nil {
			r.tags, tagErr = odds.NextByTag(a.ctx, q, r.Rolls)
		}
	} else if r.all, err = odds.LongRun(a.ctx, q); err == nil {
		r.tags, tagErr = odds.LongRunByTag(a.ctx, q)
	}
	if errors.Is(tagErr, odds.ErrLimit) {
		a.notef("tags are left out, and lots simulate can estimate them: %v", tagErr)
	} else if err = errors.Join(err, tagErr); err != nil {
		return err
	}
	for _, tag := range r.tags {
		r.Tags = append(r.Tags, tagOdds{tag.ID, tag.Chance, tag.Mean})
	}
	if value, ok := odds.Value(set, r.all); ok {
		r.Value = (*figure)(&value)
	}

	r.Items = []itemOdds{}
	for _, item := range r.all {
		described := set.Item(item.ID)
		if f.until == nil || countsTowards(f.until, described, r.all) {
			r.Items = append(r.Items, itemOdds{item.ID, described.Name, item.Chance, item.Mean})
		}
	}
	switch {
	case r.Rolls > 0:
	case a.runsOut(q, r.all):
		a.notef(runsOutNote)
	case f.state != "" && f.until == nil:
		a.notef("these are long-run odds; add --rolls N for what this player can expect next")
	}
	return nil
}

// countsTowards reports whether an item is among the targets of a goal, given all of its table.
func countsTowards(targets []string, item loot.Item, all []odds.Item) bool {
	return slices.Contains(targets, item.ID) || slices.ContainsFunc(item.Tags, func(tag string) bool {
		return slices.Contains(targets, tagPrefix+tag) && !slices.ContainsFunc(all, func(other odds.Item) bool { return other.ID == tagPrefix+tag })
	})
}

const runsOutNote = "a box without refill is empty in the long run; add --rolls N for a player's next rolls"

// runsOut reports whether the next roll can drop an item that later ones never do.
// It computes the long-run odds, later, unless the caller has them.
func (a *app) runsOut(q odds.Query, later []odds.Item) bool {
	if len(q.Roller.Set().Boxes()) == 0 {
		return false
	}
	// Each is nil on an error, which only costs a note.
	first, _ := odds.Next(a.ctx, q, 1)
	if later == nil {
		later, _ = odds.LongRun(a.ctx, q)
	}
	for i := range min(len(first), len(later)) {
		if first[i].Chance > 0 && later[i].Chance == 0 {
			return true
		}
	}
	return false
}

func (a *app) answerGoal(q odds.Query, f queryFlags) (*goalOdds, error) {
	g := &goalOdds{Targets: f.until, Copies: int64(f.copies)}
	w, err := odds.WaitForGoal(a.ctx, q, f.goal())
	g.Mean = (*figure)(&g.wait.Mean)
	// Only the mean needs one chain for all the groups that drop an item.
	if errors.Is(err, odds.ErrLimit) && len(f.until) == 1 && f.copies == 1 {
		if rest, restErr := odds.WaitFor(a.ctx, q, f.until[0]); restErr == nil {
			a.notef("the mean wait is left out, and lots simulate can estimate it: %v", err)
			w, g.Mean, err = odds.GoalWait{Wait: rest, Mean: math.NaN()}, nil, nil
		}
	}
	if err != nil {
		return nil, err
	}
	g.wait, g.Needed = w, rollsNeeded{figure(w.P50), figure(w.P90), figure(w.P99), figure(w.Most)}
	if f.rolls > 0 {
		chances, err := odds.GoalChances(a.ctx, q, f.goal(), []int64{int64(f.rolls)})
		if err != nil {
			return nil, err
		}
		g.Chance = (*figure)(&chances[0])
	}
	return g, nil
}

// describeBasis says in a sentence what the odds cover.
func describeBasis(set *loot.Set, rolls int64, statePath string) string {
	pity := len(set.Tracks()) > 0
	switch {
	case rolls > 0 && (pity || len(set.Boxes()) > 0):
		return fmt.Sprintf("Exact odds over the next %s of %s.", plural(rolls, "roll"), describePlayer(statePath))
	case rolls > 0:
		return fmt.Sprintf("Exact odds over %s.", plural(rolls, "roll"))
	case pity:
		return "Exact odds per roll in the long run, pity included."
	case len(set.Boxes()) > 0:
		return "Exact odds per roll in the long run."
	}
	return "Exact odds per roll."
}

func describePlayer(statePath string) string {
	if statePath == "" {
		return "a new player"
	}
	return "the saved player"
}
