package main

import (
	"bytes"
	"image"
	"image/gif"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/allocs"
)

func TestSpawningFollowsTheImageTheCurveAndTheShares(t *testing.T) {
	atlas := &image.Gray{Pix: []uint8{99, 0, 50, 0, 99, 0, 0, 150, 99, 99, 99, 99}, Stride: 4, Rect: image.Rect(0, 0, 4, 3)}
	shape := atlas.SubImage(image.Rect(1, 0, 4, 2)).(*image.Gray)
	two := []kind{{share: 999, longevity: 1}, {share: 1, longevity: 1}}
	e, err := newEmitter(shape, curve{{2, 0}, {4, 2}, {5, 1}}, two)
	require.NoError(t, err)
	require.NoError(t, e.spawn(alias.NewRand(1), 8000))

	pixels, lives, rare := map[image.Point]int{}, map[float32]int{}, 0
	for _, p := range e.particles {
		pixels[image.Pt(int(p.x), int(p.y))]++
		lives[p.life]++
		if p.kind == &two[1] {
			rare++
		}
	}
	assert.InDeltaMapValues(t, map[image.Point]int{{1, 0}: 2000, {2, 1}: 6000}, pixels, 150)
	assert.InDeltaMapValues(t, map[float32]int{3: 2000, 4: 4000, 5: 2000}, lives, 150)
	assert.Equal(t, 8, rare)
}

func TestAFrameAllocatesNothing(t *testing.T) {
	e, err := newEmitter(lettering(), lifetimes, kinds)
	require.NoError(t, err)
	e.particles = make([]particle, 0, 10_000)
	r := alias.NewRand(1)
	assert.Zero(t, allocs.Count(func() func() {
		return func() {
			_ = e.spawn(r, 100)
			e.step(0)
		}
	}))
}

func TestTheAnimationHasNoSeam(t *testing.T) {
	e, err := newEmitter(lettering(), lifetimes, kinds)
	require.NoError(t, err)
	first, err := animate(e, 1000)
	require.NoError(t, err)
	next, err := animate(e, 1000)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(first.Image[0].Pix, next.Image[0].Pix))
	assert.False(t, bytes.Equal(first.Image[0].Pix, first.Image[1].Pix))
}

func TestItWritesAGIF(t *testing.T) {
	path := filepath.Join(t.TempDir(), "fire.gif")
	require.NoError(t, run(path))
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	animation, err := gif.DecodeAll(bytes.NewReader(file))
	require.NoError(t, err)
	assert.Len(t, animation.Image, frames)
}
