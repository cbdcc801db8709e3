package odds

import (
	"cmp"
	"fmt"

	"github.com/alias/alias/loot/internal/markov"
)

// A twin is an item with the same chances as another, and scale times its mean count.
type twin struct {
	item  int32
	scale float64
}

// withoutTwins keeps one of each set of items that differ only in which tickets of a
// box are theirs, or in how many those give. It returns the others under that one.
// A box's chain holds a value for each ticket and item, so this keeps it linear.
func (m *model) withoutTwins(s subchain) (_ subchain, twins map[int32][]twin) {
	if !m.hasBox(s) {
		return s, nil
	}
	var items []int32
	sources, unit := map[int32][]byte{}, map[int32]float64{}
	m.eachPayment(s.root, func(place string, y marginal) {
		if !s.items[y.item] {
			return
		}
		if sources[y.item] == nil {
			items, unit[y.item] = append(items, y.item), cmp.Or(y.mean, 1)
		}
		sources[y.item] = fmt.Appendln(sources[y.item], place, y.sure, y.hit, y.mean/unit[y.item])
	})
	s.items, twins = map[int32]bool{}, map[int32][]twin{}
	firsts := map[string]int32{}
	for _, item := range items {
		if first, ok := firsts[string(sources[item])]; ok {
			twins[first] = append(twins[first], twin{item, unit[item] / unit[first]})
		} else {
			firsts[string(sources[item])], s.items[item] = item, true
		}
	}
	return s, twins
}

// eachPayment visits all that entries pay without moving a slot. Entries of one box
// have the same place if they have as many tickets.
func (m *model) eachPayment(root *table, visit func(place string, y marginal)) {
	var buf marginals
	held := 0
	for _, t := range m.reach(root) {
		if t.touches == "" {
			continue // the entries that roll it stand for it
		}
		for _, g := range t.groups {
			for _, c := range g.there {
				if inner := g.nested[c.Index]; inner != nil && inner.touches != "" {
					continue
				}
				place := fmt.Sprintf("%p %d", g, c.Index)
				if b := g.Box; b != nil {
					place = fmt.Sprintf("%p %d %d", g, b.Copies[c.Index], m.stocks[b.Slot].Left[c.Index])
				}
				for _, y := range m.entryOdds(g, c.Index, &buf) {
					held++
					markov.CheckValues(held)
					m.Spend(markov.LookupCost)
					visit(place, y)
				}
			}
		}
	}
}
