package alias

import "github.com/alias/alias/internal/simd"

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
func (k *Keys) key() uint64 { return simd.Encrypt(simd.Encrypt(k.Seed, k.Stream), k.Tick) }

// firstWord returns the word of the first id, for a draw that needs no batch.
func (k *Keys) firstWord() uint32 { return uint32(simd.Encrypt(k.key(), k.IDs[0])) }
