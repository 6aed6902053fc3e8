package graph_test

import (
	"fmt"
	"log"

	"github.com/circa/circa/graph"
)

// Two triangles joined by one edge.
func ExampleGraph_Conductance() {
	g, err := graph.New(6, graph.EdgeList{
		From: []int32{0, 1, 2, 2, 3, 4, 5},
		To:   []int32{1, 2, 0, 3, 4, 5, 3},
	})
	if err != nil {
		log.Fatal(err)
	}
	left := []bool{true, true, true, false, false, false}
	fmt.Printf("cut %v, volume %v, conductance %.3f\n", g.CutWeight(left), g.Volume(left), g.Conductance(left))
	// Output: cut 1, volume 7, conductance 0.143
}
