//go:build !linux

package kernel

// AskForHugePages does nothing but on Linux.
func AskForHugePages([]uint32) {}
