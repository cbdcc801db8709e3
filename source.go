package alias

// A Source is where a batch gets its randomness: a [Rand], whose words go to
// the elements in order, or [Keys]. Either way, each element takes one word.
type Source interface{ *Rand | Keys }

// A source hands a batch its words. It is small enough to be passed in registers,
// which matters to short batches.
type source struct {
	rand   *Rand
	keys   *Keys   // or nil
	cipher *cipher // for keys; set by the batch's loop, on whose stack it lies
}

// A cipher is the key of a batch with Keys, and a chunk of its words.
type cipher struct {
	key   threefry
	words *chunk
}

// sourceOf returns the source of the words for dst.
func sourceOf[S Source](src *S, dst ints) source {
	if keys, ok := any(src).(*Keys); ok {
		mustPair(dst, "Keys.IDs", intsOf(keys.IDs))
		return source{keys: keys}
	}
	return source{rand: *any(src).(**Rand)}
}

// ready returns how many of n words the next peek can return, at least one.
func (s source) ready(n int) int {
	if s.keys == nil && s.rand.ahead != 0 {
		return min(n, -s.rand.ahead)
	}
	return min(n, bufferWords)
}

// peek returns the words of n elements from element at on, without consuming them.
func (s source) peek(at, n int) []uint32 {
	if s.keys == nil {
		return s.rand.peek(n)
	}
	words := s.cipher.words[:n]
	encrypt(&s.cipher.key, words, s.keys.IDs[at:][:n])
	return words
}

func (s source) advance(n int) {
	if s.keys == nil {
		s.rand.ahead += n
	}
}

// extension returns what follows the word of element i.
func (s source) extension(i int) extension {
	if s.keys != nil {
		return extension{key: s.cipher.key.encrypt(s.keys.IDs[i])}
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
