package loot

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"unicode/utf8"
)

// A Receipt is the record of one roll, enough to repeat it on any machine that
// has the same rules. It holds no seed, and only the words that the roll read.
// Those reveal nothing of other rolls if the source is nil or a [rand.ChaCha8].
// From enough words of an alias.Rand, its future can be worked out.
//
// A receipt is not signed. It shows that its drops follow from its words, not
// that the server drew those words.
type Receipt struct {
	Fingerprint string           // of the rules
	Table       string           // that was rolled
	Vars        map[string]Value // all of them
	State       *State           // before the roll
	Words       []uint64         // in the order read
	Drops       []Drop           // the result

	// Player is for the game to set, to any text that tells its players apart. An
	// audit then checks that each roll starts from the state that the last one left.
	Player string
}

type recorder struct {
	src   rand.Source
	words []uint64
}

func (r *recorder) Uint64() uint64 {
	word := r.src.Uint64()
	r.words = append(r.words, word)
	return word
}

// Record makes the same roll as [Roller.Roll], with the same effect on src and
// state, and returns its receipt. The drops are in [Receipt.Drops].
func (r *Roller) Record(src rand.Source, vars *Vars, state *State) (*Receipt, error) {
	before, recorded := state.Clone(), recorder{src: orSystem(src)}
	drops, err := r.Roll(nil, &recorded, vars, state)
	if err != nil {
		return nil, err
	}
	if vars == nil || vars.set == nil {
		vars = r.set.NewVars()
	}
	return &Receipt{
		Fingerprint: r.set.Fingerprint(), Table: r.Name(), Vars: maps.Collect(vars.All()),
		State: before, Words: recorded.words, Drops: drops,
	}, nil
}

// A playback yields recorded words, and then zeros.
type playback struct {
	words []uint64
	read  int
}

func (p *playback) Uint64() uint64 {
	if p.read++; p.read > len(p.words) {
		return 0
	}
	return p.words[p.read-1]
}

// Replay repeats the roll of a receipt, and returns its drops and the player's
// state after it. The error wraps [ErrOtherRules] if the fingerprint is not that
// of s. It wraps [ErrBadReceipt] if the receipt lacks a variable, or the roll does
// not read exactly the receipt's words, or gives other drops than the receipt's.
func (s *Set) Replay(r *Receipt) ([]Drop, *State, error) { return s.replay(r, nil, nil) }

func (s *Set) replay(r *Receipt, trace *tracer, each *Outcome) ([]Drop, *State, error) {
	if r.Fingerprint != s.Fingerprint() {
		return nil, nil, fmt.Errorf("the receipt was %w: its fingerprint is %s, but these rules have %s",
			ErrOtherRules, quote(r.Fingerprint), quote(s.Fingerprint()))
	}
	drops, state, err := s.rollAgain(r, trace, each)
	if err != nil {
		return nil, nil, fmt.Errorf("%w: %w", ErrBadReceipt, err)
	}
	return drops, state, nil
}

func (s *Set) rollAgain(r *Receipt, trace *tracer, each *Outcome) ([]Drop, *State, error) {
	roller, err := s.Roller(r.Table)
	if err != nil {
		return nil, nil, err
	}
	vars, err := s.varsOf(r)
	if err != nil {
		return nil, nil, err
	}
	state, src := r.State.boundTo(s), playback{words: r.Words}
	run := run{dice: dice{&src}, set: s, env: vars.env, counters: state.counters, stocks: state.stocks, cost: roller.table.Cost, replays: true, trace: trace, each: each}
	if trace != nil {
		trace.env = vars.env
	}
	run.table(nil, roller)
	drops := run.spilled
	switch {
	case src.read > len(r.Words):
		return nil, nil, fmt.Errorf("the roll needs more than its %d random words", len(r.Words))
	case run.err != nil:
		return nil, nil, run.err
	case src.read < len(r.Words):
		return nil, nil, fmt.Errorf("the roll reads only %d of its %d random words", src.read, len(r.Words))
	}
	for i := range max(len(drops), len(r.Drops)) {
		if i >= len(drops) || i >= len(r.Drops) || drops[i] != r.Drops[i] {
			return nil, nil, fmt.Errorf("it gives drop %d as %s, but the roll gives %s", i+1, describeDrop(r.Drops, i), describeDrop(drops, i))
		}
	}
	return drops, &state, nil
}

