package simd

import (
	"math"
	"unsafe"
)

// Transpose fills dst with rows in which item j of row i is columns[j][first+i]. If there are
// sets, one for each row, the items that are not in them are 0. It has no assembly: where a
// kernel can draw from columns, it needs no rows.
func Transpose[F Float](dst []F, columns [][]F, first int, sets []uint64) {
	if unsafe.Sizeof(dst[0]) == 4 {
		transposeBits[uint32](dst, columns, first, sets)
	} else {
		transposeBits[uint64](dst, columns, first, sets)
	}
}

func transposeBits[U uint32 | uint64, F Float](floats []F, columns [][]F, first int, sets []uint64) {
	dst, width, n, stride := BitsOf[U](floats), len(columns), len(floats)/len(columns), Words(len(columns))
	column := func(j int) []U { return BitsOf[U](columns[j][first:])[:n] }
	for j := 0; j < width; {
		words, step := []uint64{math.MaxUint64}, 0
		if sets != nil {
			words, step = sets[j/64:], stride
		}
		shift := uint(j) % 64
		if width-j < 4 {
			for i, x := range column(j) {
				dst[i*width+j] = choose(words[i*step]>>shift&1, x, 0)
			}
			j++
			continue
		}
		a, b, c, d := column(j), column(j+1), column(j+2), column(j+3)
		for i, at, word := 0, j, 0; i < n; i, at, word = i+1, at+width, word+step {
			row, set := (*[4]U)(dst[at:at+4]), words[word]>>shift
			row[0], row[1] = choose(set&1, a[i], 0), choose(set&2, b[i], 0)
			row[2], row[3] = choose(set&4, c[i], 0), choose(set&8, d[i], 0)
		}
		j += 4
	}
}
