// Particles sets a word on fire, and writes the animation to particles.gif.
//
// The part to copy is emitter.go. It draws each particle's position by the brightness
// of an image, its lifetime from a designer's curve, and its kind in exact proportion.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"image/gif"
	"log"
	"math"
	"os"

	"github.com/alias/alias"
)

const (
	width, height = 400, 150
	frames        = 30
	frameDelay    = 5    // in hundredths of a second
	spawnRate     = 8000 // particles a frame
)

// Most particles die young, and a few last long enough to make the tips of the flames.
var lifetimes = curve{{2, 0}, {6, 10}, {12, 4}, {22, 0}}

var kinds = []kind{
	{share: 25, longevity: 1, heat: 0.9, soft: true},                                       // embers
	{share: 75, longevity: 1.5, scatter: 1, lift: 0.5, drag: 0.25, heat: 0.27, soft: true}, // flames
	{share: 0.06, longevity: 2.5, scatter: 3, lift: 0.15, drag: 0.06, heat: 7},             // sparks
}

func main() {
	path := flag.String("o", "particles.gif", "the file to write")
	flag.Parse()
	if err := run(*path); err != nil {
		log.Fatal(err)
	}
}

func run(path string) error {
	e, err := newEmitter(lettering(), lifetimes, kinds)
	if err != nil {
		return err
	}
	animation, err := animate(e, spawnRate)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := gif.EncodeAll(&file, animation); err != nil {
		return err
	}
	if err := os.WriteFile(path, file.Bytes(), 0o666); err != nil {
		return err
	}
	fmt.Printf("wrote %d frames to %s; the last has %d particles\n", frames, path, len(e.particles))
	return nil
}

// animate makes a loop without a seam. The draws and the wind repeat in every lap,
// so the frames do too, once the oldest particles have had time to die.
func animate(e *emitter, rate int) (*gif.GIF, error) {
	const laps = 3
	var animation gif.GIF
	var r alias.Rand
	for lap := range laps {
		r.Seed(1, 0)
		for frame := range frames {
			if err := e.spawn(&r, rate); err != nil {
				return nil, err
			}
			e.step(2 * math.Pi * float64(frame) / frames)
			if lap == laps-1 {
				animation.Image = append(animation.Image, render(e.particles))
				animation.Delay = append(animation.Delay, frameDelay)
			}
		}
	}
	return &animation, nil
}
