package main

import (
	"math"
	oldrand "math/rand"
	"math/rand/v2"

	encryptio "github.com/encryptio/alias"
	"github.com/mroth/weightedrand/v3"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/baseline"
	"github.com/alias/alias/internal/timing"
)

const ours = "alias"

// A sampler prepares to fill batches with draws from weights.
type sampler struct {
	name    string
	prepare func(weights []float64) (fill func(dst []int))
}

func (s sampler) filling(weights []float64, dst []int) timing.Case {
	fill := s.prepare(weights)
	return timing.Case{Name: s.name, Ops: len(dst), Run: func() { fill(dst) }}
}

func newPCG() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

var (
	batchDraws = sampler{ours, func(weights []float64) func([]int) {
		return must(alias.New(weights)).Sampler(1).SampleBatch
	}}

	singleDraws = sampler{"loop of Sample", func(weights []float64) func([]int) {
		t, r := must(alias.New(weights)), alias.NewRand(1)
		return func(dst []int) {
			for i := range dst {
				dst[i] = t.Sample(r)
			}
		}
	}}

	tunedScalar = sampler{"tuned scalar", func(weights []float64) func([]int) {
		return baseline.NewScalar(must(alias.New(weights))).Fill
	}}

	encryptioPeer = sampler{"encryptio", func(weights []float64) func([]int) {
		t, r := must(encryptio.New(weights)), oldrand.New(oldrand.NewSource(1))
		return func(dst []int) {
			for i := range dst {
				dst[i] = int(t.Gen(r))
			}
		}
	}}

	weightedrandPeer = sampler{"weightedrand", func(weights []float64) func([]int) {
		choices := make([]weightedrand.Choice[int, int64], len(weights))
		for i, w := range weights {
			choices[i] = weightedrand.NewChoice(i, int64(math.Ceil(w*1e9))) // it takes only integers
		}
		c, r := must(weightedrand.NewChooser(choices...)), newPCG()
		return func(dst []int) {
			for i := range dst {
				dst[i] = c.PickWith(r)
			}
		}
	}}

	gonumPeer = sampler{"gonum", func(weights []float64) func([]int) {
		c := distuv.NewCategorical(weights, rand.NewPCG(1, 2))
		return func(dst []int) {
			for i := range dst {
				dst[i] = int(c.Rand())
			}
		}
	}}
)
