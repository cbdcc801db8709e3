// Particles spawns a million particles a frame from a fire that is dying down.
// The weights change every frame, so one Builder rebuilds the table in place.
// Each particle's kind is one byte, drawn straight into the array that keeps it.
package main

import (
	"fmt"
	"log"

	"github.com/alias/alias"
)

func main() {
	kinds := []string{"flame", "spark", "smoke", "ash"}
	var builder alias.Builder[float64]
	r := alias.NewRand(1)
	spawned := make([]uint8, 1_000_000)

	for frame := range 5 {
		heat := float64(4 - frame)
		table, err := builder.Build([]float64{20 * heat, heat, 10, 1})
		if err != nil {
			log.Fatal(err)
		}
		alias.FillTable(r, spawned, table)

		counts := make([]int, len(kinds))
		for _, kind := range spawned {
			counts[kind]++
		}
		fmt.Printf("frame %d:", frame)
		for kind, count := range counts {
			fmt.Printf(" %6d %s", count, kinds[kind])
		}
		fmt.Println()
	}
}
