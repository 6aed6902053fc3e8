package similarity_test

import (
	"context"
	"fmt"
	"log"

	"github.com/circa/circa/cluster/similarity"
	"github.com/circa/circa/matrix"
)

func Example() {
	ctx := context.Background()
	points := matrix.Dense[float64]{Rows: 4, Cols: 2, Stride: 2, Data: []float64{0, 0, 3, 4, 50, 50, 50, 51}}
	neighbors, err := similarity.Find(ctx, points, similarity.Options{K: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(neighbors.Neighbor(0, 0))

	g, err := neighbors.Graph(ctx, similarity.GraphOptions{Weights: similarity.Gaussian, Bandwidth: 5})
	if err != nil {
		log.Fatal(err)
	}
	for edge := range g.All() {
		fmt.Printf("%d – %d weighs %.2f\n", edge.From, edge.To, edge.Weight)
	}
	// Output:
	// 1 5
	// 0 – 1 weighs 0.61
	// 2 – 3 weighs 0.98
}
