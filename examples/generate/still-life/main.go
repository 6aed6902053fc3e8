// Command still-life renders shaded balls on a wooden table before a wall, with the soft shadows,
// textures and grain that make a photograph hard to segment. From the repository root:
//
//	go run ./examples/generate/still-life
package main

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"log"
	"math"
	"math/rand/v2"
	"os"

	"gonum.org/v1/gonum/spatial/r3"
)

const width, height, raysPerPixel = 600, 400, 48

// ball rests on the table, which is the plane y = 0. Its colours, like all here, are linear red, green and blue.
type ball struct {
	x, z, radius   float64
	paint, stripes r3.Vec
}

var (
	balls = []ball{
		{x: -1.75, z: 0.5, radius: 1, paint: vec(0.8, 0.06, 0.04)},
		{x: 0.45, z: 1.3, radius: 1.25, paint: vec(0.03, 0.16, 0.6), stripes: vec(0.25, 0.5, 0.85)},
		{x: 2.1, z: -0.2, radius: 0.75, paint: vec(0.9, 0.68, 0.04)},
		{x: -0.2, z: -1.2, radius: 0.55, paint: vec(0.08, 0.45, 0.1)},
	}
	eye, lamp = vec(0, 2.4, -8), vec(-4, 8, -7)
)

const wallZ = 3.5

func vec(x, y, z float64) r3.Vec { return r3.Vec{X: x, Y: y, Z: z} }

func along(from r3.Vec, t float64, direction r3.Vec) r3.Vec {
	return r3.Add(from, r3.Scale(t, direction))
}

// hit returns where a ray first meets something, with the normal and the colour there.
func hit(from, direction r3.Vec) (at, normal, paint r3.Vec, onBall bool) {
	nearest := math.Inf(1)
	if direction.Z > 0 {
		nearest = (wallZ - from.Z) / direction.Z
		at, normal, paint = along(from, nearest, direction), vec(0, 0, -1), vec(0.62, 0.68, 0.7)
	}
	if t := -from.Y / direction.Y; t > 1e-6 && t < nearest {
		nearest, at, normal = t, along(from, t, direction), vec(0, 1, 0)
		grain := math.Sin(28*at.Z + 5*math.Sin(0.9*at.X+2*at.Z) + 2*math.Sin(2.3*at.X))
		paint = r3.Scale(1+0.2*grain, vec(0.45, 0.24, 0.1))
	}
	for _, b := range balls {
		center := vec(b.x, b.radius, b.z)
		toCenter := r3.Sub(center, from)
		middle := r3.Dot(toCenter, direction)
		if t := middle - math.Sqrt(middle*middle-r3.Norm2(toCenter)+b.radius*b.radius); t > 1e-6 && t < nearest {
			nearest, at, paint, onBall = t, along(from, t, direction), b.paint, true
			if normal = r3.Unit(r3.Sub(at, center)); b.stripes != (r3.Vec{}) && math.Sin(60*(normal.Y+0.4*normal.X)) > 0 {
				paint = b.stripes
			}
		}
	}
	return at, normal, paint, onBall
}

func light(direction r3.Vec, random *rand.Rand) r3.Vec {
	at, normal, paint, shiny := hit(eye, direction)
	toLamp := r3.Unit(r3.Sub(along(lamp, 1.2, vec(random.NormFloat64(), random.NormFloat64(), 0)), at))
	lit, gloss := max(r3.Dot(normal, toLamp), 0), 0.0
	if _, _, _, shadowed := hit(at, toLamp); shadowed {
		lit = 0
	} else if shiny {
		gloss = 0.25 * math.Pow(max(r3.Dot(normal, r3.Unit(r3.Sub(toLamp, direction))), 0), 40)
	}
	return along(r3.Scale(0.45+0.6*lit, paint), gloss, vec(1, 1, 1))
}

func main() {
	picture, random := image.NewRGBA(image.Rect(0, 0, width, height)), rand.New(rand.NewPCG(1, 2))
	level := func(sum float64) uint8 {
		return uint8(min(max(255*math.Pow(sum/raysPerPixel, 1/2.2)+2*random.NormFloat64(), 0), 255))
	}
	for y := range height {
		for x := range width {
			var sum r3.Vec
			for range raysPerPixel {
				right, up := (float64(x)+random.Float64()-width/2)/height, (height/2-float64(y)-random.Float64())/height
				sum = r3.Add(sum, light(r3.Unit(vec(right, up-0.3, 1.75)), random))
			}
			picture.SetRGBA(x, y, color.RGBA{R: level(sum.X), G: level(sum.Y), B: level(sum.Z), A: 255})
		}
	}
	var file bytes.Buffer
	if err := jpeg.Encode(&file, picture, &jpeg.Options{Quality: 88}); err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile("examples/still-life.jpg", file.Bytes(), 0o644); err != nil {
		log.Fatal(err)
	}
}
