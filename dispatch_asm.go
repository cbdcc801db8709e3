//go:build (amd64 || arm64) && !purego

package alias

//go:noescape
func generateVector(l *lanes, words *[bufferWords]uint32)

// pickVector needs len(words) to be a positive multiple of vectorDraws, at most
// bufferWords, and as much room at dst.
//
//go:noescape
func pickVector(t *Table, words []uint32, dst *int, m *marks, prefetch bool) (marked bool)

// pickBankVector is like pickVector. If an index is out of range, it writes nothing.
//
//go:noescape
func pickBankVector(b *Bank, words []uint32, dst, which *int, m *marks, prefetch bool) (marked, inRange bool)