// varsOf returns the variables that a receipt's roll was made with. It fails
// unless the receipt has exactly the variables of s.
func (s *Set) varsOf(r *Receipt) (*Vars, error) {
	vars := s.NewVars()
	for _, name := range slices.Sorted(maps.Keys(r.Vars)) {
		if err := vars.put(name, r.Vars[name], false); err != nil {
			return nil, err
		}
	}
	for _, name := range s.vars.sorted {
		if _, ok := r.Vars[name]; !ok {
			return nil, fmt.Errorf("it lacks the variable %s", quote(name))
		}
	}
	return vars, nil
}

func describeDrop(drops []Drop, i int) string {
	if i >= len(drops) {
		return "none"
	}
	return fmt.Sprintf("%d of %s", drops[i].Count, quote(drops[i].Item))
}

const receiptVersion = 1

// receiptJSON has its words in hexadecimal, because many readers of JSON keep
// only 53 bits of a number.
type receiptJSON struct {
	Version     whole             `json:"version"`
	Fingerprint string            `json:"fingerprint"`
	Table       string            `json:"table"`
	Vars        map[string]*Value `json:"vars"` // so that a null shows
	State       *State            `json:"state"`
	Words       []string          `json:"words"`
	Drops       []dropJSON        `json:"drops"`
	Player      string            `json:"player,omitempty"`
}

type dropJSON struct {
	Item  string `json:"item"`
	Count whole  `json:"count"`
}

// MarshalJSON writes the receipt with a version. Every later release can read it.
func (r Receipt) MarshalJSON() ([]byte, error) {
	if !utf8.ValidString(r.Player) { // JSON would give many such players one name
		return nil, fmt.Errorf("%w: the player %s is not valid UTF-8", ErrBadReceipt, quote(r.Player))
	}
	out := receiptJSON{
		Version: receiptVersion, Fingerprint: r.Fingerprint, Table: r.Table, Player: r.Player, Vars: map[string]*Value{},
		State: r.State.Clone(), Words: make([]string, len(r.Words)), Drops: make([]dropJSON, len(r.Drops)),
	}
	for name, value := range r.Vars {
		out.Vars[name] = &value
	}
	for i, word := range r.Words {
		out.Words[i] = fmt.Sprintf("%016x", word)
	}
	for i, drop := range r.Drops {
		out.Drops[i] = dropJSON{drop.Item, whole(drop.Count)}
	}
	return json.Marshal(out)
}

// UnmarshalJSON replaces r with what [Receipt.MarshalJSON] wrote. Anything else
// is an error that wraps [ErrBadReceipt], and leaves r unchanged.
func (r *Receipt) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil // as encoding/json does
	}
	var in receiptJSON
	if err := decodeVersioned(data, receiptVersion, &in); err != nil {
		return fmt.Errorf("%w: %w", ErrBadReceipt, err)
	}
	if in.Fingerprint == "" || in.Table == "" || in.Vars == nil || in.State == nil || in.Words == nil || in.Drops == nil {
		return fmt.Errorf("%w: it needs all of fingerprint, table, vars, state, words and drops", ErrBadReceipt)
	}
	vars := make(map[string]Value, len(in.Vars))
	for _, name := range slices.Sorted(maps.Keys(in.Vars)) {
		if in.Vars[name] == nil {
			return fmt.Errorf("%w: the variable %s is null", ErrBadReceipt, quote(name))
		}
		vars[name] = *in.Vars[name]
	}
	words := make([]uint64, len(in.Words))
	for i, text := range in.Words {
		var err error
		if words[i], err = strconv.ParseUint(text, 16, 64); err != nil || len(text) != 16 {
			return fmt.Errorf("%w: word %d is %s, not 16 hexadecimal digits", ErrBadReceipt, i+1, quote(text))
		}
	}
	var drops []Drop
	for _, drop := range in.Drops {
		drops = append(drops, Drop{drop.Item, int64(drop.Count)})
	}
	*r = Receipt{in.Fingerprint, in.Table, vars, in.State, words, drops, in.Player}
	return nil
}

// MarshalText returns the receipt's JSON, for encoders such as those of XML and YAML.
func (r Receipt) MarshalText() ([]byte, error) { return asText(r) }

// UnmarshalText is the same as [Receipt.UnmarshalJSON].
func (r *Receipt) UnmarshalText(data []byte) error { return r.UnmarshalJSON(data) }
