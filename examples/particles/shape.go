package main

import (
	"image"
	"image/color"
	"math"
)

// lettering draws the word "alias" with a soft, round brush. A game would load a sprite.
func lettering() *image.Gray {
	const (
		base   = height - 22 // the line that the letters stand on
		radius = 22          // of the bowl of an a
		middle = base - radius
		top    = base - 2*radius
	)
	b := brush{image.NewGray(image.Rect(0, 0, width, height))}
	for _, x := range []float64{95, 240} { // each a
		b.arc(x, middle, radius, radius, 0, 1)
		b.line(x+radius, top, base)
	}
	b.line(151, top-26, base) // l
	b.line(185, top, base)    // i
	b.dab(185, top-24)
	b.arc(309, middle-radius/2, 17, radius/2, 0.25, 0.92) // s
	b.arc(309, middle+radius/2, 17, radius/2, -0.25, 0.42)
	return b.Gray
}

type brush struct{ *image.Gray }

func (b brush) dab(x, y float64) {
	const reach = 5
	for row := int(y) - reach; row <= int(y)+reach; row++ {
		for column := int(x) - reach; column <= int(x)+reach; column++ {
			depth := reach - math.Hypot(float64(column)-x, float64(row)-y)
			ink := uint8(255 * min(max(depth/1.5, 0), 1))
			b.SetGray(column, row, color.Gray{Y: max(ink, b.GrayAt(column, row).Y)})
		}
	}
}

// line draws straight down.
func (b brush) line(x, top, bottom float64) {
	for y := top; y <= bottom; y++ {
		b.dab(x, y)
	}
}

// arc draws part of an ellipse. Angles are in turns, clockwise from the right.
func (b brush) arc(x, y, rx, ry, from, to float64) {
	for turn := from; turn <= to; turn += 1.0 / 256 {
		sin, cos := math.Sincos(2 * math.Pi * turn)
		b.dab(x+rx*cos, y+ry*sin)
	}
}
