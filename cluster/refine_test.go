package cluster_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/circa/circa/cluster"
	"github.com/circa/circa/generate"
	"github.com/circa/circa/graph"
)

// likelihood sums the Poisson log-likelihood over ordered pairs, at the best two rates, less that at one rate.
func likelihood(g *graph.Graph, labels []int32) (total float64) {
	weight, expected := map[bool]float64{}, map[bool]float64{}
	for edge := range g.All() {
		weight[labels[edge.From] == labels[edge.To]] += 2 * edge.Weight
	}
	for u, du := range g.Degrees() {
		for v, dv := range g.Degrees() {
			expected[labels[u] == labels[v]] += du * dv / g.TotalVolume()
		}
	}
	for inside, w := range weight {
		total += w * math.Log(w/expected[inside]) / g.TotalVolume()
	}
	return math.Copysign(total, weight[true]-expected[true])
}

func TestRefineRaisesTheLikelihoodThatItReports(t *testing.T) {
	r := rand.New(rand.NewPCG(17, 18))
	for range 100 {
		g, labels := randomWeighted(t, r, 24, 2), make([]int32, 24)
		for v := range labels {
			labels[v] = int32(v % 3)
		}
		before := likelihood(g, labels)
		fit, err := cluster.Refine(t.Context(), g, labels)
		if after := likelihood(g, labels); err != nil || math.Abs(fit.Likelihood-after) > 1e-9 || after < before {
			t.Fatalf("the likelihood went from %v to %v, reported as %v; error %v", before, after, fit.Likelihood, err)
		}
		for _, part := range g.Parts(labels, 3) {
			if part.Size < 4 {
				t.Fatalf("a cluster of 8 fell to %d", part.Size)
			}
		}
	}
}

func TestRefineRepairsNoisyLabels(t *testing.T) {
	g, truth := plantedBlocks(t, generate.Blocks{Vertices: 5000, K: 10, Inside: 8, Outside: 12})
	labels, r := slices.Clone(truth), rand.New(rand.NewPCG(19, 20))
	for range 1000 {
		labels[r.IntN(5000)] = r.Int32N(10)
	}
	before := ari(t, labels, truth)
	if _, err := cluster.Refine(t.Context(), g, labels); err != nil || before > 0.7 || ari(t, labels, truth) < 0.85 {
		t.Errorf("ARI went from %v to %v; error %v", before, ari(t, labels, truth), err)
	}
}

// No single move shortens a border with one square bump.
func TestRefineFlattensABump(t *testing.T) {
	g, labels := gridGraph(t, 20, 20), make([]int32, 400)
	for v := range labels {
		if row, col := v/20, v%20; col >= 10 || (col >= 7 && row >= 8 && row < 12) {
			labels[v] = 1
		}
	}
	labels[0] = cluster.Unassigned
	if _, err := cluster.Refine(t.Context(), g, labels); err != nil || g.Parts(labels, 2)[1].CutWeight != 20 || labels[0] != cluster.Unassigned {
		t.Errorf("the border has %v edges, want 20; error %v", g.Parts(labels, 2)[1].CutWeight, err)
	}
}
