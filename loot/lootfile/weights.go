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
		x, n, isNumber := floatOf(e.Weight)
		sum, allBelowOne = sum+x, allBelowOne && isNumber && x < 1
		if isNumber && n.IsPercent() {
			percent = cmp.Or(percent, e)
		} else if x > 0 && n.Bare() {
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
