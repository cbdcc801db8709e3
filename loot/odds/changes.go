package odds

import (
	"math"
	"slices"
	"strconv"

	"github.com/alias/alias/loot"
)

// Changes lists what differs for players between two versions, sorted by name.
type Changes struct {
	Losses     []string // for people: all that [loot.NothingLost] refuses
	Tables     []TableChange
	Tracks     []TrackChange
	Boxes      []BoxChange
	Guarantees []GuaranteeChange
	Hidden     []HiddenEdit
	Probes     []Probe
}

// A ChangeKind says what became of a table, a track or a box.
type ChangeKind int

// The kinds of change.
const (
	Changed ChangeKind = iota
	Added
	Removed
	Renamed // only of a track or a box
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
	Items []ItemChange // as if every box refilled
	Base  []ItemChange // the same without pity, where that differs
	// Conditional is set if an expression was edited, or rules that the
	// variables switch off. Other variables may then show other changes.
	Conditional bool
	// Err says why the change is unknown: a LimitError, a division by zero, or
	// that the table rolls other boxes without refill than before.
	Err error
	// Skipped says that the items' longest waits, or the odds of tags, were past a
	// limit. The rest was compared, so this does not count towards [Changes.Size].
	Skipped []error

	Emptied []ItemChange // once the boxes that do not refill are empty, if it has any

	// No roll depends on tags or values, so these do not count towards [Changes.Size].
	Tags                    []ItemChange
	ValueBefore, ValueAfter float64 // of a roll; both 0 if they are equal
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
	ResetBy []string // tables that can now reset it, and so void what another table promises
}

// A BoxChange is a change to a box. Saved states know a box by name, so players
// find a renamed one full again.
type BoxChange struct {
	Box     string
	NewName string // if it was renamed
	Kind    ChangeKind
	// If it was changed: the tickets that a player can ever take, or +Inf if it refills.
	Before, After float64
	Prizes        []PrizeChange
	// Restocked is set if a prize goes and another comes, as when an entry's count
	// is edited. What players took of the one does not count against the other.
	Restocked bool
}

// A PrizeChange is a change in the tickets of one [loot.Prize] in a full box.
type PrizeChange struct {
	Item, From, Count string
	Before, After     int64
}

// A GuaranteeChange is a change in the longest that a new player can wait.
//
// If Track or Box is set, the wait is for an entry of the table, in rolls of the
// entry's group. Otherwise it is for an item, in rolls of the table.
type GuaranteeChange struct {
	Table         string
	Target        string // an item, or the table that the entry rolls
	Track, Box    string
	Before, After float64 // +Inf for no guarantee
}

// A HiddenEdit is one whose effect the variables hide: it lies in rules that they
// switch off, or in an expression that has the same value as before.
type HiddenEdit struct {
	Table string // empty for a track or a variable
	Edit  string // for people: the place, and what was there before and after
}

// A Probe is a setting of the variables at which a table changes by more than at
// the given ones. It is the worst of those that were tried.
type Probe struct {
	Table       string
	Vars        map[string]loot.Value // those that differ from the given ones
	Items, Base []ItemChange
	Guarantees  []GuaranteeChange // of items
	Err         error             // as in a TableChange
}

// relative returns a change as a part of the value before. It is +Inf for one
// from or to nothing or infinity.
func relative(before, after float64) float64 {
	switch {
	case before == after:
		return 0
	case before == 0 || after == 0 || math.IsInf(before, 0):
		return math.Inf(1)
	}
	return math.Abs((after - before) / before)
}

// Size returns the larger of the changes in chance and in mean count, as a part
// of the value before: 0.1 for 10% more or less. It is +Inf for an item that
// starts or stops dropping.
func (c ItemChange) Size() float64 {
	return max(relative(c.Before.Chance, c.After.Chance), relative(c.Before.Mean, c.After.Mean))
}

// Size returns the change as a part of the wait before. It is +Inf for a
// guarantee that comes or goes.
func (c GuaranteeChange) Size() float64 { return relative(c.Before, c.After) }

// Size returns the largest change in what a player can ever take, of all tickets
// or of one prize, as a part of the number before. It is +Inf for a box that is
// removed, renamed or restocked, or that starts or stops refilling.
func (c BoxChange) Size() float64 {
	if c.Kind.loses() || c.Restocked {
		return math.Inf(1)
	}
	size := relative(c.Before, c.After)
	for _, p := range c.Prizes {
		if !math.IsInf(c.After, 1) && p.Item != loot.Nothing {
			size = max(size, relative(float64(p.Before), float64(p.After)))
		}
	}
	return size
}

// Size returns the largest change of an item or a guarantee, or +Inf if the odds are unknown.
func (p Probe) Size() float64 {
	if p.Err != nil {
		return math.Inf(1)
	}
	return max(largest(p.Items), largest(p.Base), largest(p.Guarantees))
}

func (c TableChange) size() float64 {
	switch {
	case c.Kind == Added:
		return 0
	case c.Err != nil:
		return math.Inf(1)
	}
	return max(largest(c.Items), largest(c.Base), largest(c.Emptied))
}

func (k ChangeKind) loses() bool { return k == Removed || k == Renamed }

func largest[C interface{ Size() float64 }](changes []C) (size float64) {
	for _, c := range changes {
		size = max(size, c.Size())
	}
	return size
}

// Worst returns the figure to hold against a threshold: the largest of
// [Changes.Size] and the sizes of the probes.
func (c *Changes) Worst() float64 { return max(c.Size(), largest(c.Probes)) }

// Size returns the largest change at the given variables: that of an item in a
// table that both versions have, or of a guarantee or a box. [Changes.Worst] takes
// in other variables too.
//
// It is +Inf where no figure tells the change: for a loss, a track that another
// table now resets, a table whose odds are unknown, and any hidden edit.
func (c *Changes) Size() float64 {
	if len(c.Losses)+len(c.Hidden) > 0 || slices.ContainsFunc(c.Tracks, func(t TrackChange) bool { return t.ResetBy != nil }) {
		return math.Inf(1)
	}
	size := max(largest(c.Boxes), largest(c.Guarantees))
	for _, t := range c.Tables {
		size = max(size, t.size())
	}
	return size
}
