package loot

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"unicode/utf8"
)

// A State is one player's pity: for each track, the misses since its last hit.
// The zero value is a new player. It is not safe for concurrent use, and a copy
// made by assignment shares its counters: use [State.Clone].
//
// Counters go by the name of their track. So a State carries across tables and
// reloads, and it keeps the tracks that the current rules do not have.
type State struct {
	tracks   *names           // of the set that rolled it last, if any
	counters []int64          // by slot of tracks
	others   map[string]int64 // the rest; never 0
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

// Clone returns a copy that shares nothing with s. That of nil is a new player.
func (s *State) Clone() *State {
	if s == nil {
		return new(State)
	}
	return &State{s.tracks, slices.Clone(s.counters), maps.Clone(s.others)}
}

// boundTo returns a copy of s, which may be nil, with a slot for each track.
func (s *State) boundTo(tracks *names) State {
	bound := State{tracks: tracks, counters: make([]int64, len(tracks.sorted))}
	if s == nil {
		return bound
	}
	for slot, misses := range s.counters {
		bound.set(s.tracks.sorted[slot], misses)
	}
	for track, misses := range s.others {
		bound.set(track, misses)
	}
	return bound
}
