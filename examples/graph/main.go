// Graph sends 100,000 travellers on a random walk over weighted roads, and then
// closes one. The graph is in compressed sparse row form, which NewBankRows takes
// as it is, for five nodes or for millions.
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
