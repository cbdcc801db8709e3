package rows

import (
	"math"
	"sync"
	"unsafe"

	"github.com/alias/alias/internal/simd"
)

// A sieve filters rows exactly, in memory that is not the caller's.
type sieve[F simd.Float] struct {
	simd.Filter
	temperature float32 // or 0 if the numbers are weights, and not logits
	none        F       // the number of an item that is dropped

	items  *simd.Chunk
	copies []F     // of one row or more
	places []uint8 // the items of narrow rows' copies, once those are cut

	// These have room for a row, with slack.
	list, weights       []F // the shortlist's numbers, and their weights if those differ
	keys, heavy, others []F // what a selection has not yet ruled out

	// These have an element for each 64 items of a row.
	maxima               []F
	listed, above, equal []uint64
}

const (
	stackRow    = 128 // the widest row whose sieve is on the stack
	stackCopies = 512
	rowSlices   = 5 // how many slices of a sieve have room for a row
	setSlices   = 3
)

var minusInf = float32(math.Inf(-1))

type stackSpace[F simd.Float] struct {
	items  simd.Chunk
	places [stackCopies]uint8
	floats [stackCopies + rowSlices*(stackRow+simd.Slack) + stackRow/64]F
	sets   [setSlices * stackRow / 64]uint64
}

// A pooledSpace is the memory of a sieve for wide rows.
type pooledSpace struct {
	floats []float64
	sets   []uint64
}

var spaces = sync.Pool{New: func() any { return new(pooledSpace) }}

// borrow returns memory for rows of the given width, or nil if the stack will do.
func borrow[F simd.Float](width int) *pooledSpace {
	if width <= stackRow {
		return nil
	}
	space, words := spaces.Get().(*pooledSpace), simd.Words(width)
	floats := max(width, stackCopies) + rowSlices*(width+simd.Slack) + words
	if n := floats/int(8/unsafe.Sizeof(F(0))) + 1; len(space.floats) < n {
		space.floats = make([]float64, n)
	}
	if len(space.sets) < setSlices*words {
		space.sets = make([]uint64, setSlices*words)
	}
	return space
}

func floatsIn[F simd.Float](space *pooledSpace) []F {
	return unsafe.Slice((*F)(unsafe.Pointer(&space.floats[0])), len(space.floats)*int(8/unsafe.Sizeof(F(0))))
}

func giveBack(space *pooledSpace) {
	if space != nil {
		spaces.Put(space)
	}
}

func newSieve[F simd.Float](stack *stackSpace[F], pooled *pooledSpace, f simd.Filter, none F, temperature float32) sieve[F] {
	floats, sets := stack.floats[:], stack.sets[:]
	if pooled != nil {
		floats, sets = floatsIn[F](pooled), pooled.sets
	}
	copies, row, words := max(f.Width, stackCopies), f.Width+simd.Slack, simd.Words(f.Width)
	rows := floats[copies+words:]
	return sieve[F]{
		Filter: f, none: none, temperature: temperature, items: &stack.items, places: stack.places[:],
		copies: floats[:copies], maxima: floats[copies:][:words],
		list: rows[:row], weights: rows[row:][:row], keys: rows[2*row:][:row], heavy: rows[3*row:][:row], others: rows[4*row:][:row],
		listed: sets[:words], above: sets[words:][:words], equal: sets[2*words:][:words],
	}
}

// fit returns how many rows the sieve can copy at once.
func (s *sieve[F]) fit() int { return min(len(s.copies)/s.Width, simd.ChunkSize) }

// allow returns the rows from first on, less the items that their masks forbid.
func (s *sieve[F]) allow(rows []F, first int) []F {
	if s.Masks == nil {
		return rows
	}
	simd.Allow(s.copies, rows, s.Width, s.From(first).Masks, s.none)
	return s.copies[:len(rows)]
}

// draw cuts rows of weights and draws from them. They are the chunk's rows from first on.
func (s *sieve[F]) draw(scratch *Scratch, items *simd.Chunk, first int, rows []F, words []uint32, more More) (drawn int) {
	width, moreHere := s.Width, func(i, n int) uint64 { return more(first+i, n) }
	switch {
	case !s.Any(width):
		drawn = drawPlain(scratch, s.items, rows, width, words, moreHere)
		return copy(items[first:], s.items[:drawn])
	case width > simd.FilteredRow:
		for i, word := range words {
			if !s.drawShortlist(scratch, items, nil, first+i, rows[i*width:][:width], word, more) {
				return i
			}
		}
		return len(words)
	case unsafe.Sizeof(rows[0]) == 4:
		drawn = cutNarrow[F, int32](s.copies, s.places, rows, width, s.Cuts)
	default:
		drawn = cutNarrow[F, int64](s.copies, s.places, rows, width, s.Cuts)
	}
	drawPlain(scratch, s.items, s.copies, s.K, words[:drawn], moreHere)
	for i, item := range s.items[:drawn] {
		if int32(item) != simd.NoItem {
			item = uint32(s.places[i*s.K+int(item)])
		}
		items[first+i] = item
	}
	return drawn
}

func drawPlain[F simd.Float](scratch *Scratch, items *simd.Chunk, weights []F, width int, words []uint32, more More) (drawn int) {
	if unsafe.Sizeof(weights[0]) == 4 {
		return Draw(items, simd.FloatsAs[float32](weights), width, words, more)
	}
	return scratch.Draw64(items, simd.FloatsAs[float64](weights), width, words, more)
}
