package loot

import (
	"fmt"
	"slices"
)

// maxDrops bounds the memory of a roll whose items do not stack. Each such drop is
// a step, so only a table that can take more steps than this can fail for it.
const maxDrops = 1_000_000

// searched is how many of a roll's drops are merged by looking through them. The
// rest are indexed in the workspace, so merging never takes quadratic time.
const searched = 16

// itemBit is shared by many items, so it can only show that one has not dropped.
func itemBit(index int32) uint64 { return 1 << (index & 63) }

// drop adds copies of an item to the roll. The roll's cost bounds the merged counts.
func (r *run) drop(room []Drop, index int32, count int64) {
	item := &r.set.plan.Items[index]
	if item.NoStack {
		if int64(r.drops)+count > maxDrops && !r.replays {
			r.err = fmt.Errorf("item %s does not stack, and makes too many drops: the limit is %d in one roll", quote(item.ID), maxDrops)
			return
		}
		r.spilled = slices.Grow(r.spilled, max(0, r.drops+int(count)-len(room)-len(r.spilled)))
		for range count {
			r.add(room, Drop{item.ID, 1})
		}
		return
	}
	if r.seen&itemBit(index) != 0 {
		for i := range min(r.drops, searched) {
			if d := r.dropAt(room, i); d.Item == item.ID {
				d.Count += count
				return
			}
		}
	}
	if r.drops < searched {
		r.seen |= itemBit(index)
	} else if at := r.workspace().place(index, r.drops, len(r.set.plan.Items)); at < r.drops {
		r.dropAt(room, at).Count += count
		return
	}
	r.add(room, Drop{item.ID, count})
}

func (r *run) add(room []Drop, d Drop) {
	if r.drops < len(room) {
		room[r.drops] = d
	} else {
		r.spilled = append(r.spilled, d)
	}
	r.drops++
}

func (r *run) dropAt(room []Drop, i int) *Drop {
	if i < len(room) {
		return &room[i]
	}
	return &r.spilled[i-len(room)]
}
