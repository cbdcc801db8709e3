package alias

import (
	"fmt"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/alias/alias/internal/rows"
	"github.com/alias/alias/internal/simd"
)

// FillDistinct sets dst[i*k:][:k] to k different items from table which[i] of b, such
// as three upgrades for each player or ten neighbours for each node. It draws them one
// after another, each by its share among those left, as [Table.SampleDistinct] does.
// A table with fewer than k items that can be drawn gives them all, and then the mark
// for no item; see [Index].
//
// With [Keys], IDs is as long as which, and raising k keeps each id's first items.
// With a [Rand], the number of words that it takes depends on the draws. A nil
// Rand means fresh randomness.
//
// Time is bounded however steep the weights are. The first distinct draw from a
// bank allocates 12 bytes for each of its items. A table is sorted into that
// memory the first time that it gives too many repeats. To shuffle a large table,
// SampleDistinct is faster.
//
// FillDistinct panics before it writes anything if k is negative, if the lengths do
// not fit, if dst overlaps an input in part, or if an index is out of range.
func FillDistinct[S Source, I, J Index](src S, dst []I, k int, b *Bank, which []J) {
	b.mustBeBuilt()
	mustHold[I](b.largest, true)
	if k < 0 || uint64(len(dst)) != uint64(k)*uint64(len(which)) || k > len(dst) && len(which) > 0 {
		panic(fmt.Sprintf("alias: %d elements in dst do not make k = %d for each of the %d in which", len(dst), k, len(which)))
	}
	items := simd.IntsOf(dst)
	mustNotOverlapInPart("dst", items, "which", simd.IntsOf(which))
	for i, table := range which {
		if uint64(table) >= uint64(len(b.spans)) {
			panic(fmt.Sprintf("alias: which[%d] is %d, and the bank has %d tables", i, table, len(b.spans)))
		}
	}
	if keys, ok := any(&src).(*Keys); ok {
		if len(keys.IDs) != len(which) {
			panic(fmt.Sprintf("alias: %d elements in which and %d in Keys.IDs", len(which), len(keys.IDs)))
		}
		mustNotOverlapInPart("dst", items, "Keys.IDs", simd.IntsOf(keys.IDs))
		b.fillDistinct(nil, keys, items, k, indexesOf(which))
		return
	}
	b.fillDistinct(*any(&src).(**Rand), nil, items, k, indexesOf(which))
}

// fillDistinct draws by keys, or by r if there are none. If the two came as one source,
// the ids would escape to the heap.
func (b *Bank) fillDistinct(r *Rand, keys *Keys, dst simd.Ints, k int, which indexes) {
	b.ranks.prepare(b)
	if k == 0 {
		return
	}
	d := distinctDraw{bank: b, k: k, draws: make([]uint32, 64)}
	if keys != nil {
		d.rand, d.ids, d.key = new(Rand), keys.IDs, keys.key()
	} else {
		d.rand = r.orFresh()
	}
	var pooled *[]uint8
	d.seen = make([]uint8, fewFlags)
	// k² flags leave few false alarms to search for.
	if most := int64(min(k, b.largest)); most > manyDistinct && b.largest > fewFlags {
		pooled = borrowFlags(int(min(most*most, int64(b.largest))))
		d.seen = *pooled
	}
	var tables [64]uint32
	for at := 0; at < which.Len; {
		n := which.load(tables[:min(which.Len-at, len(tables))], at, b.spans)
		d.fill(dst, at, tables[:n])
		at += n
	}
	if pooled != nil {
		flagSets.Put(pooled)
	}
}

// A batch has fewFlags flags for seen items on its stack. For a k above manyDistinct,
// it borrows more.
const (
	fewFlags     = 1024
	manyDistinct = 48
)

// flagSets holds longer slices of flags, all 0.
var flagSets = sync.Pool{New: func() any { return new([]uint8) }}

// borrowFlags returns at least n flags, and a power of two.
func borrowFlags(n int) *[]uint8 {
	flags := flagSets.Get().(*[]uint8)
	if len(*flags) < n {
		*flags = make([]uint8, 1<<bits.Len(uint(n-1)))
	}
	return flags
}

