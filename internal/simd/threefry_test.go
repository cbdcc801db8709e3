package simd

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/alias/alias/internal/reference"
)

// The answers are Random123's.
func TestThreefryKnownAnswers(t *testing.T) {
	for _, encrypt := range []func(key, block uint64) uint64{Encrypt, reference.Threefry} {
		assert.Equal(t, uint64(0x99ba4efe_6b200159), encrypt(0, 0))
		assert.Equal(t, uint64(0xbb002be7_1cb996fc), encrypt(math.MaxUint64, math.MaxUint64))
	}
}
