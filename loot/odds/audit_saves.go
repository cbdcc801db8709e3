package odds

import (
	"errors"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/internal/plan"
)

// ErrBrokenLink marks a receipt that does not start from the state that its
// player's last roll left.
var ErrBrokenLink = errors.New("broken link")

// Links say whether players' states were saved from one roll to the next. Each field
// counts receipts of tables with pity or boxes.
type Links struct {
	Checked int64 `json:"checked"` // were compared with their player's last roll
	Broken  int64 `json:"broken"`  // of those, start from another state than it left
	First   int64 `json:"first"`   // have no earlier roll of their player
	Unnamed int64 `json:"unnamed"` // name no player, so their state is taken on trust
}

// A counter is a part of a player's state: a pity track or a box.
type counter struct {
	name string
	box  bool
}

// A reading is what a state holds for one counter.
type reading struct {
	count int64  // of misses, or of tickets taken
	which uint64 // a hash of the tickets left
}

// A tableCounter is a counter that the rolls of some table read or change. If
// receipts name no player, all that shows of a game that never saves it is that
// rolls raise it, and yet every roll finds it at zero.
type tableCounter struct {
	counter
	raised      int64
	foundRaised bool
}

// enoughRaised is how many rolls must raise a counter before that is a doubt.
const enoughRaised = 100

func countersOf(p *plan.Plan, in inputs) (counters []tableCounter) {
	tracks := slices.Clone(in.tracks)
	for _, slot := range in.tracks {
		tracks = append(tracks, p.Tracks[slot].Resets...)
	}
	for _, slot := range distinct(tracks) {
		counters = append(counters, tableCounter{counter: counter{name: p.Tracks[slot].Name}})
	}
	for _, slot := range in.boxes {
		counters = append(counters, tableCounter{counter: counter{name: p.Boxes[slot].Name, box: true}})
	}
	return counters
}

func (c tableCounter) doubts(table string) []string {
	switch {
	case c.foundRaised || c.raised < enoughRaised:
		return nil
	case c.box:
		return []string{fmt.Sprintf("every roll of table %q starts with box %q full: nobody drew from it twice, or the server does not save boxes", table, c.name)}
	}
	return []string{fmt.Sprintf("every roll of table %q starts with track %q at 0: nobody rolled again after a miss, or the server does not save pity", table, c.name)}
}

// saves holds each player's receipts to one another. It goes by counter, since a
// game need pass a roll only the state that its table uses.
type saves struct {
	Links
	set  *loot.Set
	seed maphash.Seed
	last map[playerCounter]reading
}

type playerCounter struct {
	player string
	counter
}

func (s *saves) read(c counter, state *loot.State) (r reading) {
	if !c.box {
		if state != nil {
			r.count = state.Counter(c.name)
		}
		return r
	}
	prizes, _ := s.set.Box(c.name, state) // the name is the set's own
	for _, prize := range prizes {
		r.count += prize.Copies - prize.Left
		r.which = maphash.Comparable(s.seed, [2]uint64{r.which, uint64(prize.Left)})
	}
	return r
}

// add takes in a receipt, the counters of its table and the state that it left.
func (s *saves) add(counters []tableCounter, r *loot.Receipt, after *loot.State) error {
	if r.Player == "" {
		s.addUnnamed(counters, r.State, after)
		return nil
	}
	defer s.remember(counters, r.Player, after)
	linked := false
	for _, c := range counters {
		left, known := s.last[playerCounter{r.Player, c.counter}]
		if !known {
			continue
		}
		linked = true
		if found := s.read(c.counter, r.State); found != left {
			s.Checked, s.Broken = s.Checked+1, s.Broken+1
			return fmt.Errorf("%w: player %q starts with %s", ErrBrokenLink, r.Player, c.contrast(found, left))
		}
	}
	if linked {
		s.Checked++
	} else if len(counters) > 0 {
		s.First++
	}
	return nil
}

func (c counter) contrast(found, left reading) string {
	switch {
	case !c.box:
		return fmt.Sprintf("track %q at %d, but their last roll left it at %d", c.name, found.count, left.count)
	case found.count == left.count:
		return fmt.Sprintf("other tickets taken from box %q than their last roll left", c.name)
	}
	return fmt.Sprintf("%d tickets taken from box %q, but their last roll left %d taken", found.count, c.name, left.count)
}

func (s *saves) addUnnamed(counters []tableCounter, before, after *loot.State) {
	if len(counters) > 0 {
		s.Unnamed++
	}
	for i := range counters {
		c := &counters[i]
		c.foundRaised = c.foundRaised || s.read(c.counter, before).count > 0
		if !c.foundRaised && s.read(c.counter, after).count > 0 {
			c.raised++
		}
	}
}

func (s *saves) remember(counters []tableCounter, player string, state *loot.State) {
	for _, c := range counters {
		s.last[playerCounter{player, c.counter}] = s.read(c.counter, state)
	}
}

func (s *saves) doubts() []string {
	if s.Broken == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%d of the %d links between a player's receipts are broken: the server loses or changes pity or boxes, or the log has gaps or is out of order", s.Broken, s.Checked)}
}
