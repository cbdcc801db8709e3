package rows

import (
	"math"
	"unsafe"

	"github.com/alias/alias/internal/simd"
)

// A filtered draw is the plain draw from a copy of the row in which the dropped items
// weigh nothing. A kernel guesses that for narrow rows. For the others, and for those
// that it marks, a sieve makes the copy exactly.

// DrawFiltered draws from filtered rows: up to [Fit64] of them if they are float64s,
// which alone need the scratch.
func DrawFiltered[F simd.Float](scratch *Scratch, items *simd.Chunk, weights []F, f simd.Filter, words []uint32, more More) (drawn int) {
	var m simd.Marks
	done := 0
	if f.Rounded = unsafe.Sizeof(weights[0]) == 8; !f.Rounded {
		done = f.GuessRows(items, &m, simd.FloatsAs[float32](weights), words)
	} else if f.Takes(len(words)) {
		doubles := simd.FloatsAs[float64](weights[:len(words)*f.Width])
		simd.ToFloat32(scratch.Weights(), doubles)
		done = f.GuessRows(items, &m, scratch.Weights(), words)
		if m.Any() && unround(scratch.Weights(), doubles) {
			m, f.Rounded = simd.Marks{}, false
			f.GuessRows(items, &m, scratch.Weights(), words)
		}
	}
	if done == len(words) && !m.Any() {
		return done
	}
	pooled := borrow[F](f.Width)
	defer giveBack(pooled)
	s := newSieve(new(stackSpace[F]), pooled, f, 0, 0)
	for rest := (unsettled{m, done, len(words)}); rest.any(); {
		from, to := rest.next(s.fit())
		allowed := s.allow(weights[from*f.Width:to*f.Width], from)
		if n := s.draw(scratch, items, from, allowed, words[from:to], more); n < to-from {
			return from + n
		}
	}
	return len(words)
}

// DrawColumns is DrawFiltered where item j of row i weighs columns[j][first+i].
func DrawColumns[F simd.Float](scratch *Scratch, items *simd.Chunk, columns [][]F, first int, f simd.Filter, words []uint32, more More) (drawn int) {
	var m simd.Marks
	done := 0
	if f.Rounded = unsafe.Sizeof(F(0)) == 8; !f.Rounded {
		done = f.GuessColumns(items, &m, *(*[][]float32)(unsafe.Pointer(&columns)), first, words)
	} else if n := len(words); f.Takes(n) {
		var rounded [simd.FilteredRow][]float32
		for j, column := range columns {
			rounded[j] = scratch.Weights()[j*n:][:n]
			simd.ToFloat32(rounded[j], simd.FloatsAs[float64](column[first:][:n]))
		}
		done = f.GuessColumns(items, &m, rounded[:], 0, words)
		again := m.Any()
		for j, column := range columns {
			again = again && unround(rounded[j], simd.FloatsAs[float64](column[first:][:n]))
		}
		if again {
			m, f.Rounded = simd.Marks{}, false
			f.GuessColumns(items, &m, rounded[:], 0, words)
		}
	}
	if done == len(words) && !m.Any() {
		return done
	}
	pooled := borrow[F](f.Width)
	defer giveBack(pooled)
	s := newSieve(new(stackSpace[F]), pooled, f, 0, 0)
	for rest := (unsettled{m, done, len(words)}); rest.any(); {
		from, to := rest.next(s.fit())
		rows := s.copies[:(to-from)*f.Width]
		simd.Transpose(rows, columns, first+from, f.From(from).Masks)
		if n := s.draw(scratch, items, from, rows, words[from:to], more); n < to-from {
			return from + n
		}
	}
	return len(words)
}

// unround clears the last bit of each of singles, which [simd.ToFloat32] may have set, and
// reports whether they then equal the doubles, as whole scores do. Those often tie at a
// cut, and a kernel can break a tie only between weights that were not rounded.
func unround(singles []float32, doubles []float64) (exact bool) {
	singles = singles[:len(doubles)]
	for i, double := range doubles {
		single := math.Float32frombits(math.Float32bits(singles[i]) &^ 1)
		if singles[i] = single; float64(single) != double {
			return false
		}
	}
	return true
}

