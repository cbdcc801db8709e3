package main

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// start returns a game some way in, with NPCs that are hurt and cooling down.
func start(t *testing.T) (*game, world) {
	g, err := newGame(1)
	require.NoError(t, err)
	var w world
	g.spawn(&w, 3000)
	play(t, g, &w, 20, 1)
	return g, w
}

func play(t *testing.T, g *game, w *world, ticks, workers int) {
	for range ticks {
		require.NoError(t, g.step(w, workers))
		g.spawn(w, 15)
	}
}

func TestRollbackWithAnyNumberOfWorkers(t *testing.T) {
	g, w := start(t)
	snapshot := w.clone()
	play(t, g, &w, 10, 1)
	want := w.clone()
	born := int(want.spawned - snapshot.spawned)
	require.Positive(t, born)
	require.Less(t, len(want.npcs), len(snapshot.npcs)+born, "nobody died")

	for _, workers := range []int{1, 2, 7, 100} {
		w = snapshot.clone()
		play(t, g, &w, 10, workers)
		require.Equal(t, want, w, "%d workers", workers)
	}
}

func TestRemovingAndReorderingChangesNobodyElse(t *testing.T) {
	g, w := start(t)
	removed, other := w.npcs[0].id, w.clone()
	other.npcs = other.npcs[1:]
	slices.Reverse(other.npcs)
	play(t, g, &w, 10, 2)
	play(t, g, &other, 10, 2)

	slices.SortFunc(other.npcs, func(a, b npc) int { return int(a.id) - int(b.id) })
	require.Equal(t, slices.DeleteFunc(w.npcs, func(n npc) bool { return n.id == removed }), other.npcs)
}

func TestCooldownsAreKept(t *testing.T) {
	g, w := start(t)
	lastUsed, shortest := map[[2]uint64]uint64{}, map[uint8]uint64{}
	for range 30 {
		require.NoError(t, g.step(&w, 2))
		for _, n := range w.npcs {
			key := [2]uint64{n.id, uint64(n.move)}
			if last, ok := lastUsed[key]; ok && (shortest[n.move] == 0 || w.tick-last < shortest[n.move]) {
				shortest[n.move] = w.tick - last
			}
			lastUsed[key] = w.tick
		}
	}
	for move, ticks := range cooldowns {
		require.Equal(t, uint64(ticks)+1, shortest[uint8(move)], moveNames[move])
	}
}

func Example() {
	if err := run(2000, 3); err != nil {
		panic(err)
	}
	// Output:
	// tick  25: 2119 alive, 121 dead; wait 1477 heal 217 strike 115 fireball 110 dash 200
	// tick  50: 2150 alive, 340 dead; wait 1563 heal 158 strike 88 fireball 125 dash 216
	// tick  75: 2264 alive, 476 dead; wait 1634 heal 204 strike 109 fireball 112 dash 205
	// tick 100: 2384 alive, 606 dead; wait 1735 heal 192 strike 89 fireball 151 dash 217
}
