package spectral

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/circa/circa/graph"
)

func TestATinyGraphGetsItsBestBalancedCut(t *testing.T) {
	const n, balance = 10, 0.3
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 60 {
		// A tree, or on odd trials a forest of two.
		var edges graph.EdgeList
		for v := 1 + trial%2; v < n; v++ {
			edges.Add(random.IntN(v), v)
			edges.Weight = append(edges.Weight, float64(1+random.IntN(9)))
		}
		g, _, err := graph.Build(t.Context(), n, edges, graph.Max)
		if err != nil {
			t.Fatal(err)
		}
		want := math.Inf(1)
		for bits := range 1 << n {
			if c := measure(g, subset(n, bits)); c.volume >= leastVolume(g, balance) {
				want = min(want, c.conductance)
			}
		}
		if got := mustCut(t, g, CutOptions{MinBalance: balance}).Conductance; !near(got, want) {
			t.Errorf("trial %d: the conductance is %v, and the best is %v", trial, got, want)
		}
	}
}

func TestGatheringKeepsTheMinimumCut(t *testing.T) {
	const n = 12
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range 200 {
		g, set, h := randomGraph(n, random), subset(n, random.IntN(1<<n)), random.Float64()
		var scores [2]float64
		for i := range scores {
			b := newBand(g, set, []int32{2, 3, 4, 5, 6, 7, 8, 9}, h)
			if i == 1 {
				b.gather()
			}
			found, err := b.minimize(t.Context(), set)
			if err != nil {
				t.Fatal(err)
			}
			scores[i] = g.CutWeight(found) - h*g.Volume(found)
		}
		if !near(scores[1], scores[0]) {
			t.Errorf("trial %d: the minimum is %v after gathering, and %v without", trial, scores[1], scores[0])
		}
	}
}
