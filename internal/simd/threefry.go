package simd

import (
	"math/bits"

	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// Encrypt encrypts one block with Threefry-2x32-20 (Salmon and others, "Parallel
// random numbers: as easy as 1, 2, 3", 2011). In a key or a block, the first of the
// two words is the low half.
func Encrypt(key, block uint64) uint64 {
	a, b, c := keyWords(key)
	x, y := uint32(block), uint32(block>>32)
	x, y = fourRounds(x+a, y+b, 13, 15, 26, 6)
	x, y = fourRounds(x+b, y+(c+counts[1]), 17, 29, 16, 24)
	x, y = fourRounds(x+c, y+(a+counts[2]), 13, 15, 26, 6)
	x, y = fourRounds(x+a, y+(b+counts[3]), 17, 29, 16, 24)
	x, y = fourRounds(x+b, y+(c+counts[4]), 13, 15, 26, 6)
	return uint64(x+c) | uint64(y+(a+counts[5]))<<32
}

// counts are variables, since the compiler would carry a constant along through the
// sums of later rounds, which makes each half as slow again.
var counts = [6]uint32{0, 1, 2, 3, 4, 5}

func keyWords(key uint64) (a, b, c uint32) {
	const parity = 0x1BD11BDA
	a, b = uint32(key), uint32(key>>32)
	return a, b, a ^ b ^ parity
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

// A schedule is the six pairs that Encrypt adds to a block, for the assembly to read.
type schedule [6][2]uint32

// EncryptIDs sets each word to the first half of its id's ciphertext.
func EncryptIDs(key uint64, words []uint32, ids []uint64) {
	ids = ids[:len(words)]
	done := 0
	if kernel.HasVector() && len(words) >= 4 { // the latency of a vector is that of a few in Go
		done = encryptVector(key, words, ids)
	}
	for i := done; i < len(words); i++ {
		words[i] = uint32(Encrypt(key, ids[i]))
	}
}

func encryptVector(key uint64, words []uint32, ids []uint64) (done int) {
	race.Read(ids)
	a, b, c := keyWords(key)
	k := &schedule{{a, b}, {b, c + 1}, {c, a + 2}, {a, b + 3}, {b, c + 4}, {c, a + 5}}
	if kernel.AMD64 && kernel.HasAVX512() {
		done = len(words)
		encryptAVX512(k, words, &ids[0])
	} else if kernel.AMD64 {
		if done = len(words) &^ 31; done > 0 {
			encryptAVX2(k, words[:done], &ids[0])
		}
		if from := min(done, len(words)-4); len(words)-done > 1 {
			done = len(words)
			encryptFewAVX2(k, words[from:], &ids[from])
		}
	} else if kernel.ARM64 && len(words) >= 16 {
		done = len(words) &^ 15
		encryptNEON(k, words[:done], &ids[0])
	}
	return done
}

//go:noescape
func encryptAVX512(key *schedule, words []uint32, ids *uint64)

//go:noescape
func encryptAVX2(key *schedule, words []uint32, ids *uint64)

// encryptFewAVX2 takes any number of words from 4 on.
//
//go:noescape
func encryptFewAVX2(key *schedule, words []uint32, ids *uint64)

//go:noescape
func encryptNEON(key *schedule, words []uint32, ids *uint64)
