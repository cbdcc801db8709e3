package alias

import (
	"fmt"
	"unsafe"

	"github.com/alias/alias/internal/rows"
	"github.com/alias/alias/internal/simd"
)

// A Filter narrows what each row may draw, in [FillRows], [FillColumns] and
// [FillLogits]. The zero Filter does nothing.
//
// A filtered draw is the plain draw from a copy of the row in which the dropped
// items are 0, or -Inf for logits. Log-probabilities are that copy's too.
//
// Filters apply in the order [Allow], [TopK], [TopP], [MinP], however they are
// passed, each to what the one before kept. For logits, the temperature comes
// first. Items rank by weight or by logit, and ties go to the lower index.
//
// A k below 1, a p outside [0, 1], or one kind of filter twice is an error, and
// nothing is drawn.
type Filter struct {
	kind  filterKind
	masks []uint64
	k     int
	p     float32
}

type filterKind uint8

const (
	allow filterKind = 1 + iota
	topK
	topP
	minP
)

var filterNames = [...]string{allow: "Allow", topK: "TopK", topP: "TopP", minP: "MinP"}

// Allow keeps the items that each row's mask allows. A mask is (width+63)/64
// words, and bit j%64 of its word j/64 allows item j. The value of any other item
// is never looked at, so it may be NaN. A row with nothing allowed gives no item.
//
// The draw panics unless masks has a mask for each row.
func Allow(masks []uint64) Filter { return Filter{kind: allow, masks: masks} }

// TopK keeps the k heaviest items of each row.
func TopK(k int) Filter { return Filter{kind: topK, k: k} }

// TopP keeps the fewest heaviest items of each row that hold at least p of its
// total, and always the heaviest. The comparison is exact, with p as the float32
// that it is: 0.9 is a little under nine tenths, and 0.1 a little over one tenth.
func TopP(p float32) Filter { return Filter{kind: topP, p: p} }

// MinP keeps the items of each row that weigh at least p times the heaviest.
// The comparison is exact, as for [TopP].
func MinP(p float32) Filter { return Filter{kind: minP, p: p} }

// combine checks the filters for the rows of dst.
func combine(filters []Filter, dst simd.Ints, width int) (simd.Filter, error) {
	all := simd.Filter{Cuts: simd.Cuts{K: width, P: 1}, Width: width}
	var seen [len(filterNames)]bool
	for _, f := range filters {
		switch name := filterNames[f.kind]; {
		case f.kind == 0:
		case seen[f.kind]:
			return simd.Filter{}, fmt.Errorf("alias: the filter %s is given twice", name)
		case !(f.p >= 0 && f.p <= 1):
			return simd.Filter{}, fmt.Errorf("alias: %s(%v): p must be from 0 to 1", name, f.p)
		case f.kind == topK && f.k < 1:
			return simd.Filter{}, fmt.Errorf("alias: TopK(%d): k must be 1 or more", f.k)
		case f.kind == topK:
			all.K = min(all.K, f.k)
		case f.kind == topP && f.p == 0:
			all.K = 1
		case f.kind == topP:
			all.P = f.p
		case f.kind == minP:
			all.MinP = max(f.p, 0) // and not -0
		default:
			if want := dst.Len * simd.Words(width); len(f.masks) != want {
				panic(fmt.Sprintf("alias: Allow has %d words of masks, and %d rows of %d items need %d", len(f.masks), dst.Len, width, want))
			}
			mustNotOverlapInPart("dst", dst, "the masks", simd.IntsOf(f.masks))
			all.Masks = f.masks
		}
		seen[f.kind] = true
	}
	return all, nil
}

func fillFilteredRows[F simd.Float](src source, dst simd.Ints, weights []F, width int, filters []Filter) error {
	f, err := combine(filters, dst, width)
	if err != nil || dst.Len == 0 {
		return err
	}
	src = src.start()
	var items simd.Chunk
	scratch, fit := roomFor[F](width)
	for at := 0; at < dst.Len; {
		n := src.ready(min(dst.Len-at, fit))
		drawn := rows.DrawFiltered(scratch, &items, weights[at*width:], f.From(at), src.peek(at, n), func(i, n int) uint64 { return src.more(at+i, n) })
		if at = src.emit(dst, at, items[:drawn]); drawn < n {
			return badRow(weights[at*width:][:width], f.From(at).Masks, at, false)
		}
	}
	return nil
}

// roomFor returns a scratch if weights of type F need one, and how many rows to take at a
// time. It must stay small enough to be inlined, or it would allocate.
func roomFor[F simd.Float](width int) (scratch *rows.Scratch, fit int) {
	if unsafe.Sizeof(F(0)) == 4 {
		return nil, simd.ChunkSize
	}
	return new(rows.Scratch), rows.Fit64(width)
}

func fillFilteredLogits(src source, dst simd.Ints, logits []float32, width int, temperature float32, logProbs []float32, filters []Filter) error {
	f, err := combine(filters, dst, width)
	if err != nil {
		return err
	}
	src = src.start()
	var items simd.Chunk
	var scratch, spare rows.Scratch
	for at := 0; at < dst.Len; {
		n := src.ready(min(dst.Len-at, rows.Fit(min(width, rows.ScratchWeights))))
		drawn := scratch.DrawFilteredLogits(&spare, &items, logProbs, logits[at*width:], f.From(at), temperature, src.peek(at, n), func(i, n int) uint64 { return src.more(at+i, n) })
		if at = src.emit(dst, at, items[:drawn]); drawn < n {
			return badRow(logits[at*width:][:width], f.From(at).Masks, at, true)
		}
		if logProbs != nil {
			logProbs = logProbs[n:]
		}
	}
	return nil
}
