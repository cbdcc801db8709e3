package loot

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/alias/alias/loot/internal/plan"
)

// A state is written in the oldest version that can hold it.
const (
	pityVersion  = 1
	boxesVersion = 2
)

// A savedState is a State as each of its encodings has it.
type savedState struct {
	Version whole                   `json:"version"`
	Pity    map[string]whole        `json:"pity"`
	Boxes   map[string][]savedPrize `json:"boxes,omitempty"`
}

type savedPrize struct {
	Item  string `json:"item,omitempty"`
	From  string `json:"from,omitempty"`
	Count string `json:"count"`
	Taken whole  `json:"taken"`
}

func (p savedPrize) compare(q savedPrize) int {
	return cmp.Or(cmp.Compare(p.From, q.From), cmp.Compare(p.Item, q.Item), cmp.Compare(p.Count, q.Count))
}

func (s *State) save() savedState {
	out := savedState{pityVersion, map[string]whole{}, map[string][]savedPrize{}}
	for track, misses := range s.All() {
		out.Pity[track] = whole(misses)
	}
	if s.stocks == nil {
		return out
	}
	for name, stock := range s.stocks.byBox {
		for p, taken := range stock.taken() {
			out.Version, out.Boxes[name] = boxesVersion, append(out.Boxes[name], savedPrize{p.Item, p.From, p.Count, whole(taken)})
		}
		slices.SortFunc(out.Boxes[name], savedPrize.compare)
	}
	return out
}

// restore replaces s, unless there is an error.
func (s *State) restore(in savedState) error {
	switch {
	case in.Pity == nil:
		return fmt.Errorf(`%w: it has no "pity"`, ErrBadState)
	case in.Version == pityVersion && in.Boxes != nil:
		return fmt.Errorf(`%w: version %d has no field "boxes"`, ErrBadState, pityVersion)
	case in.Version == boxesVersion && in.Boxes == nil:
		return fmt.Errorf(`%w: it is version %d, but has no "boxes"`, ErrBadState, boxesVersion)
	}
	var read State
	for _, track := range slices.Sorted(maps.Keys(in.Pity)) {
		if err := read.SetCounter(track, int64(in.Pity[track])); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(in.Boxes)) {
		taken, err := restoreBox(name, in.Boxes[name])
		if err != nil {
			return fmt.Errorf("%w: box %s %w", ErrBadState, quote(name), err)
		}
		if read.stocks == nil {
			read.stocks = new(stocks)
		}
		read.stocks.put(name, &stock{others: taken})
	}
	*s = read
	return nil
}

func restoreBox(name string, prizes []savedPrize) (map[plan.Prize]int64, error) {
	if name == "" || !utf8.ValidString(name) {
		return nil, errors.New("is not a name")
	}
	taken := make(map[plan.Prize]int64, len(prizes))
	for _, p := range prizes {
		prize := plan.Prize{Item: p.Item, From: p.From, Count: p.Count}
		switch {
		case (p.Item == "") == (p.From == "") || p.Count == "" || p.Taken == 0:
			return nil, errors.New(`needs for each prize one of "item" and "from", a "count", and a "taken" of 1 or more`)
		case !utf8.ValidString(p.Item+p.From) || !utf8.ValidString(p.Count):
			return nil, errors.New("has a prize that is not valid UTF-8")
		case taken[prize] > 0:
			return nil, fmt.Errorf("lists %s of %s twice", quote(p.Count), quote(p.Item+p.From))
		}
		taken[prize] = int64(p.Taken)
	}
	return taken, nil
}

// MarshalJSON writes {"version":1,"pity":{"mount":41}}, without the counters
// that are 0. While a ticket is out of any box, it writes version 2, which also
// has "boxes". Every later release can read both.
//
// The marshalling methods take a value so that a State inside a game's own
// struct is saved, whether or not that struct is passed by pointer.
func (s State) MarshalJSON() ([]byte, error) { return json.Marshal(s.save()) }

// UnmarshalJSON replaces s with what [State.MarshalJSON] wrote. Anything else
// but null is an error that wraps [ErrBadState]. Then s is unchanged.
func (s *State) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil // as encoding/json does
	}
	var in savedState
	if err := decodeVersioned(data, boxesVersion, &in); err != nil {
		return fmt.Errorf("%w: %w", ErrBadState, err)
	}
	return s.restore(in)
}

// MarshalText returns the state's JSON, for encoders such as those of XML and YAML.
func (s State) MarshalText() ([]byte, error) { return asText(s) }

// UnmarshalText is like [State.UnmarshalJSON]. An empty text, as of an empty XML
// element, has no effect either.
func (s *State) UnmarshalText(data []byte) error { return fromText(s, data) }

// UnmarshalYAML reads the text form or, as JSON is YAML too, the JSON itself. Without
// it, the common YAML packages would skip that JSON's fields. A null or {} has no effect.
func (s *State) UnmarshalYAML(unmarshal func(any) error) error {
	var text string
	if unmarshal(&text) == nil {
		return s.UnmarshalText([]byte(text))
	}
	var fields map[string]any
	if err := unmarshal(&fields); err != nil || len(fields) == 0 {
		return err
	}
	data, err := json.Marshal(fields)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrBadState, err)
	}
	return s.UnmarshalJSON(data)
}
