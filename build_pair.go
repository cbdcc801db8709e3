package alias

// The second half of the build: shares become columns.
//
// Whether the next item is small or large is a coin toss, so the loops here
// select rather than branch. They are not inlined, so that each has all the
// registers to itself.

// pair gives each column its alias. Small items, which leave part of their
// column empty, are topped up in order by the large ones, in order. A large item
// that has given too much is topped up by the next. order is scratch space.
func pair(accept []float32, alias []int32, excess []int64, order []uint32) {
	smalls := partition(order, excess)
	small, large, balance := topUp(alias, excess, order, smalls)
	for ; balance < 0 && large > smalls; large-- {
		excess[order[large]] = balance
		balance += excess[order[large-1]]
	}
	for _, item := range order[small:smalls] {
		alias[item] = int32(order[large])
	}
	for _, item := range order[smalls : large+1] {
		accept[item], alias[item] = 1, int32(item)
	}
	chain(accept, alias, excess, order[large:])
}

// partition lists the small items from the front of order, and the large ones
// from the back. It returns how many are small.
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

// topUp works inwards from both ends of order, until it reaches the last small
// or the last large item. It returns where it stopped, and what the large item
// there has left. Those before it have their deficits in excess.
//
//go:noinline
func topUp(alias []int32, excess []int64, order []uint32, smalls int) (small, large int, balance int64) {
	alias, excess = alias[:len(order)], excess[:len(order)]
	large = len(order) - 1
	balance = excess[order[large]]
	for small < smalls && large > smalls {
		taker, donor := order[small], order[large]
		need, supply := excess[taker], excess[order[large-1]]
		// Both stores are repeated until they are final.
		alias[taker], excess[donor] = int32(donor), balance
		spent := balance >> 63 // all ones or zero
		balance += need ^ (need^supply)&spent
		small += 1 + int(spent)
		large += int(spent)
	}
	return small, large, balance
}

// chain has each of the donors but the first topped up by the one before it.
//
//go:noinline
func chain(accept []float32, alias []int32, excess []int64, donors []uint32) {
	accept, alias = accept[:len(excess)], alias[:len(excess)]
	next := donors[0]
	for _, item := range donors[1:] {
		accept[item] = float32(float64(excess[item]+fullColumn) / fullColumn)
		alias[item] = int32(next)
		next = item
	}
}
