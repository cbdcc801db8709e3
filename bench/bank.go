package main

import (
	oldrand "math/rand"
	"slices"
	"time"

	encryptio "github.com/encryptio/alias"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/timing"
	"github.com/alias/alias/internal/workload"
)

func init() {
	register(suite{"bank", "draw", []contest{
		{name: "64 tables", slice: 5 * time.Millisecond, rivals: func() []timing.Case { return crowd(64) }},
		{name: "1e6 tables", slice: timing.Settling(1e7), rivals: func() []timing.Case { return crowd(1e6) }},
	}})
	register(suite{"layered", "draw", []contest{{"1e7 items in 1e3 classes", timing.Settling(1e7), layered}}})
}

// crowd makes 100,000 draws, each from one of many tables of 4 to 16 items.
func crowd(count int) []timing.Case {
	choice := newPCG()
	tables, peers := make([]*alias.Table, count), make([]*encryptio.Alias, count)
	for i, weights := range workload.SmallTables(count, 4, uniform.weights) {
		tables[i], peers[i] = must(alias.New(weights)), must(encryptio.New(weights))
	}
	which, dst := make([]int, 100_000), make([]int, 100_000)
	for i := range which {
		which[i] = choice.IntN(count)
	}
	bank, r, old := must(alias.NewBank(tables...)), alias.NewRand(1), oldrand.New(oldrand.NewSource(1))
	return []timing.Case{
		{Name: "Bank", Ops: len(dst), Run: func() { bank.Fill(r, dst, which) }},
		{Name: singleDraws.name, Ops: len(dst), Run: func() {
			for i, table := range which {
				dst[i] = tables[table].Sample(r)
			}
		}},
		{Name: encryptioPeer.name, Ops: len(dst), Run: func() {
			for i, table := range which {
				dst[i] = int(peers[table].Gen(old))
			}
		}},
	}
}

// layered draws a class and then an item of it, against one flat table. The
// classes' weights follow Zipf's law, so the popular ones stay in the cache.
func layered() []timing.Case {
	const classCount, classSize = 1000, 10_000
	classWeights := families[1].weights(classCount, 1)
	weights := uniform.weights(classCount*classSize, 1)
	var tables []*alias.Table
	totals := make([]float64, classCount)
	for members := range slices.Chunk(weights, classSize) {
		class := len(tables)
		for i := range members {
			members[i] *= classWeights[class]
			totals[class] += members[i]
		}
		tables = append(tables, must(alias.New(members)))
	}
	classes, bank, r := must(alias.New(totals)), must(alias.NewBank(tables...)), alias.NewRand(1)
	class, dst := make([]int, batch), make([]int, batch)
	return []timing.Case{
		{Name: "Table, then Bank", Ops: batch, Run: func() {
			classes.Fill(r, class)
			bank.Fill(r, dst, class)
			for i := range dst {
				dst[i] += class[i] * classSize
			}
		}},
		sampler{"one flat Table", batchDraws.prepare}.filling(weights, dst),
	}
}
