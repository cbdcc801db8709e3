// Graph sends 100,000 travellers on a random walk over weighted roads, and then
// closes one. It also samples a few different neighbours of each place, as a graph
// neural network does. The graph is in compressed sparse row form, which NewBankRows
// takes as it is, for five nodes or for millions.
package main

import (
	"fmt"
	"log"

	"github.com/alias/alias"
)

const (
	village = iota
	market
	forest
	castle
	swamp
)

// The roads out of a place are those from offsets[place] up to offsets[place+1].
// None leaves the swamp.
var (
	places  = []string{"village", "market", "forest", "castle", "swamp"}
	offsets = []int32{0, 2, 5, 8, 9, 9}
	targets = []int32{market, forest, village, forest, castle, village, castle, swamp, market}
	weights = []float32{3, 1, 2, 1, 4, 1, 1, 2, 1}
)

func main() {
	bank, err := alias.NewBankRows(weights, offsets)
	if err != nil {
		log.Fatal(err)
	}
	r := alias.NewRand(1)
	report("open", walk(r, bank))

	// Only the market's table is built again, with no weight on its road to the castle.
	closed, err := alias.New([]float32{2, 1, 0})
	if err != nil {
		log.Fatal(err)
	}
	builder := alias.NewBankBuilder(bank)
	if err := builder.Replace(market, closed); err != nil {
		log.Fatal(err)
	}
	report("closed", walk(r, builder.Bank()))

	nodes := []int32{village, market, forest, castle, swamp}
	for i, sample := range neighbours(r, bank, nodes, 2) {
		fmt.Printf("near the %s: %v\n", places[nodes[i]], sample)
	}
}

// neighbours names k different neighbours of each node, or all of them if it has fewer.
// The heavier a road, the likelier it is to be among them.
func neighbours(r *alias.Rand, bank *alias.Bank, nodes []int32, k int) [][]string {
	roads := make([]int32, k*len(nodes))
	alias.FillDistinct(r, roads, k, bank, nodes)

	names := make([][]string, len(nodes))
	for i, node := range nodes {
		for _, road := range roads[i*k:][:k] {
			if road >= 0 {
				names[i] = append(names[i], places[targets[offsets[node]+road]])
			}
		}
	}
	return names
}

// walk returns where the travellers are after 100 steps.
func walk(r *alias.Rand, bank *alias.Bank) []int32 {
	at := make([]int32, 100_000)
	roads := make([]int32, len(at))
	for range 100 {
		alias.FillBank(r, roads, bank, at)
		for i, road := range roads {
			if road < 0 { // a dead end
				at[i] = village
			} else {
				at[i] = targets[offsets[at[i]]+road]
			}
		}
	}
	return at
}

func report(title string, at []int32) {
	counts := make([]int, len(places))
	for _, place := range at {
		counts[place]++
	}
	fmt.Printf("%-7s", title+":")
	for place, count := range counts {
		fmt.Printf(" %s %.0f%%", places[place], 100*float64(count)/float64(len(at)))
	}
	fmt.Println()
}
