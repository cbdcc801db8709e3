// Package rig reaches into an [alias.Rand], for this module's fuzzers and
// benchmarks. It keeps hooks for them out of package alias.
package rig

import (
	"reflect"
	"unsafe"

	"github.com/alias/alias"
)

const bufferWords = 256

var (
	wordsOffset = offset[[bufferWords]uint32]("words")
	aheadOffset = offset[int]("ahead")
)

func offset[T any](name string) uintptr {
	field, _ := reflect.TypeFor[alias.Rand]().FieldByName(name)
	if field.Type != reflect.TypeFor[T]() {
		panic("rig: alias.Rand's field " + name + " has changed")
	}
	return field.Offset
}

// ahead is minus the number of unread words, which end r's buffer.
func ahead(r *alias.Rand) *int { return (*int)(unsafe.Add(unsafe.Pointer(r), aheadOffset)) }

// Inject makes words, at most 256 of them, the next that r yields. r must have been seeded.
func Inject(r *alias.Rand, words []uint32) {
	buffer := (*[bufferWords]uint32)(unsafe.Add(unsafe.Pointer(r), wordsOffset))
	*ahead(r) = -copy(buffer[bufferWords-len(words):], words)
}

// Skip generates n words of r, and discards them.
func Skip(r *alias.Rand, n int) {
	for ahead := ahead(r); n > 0; {
		r.Uint32() // refills the buffer if it is empty
		skipped := min(n-1, -*ahead)
		*ahead += skipped
		n -= 1 + skipped
	}
}
