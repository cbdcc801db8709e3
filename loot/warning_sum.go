package loot

import (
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
	whens, chances := []plan.Value{g.table.When, g.When}, []plan.Value{}
	for i := range g.Entries {
		whens, chances = append(whens, g.Entries[i].When), append(chances, g.Entries[i].Value)
	}
	s := r.search(g.sumOfChances, whens, chances)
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

// chanceOf is 0 for an entry that has a weight, or is not there.
func chanceOf(e *plan.Entry, env expr.Env) float64 {
	if e.Weighted || e.When.Eval(env) != 1 {
		return 0
	}
	return e.Base(env)
}

func (g site) sumOfChances(env expr.Env) (sum float64) {
	for i := range g.Entries {
		sum += chanceOf(&g.Entries[i], env)
	}
	return where([]plan.Value{g.table.When, g.When}, env, sum)
}
