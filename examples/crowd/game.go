package main

import (
	"errors"
	"slices"
	"sync"

	"github.com/alias/alias"
)

// Each decision that an NPC makes in a tick has a stream of its own.
const (
	kindStream = iota
	goalStream
	moveStream
	luckStream
)

const (
	rest = iota
	fight
	flee
	goals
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

	moveWeights = [goals][moves]int{
		rest:  {wait: 3, heal: 1},
		fight: {strike: 2, fireball: 5, dash: 1},
		flee:  {heal: 1, dash: 9}, // both may be cooling down
	}

	kindWeights = []int{70, 25, 5} // of villagers, guards and berserkers
	courage     = []int{5, 30, 120}
)

const fullHealth = 100

type npc struct {
	id       uint64 // never reused
	health   int16
	kind     uint8
	move     uint8
	cooldown [moves]uint8
}

// A world is all that changes, so a copy is all that a rollback needs.
type world struct {
	tick, spawned uint64
	npcs          []npc
}

func (w world) clone() world {
	w.npcs = slices.Clone(w.npcs)
	return w
}

// A game is all that stays the same. Workers share it.
type game struct {
	seed  uint64
	kinds *alias.Table
	moves *alias.Bank // a table for each goal
}

func newGame(seed uint64) (*game, error) {
	kinds, err := alias.New(kindWeights)
	if err != nil {
		return nil, err
	}
	weights, offsets := []int{}, []int{0}
	for _, row := range moveWeights {
		weights = append(weights, row[:]...)
		offsets = append(offsets, len(weights))
	}
	bank, err := alias.NewBankRows(weights, offsets)
	if err != nil {
		return nil, err
	}
	return &game{seed, kinds, bank}, nil
}

func (g *game) spawn(w *world, count int) {
	ids, kinds := make([]uint64, count), make([]uint8, count)
	for i := range ids {
		ids[i] = w.spawned
		w.spawned++
	}
	alias.FillTable(alias.Keys{Seed: g.seed, Stream: kindStream, IDs: ids}, kinds, g.kinds)
	for i, id := range ids {
		w.npcs = append(w.npcs, npc{id: id, health: fullHealth, kind: kinds[i]})
	}
}

// step runs one tick. How the crowd is split among the workers changes nothing.
func (g *game) step(w *world, workers int) error {
	w.tick++
	var wg sync.WaitGroup
	errs := make([]error, workers)
	for i := range workers {
		part := w.npcs[len(w.npcs)*i/workers : len(w.npcs)*(i+1)/workers]
		wg.Add(1)
		go func() {
			defer wg.Done()
			for batch := range slices.Chunk(part, batchSize) {
				errs[i] = errors.Join(errs[i], g.stepBatch(w.tick, batch))
			}
		}()
	}
	wg.Wait()
	w.npcs = slices.DeleteFunc(w.npcs, func(n npc) bool { return n.health <= 0 })
	return errors.Join(errs...)
}

// batchSize keeps a batch's arrays in the first-level cache.
const batchSize = 512

func (g *game) stepBatch(tick uint64, npcs []npc) error {
	var memory struct {
		ids, ready [batchSize]uint64
		scores     [batchSize * goals]float32
		goal, move [batchSize]int8
		luck       [batchSize]float32
	}
	n := len(npcs)
	ids, ready, scores := memory.ids[:n], memory.ready[:n], memory.scores[:n*goals]
	goal, move, luck := memory.goal[:n], memory.move[:n], memory.luck[:n]
	for i := range npcs {
		ids[i], ready[i] = npcs[i].id, npcs[i].ready()
		npcs[i].score(scores[i*goals:])
	}

	keys := alias.Keys{Seed: g.seed, Stream: goalStream, Tick: tick, IDs: ids}
	if err := alias.FillRows(keys, goal, scores); err != nil { // by each NPC's own scores
		return err
	}
	keys.Stream = moveStream
	alias.FillMasked(keys, move, g.moves, goal, ready) // from its goal's table, minding cooldowns
	keys.Stream = luckStream
	alias.FillUniform(keys, luck)

	for i := range npcs {
		npcs[i].act(move[i], luck[i])
	}
	return nil
}

// score sets the utility of each goal. It works in integers, since Go may fuse
// floating-point steps on one architecture and not on another.
func (n *npc) score(scores []float32) {
	health, wounds := int(n.health), int(fullHealth-n.health)
	scores[rest] = float32(2000 + 20*wounds)
	scores[fight] = float32(courage[n.kind] * health)
	scores[flee] = float32(wounds * wounds / 4)
}

// ready returns a bit for each move that is not cooling down.
func (n *npc) ready() (mask uint64) {
	for move, ticks := range n.cooldown {
		if ticks == 0 {
			mask |= 1 << move
		}
	}
	return mask
}

func (n *npc) act(move int8, luck float32) {
	if move < 0 { // nothing that serves the goal is ready
		move = wait
	}
	for i, ticks := range n.cooldown {
		n.cooldown[i] = max(ticks, 1) - 1
	}
	n.move, n.cooldown[move] = uint8(move), cooldowns[move]
	switch move {
	case heal:
		n.health = min(n.health+15, fullHealth)
	case strike, fireball: // the enemy hits back
		n.health -= int16(luck * 32)
	}
}
