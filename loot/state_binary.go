package loot

import (
	"encoding/binary"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
)

const stateMagic = 'P'

// MarshalBinary returns a compact form that every later release can read.
// Equal states give equal bytes. It never fails.
func (s State) MarshalBinary() ([]byte, error) {
	saved := s.save()
	out := binary.AppendUvarint([]byte{stateMagic, byte(saved.Version)}, uint64(len(saved.Pity)))
	for _, track := range slices.Sorted(maps.Keys(saved.Pity)) {
		out = binary.AppendUvarint(appendTexts(out, track), uint64(saved.Pity[track]))
	}
	if saved.Version == pityVersion {
		return out, nil
	}
	out = binary.AppendUvarint(out, uint64(len(saved.Boxes)))
	for _, box := range slices.Sorted(maps.Keys(saved.Boxes)) {
		out = binary.AppendUvarint(appendTexts(out, box), uint64(len(saved.Boxes[box])))
		for _, p := range saved.Boxes[box] {
			out = binary.AppendUvarint(appendTexts(out, p.From, p.Item, p.Count), uint64(p.Taken))
		}
	}
	return out, nil
}

func appendTexts(dst []byte, texts ...string) []byte {
	for _, s := range texts {
		dst = append(binary.AppendUvarint(dst, uint64(len(s))), s...)
	}
	return dst
}

// UnmarshalBinary replaces s with what [State.MarshalBinary] wrote. Empty data
// has no effect, as for [State.UnmarshalText]. Anything else is an error that wraps
// [ErrBadState], and leaves s unchanged.
func (s *State) UnmarshalBinary(data []byte) error {
	if len(data) == 0 {
		return nil
	}
	if len(data) < 2 || data[0] != stateMagic {
		return fmt.Errorf("%w: the bytes do not start as a state does", ErrBadState)
	}
	if err := checkVersion(int64(data[1]), boxesVersion); err != nil {
		return fmt.Errorf("%w: %w", ErrBadState, err)
	}
	in, r := savedState{Version: whole(data[1]), Pity: map[string]whole{}}, stateReader{rest: data[2:]}
	for track := range r.names() {
		in.Pity[track] = r.number()
	}
	if in.Version == boxesVersion {
		in.Boxes = map[string][]savedPrize{}
		for box := range r.names() {
			for n := r.number(); n > 0 && !r.damaged; n-- {
				in.Boxes[box] = append(in.Boxes[box], savedPrize{From: r.text(), Item: r.text(), Count: r.text(), Taken: r.number()})
			}
		}
	}
	if r.damaged || len(r.rest) > 0 {
		return fmt.Errorf("%w: the bytes are cut short or damaged", ErrBadState)
	}
	return s.restore(in)
}

// A stateReader reads the binary form. Once it is damaged, what it reads means nothing.
type stateReader struct {
	rest    []byte
	damaged bool
}

func (r *stateReader) number() whole {
	x, n := binary.Uvarint(r.rest)
	if n <= 0 || x > math.MaxInt64 {
		r.damaged = true
		return 0
	}
	r.rest = r.rest[n:]
	return whole(x)
}

func (r *stateReader) text() (text string) {
	length := r.number()
	if length > whole(len(r.rest)) {
		r.damaged = true
		return ""
	}
	text, r.rest = string(r.rest[:length]), r.rest[length:]
	return text
}

// names reads a count, and then yields that many names in rising order. The caller
// reads what follows each.
func (r *stateReader) names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for n, last := r.number(), ""; n > 0; n-- {
			name := r.text()
			if r.damaged = r.damaged || name <= last; r.damaged || !yield(name) {
				return
			}
			last = name
		}
	}
}
