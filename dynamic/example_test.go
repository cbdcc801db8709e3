package dynamic_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math"

	"github.com/alias/alias"
	"github.com/alias/alias/dynamic"
)

func ExampleTable() {
	table, err := dynamic.New([]float64{1e17, 1, 2})
	if err != nil {
		log.Fatal(err)
	}
	if err := table.Set(0, 0); err != nil {
		log.Fatal(err)
	}
	r := alias.NewRand(1)
	item, ok := table.Sample(r)
	fmt.Println(item, ok, table.Total())
	// Output: 2 true 3
}

func ExampleTable_Fill() {
	var table dynamic.Table
	for _, weight := range []float64{1, 0, 3} {
		if _, err := table.Append(weight); err != nil {
			log.Fatal(err)
		}
	}
	items := make([]int, 10)
	if table.Fill(alias.NewRand(1), items) {
		fmt.Println(items)
	}
	// Output: [2 0 2 2 0 2 0 2 2 0]
}

func ExampleTable_SetBatch() {
	table, err := dynamic.New([]int{1, 2, 3})
	if err != nil {
		log.Fatal(err)
	}
	err = table.SetBatch([]int{0, 2}, []float64{10, math.NaN()})
	var bad *alias.WeightError
	if errors.As(err, &bad) {
		fmt.Println("item", bad.Index, "refused; item 0 still weighs", table.Weight(0))
	}
	// Output: item 2 refused; item 0 still weighs 1
}

func ExampleTable_Snapshot() {
	table, err := dynamic.New([]int{1, 3})
	if err != nil {
		log.Fatal(err)
	}
	fixed, err := table.Snapshot()
	if err != nil {
		log.Fatal(err)
	}
	if err := table.Set(0, 9); err != nil {
		log.Fatal(err)
	}
	fmt.Println(fixed.Probabilities()[0], table.Probability(0))
	// Output: 0.25 0.75
}

// A table that is saved with its Rand goes on as the original does.
func Example_saving() {
	type simulation struct {
		Rates dynamic.Table
		Rand  alias.Rand
	}
	var running, loaded simulation
	for _, rate := range []float64{1, 2, 3} {
		if _, err := running.Rates.Append(rate); err != nil {
			log.Fatal(err)
		}
	}
	data, err := json.Marshal(running)
	if err != nil {
		log.Fatal(err)
	}
	if err := json.Unmarshal(data, &loaded); err != nil {
		log.Fatal(err)
	}
	for _, s := range []*simulation{&running, &loaded} {
		items := make([]int, 8)
		s.Rates.Fill(&s.Rand, items)
		fmt.Println(items)
	}
	// Output:
	// [2 2 1 2 1 1 2 2]
	// [2 2 1 2 1 1 2 2]
}

func ExamplePicker() {
	var servers dynamic.Picker[string]
	err := errors.Join(
		servers.Add("east", 5),
		servers.Add("west", 5),
		servers.Add("south", 1),
		servers.SetWeight("west", 3),
	)
	if err != nil {
		log.Fatal(err)
	}
	servers.Remove("east")
	name, ok := servers.Pick(alias.NewRand(1))
	fmt.Println(name, ok, servers.Probability("west"))
	// Output: west true 0.75
}
