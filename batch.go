package alias

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/alias/alias/internal/simd"
)

// A batch goes through its elements a chunk at a time. It takes a word for each
// from its source, has a kernel guess the items, and settles those that the kernel
// marked. Each operation has a short loop of its own that does so, of which
// fillUniform is the simplest. This file has what those loops share.

// A Source gives a batch its randomness, usually one 32-bit word for each draw. A
// [Rand] gives its words to the elements in order. [Keys] computes an element's
// words from its id.
//
// For fresh randomness, pass (*alias.Rand)(nil). A bare nil has no type to infer.
type Source interface{ *Rand | Keys }

// A source hands a batch its words. It is not an interface, which would move the
// caller's slices to the heap, and it is small enough to be passed in registers.
type source struct {
	rand *Rand
	keys *Keys // or nil

	// These are for keys, and lie on the stack of the batch's loop.
	cipher *cipher
	ids    *[simd.ChunkSize]uint64 // a copy of the chunk's ids, if its items overwrite them
}

// A cipher is the key of a batch with Keys, and room for a chunk of its words.
type cipher struct {
	words  []uint32
	key    uint64
	hashed bool // whether key is set, which the first peek does
}

// fewKeys is the most ids that get room for just so many words. To clear a whole
// chunk takes as long as a draw.
const fewKeys = 16

// sourceOf returns the source of the words for dst.
func sourceOf[S Source](src *S, dst simd.Ints) source {
	if keys, ok := any(src).(*Keys); ok {
		mustPair(dst, "Keys.IDs", simd.IntsOf(keys.IDs))
		return source{keys: keys}
	}
	return source{rand: *any(src).(**Rand)}
}

// start is the first call of a batch's loop. It and keepIDs must stay small enough
// to be inlined, or they would allocate.
func (s source) start() source {
	if s.keys != nil {
		var words []uint32
		if len(s.keys.IDs) <= fewKeys {
			words = make([]uint32, fewKeys)
		} else {
			words = make([]uint32, simd.ChunkSize)
		}
		s.cipher = &cipher{words: words}
	} else {
		s.rand = s.rand.orFresh()
	}
	return s
}

// keepIDs is for a loop that guesses straight into dst, in whole chunks.
func (s source) keepIDs(dst simd.Ints) source {
	if s.keys != nil && dst.Base == unsafe.Pointer(unsafe.SliceData(s.keys.IDs)) {
		s.ids = new([simd.ChunkSize]uint64)
	}
	return s
}

// ready returns how many of n words the next peek can return, at least one.
func (s source) ready(n int) int {
	if s.keys == nil && s.rand.ahead != 0 {
		return min(n, -s.rand.ahead)
	}
	return min(n, simd.ChunkSize)
}

// peek returns the words of n elements from element at on, without consuming them.
func (s source) peek(at, n int) []uint32 {
	if s.keys == nil {
		return s.rand.peek(n)
	}
	words, ids := s.cipher.words[:n], s.keys.IDs[at:][:n]
	if s.ids != nil {
		copy(s.ids[:], ids)
	}
	if !s.cipher.hashed {
		s.cipher.key, s.cipher.hashed = s.keys.key(), true
	}
	simd.EncryptIDs(s.cipher.key, words, ids)
	return words
}

func (s source) advance(n int) {
	if s.keys == nil {
		s.rand.ahead += n
	}
}

// emit stores the items of the elements from at on, consumes their words, and returns
// the next element. Items wait in a chunk until then if a bad row could stop the batch.
func (s source) emit(dst simd.Ints, at int, items []uint32) (next int) {
	simd.Store(dst.From(at), items)
	s.advance(len(items))
	return at + len(items)
}

// more returns further bits for a draw that its word leaves undecided: the nth value
// after the word of element i. They come from a Rand's side generator, so the calls
// must be in order, or else from the element's own key.
func (s source) more(i, n int) uint64 {
	if s.keys == nil {
		return s.rand.side.Uint64()
	}
	id := s.keys.IDs[i]
	if s.ids != nil {
		id = s.ids[i%simd.ChunkSize]
	}
	return simd.Encrypt(simd.Encrypt(s.cipher.key, id), uint64(n))
}

// moreFrom is more for the chunk that starts at element at.
func (s source) moreFrom(at int) func(i, n int) uint64 {
	return func(i, n int) uint64 { return s.more(at+i, n) }
}

// FillUniform sets each element of dst to a uniform number in [0,1): the top 24
// bits of its word, times 2⁻²⁴. It is never 1.
func FillUniform[S Source](src S, dst []float32) {
	fillUniform(sourceOf(&src, simd.IntsOf(dst)), dst)
}

func fillUniform(src source, dst []float32) {
	src = src.start()
	for at := 0; at < len(dst); {
		n := src.ready(len(dst) - at)
		simd.ToUniform(dst[at:], src.peek(at, n))
		src.advance(n)
		at += n
	}
}

// Index is any integer type that can hold an item or the number of a table.
//
// Where nothing can be drawn, an element gets the mark for no item, which has all
// bits set: -1, or the greatest value of an unsigned type.
//
// A function panics, before it writes anything, if the type cannot hold every
// item. Rows, masks and empty tables need room for the mark as well. So a uint8
// serves a table of 256 items, but rows of only 255.
type Index interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 |
		~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// maxOf returns the greatest value of type I.
func maxOf[I Index]() uint64 {
	ones := ^I(0)
	most := uint64(math.MaxUint64) >> (64 - 8*unsafe.Sizeof(ones))
	if ones < 0 {
		return most >> 1
	}
	return most
}

// mustHold panics unless I holds each of n items and, if nothing may be drawn,
// tells them from the mark for that.
func mustHold[I Index](n int, mayBeNothing bool) {
	if ^I(0) > 0 && mayBeNothing {
		if uint64(n) > maxOf[I]() {
			panic(fmt.Sprintf("alias: %T is too narrow for %d items and the mark for no item", I(0), n))
		}
	} else if n > 0 && uint64(n-1) > maxOf[I]() {
		panic(fmt.Sprintf("alias: %T is too narrow for %d items", I(0), n))
	}
}

// mustMatch panics unless the named slice, of the given length, is as long as dst.
func mustMatch(dst int, name string, length int) {
	if length != dst {
		panic(mismatch(dst, name, length))
	}
}

// mismatch is out of line, so that mustMatch is inlined.
//
//go:noinline
func mismatch(dst int, name string, length int) string {
	return fmt.Sprintf("alias: %d elements in dst and %d in %s", dst, length, name)
}

// mustPair panics unless the named input has an element for each of dst, and is
// either dst itself or apart from it.
func mustPair(dst simd.Ints, name string, input simd.Ints) {
	mustMatch(dst.Len, name, input.Len)
	mustNotOverlapInPart("dst", dst, name, input)
}

func mustNotOverlapInPart(outputName string, output simd.Ints, inputName string, input simd.Ints) {
	if output.OverlapsInPart(input) {
		panic("alias: " + outputName + " overlaps " + inputName)
	}
}
