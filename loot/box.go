package loot

import (
	"fmt"
	"maps"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/alias/alias"
	"github.com/alias/alias/loot/internal/plan"
	"github.com/alias/alias/loot/internal/spell"
)

// A Prize is one kind of ticket in a box. Entries that drop the same are one Prize.
type Prize struct {
	Item   string `json:"item,omitempty"` // what it drops, or [Nothing]
	From   string `json:"from,omitempty"` // the table that it rolls, in place of an Item
	Count  string `json:"count"`          // of the item or of rolls, such as "10" or "2-4"
	Copies int64  `json:"copies"`         // its tickets in a full box
	Left   int64  `json:"left"`           // those that the player can still draw
}

// Boxes returns the names of the boxes, sorted.
func (s *Set) Boxes() []string { return slices.Clone(s.made().boxes.sorted) }

// Box returns what a player has left in a box, in the order of its entries. It
// leaves out entries with 0 copies. The state is only read, and may be nil for
// a new player. The error wraps [ErrUnknownBox].
func (s *Set) Box(name string, state *State) ([]Prize, error) {
	slot, ok := s.made().boxes.slots[name]
	if !ok {
		return nil, fmt.Errorf("%w %s%s", ErrUnknownBox, quote(name), spell.Hint(name, s.boxes.sorted))
	}
	box := s.plan.Boxes[slot]
	var prizes []Prize
	for i, left := range state.stockOf(box).Left {
		if p := box.Prizes[i]; box.Copies[i] > 0 {
			prizes = append(prizes, Prize{p.Item, p.From, p.Count, box.Copies[i], max(left, 0)})
		}
	}
	return prizes, nil
}

// ResetBox puts back every ticket that the player has taken from a box, as at the
// start of a day or a season. It also forgets a box that the rules no longer have.
// A misspelt name has no effect, so check it against [Set.Boxes].
func (s *State) ResetBox(name string) {
	if s.stocks == nil {
		return
	}
	if st := s.stocks.byBox[name]; st != nil && st.box != nil {
		st.box.Fill(&st.Stock) // in place, so that the next roll allocates nothing
		st.others = nil
	} else {
		delete(s.stocks.byBox, name)
	}
}

// stockOf returns a copy of what the next roll of a box would draw from.
// The state may be nil.
func (s *State) stockOf(box *plan.Box) plan.Stock {
	var st *stock
	if s != nil && s.stocks != nil {
		st = s.stocks.byBox[box.Name]
	}
	fitted := fit(st.taken(), box)
	box.Restock(&fitted.Stock)
	return fitted.Stock
}

// stocks are a player's boxes. Only those that the player has used take memory.
type stocks struct {
	byBox map[string]*stock
	last  *stock // that was rolled, which spares most rolls the map
}

// A stock is what a player has taken from a box.
type stock struct {
	plan.Stock
	box    *plan.Box            // of the set that rolled it last, if any
	others map[plan.Prize]int64 // tickets taken of the prizes that box lacks; never 0
	saved  bool                 // the roll under way can undo its changes
	blocks []int64              // in a long box, the tickets left in each blockSize entries
}

// blockSize is how many entries the search for a ticket passes in one step.
const blockSize = 256

// sumBlocks must follow any change of the stock other than a draw or a filling.
func (s *stock) sumBlocks() {
	if len(s.Left) <= blockSize {
		return
	}
	s.blocks = s.blocks[:0]
	for block := range slices.Chunk(s.Left, blockSize) {
		sum := int64(0)
		for _, left := range block {
			sum += max(left, 0)
		}
		s.blocks = append(s.blocks, sum)
	}
}

// takeByBlocks takes a ticket from a long box, and returns its entry.
func (s *stock) takeByBlocks(ticket int64) (entry int) {
	if s.Total == s.box.Tickets { // it may have been filled since the last draw
		s.sumBlocks()
	}
	block := 0
	for ; ticket >= s.blocks[block]; block++ {
		ticket -= s.blocks[block]
	}
	s.blocks[block]--
	rest := plan.Stock{Left: s.Left[block*blockSize:]}
	entry = block*blockSize + rest.Find(ticket)
	s.box.Take(&s.Stock, entry)
	return entry
}

