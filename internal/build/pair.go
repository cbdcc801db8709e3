package build

// The second half of the build: shares become columns.
//
// The loops are not inlined, so that each has all the registers to itself.

// pair gives each column its alias. Small items, which leave part of their
// column empty, are topped up in order by the large ones, in order. A large item
// that has given too much is topped up by the next. order is scratch space.
func pair(accept []float32, alias []int32, excess []int64, order []uint32) {
	smalls := partition(order, excess)
	s := sweep{large: len(order) - 1}
	s.balance = excess[order[s.large]]
	if min(smalls, len(order)-smalls) > len(order)/4 {
		s = topUpMixed(alias, excess, order, smalls, s)
	}
	large := topUp(alias, excess, order, smalls, s)
	for _, item := range order[smalls : large+1] {
		accept[item], alias[item] = 1, int32(item)
	}
	chain(accept, alias, excess, order[large:])
}

// partition lists the small items from the front of order, and the large ones
// from the back, without branching. It returns how many are small.
//
//go:noinline
func partition(order []uint32, excess []int64) (smalls int) {
	back := len(order) - 1
	for i, e := range excess {
		order[smalls], order[back+smalls] = uint32(i), uint32(i)
		smalls += int(uint64(e) >> 63)
		back--
	}
	return smalls
}

// A sweep works inwards from both ends of order.
type sweep struct {
	small, large int   // the places of the next small item and of the donor
	balance      int64 // what the donor has beyond its own column
}

// topUp finishes a sweep, and returns the place of the last donor. It leaves
// the deficits of the earlier ones in excess.
//
//go:noinline
func topUp(alias []int32, excess []int64, order []uint32, smalls int, s sweep) (last int) {
	alias = alias[:len(excess)]
	large, balance := s.large, s.balance
	donor := order[large]
	nextDonor := func() {
		excess[donor] = balance
		large--
		donor = order[large]
		balance += excess[donor]
	}
	for _, taker := range order[s.small:smalls] {
		for balance < 0 && large > smalls {
			nextDonor()
		}
		alias[taker] = int32(donor)
		balance += excess[taker]
	}
	for balance < 0 && large > smalls {
		nextDonor()
	}
	return large
}

// topUpMixed does topUp's work without branches, until either kind of item is
// down to its last. It is faster where the kind of the next is a coin toss.
//
//go:noinline
func topUpMixed(alias []int32, excess []int64, order []uint32, smalls int, s sweep) sweep {
	alias, excess = alias[:len(order)], excess[:len(order)]
	for s.small < smalls && s.large > smalls {
		taker, donor := order[s.small], order[s.large]
		need, supply := excess[taker], excess[order[s.large-1]]
		// Both stores are repeated until they are final.
		alias[taker], excess[donor] = int32(donor), s.balance
		spent := s.balance >> 63 // all ones or zero
		s.balance += need ^ (need^supply)&spent
		s.small += 1 + int(spent)
		s.large += int(spent)
	}
	return s
}

// chain has each of the donors but the first topped up by the one before it.
//
//go:noinline
func chain(accept []float32, alias []int32, excess []int64, donors []uint32) {
	accept, alias = accept[:len(excess)], alias[:len(excess)]
	next := donors[0]
	for _, item := range donors[1:] {
		accept[item] = acceptOf(excess[item])
		alias[item] = int32(next)
		next = item
	}
}

// acceptOf returns the accept of a donor that is left with a negative balance.
func acceptOf(balance int64) float32 { return float32(balance+fullColumn) / fullColumn }
