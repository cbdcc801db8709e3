package alias_test

import (
	cryptorand "crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"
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

func ExampleFillColumns() {
	// Each slice has one action's score for three NPCs.
	attack := []float32{0.9, 0.0, 0.0}
	flee := []float32{0.0, 0.0, 0.0}
	rest := []float32{0.0, 0.4, 0.0}
	dst := make([]int, 3)
	if err := alias.FillColumns(alias.NewRand(1), dst, [][]float32{attack, flee, rest}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(dst)
	// Output:
	// [0 2 -1]
}

func ExampleFilter() {
	scores := []float32{
		9, 5, 4, 1,
		9, 5, 4, 1,
	}
	ready := []uint64{0b1111, 0b1100} // the second NPC's two best actions are cooling down
	r, dst := alias.NewRand(1), make([]int, 2)
	for range 3 {
		// The first NPC takes action 0 or 1, and the second 2 or 3.
		if err := alias.FillRows(r, dst, scores, alias.Allow(ready), alias.TopK(2)); err != nil {
			log.Fatal(err)
		}
		fmt.Println(dst)
	}
	// Output:
	// [1 2]
	// [0 3]
	// [0 2]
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

func ExampleFillDistinct() {
	upgrades := []string{"speed", "armour", "fire", "frost", "revive"}
	const warrior, mage = 0, 1
	classes, _ := alias.NewBankRows([]int{
		5, 9, 2, 2, 1,
		5, 0, 9, 9, 1,
	}, []int{0, 5, 10})

	// Offer each player three different upgrades.
	classOf := []uint8{warrior, mage, mage}
	offers := make([]int8, 3*len(classOf))
	alias.FillDistinct(alias.NewRand(1), offers, 3, classes, classOf)

	for offer := range slices.Chunk(offers, 3) {
		fmt.Println(upgrades[offer[0]], upgrades[offer[1]], upgrades[offer[2]])
	}
	// Output:
	// armour speed frost
	// fire frost revive
	// frost fire revive
}

func ExampleResample() {
	// Every wave of ten has six grunts, three archers and one ogre.
	r, wave := alias.NewRand(1), make([]int8, 10)
	if err := alias.Resample(r, wave, []float32{60, 30, 10}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(wave)

	// A wave of four cannot be in proportion, so each count is rounded up or down.
	for range 3 {
		_ = alias.Resample(r, wave[:4], []float32{60, 30, 10})
		fmt.Println(wave[:4])
	}
	// Output:
	// [0 0 0 0 0 0 1 1 1 2]
	// [0 0 1 1]
	// [0 0 0 1]
	// [0 0 1 2]
}
