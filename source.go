package alias

// A Source is where a batch gets its randomness: a [Rand], whose words go to
// the elements in order, or [Keys]. Either way, each element takes one word.
type Source interface{ *Rand | Keys }

// A source hands a batch its words.
type source struct {
	rand *Rand

	// The rest is for Keys.
	keyed bool
	key   threefry
	ids   []uint64 // of the elements that are left
	words *chunk   // set by the batch's loop
}

// sourceOf returns the source of the words for dst.
func sourceOf[S Source](src S, dst ints) source {
	// Through a pointer, since a boxed copy of src would go to the heap.
	if keys, ok := any(&src).(*Keys); ok {
		mustPair(dst, "Keys.IDs", intsOf(keys.IDs))
		return source{keyed: true, key: keys.key(), ids: keys.IDs}
	}
	return source{rand: *any(&src).(**Rand)}
}

// ready returns how many of n words the next peek can return, at least one.
func (s *source) ready(n int) int {
	if !s.keyed && s.rand.ahead != 0 {
		return min(n, -s.rand.ahead)
	}
	return min(n, bufferWords)
}

// peek returns the next n words without consuming them.
func (s *source) peek(n int) []uint32 {
	if s.keyed {
		encrypt(&s.key, s.words[:n], s.ids[:n])
		return s.words[:n]
	}
	if s.rand.ahead == 0 {
		s.rand.refill()
	}
	return s.rand.words[bufferWords+s.rand.ahead:][:n]
}

func (s *source) advance(n int) {
	if s.keyed {
		s.ids = s.ids[n:]
	} else {
		s.rand.ahead += n
	}
}

// extension returns what follows word i of the last peek.
func (s *source) extension(i int) extension {
	if s.keyed {
		return extension{key: s.key.encrypt(s.ids[i])}
	}
	return s.rand.extension()
}

func (r *Rand) extension() extension { return extension{side: &r.side} }

// An extension yields further bits for a draw that its word leaves undecided:
// from a Rand's side generator, or else from the element's own key.
type extension struct {
	side       *xoshiro
	key, count uint64
}

func (e *extension) next() uint64 {
	if e.side != nil {
		return e.side.Uint64()
	}
	e.count++
	return threefryOnce(e.key, e.count-1)
}
