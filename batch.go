package alias

import "math/bits"

// A batch has three independent parts: a source of words, a pick that turns
// each word into an item, and the integers that hold the items. run joins them.

// A chunk has a 32-bit slot for each draw that a kernel makes in one call.
type chunk = [bufferWords]uint32

// A pick says what a batch draws from. One field is set. It is not an
// interface, which would move the caller's slices to the heap.
type pick struct {
	table *Table
	bank  *bankBatch
	rows  *rowBatch
}

// run draws into each element of dst, a chunk at a time. A kernel guesses the
// chunk's items and marks those it cannot vouch for, and Go settles them exactly.
// Only rows can fail: then the elements before the bad row are drawn.
func run(src source, by pick, dst ints) (err error) {
	// Items wait in staged if they might come to nothing, or overwrite ids that are still needed.
	var staged *chunk
	if by.rows != nil || src.keys != nil && dst == intsOf(src.keys.IDs) {
		staged = new(chunk)
	}
	if src.keys != nil {
		src.cipher = &cipher{src.keys.key(), new(chunk)}
	}
	var later *backlog
	if by.table != nil && staged == nil && !by.table.seldomMarks() {
		later = new(backlog)
	}
	for at := 0; at < dst.len && err == nil; {
		items := dst.from(at)
		if staged != nil {
			items = intsOf(staged[:min(items.len, len(staged))])
		}
		var m marks
		var words []uint32
		switch n := src.ready(items.len); {
		case by.rows != nil:
			words = src.peek(at, by.rows.load(at, n))
			by.rows.guess(words, staged, &m)
		case by.bank != nil:
			words = src.peek(at, by.bank.load(at, n))
			by.bank.guess(words, items, &m)
		case n == bufferWords && src.keys == nil && src.rand.ahead == 0:
			sure := src.rand.refillAndPick(&by.table.cells, items, &m)
			at, items = at+sure, items.from(sure)
			words = src.peek(at, n)
		default:
			words = src.peek(at, n)
			pickTable(&by.table.cells, words, items, &m)
		}
		drawn := len(words)
		if later != nil {
			later.add(by.table, src, dst, at, words, &m)
		} else if m.any() {
			drawn, err = by.settle(src, at, words, items, &m)
		}
		if by.rows != nil && by.rows.logProbs != nil {
			by.rows.writeLogProbs(staged[:drawn])
		}
		if staged != nil && drawn > 0 {
			dst.from(at).store(staged[:drawn])
		}
		src.advance(drawn)
		at += drawn
	}
	if later != nil {
		later.settle(by.table, src, dst)
	}
	return err
}

// settle makes the marked draws of the chunk that starts at element at exactly,
// in order, and returns how many of the chunk's draws stand.
func (by pick) settle(src source, at int, words []uint32, items ints, m *marks) (drawn int, err error) {
	for i := range m.all {
		var item int
		switch more := src.extension(at + i); {
		case by.table != nil:
			item = by.table.columns().settle(words[i], more)
		case by.bank != nil:
			item = by.bank.columnsAt(i).settle(words[i], more)
		default:
			if item, err = by.rows.settle(i, words[i], more); err != nil {
				return i, err
			}
		}
		items.set(i, item)
	}
	return len(words), nil
}

// marks has a bit for each draw of a chunk that its kernel could not vouch for.
type marks [bufferWords / 64]uint64

func (m *marks) add(i int) { m[i>>6] |= 1 << (i & 63) }

func (m *marks) any() bool { return m[0]|m[1]|m[2]|m[3] != 0 }

// before returns how many of n draws come before the first that is marked.
func (m *marks) before(n int) int {
	if !m.any() {
		return n
	}
	i := 0
	for m[i] == 0 {
		i++
	}
	return 64*i + bits.TrailingZeros64(m[i])
}

// all yields the marked draws in order.
func (m *marks) all(yield func(int) bool) {
	for i, set := range m {
		for ; set != 0; set &= set - 1 {
			if !yield(64*i + bits.TrailingZeros64(set)) {
				return
			}
		}
	}
}
