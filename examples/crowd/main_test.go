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
	require.Less(t, len(want.ids), len(snapshot.ids)+born, "nobody died")

	for _, workers := range []int{1, 2, 7, 100} {
		w = snapshot.clone()
		play(t, g, &w, 10, workers)
		require.Equal(t, want, w, "%d workers", workers)
	}
}

func TestRemovingAndReorderingChangesNobodyElse(t *testing.T) {
	g, w := start(t)
	removed, other := w.ids[0], w
	var backwards []int
	for i := len(w.ids) - 1; i > 0; i-- {
		backwards = append(backwards, i)
	}
	other.crowd = w.at(backwards)
	play(t, g, &w, 10, 2)
	play(t, g, &other, 10, 2)

	var places []int
	for _, id := range slices.Sorted(slices.Values(other.ids)) {
		places = append(places, slices.Index(other.ids, id))
	}
	require.Equal(t, w.only(func(i int) bool { return w.ids[i] != removed }), other.at(places))
}

func TestCooldownsAreKept(t *testing.T) {
	g, w := start(t)
	lastUsed, shortest := map[[2]uint64]uint64{}, map[int8]uint64{}
	for range 30 {
		require.NoError(t, g.step(&w, 2))
		for i, move := range w.move {
			key := [2]uint64{uint64(w.ids[i]), uint64(move)}
			if last, ok := lastUsed[key]; ok && (shortest[move] == 0 || w.tick-last < shortest[move]) {
				shortest[move] = w.tick - last
			}
			lastUsed[key] = w.tick
		}
	}
	for move, ticks := range cooldowns {
		require.Equal(t, uint64(ticks)+1, shortest[int8(move)], moveNames[move])
	}
}

func Example() {
	if err := run(2000, 3); err != nil {
		panic(err)
	}
	// Output:
	// tick  25: 2140 alive, 100 dead; wait 1560 heal 199 strike 114 fireball 147 dash 120
	// tick  50: 2190 alive, 300 dead; wait 1630 heal 205 strike 84 fireball 150 dash 121
	// tick  75: 2285 alive, 455 dead; wait 1712 heal 200 strike 90 fireball 153 dash 130
	// tick 100: 2392 alive, 598 dead; wait 1783 heal 224 strike 94 fireball 149 dash 142
}
