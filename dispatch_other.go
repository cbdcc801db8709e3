//go:build purego || !(amd64 || arm64)

package alias

import "github.com/alias/alias/internal/kernel"

// This build has no assembly, so every step is left to the portable kernel.

func detectVector() (vector []kernel.ID, prefetchFrom int) { return nil, 0 }

func hasPickFew(int) bool                      { return false }
func pickFewVector(*cells, []uint32, ints) int { panic("unreachable") }

func generateAndPickVector(*cells, *lanes, *chunk, ints, int, *marks) (int, bool) { return 0, false }

func generateVector(*lanes, *chunk) bool                              { return false }
func encryptVector(*threefry, []uint32, []uint64) int                 { return 0 }
func toUniformVector([]float32, []uint32) int                         { return 0 }
func pickTableVector(*cells, []uint32, ints, *marks) int              { return 0 }
func pickBankVector(*cells, []span, ints, []uint32, ints, *marks) int { return 0 }
func loadVector([]uint32, ints, uint32) int                           { return 0 }
func storeVector(ints, []uint32) int                                  { return 0 }
func packVector([]uint32, []float32, []int32, uint32) int             { return 0 }

func pickRowsVector(*float32, int, int, []uint32, *chunk, *marks) int       { return 0 }
func sumBlocksVector(*float64, []float32) bool                              { panic("unreachable") }
func shortenVector([]float32, []float64) int                                { return 0 }
func maskRowsVector(*float32, int, *float32, *span, []uint32, *uint64) bool { return false }
func subtractPeaksVector(*float32, []float32, int, float32) (float32, bool) { return 0, false }
func exponentiateVector([]float32, float32) bool                            { return false }
