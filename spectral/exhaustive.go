package spectral

import (
	"math"
	"slices"

	"github.com/circa/circa/graph"
)

// tryAllSets adds the best cut of all for each rung, if the graph is tiny. A balance makes the search a knapsack
// problem, whose answer a few heavy vertices can put out of reach of any sweep or run of moves.
func (p *pool) tryAllSets() {
	n := p.g.Vertices()
	if n > exhaustiveVertices {
		return
	}
	best, least := make([][]bool, len(p.leastVolumes)), slices.Repeat([]float64{math.Inf(1)}, len(p.leastVolumes))
	set := make([]bool, n)
	// place tries v on each side, given the sides of those before it. It only adds, so no small weight is rounded away.
	var place func(v int, cut float64, volumes [2]float64)
	place = func(v int, cut float64, volumes [2]float64) {
		if v == n {
			volume := min(volumes[0], volumes[1])
			for rung, needed := range p.leastVolumes {
				if volume > 0 && volume >= needed && cut/volume < least[rung] {
					best[rung], least[rung] = slices.Clone(set), cut/volume
				}
			}
			return
		}
		neighbors, weights := p.g.Neighbors(v)
		for _, set[v] = range []bool{false, true} {
			added, grown := 0.0, volumes
			for i, u := range neighbors {
				if int(u) < v && set[u] != set[v] {
					added += graph.WeightAt(weights, i)
				}
			}
			grown[index(set[v])] += p.g.Degrees()[v]
			place(v+1, cut+added, grown)
		}
	}
	place(1, 0, [2]float64{p.g.Degrees()[0], 0})
	for rung, set := range best {
		if c := measure(p.g, set); c.conductance < p.best(rung).conductance {
			p.cuts = append(p.cuts, c)
		}
	}
}
