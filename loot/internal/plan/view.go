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
type Viewer[Vars, State, Receipt any] func(*Vars, *State, *Receipt) (View, error)

//nolint:unused // Inspect calls it, through a generic interface that the linter does not follow
func (v Viewer[Vars, State, Receipt]) view(vars *Vars, state *State, receipt *Receipt) (View, error) {
	if v == nil {
		panic(ZeroRoller)
	}
	return v(vars, state, receipt)
}

// ZeroRoller is the panic of a loot.Roller that no set has made.
const ZeroRoller = "loot: use of a zero Roller; get one from Set.Roller"

type viewable[Vars, State, Receipt any] interface {
	view(*Vars, *State, *Receipt) (View, error)
}

// Inspect returns the view of a *loot.Roller. The *loot.Vars and the *loot.State
// may be nil, for the defaults and a new player.
func Inspect[Vars, State, Receipt any](roller viewable[Vars, State, Receipt], vars *Vars, state *State) (View, error) {
	return roller.view(vars, state, nil)
}

// InspectReceipt returns the view that the roll of a *loot.Receipt met.
func InspectReceipt[Vars, State, Receipt any](roller viewable[Vars, State, Receipt], receipt *Receipt) (View, error) {
	return roller.view(nil, nil, receipt)
}
