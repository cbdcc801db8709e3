//go:build linux || darwin

package kerneltest

import (
	"os"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// Guarded returns at least n elements between two pages that fault when touched.
func Guarded[E any](t *testing.T, n int) []E {
	page, size := os.Getpagesize(), int(unsafe.Sizeof(*new(E)))
	inner := (n*size/page + 1) * page
	memory, err := unix.Mmap(-1, 0, inner+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, unix.Munmap(memory)) })
	require.NoError(t, unix.Mprotect(memory[page:page+inner], unix.PROT_READ|unix.PROT_WRITE))
	return unsafe.Slice((*E)(unsafe.Pointer(&memory[page])), inner/size)
}

// Against returns the first n elements of memory, or the last.
func Against[E any](memory []E, n int, atEnd bool) []E {
	if atEnd {
		return memory[len(memory)-n:]
	}
	return memory[:n:n]
}

// Moved returns a copy of s that starts or ends at a page that faults when touched.
func Moved[E any](t *testing.T, s []E, atEnd bool) []E {
	to := Against(Guarded[E](t, len(s)), len(s), atEnd)
	copy(to, s)
	return to
}
