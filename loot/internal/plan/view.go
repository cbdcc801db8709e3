package plan

import "github.com/alias/alias/loot/internal/expr"

// A View is one table as one player meets it.
type View struct {
	Plan     *Plan
	Table    int
	Env      expr.Env // read only
	Counters []int64  // by track slot; a copy
	Stocks   []Stock  // by box slot; a copy, restocked
}

// A Viewer is embedded in a loot.Roller. It lets package odds see inside, and shows
// users nothing: its one method is private to this package.
type Viewer[Vars, State any] func(*Vars, *State) (View, error)

//nolint:unused // Inspect calls it, through a generic interface that the linter does not follow
func (v Viewer[Vars, State]) view(vars *Vars, state *State) (View, error) {
	if v == nil {
		panic(ZeroRoller)
	}
	return v(vars, state)
}

// ZeroRoller is the panic of a loot.Roller that no set has made.
const ZeroRoller = "loot: use of a zero Roller; get one from Set.Roller"

type viewable[Vars, State any] interface {
	view(*Vars, *State) (View, error)
}

// Inspect returns the view of a *loot.Roller. The *loot.Vars and the *loot.State
// may be nil, for the defaults and a new player.
func Inspect[Vars, State any](roller viewable[Vars, State], vars *Vars, state *State) (View, error) {
	return roller.view(vars, state)
}
