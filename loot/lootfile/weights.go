package lootfile

import (
	"cmp"
	"slices"

	"github.com/alias/alias/internal/sheet"
	"github.com/alias/alias/loot"
)

// checkWeights refuses a group whose weights seem to be on two scales: a number that may
// have lost its percent sign, or the 1 of an entry with no weight beside shares
// that make most of a whole. In a sheet, any such entry may be a cell that was forgotten.
func (ld *load) checkWeights(g loot.Group, inSheet bool) {
	var percent, bare, empty *loot.Entry
	sum, allBelowOne := 0.0, true
	for i := range g.Entries {
		e := &g.Entries[i]
		if e.Weight == "" {
			if e.Origin != nil && e.Origin.Fields["weight"].Line == 0 && e.Origin.Fields["chance"].Line == 0 {
				empty = cmp.Or(empty, e)
			}
			continue
		}
		n, isNumber := sheet.ParseNumber(e.Weight)
		if !isNumber {
			allBelowOne = false
			continue
		}
		x, _ := n.Point.Float() // the compiler reports a fault
		sum, allBelowOne = sum+x, allBelowOne && x < 1
		if n.Point.IsPercent() {
			percent = cmp.Or(percent, e)
		} else if n.Point.Bare() && x > 0 {
			bare = cmp.Or(bare, e)
		}
	}
	if percent != nil && bare != nil && !sheet.IsWhole(sum) {
		ld.doubtf(bare.Origin.Fields["weight"], sheet.MixedPercent, sheet.Quote(bare.Weight), sheet.Quote(percent.Weight), percent.Origin.Fields["weight"].Line)
	}
	weighted := slices.ContainsFunc(g.Entries, func(e loot.Entry) bool { return e.Weight != "" })
	if empty != nil && (inSheet && weighted || allBelowOne && sum >= 0.5) {
		ld.doubtf(empty.Origin.Pos, "%s has no weight, unlike others in its group: give it one, such as the 1 that it would get", sheet.Quote(empty.Item+empty.From))
	}
}
