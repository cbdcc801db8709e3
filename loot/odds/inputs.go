package odds

import (
	"maps"
	"slices"

	"github.com/alias/alias/loot/internal/plan"
)

// inputs are the slots of the variables, tracks and boxes that a table and its
// nested tables name, whatever the variables. Each list is sorted.
type inputs struct{ vars, tracks, boxes []int }

func inputsOf(v plan.View) inputs {
	p, env := v.Plan, v.Env
	vars, tracks, boxes := map[int]bool{}, map[int]bool{}, map[int]bool{}
	seen := make([]bool, len(p.Tables))
	note := func(fields []plan.Field) {
		for _, f := range fields {
			for _, e := range f.Exprs {
				slots, _ := e.Operands()
				for _, slot := range slots {
					vars[slot] = true
				}
			}
		}
	}
	var visit func(t *plan.Table)
	visit = func(t *plan.Table) {
		note(p.TableFields(t, env))
		for i := range t.Groups {
			g := &t.Groups[i]
			if note(p.GroupFields(g, env)); g.Box != nil {
				boxes[g.Box.Slot] = true
			}
			for j := range g.Entries {
				e := &g.Entries[j]
				if note(p.EntryFields(e, env)); e.Track != nil {
					tracks[e.Track.Slot] = true
				}
				if e.Table != plan.None && !seen[e.Table] {
					seen[e.Table] = true
					visit(&p.Tables[e.Table])
				}
			}
		}
	}
	visit(&p.Tables[v.Table])
	return inputs{slices.Sorted(maps.Keys(vars)), slices.Sorted(maps.Keys(tracks)), slices.Sorted(maps.Keys(boxes))}
}