// A distinctDraw is one call of FillDistinct.
type distinctDraw struct {
	bank  *Bank
	k     int
	draws []uint32 // room for some items, before it is known which are new
	seen  []uint8  // a filter in front of an element's items, by their low bits
	exact bool     // seen has a flag for each item of the element's table

	// With keys, rand is only a buffer for the words of one id.
	rand         *Rand
	ids          []uint64 // or nil
	key          uint64
	own, counter uint64 // the id's 64 bits, and the state of the SplitMix64 that they seed
	further      uint64 // how many further values the id has read
}

// fill draws the elements from at on. The kernel takes what it can, and an element
// that stops it is drawn again from its first word, by drawElement.
func (d *distinctDraw) fill(dst simd.Ints, at int, tables []uint32) {
	var items [simd.ChunkSize + simd.Round]uint32
	b := d.bank
	cells := simd.Cells{Quick: b.quick, Spans: b.spans, AliasMask: b.aliasMask, Safe: b.safe}
	for len(tables) > 0 {
		most := len(tables)
		if d.ids != nil {
			d.startID(d.ids[at])
			most = 1
		}
		done, used := simd.Distinct(&items, d.k, &cells, tables[:most], d.peek(bufferWords))
		simd.Store(dst.From(at*d.k), items[:done*d.k])
		at, tables, d.rand.ahead = at+done, tables[done:], d.rand.ahead+used
		if done < most && d.rand.ahead != 0 {
			d.drawElement(dst.From(at*d.k), int(tables[0]))
			at, tables = at+1, tables[1:]
		}
	}
}

func (d *distinctDraw) drawElement(dst simd.Ints, table int) {
	switch dst.Size {
	case 1:
		drawDistinct(d, simd.As[uint8](dst)[:d.k], table)
	case 2:
		drawDistinct(d, simd.As[uint16](dst)[:d.k], table)
	case 4:
		drawDistinct(d, simd.As[uint32](dst)[:d.k], table)
	default:
		drawDistinct(d, simd.As[uint64](dst)[:d.k], table)
	}
}

// drawDistinct first draws from the whole table and keeps the items that are new. If
// repeats get too common, it draws the rest by rank. Draws are independent, so to
// change method then biases nothing.
func drawDistinct[E simd.Unsigned](d *distinctDraw, dst []E, table int) {
	b, seen := d.bank, d.seen
	s := b.spans[table]
	d.exact = int(s.Size) <= len(seen)
	c := cells{b.quickLayout, b.quick[s.Start:][:s.Size]}
	items, have, used := dst[:min(len(dst), int(s.Size))], 0, uint(0)
	for have < len(items) {
		allowed := simd.Round*(simd.FreeRounds+uint(have+1)/2) - used
		if allowed == 0 {
			have = drawByRank(d, items, have, b.ranks.of(b, table))
			break
		}
		words := d.peek(int(min(allowed, uint(len(items)-have), uint(len(d.draws)))))
		n := guessUntilMarked(&c, words, d.draws)
		if n == 0 {
			d.draws[0], n = d.settle(b.columns(s), words[0]), 1
		}
		have = keepNew(d, items, have, d.draws[:n]...)
		d.rand.ahead, used = d.rand.ahead+n, used+uint(n)
	}
	for rest := int(-used % simd.Round); rest > 0; {
		n := len(d.peek(rest))
		d.rand.ahead, rest = d.rand.ahead+n, rest-n
	}
	for _, item := range items[:have] {
		seen[int(item)&(len(seen)-1)] = 0
	}
	for j := have; j < len(dst); j++ {
		dst[j] = ^E(0)
	}
}

// keepNew adds the draws that are not among the first have items, and returns how many
// items there are then. There must be room for them all.
func keepNew[E simd.Unsigned](d *distinctDraw, items []E, have int, draws ...uint32) int {
	seen, exact := d.seen, d.exact
	for _, item := range draws {
		flag := &seen[int(item)&(len(seen)-1)]
		if !exact && *flag != 0 && !slices.Contains(items[:have], E(item)) {
			*flag = 0 // it was another item's
		}
		items[have] = E(item)
		have, *flag = have+int(*flag^1), 1
	}
	return have
}

// isDrawn reports whether item is among items, all of which have their flags set.
func isDrawn[E simd.Unsigned](d *distinctDraw, items []E, item uint32) bool {
	return d.seen[int(item)&(len(d.seen)-1)] != 0 && (d.exact || slices.Contains(items, E(item)))
}

