package loot

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"unicode/utf8"
)

// A State is what rolls remember of one player: for each track the misses since
// its last hit, and for each box the tickets taken. The zero value is a new player.
// It is not safe for concurrent use, and a copy made by assignment shares its
// memory: use [State.Clone].
//
// A State knows tracks and boxes by name, and tickets by what they drop. So one
// State serves all tables and survives a reload. It even keeps the progress on a
// track or a box that the current rules lack.
//
// It can be saved as JSON, as binary or as text, and so by any encoder that takes
// one of those forms, such as XML, YAML and gob. Give it a named field: if a struct
// embeds a State, encoders save the State and none of the other fields.
type State struct {
	tracks   *names           // of the set that rolled it last, if any
	counters []int64          // by slot of tracks
	others   map[string]int64 // the rest; never 0
	stocks   *stocks          // not nil if that set has boxes
}

// Counter returns a track's count of misses. The next attempt is that plus 1.
func (s *State) Counter(track string) int64 {
	if slot, ok := s.slot(track); ok {
		return s.counters[slot]
	}
	return s.others[track]
}

// SetCounter sets a track's count of misses, as when importing players or
// renaming a track. The error wraps [ErrBadState].
func (s *State) SetCounter(track string, misses int64) error {
	if misses < 0 {
		return fmt.Errorf("%w: track %s has the negative counter %d", ErrBadState, quote(track), misses)
	}
	if track == "" || !utf8.ValidString(track) {
		return fmt.Errorf("%w: %s cannot name a track", ErrBadState, quote(track))
	}
	s.set(track, misses)
	return nil
}

func (s *State) slot(track string) (slot int, ok bool) {
	if s.tracks != nil {
		slot, ok = s.tracks.slots[track]
	}
	return slot, ok
}

func (s *State) set(track string, misses int64) {
	if slot, ok := s.slot(track); ok {
		s.counters[slot] = misses
	} else if misses == 0 {
		delete(s.others, track)
	} else if s.others == nil {
		s.others = map[string]int64{track: misses}
	} else {
		s.others[track] = misses
	}
}

// All returns the counters that are not 0, sorted by track.
func (s *State) All() iter.Seq2[string, int64] {
	return func(yield func(string, int64) bool) {
		tracks := slices.Collect(maps.Keys(s.others))
		for slot, misses := range s.counters {
			if misses != 0 {
				tracks = append(tracks, s.tracks.sorted[slot])
			}
		}
		slices.Sort(tracks)
		for _, track := range tracks {
			if !yield(track, s.Counter(track)) {
				return
			}
		}
	}
}

// Clone returns a copy that shares nothing with s. If s is nil, it returns a new player.
func (s *State) Clone() *State {
	if s == nil {
		return new(State)
	}
	return &State{s.tracks, slices.Clone(s.counters), maps.Clone(s.others), s.stocks.clone()}
}

// boundTo returns a copy of s, which may be nil, that is ready for the rolls of a set.
func (s *State) boundTo(set *Set) State {
	bound := State{tracks: set.tracks, counters: make([]int64, len(set.tracks.sorted))}
	if s != nil {
		for slot, misses := range s.counters {
			bound.set(s.tracks.sorted[slot], misses)
		}
		for track, misses := range s.others {
			bound.set(track, misses)
		}
		bound.stocks = s.stocks.clone()
	}
	if bound.stocks == nil && len(set.plan.Boxes) > 0 {
		bound.stocks = new(stocks)
	}
	return bound
}
