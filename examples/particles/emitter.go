package main

import (
	"image"
	"math"
	"slices"

	"github.com/alias/alias"
)

// A kind of particle. Distances are in pixels, and times in frames.
type kind struct {
	share      float32 // of the particles that are spawned
	longevity  float32 // multiplies the lifetime from the curve
	scatter    float32 // the greatest speed at birth
	lift, drag float32 // upward acceleration, and how quickly it takes the wind's speed
	heat       float32 // at birth; it cools to 0
	soft       bool    // drawn blurred
}

// A curve is what a designer draws in an editor: points joined by straight lines.
// The frames ascend.
type curve []struct {
	frame  int
	height float64
}

// heights returns the curve's height at each frame, up to its last.
func (c curve) heights() []float64 {
	heights := make([]float64, c[len(c)-1].frame+1)
	for i, to := range c[1:] {
		from := c[i]
		for frame := from.frame; frame <= to.frame; frame++ {
			along := float64(frame-from.frame) / float64(to.frame-from.frame)
			heights[frame] = from.height*(1-along) + to.height*along
		}
	}
	return heights
}

type particle struct {
	x, y, vx, vy float32
	age, life    float32
	kind         *kind
}

// An emitter spawns and moves particles. Once its slices have grown, it allocates nothing.
type emitter struct {
	particles []particle

	width     int
	pixels    *alias.Table // an item for each pixel, which weighs its brightness
	lifetimes *alias.Table // an item for each number of frames
	kinds     []kind
	shares    []float32 // of the kinds; a game may change them at any time

	// Room for one frame's draws.
	pixel  []int32
	life   []uint16
	kind   []uint8
	jitter []float32
}

func newEmitter(shape *image.Gray, lifetimes curve, kinds []kind) (*emitter, error) {
	bounds := shape.Bounds()
	e := &emitter{width: bounds.Dx(), kinds: kinds}
	var brightness []uint8
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ { // row by row, since a sprite may be part of an atlas
		brightness = append(brightness, shape.Pix[shape.PixOffset(bounds.Min.X, y):][:e.width]...)
	}
	for _, k := range kinds {
		e.shares = append(e.shares, k.share)
	}
	var err error
	if e.pixels, err = alias.New(brightness); err != nil {
		return nil, err
	}
	if e.lifetimes, err = alias.New(lifetimes.heights()); err != nil {
		return nil, err
	}
	return e, nil
}

// spawn adds n particles. Each property is drawn for all of them in one call.
func (e *emitter) spawn(r *alias.Rand, n int) error {
	e.pixel, e.life, e.kind, e.jitter = resize(e.pixel, n), resize(e.life, n), resize(e.kind, n), resize(e.jitter, 4*n)
	alias.FillTable(r, e.pixel, e.pixels)
	alias.FillTable(r, e.life, e.lifetimes)
	alias.FillUniform(r, e.jitter)

	// Independent draws would give a rare kind in fits and starts. Resample gives each
	// kind its share of every frame. The kinds come sorted, which does no harm, since
	// the other properties are in random order.
	if err := alias.Resample(r, e.kind, e.shares); err != nil {
		return err
	}

	for i, pixel := range e.pixel {
		k, u := &e.kinds[e.kind[i]], e.jitter[4*i:]
		e.particles = append(e.particles, particle{
			x:    float32(int(pixel)%e.width) + u[0],
			y:    float32(int(pixel)/e.width) + u[1],
			vx:   k.scatter * (2*u[2] - 1),
			vy:   -k.scatter * u[3],
			life: k.longevity * float32(e.life[i]),
			kind: k,
		})
	}
	return nil
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// step moves the particles on by a frame, and removes the dead. The wind repeats
// whenever phase has grown by 2π.
func (e *emitter) step(phase float64) {
	for i := range e.particles {
		p := &e.particles[i]
		wx, wy := wind(float64(p.x), float64(p.y), phase)
		p.vx += p.kind.drag * (wx - p.vx)
		p.vy += p.kind.drag*(wy-p.vy) - p.kind.lift
		p.x, p.y, p.age = p.x+p.vx, p.y+p.vy, p.age+1
	}
	e.particles = slices.DeleteFunc(e.particles, func(p particle) bool { return p.age >= p.life })
}

// wind is a few rising waves, which gather the flames into tongues.
func wind(x, y, phase float64) (vx, vy float32) {
	fine := x/4.3 + 1.6*math.Sin(y/13+x/31+2*phase) + 2*math.Sin(x/17-phase)
	broad := math.Sin(y/17 - x/47 + 3*phase)
	return float32(0.6*math.Sin(fine) + 1.1*broad + 0.3), float32(1.3*math.Cos(fine) - 1)
}
