//go:build !purego

package alias

import (
	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// registerCells is the largest table that the AVX2 kernel keeps in registers.
const registerCells = 32

// canFuse reports whether fillFused pays. Lookups in memory leave the arithmetic
// units free to generate words, and lookups in registers do not.
func canFuse(t *Table) bool { return kernel.Active != kernel.Generic && len(t.quick) > registerCells }

// fillFused makes whole buffers of draws, generating each buffer during the
// lookups of the one before. r's buffer must be full, and is full again after.
// It returns the rest of dst, which is not empty.
func (t *Table) fillFused(r *Rand, dst []int) []int {
	race.Read(t.quick[:1])
	race.Write(dst)
	var spare [bufferWords]uint32
	words, next := &r.words, &spare
	for ; len(dst) > bufferWords; dst = dst[bufferWords:] {
		var m marks
		if pickAndGenerate(t, words, next, &r.lanes, &dst[0], &m, shouldPrefetch(t.quick)) {
			t.settleMarked(r, words[:], dst, &m)
		}
		words, next = next, words
	}
	if words == &spare {
		r.words = spare
	}
	return dst
}

// pickAndGenerate is pickVector on all of words, and generateVector into next.
//
//go:noescape
func pickAndGenerate(t *Table, words, next *[bufferWords]uint32, l *lanes, dst *int, m *marks, prefetch bool) (marked bool)
