package main

import (
	"syscall"

	"github.com/alias/alias/internal/memory"
)

// The longest roll's drops take a block of 240 MB. Under ulimit -v that may not be
// there, as the runtime and the C library reserve over a gigabyte for themselves.
func init() {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) == nil && limit.Cur < 4<<30 {
		memory.MaxDrops = 250_000
	}
}
