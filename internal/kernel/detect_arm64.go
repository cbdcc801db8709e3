//go:build !purego

package kernel

// Go requires NEON of every arm64 CPU.
func init() { Available, Active = append(Available, NEON), NEON }
