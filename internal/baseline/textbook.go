package baseline

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/alias/alias"
)

// Textbook is the alias method as it is taught: a random column, then a random
// float64 against its threshold.
type Textbook struct {
	accepts []float64
	aliases []int
}

// NewTextbook returns a sampler with the columns of t.
func NewTextbook(t *alias.Table) *Textbook {
	s := &Textbook{make([]float64, t.Len()), make([]int, t.Len())}
	for i := range s.accepts {
		accept, other := t.Column(i)
		s.accepts[i], s.aliases[i] = float64(accept), int(other)
	}
	return s
}

// Fill draws an item into each element of dst.
func (s *Textbook) Fill(r *rand.Rand, dst []int) {
	for i := range dst {
		item := r.IntN(len(s.accepts))
		if r.Float64() >= s.accepts[item] {
			item = s.aliases[item]
		}
		dst[i] = item
	}
}

// Multinomial sets dst to how often each item comes up in that many draws, by a
// chain of gonum's binomials.
func Multinomial(src rand.Source, probabilities []float64, draws uint64, dst []uint64) {
	last, rest := len(probabilities)-1, 1.0
	for i, p := range probabilities[:last] {
		dst[i] = draws
		if p < rest {
			dst[i] = uint64(distuv.Binomial{N: float64(draws), P: p / rest, Src: src}.Rand())
		}
		draws, rest = draws-dst[i], rest-p
	}
	dst[last] = draws
}
