package alias

import (
	"math/bits"
	"math/rand/v2"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/simd"
)

const (
	laneCount   = 8
	stepWords   = 2 * laneCount // one step of every lane yields this many words
	bufferWords = simd.ChunkSize
)

// A Rand is a seeded stream of random 32-bit words, from eight interleaved
// xoshiro256++ generators. It implements [math/rand/v2.Source].
//
// A Rand is not safe for concurrent use, and its output can be predicted: it is
// not for secrets. The zero value is the same as NewRand(0). A copy of a Rand
// repeats the original's stream.
//
// Any argument of type *Rand may be nil, which means fresh randomness. Any
// goroutine may pass nil, and those draws cannot be replayed.
type Rand struct {
	words simd.Chunk
	lanes lanes
	side  xoshiro // extends the words of undecided draws
	ahead int     // minus the number of unread words, which end the buffer
	fresh bool    // whether its first use seeds it at random, and not with 0
}

// NewRand returns NewStream(seed, 0).
func NewRand(seed uint64) *Rand { return NewStream(seed, 0) }

// NewStream returns one of the independent streams of a seed. Give each worker,
// shard or tick a stream number of its own.
func NewStream(seed, stream uint64) *Rand {
	r := new(Rand)
	r.Seed(seed, stream)
	return r
}

// orFresh returns r, or for nil a new Rand with a random seed. Batches need one
// for its buffer, while single draws read [Rand.Uint64] of nil. The seeding is put
// off so that orFresh can be inlined, which keeps the new Rand on the stack.
func (r *Rand) orFresh() *Rand {
	if r == nil {
		return &Rand{fresh: true}
	}
	return r
}

// increment is the step of a SplitMix64, whose output function is mix.
const increment = 0x9e3779b97f4a7c15

// Seed resets r to the start of NewStream(seed, stream).
func (r *Rand) Seed(seed, stream uint64) {
	// Three Feistel rounds hash the pair one to one. Unhashed, seeds that differ
	// by a multiple of the increment would share lanes.
	a, b := seed, stream
	b ^= mix(a + increment)
	a ^= mix(b + increment)
	b ^= mix(a + increment)

	// Each half is the counter of a SplitMix64, which never repeats an output,
	// so no generator is all zeros.
	next := func() xoshiro {
		a1, b1 := a+increment, b+increment
		a, b = a1+increment, b1+increment
		first, second := mix(a1), mix(a)
		return xoshiro{first, mix(b1 ^ first), second, mix(b ^ second)}
	}
	for lane := range laneCount {
		r.lanes.set(lane, next())
	}
	r.side = next()
	r.ahead = 0
}

// mix is the output function of SplitMix64.
func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Uint32 returns the next word.
func (r *Rand) Uint32() uint32 {
	if r.ahead == 0 {
		r.refill()
	}
	r.ahead++
	return r.words[(r.ahead-1)&(bufferWords-1)]
}

// Uint64 returns the next two words, the first as the low half.
// If r is nil, it returns [rand.Uint64].
func (r *Rand) Uint64() uint64 {
	if r == nil {
		return rand.Uint64()
	}
	if i := uint(bufferWords + r.ahead); i < bufferWords-1 {
		r.ahead += 2
		return uint64(r.words[i]) | uint64(r.words[i+1])<<32
	}
	low := r.Uint32()
	return uint64(low) | uint64(r.Uint32())<<32
}

// peek returns up to n of the next words, and at least one, without consuming them.
func (r *Rand) peek(n int) []uint32 {
	if r.ahead == 0 {
		r.refill()
	}
	return r.words[bufferWords+r.ahead:][:min(n, -r.ahead)]
}

func (r *Rand) refill() {
	r.seedIfZero()
	generate(&r.lanes, &r.words)
	r.ahead = -bufferWords
}

// refillAndGuess makes buffer after buffer of words, as many as dst has room for,
// and guesses their items from c. It stops after a buffer that has marks. That
// last buffer is left unread, and sure is the number of draws before it.
// r's buffer must be empty.
func (r *Rand) refillAndGuess(c *cells, dst simd.Ints, m *simd.Marks) (sure int) {
	r.seedIfZero()
	r.ahead = -bufferWords
	return generateAndGuess(c, &r.lanes, &r.words, dst, min(dst.Len, kernel.LongestCall)/bufferWords, m)
}

func (r *Rand) seedIfZero() {
	if r.side[0] == 0 && r.side == (xoshiro{}) {
		r.seedFirst()
	}
}

func (r *Rand) seedFirst() {
	if r.fresh {
		r.Seed(rand.Uint64(), rand.Uint64())
	} else {
		r.Seed(0, 0)
	}
}

// A xoshiro is the state of one xoshiro256++ generator (Blackman and Vigna).
type xoshiro [4]uint64

func (x *xoshiro) Uint64() (out uint64) {
	out, x[0], x[1], x[2], x[3] = step(x[0], x[1], x[2], x[3])
	return out
}

// step returns a generator's output and its next state.
func step(s0, s1, s2, s3 uint64) (out, t0, t1, t2, t3 uint64) {
	out = bits.RotateLeft64(s0+s3, 23) + s0
	s2 ^= s0
	s3 ^= s1
	return out, s0 ^ s3, s1 ^ s2, s2 ^ s1<<17, bits.RotateLeft64(s3, 45)
}

// previous undoes one step.
func (x xoshiro) previous() xoshiro {
	s3 := bits.RotateLeft64(x[3], -45)
	s0 := x[0] ^ s3
	y := x[1] ^ x[2] // s1 ^ s1<<17
	s1 := y ^ y<<17 ^ y<<34 ^ y<<51
	return xoshiro{s0, s1, x[1] ^ s1 ^ s0, s3 ^ s1}
}

// lanes holds eight generators the way vector registers want them: all the
// first state words, then all the second, and so on.
type lanes [4][laneCount]uint64

func (l *lanes) get(lane int) xoshiro {
	return xoshiro{l[0][lane], l[1][lane], l[2][lane], l[3][lane]}
}

func (l *lanes) set(lane int, x xoshiro) {
	l[0][lane], l[1][lane], l[2][lane], l[3][lane] = x[0], x[1], x[2], x[3]
}
