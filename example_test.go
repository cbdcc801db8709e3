package alias_test

import (
	cryptorand "crypto/rand"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"github.com/alias/alias"
)

func Example() {
	table, err := alias.New([]float64{70, 24, 5, 1})
	if err != nil {
		log.Fatal(err)
	}
	sampler := table.Sampler(1) // the same seed draws the same items everywhere
	draws := make([]int, 12)
	sampler.SampleBatch(draws)
	fmt.Println(draws)
	// Output: [0 0 1 0 1 0 1 0 0 0 0 0]
}

func ExampleTable() {
	table, _ := alias.New([]int{1, 5, 24, 70})
	r := alias.NewRand(1)
	fmt.Println(table.Sample(r))
	fmt.Printf("%.4f\n", table.Probabilities())
	// Output:
	// 3
	// [0.0100 0.0500 0.2400 0.7000]
}

func ExampleTable_SampleFrom() {
	var key [32]byte
	if _, err := cryptorand.Read(key[:]); err != nil {
		log.Fatal(err)
	}
	unpredictable := rand.NewChaCha8(key)

	table, _ := alias.New([]int{0, 3, 0})
	fmt.Println(table.SampleFrom(unpredictable))
	// Output: 1
}

func ExampleTable_SampleDistinct() {
	table, _ := alias.New([]int{40, 0, 30, 20, 10})
	r := alias.NewRand(3)
	podium := make([]int, 3)
	fmt.Println(table.SampleDistinct(r, podium), podium)
	fmt.Println(table.SampleDistinct(r, make([]int, 5)))
	// Output:
	// <nil> [0 2 3]
	// alias: too few items can be drawn: 5 distinct asked for, but only 4 can be drawn
}

// Readers go on drawing, without locks, while a new table is built and swapped in.
func Example_hotSwap() {
	var live atomic.Pointer[alias.Table]
	first, _ := alias.New([]int{1, 0})
	live.Store(first)

	var readers sync.WaitGroup
	for worker := range uint64(4) {
		readers.Add(1)
		go func() {
			defer readers.Done()
			r, batch := alias.NewStream(1, worker), make([]int, 64)
			for batch[0] == 0 { // until the second table shows
				live.Load().Fill(r, batch) // a batch comes from one table
			}
		}()
	}

	// Use New here. A Builder would overwrite the table that readers still hold.
	second, _ := alias.New([]int{0, 1})
	live.Store(second)
	readers.Wait()
	fmt.Println("every reader has moved on")
	// Output: every reader has moved on
}

func ExampleSampler() {
	table, _ := alias.New([]int{1, 1, 2})
	batch, oneByOne := table.Sampler(5), table.Sampler(5)
	draws := make([]int, 3)
	batch.SampleBatch(draws)
	fmt.Println(draws)
	fmt.Println(oneByOne.Sample(), oneByOne.Sample(), oneByOne.Sample())
	// Output:
	// [2 2 2]
	// 2 2 2
}

func ExampleRand() {
	r := alias.NewStream(2024, 3) // seed, stream
	die := rand.New(r)            // a Rand is a rand.Source
	die.IntN(6)

	save, _ := r.MarshalBinary()
	var restored alias.Rand
	if err := restored.UnmarshalBinary(save); err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Uint64() == restored.Uint64())
	// Output: true
}

func ExampleBuilder() {
	var builder alias.Builder[float32]
	for _, rain := range []float32{0, 1, 3} {
		table, _ := builder.Build([]float32{1, rain}) // no allocation after the first
		fmt.Println(table.Probabilities())
	}
	// Output:
	// [1 0]
	// [0.5 0.5]
	// [0.25 0.75]
}

func ExampleBank() {
	calm, _ := alias.New([]int{9, 1, 0}) // idle, wander, attack
	angry, _ := alias.New([]int{0, 1, 9})
	bank, _ := alias.NewBank(calm, angry)

	moods := []int{0, 0, 1, 0, 1, 1}
	actions := make([]int, len(moods))
	bank.Fill(alias.NewRand(1), actions, moods)
	fmt.Println(actions)
	// Output: [0 0 2 0 2 2]
}

// A table picks the class, and a bank the item within it.
func ExampleBank_layered() {
	names := [][]string{{"dirt", "stone", "sand"}, {"iron", "gold"}}
	classes, _ := alias.New([]int{3, 1})
	common, _ := alias.New([]int{5, 3, 2})
	ore, _ := alias.New([]int{4, 1})
	bank, _ := alias.NewBank(common, ore)

	r := alias.NewRand(1)
	class, item := make([]int, 4), make([]int, 4)
	classes.Fill(r, class)
	bank.Fill(r, item, class)
	for i := range item {
		fmt.Println(names[class[i]][item[i]])
	}
	// Output:
	// dirt
	// iron
	// dirt
	// dirt
}

func ExamplePicker() {
	weather, _ := alias.NewPicker([]string{"sun", "rain", "snow"}, []int{5, 2, 1})
	_ = weather.Pick(nil) // on any goroutine, with no generator at hand

	week := make([]string, 7)
	weather.Fill(alias.NewRand(1), week) // or from a seed
	fmt.Println(week)
	fmt.Println(alias.Probability(weather, "rain"))
	// Output:
	// [snow rain sun sun sun snow sun]
	// 0.25
}

func ExampleChoose() {
	threat := []float64{0.5, 0, 12, 3}
	target, err := alias.Choose(alias.NewRand(1), threat)
	fmt.Println(target, err)
	// Output: 2 <nil>
}

func ExampleWeight() {
	type tickets uint16
	table, _ := alias.New([]tickets{1, 3})
	fmt.Println(table.Probabilities())
	// Output: [0.25 0.75]
}

func ExampleWeightError() {
	_, err := alias.New([]float64{3, -1})
	var bad *alias.WeightError
	if errors.As(err, &bad) {
		fmt.Println(bad.Index, bad.Value, errors.Is(err, alias.ErrWeight))
	}
	// Output: 1 -1 true
}
