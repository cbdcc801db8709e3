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
// items are 0, or -Inf for logits. Log-probabilities also come from that copy.
//
// Filters apply in the order [Allow], [TopK], [TopP], [MinP], whatever order you
// pass them in. Each sees only the items that the filters before it kept. For
// logits, the temperature comes first. Items rank by weight or by logit, and ties
// go to the lower index.
//
// The draw returns an error, and draws nothing, if k is below 1, if p is outside
// [0, 1], or if one kind of filter is given twice.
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

// Allow keeps the items that each row's mask allows. For rows of up to 64 items,
// bit j of masks[i] allows item j of row i. A wider row takes (width+63)/64
// elements of masks, and bit j%64 of element j/64 allows item j. The weight of an
// item that is not allowed is ignored, so it may be NaN. A row with nothing
// allowed gives no item.
//
// The draw panics unless masks has a mask for each row.
func Allow(masks []uint64) Filter { return Filter{kind: allow, masks: masks} }

// TopK keeps the k heaviest items of each row.
func TopK(k int) Filter { return Filter{kind: topK, k: k} }

// TopP keeps the items of each row from the heaviest down, until they hold at
// least p of the row's total. It always keeps the heaviest.
//
// The comparison is exact, so the rounding of p can matter. As a float32, 0.9 is a
// little under nine tenths, and 0.1 is a little over one tenth.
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
		drawn := rows.DrawFiltered(scratch, &items, weights[at*width:], f.From(at), src.peek(at, n), src.moreFrom(at))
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
		drawn := scratch.DrawFilteredLogits(&spare, &items, logProbs, logits[at*width:], f.From(at), temperature, src.peek(at, n), src.moreFrom(at))
		if at = src.emit(dst, at, items[:drawn]); drawn < n {
			return badRow(logits[at*width:][:width], f.From(at).Masks, at, true)
		}
		if logProbs != nil {
			logProbs = logProbs[n:]
		}
	}
	return nil
}
