package alias_test

import (
	"fmt"
	"log"
	"math"

	"github.com/alias/alias"
)

func ExampleKeys() {
	actions, _ := alias.New([]int{5, 3, 2})
	keys := alias.Keys{Seed: 1, Tick: 900, IDs: []uint64{11, 12, 13, 14, 15, 16}}
	dst := make([]int, 6)
	alias.FillTable(keys, dst, actions)
	fmt.Println(dst)

	// With NPC 11 gone, the others decide as they did.
	keys.IDs = keys.IDs[1:]
	alias.FillTable(keys, dst[:5], actions)
	fmt.Println(dst[:5])
	// Output:
	// [1 2 2 0 0 0]
	// [2 2 0 0 0]
}

func ExampleFillTable() {
	type Tile uint8
	terrain, _ := alias.New([]int{6, 3, 1})
	tiles := make([]Tile, 12)
	alias.FillTable(alias.NewRand(1), tiles, terrain)
	fmt.Printf("%d\n", tiles)
	// Output:
	// [0 1 0 0 0 2 0 0 0 0 2 0]
}

func ExampleFillBank() {
	// Each state's table weighs the state that follows it.
	next, _ := alias.NewBankRows([]int{1, 1, 0, 0, 1, 1, 1, 0, 1}, []int{0, 3, 6, 9})
	states, r := make([]uint8, 8), alias.NewRand(1)
	for range 3 {
		alias.FillBank(r, states, next, states)
		fmt.Printf("%d\n", states)
	}
	// Output:
	// [0 1 1 0 1 0 1 1]
	// [1 2 2 1 2 0 2 2]
	// [2 0 0 2 0 0 0 0]
}

func ExampleFillMasked() {
	moves, _ := alias.NewBankRows([]int{1000, 1, 1, 1}, []int{0, 4})
	which := []uint8{0, 0, 0, 0}
	ready := []uint64{0b1111, 0b1110, 0b1000, 0} // bit j allows move j
	dst := make([]int8, len(ready))
	alias.FillMasked(alias.NewRand(1), dst, moves, which, ready)
	fmt.Println(dst)
	// Output:
	// [0 2 3 -1]
}

func ExampleFillRows() {
	scores := []float32{
		0.9, 0.1, 0.0,
		0.0, 0.2, 7.5,
		0.0, 0.0, 0.0, // nothing to draw
	}
	dst := make([]int, 3)
	if err := alias.FillRows(alias.NewRand(1), dst, scores); err != nil {
		log.Fatal(err)
	}
	fmt.Println(dst)
	// Output:
	// [0 2 -1]
}

func ExampleFillLogits() {
	never := float32(math.Inf(-1))
	logits := []float32{
		1000, never, 1001,
		0.5, 2.0, -1.0,
	}
	dst, logProbs := make([]int, 2), make([]float32, 2)
	if err := alias.FillLogits(alias.NewRand(1), dst, logits, 1, logProbs); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d %.3f\n", dst, logProbs)
	// Output:
	// [2 1] [-0.313 -0.241]
}

func ExampleFillUniform() {
	// Another Stream keeps these apart from the same NPCs' other draws in this tick.
	keys := alias.Keys{Seed: 1, Stream: 1, Tick: 900, IDs: []uint64{11, 12, 13}}
	luck := make([]float32, 3)
	alias.FillUniform(keys, luck)
	fmt.Printf("%.3f\n", luck)
	// Output:
	// [0.100 0.982 0.702]
}
