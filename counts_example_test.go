package alias_test

import (
	"fmt"

	"github.com/alias/alias"
)

func ExampleTable_Counts() {
	names := []string{"copper", "potion", "crown"}
	drops, _ := alias.New([]float64{0.9, 0.1, 1e-7})
	r := alias.NewRand(1)

	// A month away, at ten kills a second.
	counts := make([]uint64, drops.Len())
	drops.Counts(r, 30*24*60*60*10, counts)

	for item, count := range counts {
		fmt.Println(count, names[item])
	}
	// Output:
	// 23327871 copper
	// 2592126 potion
	// 3 crown
}
