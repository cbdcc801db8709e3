package alias

func detectVector() (name string, prefetchFrom int) { return "", 0 }

func generateVector(*lanes, *[bufferWords]uint32) { panic("alias: no vector kernel") }

func pickVector(*Table, []uint32, []int, *marks) bool { panic("alias: no vector kernel") }
