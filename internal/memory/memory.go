// Package memory lets the command refuse a roll that its process cannot hold,
// since Go cannot recover from a failed allocation.
package memory

import "math"

// MaxDrops bounds the drops of one roll, where copies of an item do not stack. It is
// set before any roll, and only by the command: a roll that passes it fails, and may
// leave its state half changed.
var MaxDrops int64 = math.MaxInt64
