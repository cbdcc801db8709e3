package loot

import (
	cryptorand "crypto/rand"
	"math/rand/v2"
	"sync"

	"github.com/alias/alias"
)

// orSystem returns src, or the system's source in place of a nil one.
func orSystem(src rand.Source) rand.Source {
	if isNil(src) {
		return systemSource{}
	}
	return src
}

func isNil(src rand.Source) bool {
	fast, isRand := src.(*alias.Rand)
	return src == nil || isRand && fast == nil
}

// systemSource is unpredictable, and any number of goroutines may share it. The
// functions of math/rand/v2 would not do: they promise no particular generator.
type systemSource struct{}

var systemGenerators = sync.Pool{New: func() any {
	var seed [32]byte
	_, _ = cryptorand.Read(seed[:]) // never fails
	return rand.NewChaCha8(seed)
}}

func (systemSource) Uint64() uint64 {
	generator := systemGenerators.Get().(*rand.ChaCha8)
	defer systemGenerators.Put(generator)
	return generator.Uint64()
}
