package loot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alias/alias/loot/internal/expr"
	"github.com/alias/alias/loot/internal/plan"
)

// slack is more than rounding can add to chances that make 100%.
const slack = 1e-9

// overfullPick warns of a pick whose chances pass 100% under some variables.
// It names those, so conditions that exclude each other get no warning.
func (r *reviewer) overfullPick(g site) {
	if g.Mode != plan.Pick || !g.mayPassOne() {
		return
	}
	s := search{reviewer: r, site: g, env: r.defaults}
	for i := range g.Entries {
		s.steps += 1 + size(g.Entries[i].When) + size(g.Entries[i].Value)
	}
	if s.best = s.score(); r.spend(len(r.defaults)) {
		s.env = slices.Clone(r.defaults)
		s.improve(g.table.When)
		s.improve(g.When)
		for i := range g.Entries {
			s.improve(g.Entries[i].When)
		}
	}
	if s.best <= 1+slack {
		return
	}
	// The first entry to be left nothing is the worst off. Failing that, one is cut.
	sum, loser, fate := 0.0, 0, ""
	for i := range g.Entries {
		chance := chanceOf(&g.Entries[i], s.env)
		if chance > 0 && sum >= 1-slack {
			loser, fate = i, "never drops"
			break
		}
		if sum += chance; chance > 0 && sum > 1 {
			loser, fate = i, "gets less than it states"
		}
	}
	r.warnf(g.entryAt(loser), "chance", "lower the chances, list the rarest first, or use mode all or first",
		"the chances of the pick can pass 100%%: with %s they add up to %s, and %s then %s",
		s.setting(), percent(s.best), r.name(&g.Entries[loser]), fate)
}

func (g site) mayPassOne() bool {
	most := 0.0
	for i := range g.Entries {
		if e := &g.Entries[i]; !e.Weighted && e.Value.Expr != nil {
			most++
		} else if !e.Weighted {
			most += e.Value.Const
		}
	}
	return most > 1+slack
}

func size(v plan.Value) int {
	if v.Expr == nil {
		return 0
	}
	return v.Expr.Size()
}

// chanceOf is 0 for an entry that has a weight, or is not there.
func chanceOf(e *plan.Entry, env expr.Env) float64 {
	if e.Weighted || e.When.Eval(env) != 1 {
		return 0
	}
	return e.Base(env)
}

// A search looks for the variables that give a pick its greatest sum of chances,
// changing those of one condition at a time.
type search struct {
	*reviewer
	site  site
	env   expr.Env
	best  float64 // the score of env
	steps int     // of one score
}

// score is the sum, or less than 0 by the conditions that keep the group from running.
func (s *search) score() (sum float64) {
	for _, when := range [...]plan.Value{s.site.table.When, s.site.When} {
		if when.Eval(s.env) != 1 {
			sum--
		}
	}
	for i := 0; i < len(s.site.Entries) && sum >= 0; i++ {
		sum += chanceOf(&s.site.Entries[i], s.env)
	}
	return sum
}

// improve tries the variables of a condition at and around its constants.
func (s *search) improve(when plan.Value) {
	const mostTries = 256
	if when.Expr == nil || s.best > 1+slack || !s.spend(when.Expr.Size()) {
		return
	}
	slots, constants := when.Expr.Operands()
	slices.Sort(slots)
	slots = slices.Compact(slots)
	values := map[expr.Kind][]expr.Value{expr.Bool: {{}, {Num: 1}}, expr.Text: {{}}}
	for _, c := range constants {
		if c.Text != "" {
			values[expr.Text] = append(values[expr.Text], c, expr.Value{Text: c.Text + "z"})
		} else {
			values[expr.Number] = append(values[expr.Number], c, expr.Value{Num: c.Num + 1}, expr.Value{Num: c.Num - 1})
		}
	}
	values[expr.Number] = append(values[expr.Number], expr.Value{}, expr.Value{Num: 1})
	kept := make([]expr.Value, len(slots))
	keep := func() {
		for i, slot := range slots {
			kept[i] = s.env[slot]
		}
	}
	keep()
	for try := 0; try < mostTries && s.spend(s.steps+size(s.site.When)+size(s.site.table.When)); try++ {
		digits := try // one for each variable
		for _, slot := range slots {
			options := values[s.plan.Vars[slot].Kind]
			s.env[slot], digits = options[digits%len(options)], digits/len(options)
		}
		if digits > 0 {
			break
		}
		if score := s.score(); score > s.best {
			s.best = score
			keep()
		}
	}
	for i, slot := range slots {
		s.env[slot] = kept[i]
	}
}

// setting names the variables that the search has moved.
func (s *search) setting() string {
	var moved []string
	for slot, v := range s.plan.Vars {
		if s.env[slot] == v.Default {
			continue
		}
		text := Value{v.Kind, s.env[slot]}.String()
		if v.Kind == expr.Text {
			text = quote(text)
		}
		moved = append(moved, fmt.Sprintf("%s = %s", v.Name, text))
	}
	if moved == nil {
		return "the default variables"
	}
	return strings.Join(moved, " and ")
}
