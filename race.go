//go:build race

package alias

import (
	"runtime"
	"unsafe"
)

// The race detector cannot see into assembly, so its callers report for it.

func raceRead[E int | uint32](s []E) {
	runtime.RaceReadRange(unsafe.Pointer(unsafe.SliceData(s)), len(s)*int(unsafe.Sizeof(s[0])))
}

func raceWrite(s []int) {
	runtime.RaceWriteRange(unsafe.Pointer(unsafe.SliceData(s)), len(s)*int(unsafe.Sizeof(s[0])))
}
