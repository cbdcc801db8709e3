package kernel

import (
	"os"
	"strings"
	"syscall"
	"unsafe"
)

const (
	hugePage = 2 << 20

	// hugeFrom is twice the bytes that a TLB of 2,048 small pages reaches.
	hugeFrom = 16 << 20
)

// AskForHugePages asks Linux to back a large array with huge pages, so that reads at
// random miss the TLB less. The array must be all zeros. It heeds the runtime's own
// switch, GODEBUG=disablethp=1.
func AskForHugePages(zeros []uint32) {
	if len(zeros) < hugeFrom/4 || strings.Contains(os.Getenv("GODEBUG"), "disablethp=1") {
		return
	}
	start := unsafe.Pointer(&zeros[0])
	memory := unsafe.Slice((*byte)(start), 4*len(zeros))[-uintptr(start)%hugePage:]
	memory = memory[:len(memory)&^(hugePage-1)]
	// Memory that the heap has used before has small pages already. Once they are
	// dropped, it still reads as zeros. A refusal of either call only costs time.
	if syscall.Madvise(memory, syscall.MADV_HUGEPAGE) == nil {
		_ = syscall.Madvise(memory, syscall.MADV_DONTNEED)
	}
}
