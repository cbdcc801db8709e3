package alias

// This file is the portable kernel. It defines what the assembly ones must do.

func generateGeneric(l *lanes, words *[bufferWords]uint32) {
	// A lane at a time, so that its state stays in registers.
	for lane := range laneCount {
		s0, s1, s2, s3 := l[0][lane], l[1][lane], l[2][lane], l[3][lane]
		for i := uint(2 * lane); i < bufferWords-1; i += stepWords {
			var out uint64
			out, s0, s1, s2, s3 = step(s0, s1, s2, s3)
			words[i], words[i+1] = uint32(out), uint32(out>>32)
		}
		l[0][lane], l[1][lane], l[2][lane], l[3][lane] = s0, s1, s2, s3
	}
}

// pickGeneric maps words[from:] to items in dst[from:].
func pickGeneric(t *Table, words []uint32, dst []int, from int, m *marks) (anyMarked bool) {
	layout, quick := t.quickLayout, t.quick
	dst = dst[:len(words)]
	for i := uint(from); i < uint(len(words)); i++ {
		product := uint64(words[i]) * uint64(len(quick))
		item, marked := layout.guess(product, quick[product>>32])
		dst[i] = int(item)
		if marked {
			m.set(int(i))
			anyMarked = true
		}
	}
	return anyMarked
}
