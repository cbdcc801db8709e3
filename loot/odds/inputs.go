package odds

import (
	"github.com/alias/alias/loot/internal/plan"
)

// inputs are the slots of the variables, tracks and boxes that a table and its
// nested tables name, whatever the variables. Each list is sorted.
type inputs struct{ vars, tracks, boxes []int }

func inputsOf(v plan.View) (in inputs) {
	for _, t := range v.Plan.Reach(v.Table) {
		for _, e := range t.Exprs() {
			slots, _ := e.Operands()
			in.vars = append(in.vars, slots...)
		}
		for g, e := range t.Entries {
			if g.Box != nil {
				in.boxes = append(in.boxes, g.Box.Slot)
			} else if e.Track != nil {
				in.tracks = append(in.tracks, e.Track.Slot)
			}
		}
	}
	return inputs{distinct(in.vars), distinct(in.tracks), distinct(in.boxes)}
}
