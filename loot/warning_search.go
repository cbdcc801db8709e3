package loot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/alias/alias/loot/internal/expr"
	"github.com/alias/alias/loot/internal/plan"
)

// A search looks for variables that raise a score above 1, changing those of one
// expression at a time.
type search struct {
	*reviewer
	score  func(expr.Env) float64
	steps  int      // of one score
	env    expr.Env // read only
	best   float64  // the score of env
	gaveUp bool     // the budget ran out
}

func (s *search) spend(steps int) bool {
	s.gaveUp = s.gaveUp || !s.reviewer.spend(steps)
	return !s.gaveUp
}

// search takes the expressions that the score evaluates. Of a number's variables
// it moves only those in the conditions of if, as nothing says how far the others go.
func (r *reviewer) search(score func(expr.Env) float64, conditions, numbers []plan.Value) search {
	s := search{reviewer: r, score: score, env: r.defaults, best: score(r.defaults)}
	for _, v := range slices.Concat(conditions, numbers) {
		if s.steps++; v.Expr != nil {
			s.steps += v.Expr.Size()
		}
	}
	for _, v := range conditions {
		s.improve(v, (*expr.Expr).Operands)
	}
	for _, v := range numbers {
		s.improve(v, (*expr.Expr).ConditionOperands)
	}
	return s
}

// where returns a score that counts only if the conditions hold. Otherwise it is less
// than 0 by those that fail, which leads a search to meet them one by one.
func where(conditions []plan.Value, env expr.Env, score float64) float64 {
	failed := 0.0
	for _, when := range conditions {
		if when.Eval(env) != 1 {
			failed--
		}
	}
	return cmp.Or(failed, max(score, 0))
}

// improve tries the variables of a condition at and around its constants.
func (s *search) improve(v plan.Value, operands func(*expr.Expr) ([]int, []expr.Value)) {
	const mostTries = 256
	if v.Expr == nil || s.best > 1+slack || !s.spend(v.Expr.Size()) {
		return
	}
	slots, constants := operands(v.Expr)
	if len(slots) == 0 || !s.spend(len(s.env)) {
		return
	}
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
	trial := slices.Clone(s.env)
	for try := 0; try < mostTries && s.spend(s.steps); try++ {
		digits := try // one for each variable
		for _, slot := range slots {
			options := values[s.plan.Vars[slot].Kind]
			trial[slot], digits = options[digits%len(options)], digits/len(options)
		}
		if digits > 0 {
			break
		}
		if score := s.score(trial); score > s.best && s.spend(len(trial)) {
			s.best, s.env = score, slices.Clone(trial)
		}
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
