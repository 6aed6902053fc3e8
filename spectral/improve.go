package spectral

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/circa/circa/graph"
	"github.com/circa/circa/internal/parallel"
	"github.com/circa/circa/progress"
)

const (
	// Up to thoroughEdges, every candidate gets every kind of improvement.
	thoroughEdges = 100_000
	// A large graph with a mean degree above meshDegree may have communities.
	meshDegree = 7
)

// improver looks for a better cut than the sweep's.
type improver struct {
	g           *graph.Graph
	leastVolume float64
}

// measure takes a set's conductance from the graph, since the running figures of a search gather rounding.
// It turns the set into the side of less volume.
func (m improver) measure(set []bool) candidate {
	size := 0
	for _, inside := range set {
		size += index(inside)
	}
	if size == 0 || size == len(set) {
		return candidate{nil, math.Inf(1)}
	}
	volume := m.g.Volume(set)
	if volume > m.g.TotalVolume()/2 {
		for v := range set {
			set[v] = !set[v]
		}
		volume = m.g.Volume(set)
	}
	if volume < m.leastVolume {
		return candidate{nil, math.Inf(1)}
	}
	return candidate{set, ratio(m.g.CutWeight(set), volume, volume)}
}

func byConductance(a, b candidate) int { return cmp.Compare(a.conductance, b.conductance) }

// improve refines the best of the classical cut, the others, and those along mixtures of the first repeats functions,
// which are for nearly one eigenvalue. It changes the functions.
func (m improver) improve(ctx context.Context, classical candidate, others []candidate, functions [][]float64, repeats int) (candidate, error) {
	thorough := m.g.Edges() <= thoroughEdges
	candidates := slices.Concat(others, []candidate{classical})
	if thorough {
		repeats = len(functions)
	}
	for _, other := range functions[1:repeats] {
		set, err := plane{m.g, functions[0], other, m.leastVolume}.turn(ctx)
		if err != nil {
			return candidate{}, err
		}
		if !thorough {
			candidates = append(candidates, m.measure(set))
		}
	}
	if thorough && repeats > 1 {
		candidates = append(candidates, m.sweepAll(functions, nil)...)
	}
	if classical.set == nil {
		// No prefix may be balanced enough, and moves can mend that.
		candidates = append(candidates, candidate{sweep(m.g, functions[0], 0, nil).set, math.MaxFloat64})
	}
	slices.SortStableFunc(candidates, byConductance)
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.set == nil })
	if !thorough {
		// Refinement gains a fifth or so, and would not bring up a cut that starts far behind.
		behind := 1.2 * candidates[0].conductance
		candidates = slices.DeleteFunc(candidates[:min(2, len(candidates))], func(c candidate) bool { return c.conductance > behind })
	}
	// Among communities a sweep prefers a clean small set to a ragged half, which has far more to gain from
	// refinement. On a large mesh every prefix is about as smooth, so the sweep's choice stands.
	if thorough || 2*m.g.Edges() > meshDegree*m.g.Vertices() {
		if half := m.measure(halve(m.g, functions[0])); half.set != nil && (thorough || half.conductance < 3*candidates[0].conductance) {
			candidates = append(candidates, half)
		}
	}
	parallel.For(len(candidates), func(i int) { candidates[i] = m.refine(ctx, candidates[i].set) })
	return slices.MinFunc(append([]candidate{classical}, candidates...), byConductance), ctx.Err()
}

// halve returns the vertices of lowest value, with about half of the volume.
func halve(g *graph.Graph, values []float64) []bool {
	const count = 1 << 12
	buckets, volumes := quantize(values, count), make([]float64, count)
	for v, degree := range g.Degrees() {
		volumes[buckets[v]] += degree
	}
	middle, _ := slices.BinarySearch(floats.CumSum(volumes, volumes), g.TotalVolume()/2)
	set := make([]bool, len(values))
	for v, bucket := range buckets {
		set[v] = int(bucket) <= middle
	}
	return set
}

// sweepAll shows the steps of the first sweep to trace.
func (m improver) sweepAll(functions [][]float64, trace func(SweepStep)) []candidate {
	candidates, visits := make([]candidate, len(functions)), make([]func(SweepStep), len(functions))
	visits[0] = trace
	parallel.For(len(functions), func(i int) { candidates[i] = sweep(m.g, functions[i], m.leastVolume, visits[i]) })
	return candidates
}

// refine takes turns at flows, which straighten a cut as a whole, and moves, which can keep it at the point of
// balance. If the context ends, it returns what it has.
func (m improver) refine(ctx context.Context, set []bool) candidate {
	const rounds = 8
	best := m.measure(slices.Clone(set))
	for round := range rounds {
		before := best.conductance
		set = slices.Clone(set)
		if progress.Report(ctx, "improving the cut", int64(round), 0) != nil || moveVertices(ctx, m.g, set, m.leastVolume) != nil {
			break
		}
		if moved := m.measure(set); moved.conductance < best.conductance {
			best = moved
		}
		if best.set == nil {
			break
		}
		if best = m.flow(ctx, best); best.conductance > 0.99*before {
			break
		}
		set = best.set
	}
	return best
}

// flow tries a band on both sides of the cut. That may tip the balance, so then it tries one that cannot.
func (m improver) flow(ctx context.Context, c candidate) candidate {
	volume, rim := m.g.Volume(c.set), boundary(m.g, c.set)
	for _, room := range [][2]float64{{volume / 2, volume / 2}, {volume - m.leastVolume, m.g.TotalVolume()/2 - volume}} {
		vertices := append(growBand(m.g, c.set, rim, true, room[0]), growBand(m.g, c.set, rim, false, room[1])...)
		set, err := newBand(m.g, c.set, vertices, c.conductance).minimize(ctx, c.set)
		if err != nil {
			break
		}
		if found := m.measure(set); found.conductance < c.conductance {
			return found
		}
	}
	return c
}
