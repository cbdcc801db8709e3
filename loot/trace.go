package loot

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/alias/alias/loot/internal/expr"
	"github.com/alias/alias/loot/internal/plan"
)

// These keep an explanation readable, and its memory bounded.
const (
	maxListedEntries  = 100
	maxExplainedSteps = 100_000
)

// A tracer writes down what a run tells it. It changes nothing in the run.
type tracer struct {
	plan   *plan.Plan
	env    expr.Env
	steps  Explanation
	frames []frame
}

// A frame is a table being rolled.
type frame struct {
	depth       int // of the table's own step
	group       int // the index in steps of its current group
	roll, rolls int64
	brief       bool // the group is too long to list its misses
}

func (t *tracer) frame() *frame { return &t.frames[len(t.frames)-1] }

// entryDepth is one deeper in a group whose rolls have steps of their own.
func (f *frame) entryDepth() int {
	if f.rolls > 1 {
		return f.depth + 3
	}
	return f.depth + 2
}

func (t *tracer) full() bool { return len(t.steps) > maxExplainedSteps }

func (t *tracer) add(s Step) {
	if len(t.steps) == maxExplainedSteps {
		s = Step{Kind: StepNote, Detail: fmt.Sprintf("the roll goes on past these %d steps", maxExplainedSteps)}
	}
	if !t.full() {
		t.steps = append(t.steps, s)
	}
}

func (t *tracer) gate(table *plan.Table, group int, chance float64, passed bool) {
	f := t.frame()
	step, when := Step{Depth: f.depth, Kind: StepTable, Name: table.Name, Chance: chance, Hit: passed}, table.When
	if group != wholeTable {
		g := &table.Groups[group]
		step.Depth, step.Kind, step.Name, when = f.depth+1, StepGroup, g.Name, g.When
		if g.Name == "" {
			step.Name = strconv.Itoa(group + 1)
		}
		f.group = len(t.steps)
	}
	t.add(step)
	t.condition(step.Depth+1, when, "")
}

func (t *tracer) condition(depth int, when plan.Value, detail string) {
	if when.Expr != nil {
		t.add(Step{Depth: depth, Kind: StepCondition, Name: when.Expr.Source, Detail: detail, Hit: when.Expr.Eval(t.env) == 1})
	} else if when.Const == 0 {
		t.add(Step{Depth: depth, Kind: StepCondition, Name: "false", Detail: detail})
	}
}

func (t *tracer) startGroup(g *group, span plan.Range, rolls int64) {
	if t.full() {
		return
	}
	f := t.frame()
	f.roll, f.rolls, f.brief = 0, rolls, len(g.Entries) > maxListedEntries
	detail := g.Mode.String()
	if g.Unique {
		detail = "unique " + detail
	}
	if g.Box != nil {
		detail = "box " + g.Box.Name
	}
	if g.Rolls.Formula != nil {
		detail += fmt.Sprintf(", rolls %s: %d", describeFormula(g.Rolls, span), rolls)
	} else if span.Min != span.Max {
		detail += fmt.Sprintf(", rolls %v: %d", span, rolls)
	} else if rolls != 1 {
		detail += fmt.Sprintf(", %d rolls", rolls)
	}
	if f.brief {
		detail += fmt.Sprintf(", only the hits of %d entries are shown", len(g.Entries))
	}
	t.steps[f.group].Detail = detail
	if rolls > 0 && !f.brief {
		for i := range g.Entries {
			t.condition(f.depth+2, g.Entries[i].When, "for "+t.plan.Label(&g.Entries[i]))
		}
	}
}

func describeFormula(a plan.Amount, span plan.Range) string {
	if span.Min == span.Max {
		return a.Formula.Source
	}
	return fmt.Sprintf("%s, which is %v", a.Formula.Source, span)
}

func (t *tracer) startRoll() {
	f := t.frame()
	if f.roll++; f.rolls > 1 {
		t.add(Step{Depth: f.depth + 2, Kind: StepRoll, Name: strconv.FormatInt(f.roll, 10)})
	}
}

// entry takes nil for the outcome in which no entry hits.
func (t *tracer) entry(e *plan.Entry, detail string, share float64, hit bool) {
	f := t.frame()
	if f.brief && !hit || t.full() {
		return
	}
	step := Step{Depth: f.entryDepth(), Kind: StepEntry, Name: Nothing, Detail: "no entry", Chance: share, Hit: hit}
	if e != nil {
		step.Name, step.Detail = t.plan.Label(e), detail
	}
	t.add(step)
}

func (t *tracer) fixedPick(g *group, hit *outcome) {
	t.startRoll()
	if t.frame().brief || t.full() {
		t.entry(hit.entry, "", hit.share, true)
		return
	}
	for _, o := range g.outcomes {
		t.entry(o.entry, "", o.share, o.entry == hit.entry)
	}
}

// variableRoll runs before the counters advance.
func (t *tracer) variableRoll(g *plan.Group, there []plan.Candidate, hits []int, counters []int64) {
	if t.full() {
		return
	}
	t.startRoll()
	none := g.Shares(there, counters) // again, as choosing may have cleared some
	for i, c := range there {
		e := &g.Entries[c.Index]
		if _, hit := slices.BinarySearch(hits, i); hit || !t.frame().brief {
			t.entry(e, describePity(e, counters), c.Share, hit)
		}
	}
	if none > 0 {
		t.entry(nil, "", none, len(hits) == 0)
	}
}

func describePity(e *plan.Entry, counters []int64) string {
	if e.Track == nil {
		return ""
	}
	counter := counters[e.Track.Slot]
	detail := fmt.Sprintf("pity %s, attempt %d", e.Track.Name, uint64(counter)+1)
	if e.Track.Forces(counter) {
		detail += ", forced"
	}
	return detail
}

// ticket takes the stock as it was before the roll.
func (t *tracer) ticket(g *plan.Group, stock *plan.Stock, hit int) {
	t.startRoll()
	f := t.frame()
	for i, left := range stock.Left {
		if i == hit || left > 0 && !f.brief {
			detail := fmt.Sprintf("%d of the %d tickets left", left, stock.Total)
			t.entry(&g.Entries[i], detail, float64(left)/float64(stock.Total), i == hit)
		}
	}
	if hit == plan.None {
		t.add(Step{Depth: f.entryDepth(), Kind: StepNote, Detail: "the box is empty"})
	} else if stock.Total == 1 && g.Box.Refill {
		t.add(Step{Depth: f.entryDepth(), Kind: StepNote, Detail: "that was the last ticket, so the box refills"})
	}
}

func (t *tracer) startPay(e *plan.Entry, span plan.Range, count int64) {
	depth := t.frame().entryDepth()
	t.frames = append(t.frames, frame{depth: depth})
	if t.full() {
		return
	}
	times := fmt.Sprintf("x%d", count)
	if e.Count.Formula != nil {
		times += " (" + describeFormula(e.Count, span) + ")"
	}
	if e.Item != plan.None {
		t.add(Step{Depth: depth, Kind: StepDrop, Name: t.plan.Label(e), Detail: times, Hit: count > 0})
	} else if e.Count != plan.Once {
		t.add(Step{Depth: depth, Kind: StepNote, Detail: "roll " + t.plan.Tables[e.Table].Name + " " + times})
	}
}

func (t *tracer) endPay() { t.frames = t.frames[:len(t.frames)-1] }
