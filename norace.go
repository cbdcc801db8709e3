//go:build !race

package alias

func raceRead[E int | uint32]([]E) {}

func raceWrite([]int) {}
