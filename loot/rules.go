package loot

import "encoding/json"

// Nothing is the reserved item of an entry that drops nothing.
const Nothing = "nothing"

// Rules describe loot as plain values, field for field like a loot file.
// [Compile] checks them and makes them ready to roll.
//
// Chances, weights and conditions are expressions in source form, such as
// "25%", "1 + 2 * luck" or `kill == "fire"`. Counts and rolls are a whole number,
// an expression or a range with both ends included, such as "3", "party", "2-4"
// or "0..2 + looting". An empty string leaves a field at its default.
type Rules struct {
	Vars   []Var
	Items  []Item
	Tracks []Track
	Tables []Table
	Notes  []Warning // a loader's remarks on the files; passed on to [Set.Warnings]
}

// A Var declares an input to a roll.
type Var struct {
	Name    string
	Default Value // also fixes the variable's type
	Origin  *Origin
}

// An Item describes something that drops. Entries may also name items that
// have no description.
type Item struct {
	ID      string
	Name    string          // for display
	NoStack bool            // each copy is a drop of its own
	Meta    json.RawMessage // the game's own data; any JSON value
	Tags    []string        // for grouping odds, such as "legend"; no effect on a roll
	Value   float64         // the worth of one copy, or 0 for none; no effect on a roll
	Origin  *Origin
}

// A Track is a pity counter. It counts a player's misses on the entries that
// name it. After 9 misses, the next attempt is number 10.
type Track struct {
	Name   string
	Ramp   []Ramp
	Hard   int64    // the attempt from which the entry is forced; 0 for never
	Resets []string // other tracks that a hit sets to 0
	PRD    bool     // treat the entry's chance as a long-run rate, reached by a rising chance
	Origin *Origin
}

// A Ramp adds to an entry's chance or weight at each attempt from From on,
// until a later Ramp of the same track takes over.
type Ramp struct {
	From   int64
	Add    string // a constant, such as "6%"
	Origin *Origin
}

// A Table is what a game rolls: its groups, in order.
type Table struct {
	Name   string
	When   string // default true
	Chance string // default 100%
	Groups []Group
	Origin *Origin
}

// A Group is a list of entries and a way to choose among them.
type Group struct {
	Name    string // optional; for messages and explanations
	Mode    Mode   // default Pick
	When    string // default true
	Chance  string // default 100%
	Rolls   string // default 1
	Unique  bool   // in Pick: an entry hits at most once in the group's rolls
	Box     string // if not empty, names a finite stock of tickets for each player; a roll takes one
	Refill  bool   // the box is full again as soon as its last ticket is taken
	Entries []Entry
	Origin  *Origin
}

// A Mode says what one roll of a group does.
type Mode string

// The modes of a group.
const (
	// Pick hits one entry at most. Entries with a chance take that share,
	// earlier ones first, and entries with a weight divide the rest.
	Pick Mode = "pick"
	// All tries each entry by itself.
	All Mode = "all"
	// First tries the entries in order until one hits.
	First Mode = "first"
)

// An Entry drops an item or rolls another table. It has one of Item and From,
// and at most one of Weight and Chance. In a box it has Copies, and no Weight,
// Chance, When or Pity.
type Entry struct {
	Item   string
	From   string // the table to roll
	Weight string // only in Pick, where an entry with no chance has weight 1
	Chance string // default 100% in All and First
	Count  string // copies of Item or rolls of From; default 1
	When   string // default true
	Pity   string // the name of a track
	Copies string // in a box: its tickets, a whole number; default 1
	Origin *Origin
}
