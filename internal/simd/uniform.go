package simd

import (
	"github.com/alias/alias/internal/kernel"
	"github.com/alias/alias/internal/race"
)

// wordStep is the unit of a word's top 24 bits. The assembly reads it.
var wordStep float32 = 0x1p-24

// ToUniform turns words into floats in [0,1).
func ToUniform(dst []float32, words []uint32) {
	dst = dst[:len(words)]
	race.Write(dst)
	done := 0
	if kernel.AMD64 && kernel.HasAVX512() {
		if done = IntsOf(dst).Maskable(len(words)); done > 0 {
			toUniformAVX512(&dst[0], words[:done])
		}
	} else if kernel.AMD64 && kernel.HasVector() && len(words) >= 8 {
		done = len(words) &^ 7
		toUniformAVX2(&dst[0], words[:done])
	} else if kernel.ARM64 && kernel.HasVector() && len(words) >= 8 {
		done = len(words) &^ 7
		toUniformNEON(&dst[0], words[:done])
	}
	for i := done; i < len(words); i++ {
		dst[i] = float32(words[i]>>8) * wordStep
	}
}

//go:noescape
func toUniformAVX512(dst *float32, words []uint32)

//go:noescape
func toUniformAVX2(dst *float32, words []uint32)

//go:noescape
func toUniformNEON(dst *float32, words []uint32)
