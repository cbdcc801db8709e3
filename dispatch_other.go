//go:build purego || !(amd64 || arm64)

package alias

const noVector = "alias: this build has no assembly kernel"

func detectVector() (name string, prefetchFrom int) { return "", 0 }

func generateVector(*lanes, *[bufferWords]uint32) { panic(noVector) }

func pickVector(*Table, []uint32, *int, *marks, bool) bool { panic(noVector) }

func pickBankVector(*Bank, []uint32, *int, *int, *marks, bool) (marked, inRange bool) {
	panic(noVector)
}
