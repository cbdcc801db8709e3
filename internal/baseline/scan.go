package baseline

import (
	"math"

	"github.com/alias/alias"
)

// A Scanner draws from weights that differ for each draw, as a careful
// programmer would in plain Go: without a branch that the weights decide. It
// checks no weight, and spends nothing on exactness.
type Scanner[F float32 | float64] struct {
	rand *alias.Rand
	sums []F
}

// NewScanner returns a Scanner for rows of the given width.
func NewScanner[F float32 | float64](width int) *Scanner[F] {
	return &Scanner[F]{alias.NewRand(1), Unshared[F](width)}
}

// Unshared returns n elements, with room after them that keeps another
// goroutine's out of their cache lines.
func Unshared[T any](n int) []T { return make([]T, n, n+128) }

// Mask returns w if the lowest of bits is set, and otherwise 0.
func Mask(w float32, bits uint64) float32 {
	return math.Float32frombits(math.Float32bits(w) & -uint32(bits&1))
}

// Greatest returns the greatest logit of a row.
func Greatest(row []float32) float32 {
	greatest := row[0]
	for _, logit := range row {
		if logit > greatest { // seldom, and cheaper than max, which minds NaN
			greatest = logit
		}
	}
	return greatest
}

// Rows draws an item from each row. The rows lie end to end.
func (s *Scanner[F]) Rows(dst []int32, weights []F) {
	sums := s.sums
	for i := range dst {
		var total F
		for j, w := range weights[i*len(sums):][:len(sums)] {
			total += w
			sums[j] = total
		}
		dst[i] = s.count(total)
	}
}

// Masked draws from the rows named by which, leaving out the items whose bits in allowed are clear.
func (s *Scanner[F]) Masked(dst []int32, weights []float32, which []int32, allowed []uint64) {
	sums := s.sums
	for i := range dst {
		var total F
		mask := allowed[i]
		for j, w := range weights[int(which[i])*len(sums):][:len(sums)] {
			total += F(Mask(w, mask))
			sums[j] = total
			mask >>= 1
		}
		dst[i] = s.count(total)
	}
}

// Logits draws an item from the softmax of each row.
func (s *Scanner[F]) Logits(dst []int32, logits []float32, temperature float32) {
	sums, scale := s.sums, 1/temperature
	for i := range dst {
		s.sumSoftmax(logits[i*len(sums):][:len(sums)], scale)
		dst[i] = s.count(sums[len(sums)-1])
	}
}

// LogProbs is Logits, and also writes the log-probability of each item drawn.
func (s *Scanner[F]) LogProbs(dst []int32, logits []float32, temperature float32, logProbs []float32) {
	width := len(s.sums)
	for i := range dst {
		row := logits[i*width:][:width]
		greatest := s.sumSoftmax(row, 1/temperature)
		total := s.sums[width-1]
		dst[i] = s.count(total)
		logProbs[i] = (row[dst[i]]-greatest)/temperature - float32(math.Log(float64(total)))
	}
}

// sumSoftmax keeps the running sums of a row's weights, and returns its greatest logit.
func (s *Scanner[F]) sumSoftmax(row []float32, scale float32) (greatest float32) {
	sums, greatest := s.sums[:len(row)], Greatest(row)
	var total F
	for j, logit := range row {
		total += F(math.Exp(float64((logit - greatest) * scale)))
		sums[j] = total
	}
	return greatest
}

// Greedy takes the first greatest logit of each row.
func (s *Scanner[F]) Greedy(dst []int32, logits []float32) {
	width := len(s.sums)
	for i := range dst {
		item, greatest := 0, logits[i*width]
		for j, logit := range logits[i*width:][:width] {
			if logit > greatest {
				item, greatest = j, logit
			}
		}
		dst[i] = int32(item)
	}
}

// count returns how many running sums lie at or below a random share of total.
// Keeping the sums is quicker than adding the weights again.
func (s *Scanner[F]) count(total F) (item int32) {
	target := F(int32(s.rand.Uint32()>>8)) * 0x1p-24 * total
	for _, sum := range s.sums[:len(s.sums)-1] {
		var passed int32
		if sum <= target {
			passed = 1
		}
		item += passed
	}
	return item
}
