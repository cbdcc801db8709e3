package simd

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/alias/alias/internal/kerneltest"
	"github.com/alias/alias/internal/reference"
)

func TestEncryptIDsIsEncrypt(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(1, 1))
		for n := range 100 {
			key, ids, got, want := r.Uint64(), make([]uint64, n), make([]uint32, n+1), make([]uint32, n+1)
			for i := range ids {
				ids[i] = r.Uint64()
				want[i] = uint32(reference.Threefry(key, ids[i]))
			}
			EncryptIDs(key, got[:n], ids)
			assert.Equal(t, want, got)
		}
	})
}

// The answers are Random123's.
func TestThreefryKnownAnswers(t *testing.T) {
	for _, encrypt := range []func(key, block uint64) uint64{Encrypt, reference.Threefry} {
		assert.Equal(t, uint64(0x99ba4efe_6b200159), encrypt(0, 0))
		assert.Equal(t, uint64(0xbb002be7_1cb996fc), encrypt(math.MaxUint64, math.MaxUint64))
	}
}
