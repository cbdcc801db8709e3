package alias

// FillUniform sets each element of dst to a uniform number in [0,1): the top 24
// bits of its word, times 2⁻²⁴. It is never 1.
func FillUniform[S Source](src S, dst []float32) {
	fillUniform(sourceOf(src, intsOf(dst)), dst)
}

func fillUniform(src source, dst []float32) {
	if src.keyed {
		src.words = new(chunk)
	}
	for len(dst) > 0 {
		n := src.ready(len(dst))
		toUniform(dst[:n], src.peek(n))
		src.advance(n)
		dst = dst[n:]
	}
}
