package loot

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
)

const (
	stateVersion = 1
	stateMagic   = 'P'
)

type stateJSON struct {
	Version whole            `json:"version"`
	Pity    map[string]whole `json:"pity"`
}

// MarshalJSON writes {"version":1,"pity":{"mount":41}}, without the counters
// that are 0. Every later release can read it.
//
// The marshalling methods take a value so that a State inside a game's own
// struct is saved, whether or not that struct is passed by pointer.
func (s State) MarshalJSON() ([]byte, error) {
	out := stateJSON{stateVersion, map[string]whole{}}
	for track, misses := range s.All() {
		out.Pity[track] = whole(misses)
	}
	return json.Marshal(out)
}

// UnmarshalJSON replaces s with what [State.MarshalJSON] wrote. Anything else
// is an error that wraps [ErrBadState], and leaves s unchanged.
func (s *State) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil // as encoding/json does
	}
	var in stateJSON
	if err := decodeVersioned(data, stateVersion, &in); err != nil {
		return fmt.Errorf("%w: %w", ErrBadState, err)
	}
	if in.Pity == nil {
		return fmt.Errorf(`%w: it has no "pity"`, ErrBadState)
	}
	var read State
	for _, track := range slices.Sorted(maps.Keys(in.Pity)) {
		if err := read.SetCounter(track, int64(in.Pity[track])); err != nil {
			return err
		}
	}
	*s = read
	return nil
}

// MarshalBinary returns a compact form that every later release can read.
// Equal counters give equal bytes. It never fails.
func (s State) MarshalBinary() ([]byte, error) {
	var body []byte
	var tracks uint64
	for track, misses := range s.All() {
		body = binary.AppendUvarint(appendText(body, track), uint64(misses))
		tracks++
	}
	return append(binary.AppendUvarint([]byte{stateMagic, stateVersion}, tracks), body...), nil
}

func appendText(dst []byte, s string) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(s))), s...)
}

// UnmarshalBinary replaces s with what [State.MarshalBinary] wrote. Anything
// else is an error that wraps [ErrBadState], and leaves s unchanged.
func (s *State) UnmarshalBinary(data []byte) error {
	if len(data) < 2 || data[0] != stateMagic {
		return fmt.Errorf("%w: the bytes do not start as a state does", ErrBadState)
	}
	if err := checkVersion(int64(data[1]), stateVersion); err != nil {
		return fmt.Errorf("%w: %w", ErrBadState, err)
	}
	data = data[2:]
	next := func() (uint64, bool) {
		x, n := binary.Uvarint(data)
		data = data[max(n, 0):]
		return x, n > 0 && x <= math.MaxInt64
	}
	damaged := func() error { return fmt.Errorf("%w: the bytes are cut short or damaged", ErrBadState) }
	var read State
	tracks, ok := next()
	for last := ""; ok && tracks > 0; tracks-- {
		length, ok := next()
		if !ok || length > uint64(len(data)) {
			return damaged()
		}
		track := string(data[:length])
		data = data[length:]
		misses, ok := next()
		if !ok || track <= last {
			return damaged()
		}
		if err := read.SetCounter(track, int64(misses)); err != nil {
			return err
		}
		last = track
	}
	if !ok || len(data) > 0 {
		return damaged()
	}
	*s = read
	return nil
}
