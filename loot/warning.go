package loot

import "slices"

// A Warning is something in rules that load, but is probably not what was meant.
// Its wording is for people, and may change.
type Warning struct {
	Pos    Pos
	Effect string // what happens with the rules as they are
	Advice string // the way out; may be empty
}

// String returns "file:line:column: effect; advice".
func (w Warning) String() string {
	msg := w.Effect
	if w.Advice != "" {
		msg += "; " + w.Advice
	}
	return (&Error{w.Pos, msg}).Error()
}

// Warnings returns what [Compile] found doubtful, and the Notes of the rules,
// sorted by place. A server should log them at each load. A later release may
// find more.
func (s *Set) Warnings() []Warning { return slices.Clone(s.made().warnings) }
