// Crowd runs 100,000 NPCs that spawn, choose what to do, and die.
//
// Every draw is keyed by the tick and the NPC's id, so there is no generator to
// save or to share. An NPC decides the same whoever else is alive, on whichever
// worker, and again after a rollback.
package main

import (
	"flag"
	"fmt"
	"log"
	"runtime"
)

func main() {
	workers := flag.Int("workers", runtime.NumCPU(), "how many goroutines step the crowd")
	flag.Parse()
	if err := run(100_000, max(*workers, 1)); err != nil {
		log.Fatal(err)
	}
}

func run(size, workers int) error {
	g, err := newGame(7)
	if err != nil {
		return err
	}
	var w world
	g.spawn(&w, size)
	for w.tick < 100 {
		if err := g.step(&w, workers); err != nil {
			return err
		}
		if w.tick%25 == 0 {
			report(&w)
		}
		g.spawn(&w, size/200)
	}
	return nil
}

func report(w *world) {
	var counts [moves]int
	for _, move := range w.move {
		counts[move]++
	}
	fmt.Printf("tick %3d: %d alive, %d dead;", w.tick, len(w.ids), w.spawned-uint64(len(w.ids)))
	for move, count := range counts {
		fmt.Printf(" %s %d", moveNames[move], count)
	}
	fmt.Println()
}
