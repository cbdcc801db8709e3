package loot

import (
	"github.com/alias/alias/loot/internal/expr"
	"github.com/alias/alias/loot/internal/plan"
)

// slack is more than rounding can add to chances that make 100%.
const slack = 1e-9

// overfullPick refuses a pick whose chances pass 100% with the default variables, and warns
// if they do with others. It names those, so conditions that exclude each other get no warning.
func (r *reviewer) overfullPick(g site) {
	if g.Mode != plan.Pick || !g.mayPassOne() {
		return
	}
	const advice = "lower the chances, give the commonest entry a weight instead, or use mode all or first"
	const effect = "the chances of the pick can pass 100%%: with %s they add up to %s, and %s then %s"
	if sum := g.sumOfChances(r.defaults); sum > 1+slack {
		loser, fate := g.worstOff(r.defaults)
		r.refusef(g.entryAt(loser), advice, effect, "the default variables", percent(sum), r.name(&g.Entries[loser]), fate)
		return
	}
	whens, chances := []plan.Value{g.table.When, g.When}, []plan.Value{}
	for i := range g.Entries {
		whens, chances = append(whens, g.Entries[i].When), append(chances, g.Entries[i].Value)
	}
	if s := r.search(g.sumOfChances, whens, chances); s.best > 1+slack {
		loser, fate := g.worstOff(s.env)
		r.warnf(g.entryAt(loser), "chance", advice, effect, s.setting(), percent(s.best), r.name(&g.Entries[loser]), fate)
	}
}

// worstOff returns the first entry of an overfull pick to be left nothing, or else the one that is cut.
func (g site) worstOff(env expr.Env) (loser int, fate string) {
	sum := 0.0
	for i := range g.Entries {
		chance := chanceOf(&g.Entries[i], env)
		if chance > 0 && sum >= 1-slack {
			return i, "never drops"
		}
		if sum += chance; chance > 0 && sum > 1 {
			loser = i
		}
	}
	return loser, "gets less than it states"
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
