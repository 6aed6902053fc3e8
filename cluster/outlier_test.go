package cluster_test

import (
	"testing"

	"github.com/circa/circa/cluster"
	"github.com/circa/circa/graph"
)

func TestAHubIsNotLeftInAClusterOfStubs(t *testing.T) {
	const legs, length, k = 40, 60, 60
	var edges graph.EdgeList
	for v := 1; v <= legs*length; v++ {
		if v%length == 1 {
			edges.Add(0, v)
		} else {
			edges.Add(v-1, v)
		}
	}
	g, _, err := graph.Build(t.Context(), legs*length+1, edges, graph.Max)
	if err != nil {
		t.Fatal(err)
	}
	c, err := cluster.Graph(t.Context(), g, cluster.GraphOptions{K: k})
	if err != nil {
		t.Fatal(err)
	}
	// By hand: the hub keeps 10 legs, and 29 of the others are cut in two. The worst is an inner part, of 40 vertices.
	const byHand = 2.0 / 80
	if _, pieces := g.Pieces(c.Labels); c.K != k || pieces != k || c.Worst > 2*byHand {
		t.Errorf("%d clusters in %d pieces have a worst conductance of %v; by hand it is %v", c.K, pieces, c.Worst, byHand)
	}
}