// DrawFilteredLogits is [Scratch.DrawLogits] for filtered rows: as many as fit in
// the scratch, or one. It needs a second scratch.
func (s *Scratch) DrawFilteredLogits(spare *Scratch, items *simd.Chunk, logProbs, logits []float32, f simd.Filter, temperature float32, words []uint32, more More) (drawn int) {
	logits, temperature = logits[:len(words)*f.Width], min(temperature, math.MaxFloat32)
	if !f.Any(f.Width) || temperature == 0 { // no cut drops the first greatest logit
		return s.drawAllowedLogits(spare, items, logProbs, logits, f, temperature, words, more)
	}
	if f.Width <= simd.FilteredRow {
		return s.drawNarrowLogits(spare, items, logProbs, logits, f, temperature, words, more)
	}
	pooled := borrow[float32](f.Width)
	defer giveBack(pooled)
	sieve := newSieve(new(stackSpace[float32]), pooled, f, minusInf, temperature)
	for i, word := range words {
		allowed := sieve.allow(logits[i*f.Width:][:f.Width], i)
		if !sieve.drawShortlist(s, items, logProbs, i, allowed, word, more) {
			return i
		}
	}
	return len(words)
}

// drawNarrowLogits is DrawFilteredLogits for narrow rows. What a kernel cannot guess, it
// draws from copies in which the dropped items are -Inf.
func (s *Scratch) drawNarrowLogits(spare *Scratch, items *simd.Chunk, logProbs, logits []float32, f simd.Filter, temperature float32, words []uint32, more More) (drawn int) {
	width, copies := f.Width, spare.Weights()
	if f.Masks != nil {
		simd.Allow(copies, logits, width, f.Masks, minusInf)
		logits, f.Masks = copies[:len(logits)], nil
	}
	weights := s.weighRows(logits, width, temperature)
	rest := unsettled{n: len(words)}
	if f.Rounded = true; logProbs == nil {
		if rest.done = f.GuessRows(items, &rest.marked, weights, words); !rest.any() {
			return len(words)
		}
	}
	// Those rows move to the start of the copies, to be drawn together.
	var sets [simd.ChunkSize]uint64
	var rows [simd.ChunkSize]uint8
	var theirWords, theirItems simd.Chunk
	n := 0
	for rest.any() {
		from, to := rest.next(simd.ChunkSize)
		stretch := logits[from*width : to*width]
		cutNarrowLogits(sets[n:][:to-from], stretch, weights[from*width:], width, f.Cuts)
		copy(copies[n*width:], stretch)
		for i := from; i < to; i, n = i+1, n+1 {
			rows[n], theirWords[n] = uint8(i), words[i]
		}
	}
	simd.Allow(copies, copies[:n*width], width, sets[:], minusInf)
	good := s.DrawLogits(&theirItems, logProbs, copies, width, temperature, theirWords[:n], func(i, n int) uint64 { return more(int(rows[i]), n) })
	for i, item := range theirItems[:good] {
		items[rows[i]] = item
	}
	if good < n {
		return int(rows[good])
	}
	return len(words)
}

// drawAllowedLogits draws from copies of the rows in which only the masks have dropped items.
func (s *Scratch) drawAllowedLogits(spare *Scratch, items *simd.Chunk, logProbs, logits []float32, f simd.Filter, temperature float32, words []uint32, more More) (drawn int) {
	if f.Masks != nil {
		copies := spare.Weights()
		if f.Width > ScratchWeights {
			pooled := borrow[float32](f.Width)
			defer giveBack(pooled)
			copies = floatsIn[float32](pooled)
		}
		simd.Allow(copies, logits, f.Width, f.Masks, minusInf)
		logits = copies
	}
	return s.DrawLogits(items, logProbs, logits, f.Width, temperature, words, more)
}

// unsettled is the rows of a chunk that a kernel marked, and those from done on.
type unsettled struct {
	marked  simd.Marks
	done, n int
}

func (u *unsettled) any() bool { return u.done < u.n || u.marked.Any() }

// next takes the first stretch of those rows, of at most the given length.
func (u *unsettled) next(most int) (from, to int) {
	if from = u.marked.Before(u.done); from < u.done {
		for to = from; to < min(from+most, u.done) && u.marked.Before(u.done) == to; to++ {
			u.marked[to/64] &^= 1 << (to % 64)
		}
		return from, to
	}
	u.done = min(from+most, u.n)
	return from, u.done
}
