// Crowd steps 100,000 NPCs, each of which picks its next state from the table of
// the state it is in. The crowd is cut into shards with one stream each, so the
// result is the same for any number of workers.
package main

import (
	"flag"
	"fmt"
	"log"
	"runtime"
	"sync"

	"github.com/alias/alias"
)

const (
	crowdSize = 100_000
	shardSize = 4096
	seed      = 7
)

var (
	states = []string{"idle", "wander", "fight", "flee"}

	// transitions[s] weighs the states that follow s.
	transitions = [][]int{
		{70, 28, 2, 0},
		{20, 70, 10, 0},
		{10, 0, 60, 30},
		{30, 20, 0, 50},
	}
)

func main() {
	workers := flag.Int("workers", runtime.NumCPU(), "how many goroutines step the crowd")
	flag.Parse()
	crowd, err := simulate(100, max(*workers, 1))
	if err != nil {
		log.Fatal(err)
	}
	counts := make([]int, len(states))
	for _, state := range crowd {
		counts[state]++
	}
	for state, count := range counts {
		fmt.Printf("%-6s %6d\n", states[state], count)
	}
}

// simulate returns each NPC's state after some ticks.
func simulate(ticks, workers int) ([]int, error) {
	var tables []*alias.Table
	for _, weights := range transitions {
		table, err := alias.New(weights)
		if err != nil {
			return nil, err
		}
		tables = append(tables, table)
	}
	bank, err := alias.NewBank(tables...)
	if err != nil {
		return nil, err
	}

	crowd := make([]int, crowdSize)
	streams := make([]*alias.Rand, (crowdSize+shardSize-1)/shardSize)
	for shard := range streams {
		streams[shard] = alias.NewStream(seed, uint64(shard))
	}
	for range ticks {
		var wg sync.WaitGroup
		for worker := range workers {
			wg.Add(1)
			go func() {
				defer wg.Done()
				for shard := worker; shard < len(streams); shard += workers {
					npcs := crowd[shard*shardSize : min((shard+1)*shardSize, crowdSize)]
					bank.Fill(streams[shard], npcs, npcs)
				}
			}()
		}
		wg.Wait()
	}
	return crowd, nil
}
