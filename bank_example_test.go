package alias_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/alias/alias"
)

func ExampleNewBankRows() {
	// Node 0 has three edges, node 1 has none, and node 2 has two.
	weights := []float32{6, 3, 1, 1, 4}
	offsets := []int32{0, 3, 3, 5}
	bank, err := alias.NewBankRows(weights, offsets)
	if err != nil {
		log.Fatal(err)
	}
	r := alias.NewRand(1)
	for node := range bank.Len() {
		fmt.Println("node", node, "takes edge", bank.Sample(r, node))
	}

	weights[4] = -4
	_, err = alias.NewBankRows(weights, offsets)
	fmt.Println(err)
	// Output:
	// node 0 takes edge 0
	// node 1 takes edge -1
	// node 2 takes edge 1
	// alias: weight -4 in row 2, column 1: weights must be finite and not negative
}

func ExampleBank_Table() {
	bank, _ := alias.NewBankRows([]int{6, 3, 1, 0, 0}, []int{0, 3, 5})
	fmt.Printf("%.2f\n", bank.Table(0).Probabilities())
	fmt.Println(bank.Table(1) == nil)
	// Output:
	// [0.60 0.30 0.10]
	// true
}

func ExampleBankBuilder() {
	regions, _ := alias.NewBankRows([]int{9, 1, 5, 5}, []int{0, 2, 4})
	builder := alias.NewBankBuilder(regions)

	// Replace copies the table, so one Builder can serve every call.
	var tables alias.Builder[int]
	winter, _ := tables.Build([]int{1, 1, 8})
	if err := builder.Replace(1, winter); err != nil {
		log.Fatal(err)
	}

	fmt.Printf("%.1f\n", builder.Bank().Table(1).Probabilities())
	fmt.Printf("%.1f\n", regions.Table(1).Probabilities())
	// Output:
	// [0.1 0.1 0.8]
	// [0.5 0.5]
}

func Example_saving() {
	type saveGame struct {
		Drops *alias.Sampler
		Moves *alias.Bank
	}
	table, _ := alias.New([]int{4, 3, 2, 1})
	moves, _ := alias.NewBank(table, table)
	game := saveGame{table.Sampler(1), moves}
	game.Drops.Sample()

	data, err := json.Marshal(game)
	if err != nil {
		log.Fatal(err)
	}
	var loaded saveGame
	if err := json.Unmarshal(data, &loaded); err != nil {
		log.Fatal(err)
	}

	for _, g := range []saveGame{game, loaded} {
		drops := make([]int, 8)
		g.Drops.SampleBatch(drops)
		fmt.Println(drops, g.Moves.Len())
	}
	// Output:
	// [2 1 0 1 0 1 0 0] 2
	// [2 1 0 1 0 1 0 0] 2
}
