package alias

import (
	"unsafe"

	"github.com/alias/alias/internal/simd"
)

// Keys is a [Source] in which element i's randomness depends on Seed, Stream,
// Tick and IDs[i], and on nothing else. An entity therefore decides the same
// whoever else is in the batch, in whatever order, on whichever worker. Keys
// has no state to save or roll back, and many goroutines may use one at once.
//
// The same four numbers always give the same word. So give each decision that
// an entity makes in a tick its own Stream, or the two will go together.
//
// A keyed draw is not sticky. If the weights change, many ids draw another item,
// even those whose own item kept its weight: adding a 51st server to 50 equal ones
// moves about half the users or more. To keep users on their servers, use
// rendezvous hashing.
//
// Like a [Rand], Keys is not for secrets.
type Keys struct {
	Seed, Stream, Tick uint64
	IDs                []uint64 // as long as dst
}

// IDs returns entities as the IDs of [Keys]. It copies nothing: the result is the same memory.
func IDs[E ~uint64](entities []E) []uint64 {
	return unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(entities))), len(entities))
}

// key hashes Seed, Stream and Tick. For one seed and stream, no two ticks share a key.
func (k *Keys) key() uint64 { return simd.Encrypt(simd.Encrypt(k.Seed, k.Stream), k.Tick) }

// firstWord returns the word of the first id, for a draw that needs no batch.
func (k *Keys) firstWord() uint32 { return uint32(simd.Encrypt(k.key(), k.IDs[0])) }