// taken returns a new map of the tickets that are out. The stock may be nil.
func (s *stock) taken() map[plan.Prize]int64 {
	if s == nil {
		return nil
	}
	taken := make(map[plan.Prize]int64, len(s.others))
	maps.Copy(taken, s.others)
	for i, left := range s.Left {
		if n := s.box.Copies[i] - left; n > 0 {
			taken[s.box.Prizes[i]] = n
		}
	}
	return taken
}

// fit returns the stock of a box from which these tickets are out. It keeps the map.
func fit(taken map[plan.Prize]int64, box *plan.Box) *stock {
	s := &stock{box: box}
	box.Fill(&s.Stock)
	for i, prize := range box.Prizes {
		s.Total -= min(taken[prize], s.Left[i])
		s.Left[i] -= taken[prize]
		delete(taken, prize)
	}
	if len(taken) > 0 {
		s.others = taken
	}
	s.sumBlocks()
	return s
}

// of returns the player's stock of a box.
func (s *stocks) of(box *plan.Box) *stock {
	if s.last != nil && s.last.box == box {
		return s.last
	}
	return s.find(box)
}

// find fits the stock to the box if need be. That changes nothing that is saved,
// so a roll that fails need not undo it.
func (s *stocks) find(box *plan.Box) *stock {
	st := s.byBox[box.Name]
	if st == nil || st.box != box {
		st = fit(st.taken(), box)
		s.put(box.Name, st)
	}
	s.last = st
	return st
}

func (s *stocks) put(name string, st *stock) {
	if s.byBox == nil {
		s.byBox = map[string]*stock{}
	}
	s.byBox[name] = st
}

func (s *stocks) clone() *stocks {
	if s == nil {
		return nil
	}
	clone := new(stocks)
	for name, st := range s.byBox {
		copied := *st
		copied.Left, copied.blocks, copied.others = slices.Clone(st.Left), slices.Clone(st.blocks), maps.Clone(st.others)
		clone.put(name, &copied)
	}
	return clone
}

// draw takes a ticket, and returns its entry or plan.None.
func (s *stock) draw(src rand.Source) (entry int) {
	s.box.Restock(&s.Stock)
	if s.Total == 0 {
		return plan.None
	}
	ticket := int64(0)
	if s.Total > 1 {
		var word uint64
		if fast, ok := src.(*alias.Rand); ok {
			// This is fast.Uint64 in a form that the compiler inlines.
			word = uint64(fast.Uint32())
			word |= uint64(fast.Uint32()) << 32
		} else {
			word = src.Uint64()
		}
		whole, rest := bits.Mul64(word, uint64(s.Total))
		if ticket = int64(whole); rest > -uint64(s.Total) {
			ticket = dice{src}.below(word, uint64(s.Total))
		}
	}
	if s.blocks != nil {
		return s.takeByBlocks(ticket)
	}
	entry = s.Find(ticket)
	s.box.Take(&s.Stock, entry)
	return entry
}

// ticket makes one roll of a box, and returns the entry to pay or plan.None.
func (r *run) ticket(g *plan.Group) (entry int) {
	st := r.stocks.of(g.Box)
	if r.undoable && !st.saved {
		r.workspace().save(st)
	}
	if r.trace == nil || r.trace.full() {
		return st.draw(r.src)
	}
	g.Box.Restock(&st.Stock)
	before := plan.Stock{Left: slices.Clone(st.Left), Total: st.Total}
	entry = st.draw(r.src)
	r.trace.ticket(g, &before, entry)
	return entry
}

func (r *run) box(room []Drop, g *plan.Group, rolls int64) {
	for ; rolls > 0 && r.err == nil; rolls-- {
		entry := r.ticket(g)
		if entry == plan.None {
			return
		}
		r.pay(room, &g.Entries[entry], false)
	}
}
