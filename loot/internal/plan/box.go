package plan

// A Box is the tickets of a group, of which each player has a finite stock.
// A player's state keeps its Box alive, so it points to nothing else in the plan.
type Box struct {
	Name    string
	Slot    int // its index in Plan.Boxes
	Refill  bool
	Tickets int64   // the sum of Copies; at least 1
	Copies  []int64 // by entry; of entries with one Prize, the first has them all
	Prizes  []Prize // by entry
}

// A Prize is what an entry of a box drops. States count tickets by it.
type Prize struct {
	Item, From string // one of them
	Count      string // as Amount.String gives it
}

// CopiesByPrize returns the tickets of each prize that has any.
func (b *Box) CopiesByPrize() map[Prize]int64 {
	copies := make(map[Prize]int64, len(b.Prizes))
	for i, prize := range b.Prizes {
		if b.Copies[i] > 0 {
			copies[prize] = b.Copies[i]
		}
	}
	return copies
}

// A Stock is what one player has left in a box.
type Stock struct {
	Left  []int64 // by entry; below 0 if more were taken than the rules now have
	Total int64   // of the positive ones
}

// Fill makes the stock full.
func (b *Box) Fill(s *Stock) { s.Left, s.Total = append(s.Left[:0], b.Copies...), b.Tickets }

// Restock fills the stock if it is empty and the box refills. A roll starts with
// it, since a change of the rules can leave a stock empty.
func (b *Box) Restock(s *Stock) {
	if s.Total == 0 && b.Refill {
		b.Fill(s)
	}
}

// Find returns the entry that holds a ticket. The tickets that are left are
// numbered from 0, in the order of the entries.
func (s *Stock) Find(ticket int64) (entry int) {
	for i, left := range s.Left {
		if ticket -= max(left, 0); ticket < 0 {
			return i
		}
	}
	return None
}

// Take removes one of an entry's tickets. The entry is paid after it.
func (b *Box) Take(s *Stock, entry int) {
	s.Left[entry]--
	s.Total--
	b.Restock(s)
}
