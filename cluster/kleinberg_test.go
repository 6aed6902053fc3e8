package cluster_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/circa/circa/cluster"
	"github.com/circa/circa/graph"
)

func TestEveryModeIsScaleInvariant(t *testing.T) {
	r := rand.New(rand.NewPCG(15, 16))
	for trial := range 16 {
		g, _ := randomWeighted(t, r, 30, 1).LargestComponent()
		options := cluster.GraphOptions{K: trial / 2 % 2 * 3, Method: methods[trial%2]}
		want := clustered(t, g, options).Labels
		for _, factor := range []float64{1e-100, 0.3, 1e100} {
			scaled := reweighted(t, g, func(edge graph.Edge) float64 { return factor * edge.Weight })
			if got := clustered(t, scaled, options).Labels; !slices.Equal(got, want) {
				t.Errorf("%+v, weights times %v: %v, want %v", options, factor, got, want)
			}
		}
	}
}

// Choosing k, a method can return any partition into two parts or more of two vertices or more.
func TestChoosingKIsRich(t *testing.T) {
	const n = 7
	forLabellings(n, 3, func(want []int32) {
		sizes, last := make([]int, 3), int32(-1)
		for _, label := range want {
			if label > last+1 {
				return // another name for a partition already seen
			}
			sizes[label]++
			last = max(last, label)
		}
		if last == 0 || slices.Contains(sizes, 1) {
			return
		}
		complete, _ := cliques(n)
		g := reweighted(t, build(t, n, complete), func(edge graph.Edge) float64 {
			if want[edge.From] == want[edge.To] {
				return 1
			}
			return 1e-4
		})
		for _, method := range methods {
			if got := clustered(t, g, cluster.GraphOptions{Method: method}).Labels; ari(t, got, want) != 1 {
				t.Errorf("%s: %v, want %v", method, got, want)
			}
		}
	})
}

// Strengthening edges inside clusters can change the answer, as the theorem says that it must somewhere.
func TestNeitherMethodIsConsistent(t *testing.T) {
	edges, groups := cliques(5, 5, 5, 5)
	edges.Add(0, 5)
	edges.Add(10, 15)
	edges.Add(1, 11)
	// Two pairs of cliques. Making the first two heavier inside turns the edge between them into the bottleneck.
	graphWith := func(cliqueWeight float64) *graph.Graph {
		return reweighted(t, build(t, 20, edges), func(edge graph.Edge) float64 {
			switch from, to := groups[edge.From], groups[edge.To]; {
			case from == to && from < 2:
				return cliqueWeight
			case from/2 == to/2:
				return 1
			}
			return 0.05
		})
	}
	for _, method := range methods {
		options := cluster.GraphOptions{K: 2, Method: method}
		before, after := clustered(t, graphWith(1), options).Labels, clustered(t, graphWith(1e4), options).Labels
		if before[0] != before[5] || before[0] == before[10] || after[0] == after[5] {
			t.Errorf("%s: %v became %v", method, before, after)
		}
	}
}
