package alias

// This file is the portable kernel. It defines what the assembly ones must do.

func generateGeneric(l *lanes, words *[bufferWords]uint32) {
	_, _ = *l, *words // one nil check, ahead of the loops
	// A lane at a time, so that its state stays in registers.
	for lane := range laneCount {
		s0, s1, s2, s3 := l[0][lane], l[1][lane], l[2][lane], l[3][lane]
		for i := uint(2 * lane); i < bufferWords-1; i += stepWords {
			var out uint64
			out, s0, s1, s2, s3 = step(s0, s1, s2, s3)
			pair := (*[2]uint32)(words[i:])
			pair[0], pair[1] = uint32(out), uint32(out>>32)
		}
		l[0][lane], l[1][lane], l[2][lane], l[3][lane] = s0, s1, s2, s3
	}
}

// pickGeneric maps words to items up to the first marked draw, and returns how
// many it mapped. Stopping there keeps the loop within the registers of amd64.
//
//go:noinline
func pickGeneric(t *Table, words []uint32, dst []int) int {
	layout, quick := t.quickLayout, t.quick
	dst = dst[:len(words)]
	for i, word := range words {
		product := uint64(word) * uint64(len(quick))
		item, marked := layout.guess(product, quick[product>>32])
		if marked {
			return i
		}
		dst[i] = int(item)
	}
	return len(words)
}

// pickBankGeneric is pickGeneric with table which[i] for word i. It also stops
// at an index out of range.
func pickBankGeneric(b *Bank, words []uint32, dst, which []int) int {
	dst, which = dst[:len(words)], which[:len(words)]
	for i, word := range words {
		table := which[i]
		if uint(table) >= uint(len(b.spans)) {
			return i
		}
		s := b.spans[table]
		product := uint64(word) * uint64(s.size)
		item, marked := b.guess(product, b.quick[uint64(s.start)+product>>32])
		if marked {
			return i
		}
		dst[i] = int(item)
	}
	return len(words)
}
