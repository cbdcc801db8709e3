package alias

import (
	"unsafe"

	"github.com/alias/alias/internal/simd"
)

// Keys is a [Source] in which element i's randomness depends on Seed, Stream, Tick
// and IDs[i], and on nothing else. So an entity's draw does not change with the
// other members of the batch, their order, or the worker that makes it. Keys has
// no state to save or roll back, and many goroutines may use one at once.
//
// The same four numbers always give the same word. So give each decision that an
// entity makes in a tick its own Stream, or its decisions will be correlated.
//
// A keyed draw is not sticky. If the weights change, many ids draw another item,
// even those whose own item kept its weight: adding a 51st server to 50 moves half
// the users if the weights are equal, and more if they vary. To keep users on
// their servers, use weighted rendezvous hashing, which moves only the new
// server's share.
//
// Like a [Rand], Keys is not for secrets.
type Keys struct {
	Seed, Stream, Tick uint64
	IDs                []uint64 // one for each element of the batch
}

// IDs converts a slice of your own id type for use as the IDs of [Keys]. It copies
// nothing: the result shares the memory of entities.
func IDs[E ~uint64](entities []E) []uint64 {
	return unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(entities))), len(entities))
}

// key hashes Seed, Stream and Tick. For one seed and stream, no two ticks share a key.
func (k *Keys) key() uint64 { return simd.Encrypt(simd.Encrypt(k.Seed, k.Stream), k.Tick) }

// firstWord returns the word of the first id, for a draw that needs no batch.
func (k *Keys) firstWord() uint32 { return uint32(simd.Encrypt(k.key(), k.IDs[0])) }
