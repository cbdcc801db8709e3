package odds

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/internal/markov"
	"github.com/alias/alias/loot/internal/plan"
)

// A Version is a set of rules, with the variables to compare it at.
type Version struct {
	Set  *loot.Set
	Vars *loot.Vars // nil for the defaults
}

// Changes lists what differs for players between two versions, sorted by name.
type Changes struct {
	Tables []TableChange
	Tracks []TrackChange
}

// A ChangeKind says what became of a table or a track.
type ChangeKind int

// The kinds of change.
const (
	Changed ChangeKind = iota
	Added
	Removed
	Renamed // only of a track
)

func (k ChangeKind) String() string {
	if k < Changed || k > Renamed {
		return "ChangeKind(" + strconv.Itoa(int(k)) + ")"
	}
	return [...]string{"changed", "added", "removed", "renamed"}[k]
}

// A TableChange is what changes in the long-run odds of one table, through its
// own rules or those of the tables and tracks that it uses.
type TableChange struct {
	Table string
	Kind  ChangeKind
	Items []ItemChange
	// Conditional is set if an expression was edited, or rules that the
	// variables switch off. Other variables may then show other changes.
	Conditional bool
	// Err says why the odds are unknown: a LimitError, or a division by zero.
	Err error
}

// An ItemChange holds the odds of one item in both versions. They have the same
// ID, and zeros where the item does not drop.
type ItemChange struct{ Before, After Item }

// A TrackChange is a change to a pity track. Saved counters go by name, so
// players lose their progress on a track that is removed or renamed.
type TrackChange struct {
	Track   string
	NewName string // if it was renamed
	Kind    ChangeKind
}

// Size returns the larger of the changes in chance and in mean count, as a part
// of the value before: 0.1 for 10% more or less. It is +Inf for an item that
// starts or stops dropping.
func (c ItemChange) Size() float64 {
	size := func(before, after float64) float64 {
		switch {
		case before == after:
			return 0
		case before == 0 || after == 0:
			return math.Inf(1)
		}
		return math.Abs(after-before) / before
	}
	return max(size(c.Before.Chance, c.After.Chance), size(c.Before.Mean, c.After.Mean))
}

// Size returns the largest [ItemChange.Size] in the tables that both versions
// have, to hold against a threshold.
//
// It is +Inf where players lose something, or no figure tells the change: for a
// removed table, a removed or renamed track, a table whose odds are unknown,
// and one with an edit that these variables hide altogether.
func (c *Changes) Size() float64 {
	size := 0.0
	for _, t := range c.Tracks {
		if t.Kind == Removed || t.Kind == Renamed {
			return math.Inf(1)
		}
	}
	for _, t := range c.Tables {
		if t.Kind == Added {
			continue
		}
		if t.Kind == Removed || len(t.Items) == 0 {
			return math.Inf(1)
		}
		for _, item := range t.Items {
			size = max(size, item.Size())
		}
	}
	return size
}

// Diff compares the long-run odds of every table in two versions, and their
// tracks. It leaves out changes under a relative 1e-9.
//
// Tables are matched by name. If each version has just one, as a weight list
// does, those two are matched, and go by the later name.
func Diff(ctx context.Context, before, after Version) (*Changes, error) {
	a, err := before.model(ctx)
	if err != nil {
		return nil, err
	}
	b, err := after.model(ctx)
	if err != nil {
		return nil, err
	}
	edits := newEdits(a, b)
	changes := &Changes{Tracks: trackChanges(a.plan, b.plan)}
	for _, p := range pairTables(a.plan, b.plan) {
		c := TableChange{Table: p.name}
		switch {
		case p.before == plan.None:
			c.Kind = Added
		case p.after == plan.None:
			c.Kind = Removed
		default:
			c.Conditional = edits.conditional(p.before, p.after)
		}
		if c.Kind != Changed || edits.reach(p.before, p.after) {
			c.Err = try(func() { c.Items = itemChanges(a.longRunOfTable(p.before), b.longRunOfTable(p.after)) })
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if c.Kind != Changed || len(c.Items) > 0 || c.Conditional || c.Err != nil {
			changes.Tables = append(changes.Tables, c)
		}
	}
	return changes, nil
}

func (v Version) model(ctx context.Context) (m *model, err error) {
	if v.Set == nil {
		return nil, errors.New("a version has no Set")
	}
	roller, err := v.Set.Roller(v.Set.Tables()[0]) // any will do, and a set has one
	if err != nil {
		return nil, err
	}
	err = Query{Roller: roller, Vars: v.Vars}.run(ctx, func(opened *model, _ int) { m = opened })
	return m, err
}

// longRunOfTable gives each table the whole limit of work, and the use of the
// nested tables that earlier ones have computed.
func (m *model) longRunOfTable(index int) []Item {
	if index == plan.None {
		return nil
	}
	m.Renew()
	if m.stored > markov.MaxValues/2 {
		m.stored = 0
		clear(m.tables)
	}
	return m.list(index, m.longRun(m.open(index)))
}

// A tablePair holds the indexes of a table in two plans, or plan.None.
type tablePair struct {
	name          string
	before, after int
}

func pairTables(a, b *plan.Plan) []tablePair {
	if len(a.Tables) == 1 && len(b.Tables) == 1 {
		return []tablePair{{b.Tables[0].Name, 0, 0}}
	}
	var pairs []tablePair
	for i, j := 0, 0; i < len(a.Tables) || j < len(b.Tables); {
		switch {
		case j == len(b.Tables) || i < len(a.Tables) && a.Tables[i].Name < b.Tables[j].Name:
			pairs = append(pairs, tablePair{a.Tables[i].Name, i, plan.None})
			i++
		case i == len(a.Tables) || b.Tables[j].Name < a.Tables[i].Name:
			pairs = append(pairs, tablePair{b.Tables[j].Name, plan.None, j})
			j++
		default:
			pairs = append(pairs, tablePair{b.Tables[j].Name, i, j})
			i, j = i+1, j+1
		}
	}
	return pairs
}

func itemChanges(before, after []Item) []ItemChange {
	changes := make([]ItemChange, len(before))
	place := make(map[string]int, len(before))
	for i, item := range before {
		changes[i], place[item.ID] = ItemChange{item, Item{ID: item.ID}}, i
	}
	for _, item := range after {
		if i, ok := place[item.ID]; ok {
			changes[i].After = item
		} else {
			changes = append(changes, ItemChange{Item{ID: item.ID}, item})
		}
	}
	changes = slices.DeleteFunc(changes, func(c ItemChange) bool { return c.Size() < 1e-9 })
	return append([]ItemChange(nil), changes...) // without the room of those that stayed the same
}
