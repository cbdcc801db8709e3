package alias

import "math/bits"

// Keys is a [Source] in which element i's randomness depends on Seed, Stream,
// Tick and IDs[i], and on nothing else. An entity therefore decides the same
// whoever else is in the batch, in whatever order, on whichever worker. Keys
// has no state to save or roll back, and many goroutines may use one at once.
//
// The same four numbers always give the same word. So give each decision that
// an entity makes in a tick its own Stream, or the two will go together.
//
// Like a [Rand], Keys is not for secrets.
type Keys struct {
	Seed, Stream, Tick uint64
	IDs                []uint64 // as long as dst
}

// key hashes Seed, Stream and Tick. For one seed and stream, no two ticks share a key.
func (k *Keys) key() threefry {
	return newThreefry(threefryOnce(threefryOnce(k.Seed, k.Stream), k.Tick))
}

// A threefry is a key of the block cipher Threefry-2x32-20 (Salmon and others,
// "Parallel random numbers: as easy as 1, 2, 3", 2011), as the six pairs that
// are added to the block: one at the start, and one after every four rounds.
// In a 64-bit key or block, the first of the two words is the low half.
type threefry [6][2]uint32

func newThreefry(key uint64) threefry {
	const parity = 0x1BD11BDA
	a, b := uint32(key), uint32(key>>32)
	c := a ^ b ^ parity
	return threefry{{a, b}, {b, c + 1}, {c, a + 2}, {a, b + 3}, {b, c + 4}, {c, a + 5}}
}

func threefryOnce(key, block uint64) uint64 {
	k := newThreefry(key)
	return k.encrypt(block)
}

func (k *threefry) encrypt(block uint64) uint64 {
	x, y := uint32(block), uint32(block>>32)
	x, y = fourRounds(x+k[0][0], y+k[0][1], 13, 15, 26, 6)
	x, y = fourRounds(x+k[1][0], y+k[1][1], 17, 29, 16, 24)
	x, y = fourRounds(x+k[2][0], y+k[2][1], 13, 15, 26, 6)
	x, y = fourRounds(x+k[3][0], y+k[3][1], 17, 29, 16, 24)
	x, y = fourRounds(x+k[4][0], y+k[4][1], 13, 15, 26, 6)
	return uint64(x+k[5][0]) | uint64(y+k[5][1])<<32
}

func fourRounds(x, y uint32, a, b, c, d int) (uint32, uint32) {
	x += y
	y = bits.RotateLeft32(y, a) ^ x
	x += y
	y = bits.RotateLeft32(y, b) ^ x
	x += y
	y = bits.RotateLeft32(y, c) ^ x
	x += y
	return x, bits.RotateLeft32(y, d) ^ x
}
