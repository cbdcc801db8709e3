package alias

// FillUniform sets each element of dst to a uniform number in [0,1): the top 24
// bits of its word, times 2⁻²⁴. It is never 1.
func FillUniform[S Source](src S, dst []float32) {
	fillUniform(sourceOf(&src, intsOf(dst)), dst)
}

func fillUniform(src source, dst []float32) {
	if src.keys != nil {
		src.cipher = &cipher{src.keys.key(), new(chunk)}
	}
	for at := 0; at < len(dst); {
		n := src.ready(len(dst) - at)
		toUniform(dst[at:][:n], src.peek(at, n))
		src.advance(n)
		at += n
	}
}
