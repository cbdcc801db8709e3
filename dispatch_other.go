//go:build purego || !(amd64 || arm64)

package alias

import "github.com/alias/alias/internal/kernel"

const noVector = "alias: this build has no assembly kernel"

func detectVector() (vector []kernel.ID, prefetchFrom int) { return nil, 0 }

func generateVector(*lanes, *[bufferWords]uint32) { panic(noVector) }

func pickVector(*Table, []uint32, *int, *marks, bool) bool { panic(noVector) }

func pickBankVector(*Bank, []uint32, *int, *int, *marks, bool) (marked, inRange bool) {
	panic(noVector)
}

func packBulk([]uint32, []float32, []int32, uint32) (done int) { return 0 }
