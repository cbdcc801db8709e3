package loot

import (
	"slices"
	"strings"

	"github.com/alias/alias/loot/internal/plan"
)

// declareBoxes numbers the boxes, each of which one group defines.
func (c *compiler) declareBoxes(tables []*Table) {
	first := map[string]place{}
	c.boxes = &names{slots: map[string]int{}}
	for _, t := range tables {
		for i := range t.Groups {
			name := t.Groups[i].Box
			if name == "" {
				continue
			}
			c.at = placeOf(t, i)
			c.checkName("box", name)
			if slices.Contains([]string{"true", "false", "yes", "no"}, strings.ToLower(name)) {
				c.errorf("box", "box needs a name, not %s, since players' tickets are saved under that name; for an ordinary group, leave box out", name)
			}
			if earlier, ok := first[name]; ok {
				c.errorf("box", "box %s already belongs to %v; to share a box, roll its table with from", quote(name), earlier)
				continue
			}
			first[name] = c.at
			c.boxes.sorted = append(c.boxes.sorted, name)
		}
	}
	slices.Sort(c.boxes.sorted)
	for slot, name := range c.boxes.sorted {
		c.boxes.slots[name] = slot
	}
	c.plan.Boxes = make([]*plan.Box, len(c.boxes.sorted))
}

// A boxBuilder gathers the tickets of a group.
type boxBuilder struct {
	*plan.Box
	entries map[plan.Prize]int // the first with each prize
	faulty  bool
}

// startBox returns nil if the group has no box.
func (c *compiler) startBox(g *Group) *boxBuilder {
	if g.Box == "" {
		if g.Refill {
			c.errorf("refill", "refill needs a box; give the group one")
		}
		return nil
	}
	if g.Mode != "" {
		c.errorf("mode", "a box takes no mode: each roll takes one of its tickets")
	}
	if g.Unique {
		c.errorf("unique", "a box takes no unique: an entry comes up as often as it has copies")
	}
	box := &plan.Box{
		Name: g.Box, Slot: c.boxes.slots[g.Box], Refill: g.Refill,
		Copies: make([]int64, len(g.Entries)), Prizes: make([]plan.Prize, len(g.Entries)),
	}
	c.plan.Boxes[box.Slot] = box
	return &boxBuilder{Box: box, entries: make(map[plan.Prize]int, len(g.Entries))}
}

// boxEntry compiles the entry at an index of its group.
func (c *compiler) boxEntry(out *plan.Entry, e *Entry, index int, box *boxBuilder) {
	*out = plan.Entry{Item: plan.None, Table: plan.None, Count: c.amount("count", e.Count), When: plan.Always, Weighted: true}
	c.target(out, e)
	const around = "roll the box's table with from, and put the %s on that entry"
	for _, f := range [...]struct{ key, text, advice string }{
		{"weight", e.Weight, "give it copies in place of a %s"},
		{"chance", e.Chance, "give it copies, or " + around},
		{"when", e.When, around},
		{"pity", e.Pity, around},
	} {
		if f.text != "" {
			c.errorf(f.key, "an entry of a box takes no %s; "+f.advice, f.key, f.key)
		}
	}
	copies, ok := int64(1), true
	if e.Copies != "" {
		copies, ok = wholeNumber(e.Copies)
	}
	if !ok {
		c.errorf("copies", "copies %s is not a whole number of 0 or more", quote(e.Copies))
	} else if ok = copies <= plan.MaxTickets-box.Tickets; !ok {
		c.errorf("copies", "with this entry the box passes the limit of %d tickets", int64(plan.MaxTickets))
	}
	if !ok {
		box.faulty = true
		return
	}
	prize := plan.Prize{Item: e.Item, From: e.From, Count: out.Count.String()}
	if _, ok := box.entries[prize]; !ok {
		box.entries[prize] = index
	}
	box.Prizes[index] = prize
	box.Copies[box.entries[prize]] += copies
	box.Tickets += copies
}

func (c *compiler) endBox(out *plan.Group, box *boxBuilder) {
	if out.Box = box.Box; box.Tickets == 0 && len(out.Entries) > 0 && !box.faulty {
		c.errorf("box", "box %s has no tickets: every entry has 0 copies", quote(box.Name))
	}
	for i, copies := range box.Copies {
		out.Entries[i].Value.Const = float64(copies)
	}
}
