//go:build cpeers

package main

import "github.com/alias/alias/bench/cpeers"

func init() {
	register(suite{"native", "draw", overSizes(families[:1], batchDraws, sampler{"Abseil", cpeers.Abseil}, sampler{"GSL", cpeers.GSL})})
}
