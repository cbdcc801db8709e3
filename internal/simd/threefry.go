package simd

import (
	"math/bits"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// A Threefry is a key of the block cipher Threefry-2x32-20 (Salmon and others,
// "Parallel random numbers: as easy as 1, 2, 3", 2011), as the six pairs that
// are added to the block: one at the start, and one after every four rounds.
// In a 64-bit key or block, the first of the two words is the low half.
type Threefry [6][2]uint32

// NewThreefry expands a key.
func NewThreefry(key uint64) Threefry {
	const parity = 0x1BD11BDA
	a, b := uint32(key), uint32(key>>32)
	c := a ^ b ^ parity
	return Threefry{{a, b}, {b, c + 1}, {c, a + 2}, {a, b + 3}, {b, c + 4}, {c, a + 5}}
}

// Encrypt encrypts one block with a key that is used once.
func Encrypt(key, block uint64) uint64 {
	k := NewThreefry(key)
	return k.Encrypt(block)
}

// Encrypt encrypts one block.
func (k *Threefry) Encrypt(block uint64) uint64 {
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

// Words sets each word to the first half of its id's ciphertext.
func (k *Threefry) Words(words []uint32, ids []uint64) {
	ids = ids[:len(words)]
	race.Read(ids)
	done := 0
	if kernel.AMD64 && kernel.HasAVX512() && len(words) >= 4 { // the latency is that of a few in Go
		done = len(words)
		encryptAVX512(k, words, &ids[0])
	} else if kernel.AMD64 && kernel.HasVector() && len(words) >= 32 {
		done = len(words) &^ 31
		encryptAVX2(k, words[:done], &ids[0])
	} else if kernel.ARM64 && kernel.HasVector() && len(words) >= 16 {
		done = len(words) &^ 15
		encryptNEON(k, words[:done], &ids[0])
	}
	for i := done; i < len(words); i++ {
		words[i] = uint32(k.Encrypt(ids[i]))
	}
}

//go:noescape
func encryptAVX512(key *Threefry, words []uint32, ids *uint64)

//go:noescape
func encryptAVX2(key *Threefry, words []uint32, ids *uint64)

//go:noescape
func encryptNEON(key *Threefry, words []uint32, ids *uint64)
