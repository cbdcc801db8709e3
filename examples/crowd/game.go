package main

import (
	"errors"
	"sync"

	"github.com/alias/alias"
)

// Each decision that an NPC makes in a tick has a stream of its own.
const (
	kindStream = iota
	moveStream
	luckStream
)

const (
	wait = iota
	heal
	strike
	fireball
	dash
	moves
)

var (
	moveNames = [moves]string{"wait", "heal", "strike", "fireball", "dash"}
	cooldowns = [moves]uint8{heal: 8, fireball: 5, dash: 3} // in ticks

	kindWeights = []int{70, 25, 5} // of villagers, guards and berserkers
	courage     = []int{5, 30, 120}
)

const fullHealth = 100

// A world is all that changes, so a copy is all that a rollback needs.
type world struct {
	tick, spawned uint64
	crowd
}

func (w world) clone() world {
	w.crowd = w.only(func(int) bool { return true })
	return w
}

// A game is all that stays the same. Workers share it.
type game struct {
	seed  uint64
	kinds *alias.Table
}

func newGame(seed uint64) (*game, error) {
	kinds, err := alias.New(kindWeights)
	return &game{seed, kinds}, err
}

func (g *game) spawn(w *world, count int) {
	for range count {
		w.add(entity(w.spawned))
		w.spawned++
	}
	born := w.part(len(w.ids)-count, len(w.ids))
	alias.FillTable(alias.Keys{Seed: g.seed, Stream: kindStream, IDs: alias.IDs(born.ids)}, born.kind, g.kinds)
}

// batchSize keeps a batch's scores in the first-level cache.
const batchSize = 512

// step runs one tick. How the crowd is split among the workers changes nothing.
func (g *game) step(w *world, workers int) error {
	w.tick++
	var wg sync.WaitGroup
	errs := make([]error, workers)
	for i := range workers {
		wg.Go(func() {
			end := len(w.ids) * (i + 1) / workers
			for from := len(w.ids) * i / workers; from < end && errs[i] == nil; from += batchSize {
				errs[i] = g.decide(w.tick, w.part(from, min(from+batchSize, end)))
			}
		})
	}
	wg.Wait()
	w.crowd = w.only(func(i int) bool { return w.health[i] > 0 })
	return errors.Join(errs...)
}

func (g *game) decide(tick uint64, c crowd) error {
	var memory [moves][batchSize]float32
	var scores [moves][]float32
	for move := range scores {
		scores[move] = memory[move][:len(c.ids)]
	}
	c.score(&scores)

	// Each NPC takes one of its three best moves that are not cooling down.
	keys := alias.Keys{Seed: g.seed, Stream: moveStream, Tick: tick, IDs: alias.IDs(c.ids)}
	err := alias.FillColumns(keys, c.move, scores[:], alias.Allow(c.ready), alias.TopK(3))
	if err != nil {
		return err
	}

	luck := make([]float32, len(c.ids), batchSize)
	keys.Stream = luckStream
	alias.FillUniform(keys, luck)
	for i := range c.ids {
		c.act(i, luck[i])
	}
	return nil
}

// score sets the utility of each move. It works in integers, since Go may fuse
// floating-point steps on one architecture and not on another.
func (c crowd) score(scores *[moves][]float32) {
	for i, health := range c.health {
		wounds, daring := int(fullHealth-health), courage[c.kind[i]]*int(health)
		scores[wait][i] = 6000
		scores[heal][i] = float32(100 * wounds)
		scores[strike][i] = float32(daring)
		scores[fireball][i] = float32(2 * daring)
		scores[dash][i] = float32(wounds * wounds / 2)
	}
}

func (c crowd) act(i int, luck float32) {
	move, cooldown := c.move[i], &c.cooldown[i]
	c.ready[i] = 0
	for other, ticks := range cooldown {
		if cooldown[other] = max(ticks, 1) - 1; other == int(move) {
			cooldown[other] = cooldowns[move]
		}
		if cooldown[other] == 0 {
			c.ready[i] |= 1 << other
		}
	}
	switch move {
	case heal:
		c.health[i] = min(c.health[i]+15, fullHealth)
	case strike, fireball: // the enemy hits back
		c.health[i] -= int16(luck * 32)
	}
}
