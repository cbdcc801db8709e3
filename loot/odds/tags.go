package odds

import (
	"context"

	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/internal/plan"
)

// LongRunByTag is like [LongRun], for the tags of the table's items. The ID of
// each result is a tag, its Chance that of any item with the tag, and its Mean
// their expected count together.
func LongRunByTag(ctx context.Context, q Query) (tags []Item, err error) {
	err = q.run(ctx, func(m *model, table int) { tags = m.byTag(table, m.longRun) })
	return tags, err
}

// NextByTag is like [Next], for the same tags as [LongRunByTag].
func NextByTag(ctx context.Context, q Query, rolls int64) (tags []Item, err error) {
	if rolls < 0 {
		return nil, errNegativeRolls(rolls)
	}
	err = q.run(ctx, func(m *model, index int) {
		tags = m.byTag(index, func(root *table) marginals { return m.next(root, float64(rolls)) })
	})
	return tags, err
}

// Value returns what items from [LongRun] or [Next] are worth on average, by the
// values that the set gives them. If none has a value, ok is false.
func Value(set *loot.Set, items []Item) (mean float64, ok bool) {
	for _, item := range items {
		if value := set.Item(item.ID).Value; value != 0 {
			mean, ok = mean+value*item.Mean, true
		}
	}
	return mean, ok
}

func (m *model) byTag(index int, measure func(root *table) marginals) []Item {
	if !m.countTags(index) {
		return nil
	}
	return m.list(index, measure(m.open(index)))
}

// countTags makes the model count a table's tags, and reports whether it has any.
func (m *model) countTags(table int) bool {
	tags, sets := tagsOf(m.plan, mentioned(m.plan, table))
	m.count(sets)
	m.tags = tags
	return len(tags) > 0
}

// tagsOf returns the tags of some items in order of mention, and the items of each.
func tagsOf(p *plan.Plan, items []int32) (tags []string, tagged [][]int32) {
	place := map[string]int{}
	for _, item := range items {
		for _, tag := range p.Items[item].Tags {
			at, ok := place[tag]
			if !ok {
				at, place[tag] = len(tags), len(tags)
				tags, tagged = append(tags, tag), append(tagged, nil)
			}
			tagged[at] = append(tagged[at], item)
		}
	}
	return tags, tagged
}
