// Command shapes writes points in six clusters that no straight lines part: two spiral arms,
// two rings and two moons. From the repository root:
//
//	go run ./examples/generate/shapes
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/circa/circa/generate"
)

func main() {
	table := []byte("x,y,shape\n")
	for _, part := range []struct {
		generate.Shapes
		name string
		x, y float64
	}{
		{generate.Shapes{Shape: generate.Spirals, Points: 600, K: 2, Noise: 0.08}, "arm", 0, 0},
		{generate.Shapes{Shape: generate.Rings, Points: 500, K: 2, Noise: 0.09}, "ring", 6, 0.5},
		{generate.Shapes{Shape: generate.Moons, Points: 400, K: 2, Noise: 0.12}, "moon", 2, -5.3},
	} {
		points, err := part.All()
		if err != nil {
			log.Fatal(err)
		}
		for p, cluster := range points {
			table = fmt.Appendf(table, "%.3f,%.3f,%s %d\n", part.x+p[0], part.y+p[1], part.name, cluster+1)
		}
	}
	if err := os.WriteFile("examples/shapes.csv", table, 0o644); err != nil {
		log.Fatal(err)
	}
}