// drawByRank draws each time among the heaviest item that is left and all the lighter
// ones. No item that can repeat outweighs that one, so however steep the weights, k
// items take at most about k·ln k tries on average.
func drawByRank[E simd.Unsigned](d *distinctDraw, items []E, have int, r rows.Ranking) int {
	for ; have < len(items) && len(r.Items) > 0; r.Items = r.Items[:len(r.Items)-1] {
		heaviest := uint32(r.Items[len(r.Items)-1])
		for tries := int64(0); have < len(items) && !isDrawn(d, items[:have], heaviest); {
			item, had := heaviest, have
			if tries < 64*int64(have+1) { // bounds the time, and fails with a chance under e⁻⁶⁴
				item = uint32(r.Draw(d.uniform()))
			}
			if have, tries = keepNew(d, items, have, item), tries+1; have > had {
				tries = 0
			}
		}
	}
	return have
}

func (d *distinctDraw) startID(id uint64) {
	d.own = simd.Encrypt(d.key, id)
	d.counter, d.further, d.rand.ahead = d.own, 0, 0
}

// peek returns up to n of the next words, and at least one, without consuming them.
func (d *distinctDraw) peek(n int) []uint32 {
	if d.ids != nil && d.rand.ahead == 0 {
		d.refillID()
	}
	return d.rand.peek(n)
}

// refillID makes as many rounds of the id's words as an element is likely to need.
func (d *distinctDraw) refillID() {
	n, counter := (min(d.k, bufferWords/2)*3/2+simd.Round-1)&-simd.Round, d.counter
	for words := d.rand.words[bufferWords-n:]; len(words) >= 2; words = words[2:] {
		counter += increment
		value := mix(counter)
		words[0], words[1] = uint32(value), uint32(value>>32)
	}
	d.counter, d.rand.ahead = counter, -n
}

// more returns the next further value.
func (d *distinctDraw) more() uint64 {
	if d.ids == nil {
		return d.rand.side.Uint64()
	}
	d.further++
	return simd.Encrypt(d.own, d.further-1)
}

func (d *distinctDraw) settle(c columns, word uint32) uint32 {
	draw := c.start(uint64(word), 32)
	for !c.decided(&draw) {
		c.extend(&draw, d.more())
	}
	return uint32(c.item(&draw))
}

// uniform returns a number in [0,1] that has 53 significant bits however small it is,
// down to 2⁻²⁰³.
func (d *distinctDraw) uniform() float64 {
	x, unit := 0.0, 1.0
	for x < 0x1p52 && unit > 0x1p-256 {
		x = x*0x1p64 + float64(d.more()) // the product is exact, so fusing changes nothing
		unit *= 0x1p-64
	}
	return x * unit
}

// lazyRanks has room for a ranking of each table of a bank, once a distinct draw is
// made. A table is ranked when a draw first needs that.
type lazyRanks struct {
	once    sync.Once
	all     rows.Ranking    // each table's lies where its columns do
	lengths []atomic.Uint32 // of each table's ranking, or 0 until it is made
	ranking sync.Mutex
}

func (l *lazyRanks) prepare(b *Bank) {
	l.once.Do(func() {
		l.all = rows.Ranking{Items: make([]int32, cap(b.accept)), Sums: make([]float64, cap(b.accept))}
		l.lengths = make([]atomic.Uint32, len(b.spans))
	})
}

// of returns the ranking of a table that is not empty.
func (l *lazyRanks) of(b *Bank, table int) rows.Ranking {
	s, length := b.spans[table], &l.lengths[table]
	r := rows.Ranking{Items: l.all.Items[s.Start:][:s.Size], Sums: l.all.Sums[s.Start:][:s.Size]}
	if length.Load() == 0 {
		l.ranking.Lock()
		defer l.ranking.Unlock()
		if length.Load() == 0 {
			b.columns(s).addUp(r.Sums)
			length.Store(uint32(r.Rank()))
		}
	}
	r.Items = r.Items[:length.Load()]
	return r
}

// drop forgets the ranking of a table that is being replaced.
func (l *lazyRanks) drop(table int) {
	if l.lengths != nil {
		l.lengths[table].Store(0)
	}
}

// addUp sets each item's share to how much of the columns it holds.
func (c columns) addUp(shares []float64) {
	for i, accept := range c.accept {
		shares[i] = float64(accept)
	}
	for i, accept := range c.accept {
		shares[c.quick[i]&c.aliasMask] += 1 - float64(accept)
	}
}
