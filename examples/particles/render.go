package main

import (
	"image"
	"image/color"
	"math"
)

// fire runs from cold to white heat. Few colours keep the file small.
var fire = gradient(4,
	color.RGBA{14, 12, 22, 255},
	color.RGBA{74, 16, 36, 255},
	color.RGBA{168, 36, 28, 255},
	color.RGBA{236, 98, 20, 255},
	color.RGBA{255, 178, 48, 255},
	color.RGBA{255, 246, 208, 255},
)

// gradient takes so many steps from each stop to the next.
func gradient(steps int, stops ...color.RGBA) (palette color.Palette) {
	for i, to := range stops[1:] {
		from := stops[i]
		for step := range steps {
			mix := func(a, b uint8) uint8 { return uint8((int(a)*(steps-step) + int(b)*step) / steps) }
			palette = append(palette, color.RGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 255})
		}
	}
	return append(palette, stops[len(stops)-1])
}

// render adds up the particles' heat in each pixel, and colours it.
func render(particles []particle) *image.Paletted {
	var soft, sharp layer
	for _, p := range particles {
		heat := p.kind.heat * (1 - p.age/p.life)
		if p.kind.soft {
			soft.add(p.x, p.y, heat)
			continue
		}
		for back := float32(0); back < 1; back += 0.25 { // a streak
			sharp.add(p.x-back*p.vx, p.y-back*p.vy, heat/4)
		}
	}
	for range 3 {
		soft.blur()
	}
	frame := image.NewPaletted(image.Rect(0, 0, width, height), fire)
	for y := range height {
		for x := range width {
			glow := 1 - math.Exp(-float64(soft[y][x]+sharp[y][x]))
			frame.SetColorIndex(x, y, uint8(min(int(glow*float64(len(fire))), len(fire)-1)))
		}
	}
	return frame
}

// A layer holds the heat of each pixel.
type layer [height][width]float32

// add shares heat among the four pixels around a point.
func (l *layer) add(x, y, heat float32) {
	if x < 0 || x >= width-1 || y < 0 || y >= height-1 {
		return
	}
	column, row := int(x), int(y)
	right, down := x-float32(column), y-float32(row)
	l[row][column] += heat * (1 - right) * (1 - down)
	l[row][column+1] += heat * right * (1 - down)
	l[row+1][column] += heat * (1 - right) * down
	l[row+1][column+1] += heat * right * down
}

func (l *layer) blur() {
	old := *l
	for y := 1; y < height-1; y++ {
		for x := 1; x < width-1; x++ {
			l[y][x] = (old[y][x] + old[y][x-1] + old[y][x+1] + old[y-1][x] + old[y+1][x]) / 5
		}
	}
}
