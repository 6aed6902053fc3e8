package spectral

// The sweep cut of Cheeger's inequality. Along D^(−½)f₂, it finds a set of conductance at most √(2λ₂).
//
//  1. Sort the vertices by their values.
//  2. Add them to a set in that order, updating its volume and the weight of its cut.
//  3. Return the prefix of least conductance.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/circa/circa/graph"
	"github.com/circa/circa/internal/compensated"
	"github.com/circa/circa/internal/linalg/multivec"
	"github.com/circa/circa/internal/parallel"
)

// SweepStep is one prefix of a sweep.
type SweepStep struct {
	// Vertex, whose entry in the vector is Value, has just joined the prefix, which now has Size vertices.
	Vertex, Size int
	Value        float64
	// Volume is that of the prefix.
	Volume, CutWeight, Conductance float64
}

// prefixes is the outcome of a sweep: its order, and the best prefix for each of some least volumes.
type prefixes struct {
	order []int32
	best  []prefix
}

// prefix has no vertices, and a conductance of +Inf, if none was balanced enough.
type prefix struct {
	size        int
	conductance float64
}

// set marks the i-th of the best prefixes.
func (p prefixes) set(i int) []bool {
	set := make([]bool, len(p.order))
	for _, v := range p.order[:p.best[i].size] {
		set[v] = true
	}
	return set
}

func conductanceOf(cut, volume, otherVolume float64) float64 {
	if cut <= 0 {
		return 0
	}
	return cut / min(volume, otherVolume)
}

// sweep finds, for each least volume, the prefix of least conductance that leaves so much on each side, the later on a tie.
func sweep(g *graph.Graph, values, leastVolumes []float64, visit func(SweepStep)) prefixes {
	order, degrees := ascending(values), g.Degrees()
	// The volume outside each prefix is summed from the far end. Subtracting from the total would round a small one away.
	remaining, changes := make([]float64, len(order)+1), cutChanges(g, values)
	for i, v := range slices.Backward(order) {
		remaining[i] = remaining[i+1] + degrees[v]
	}
	var cut compensated.Sum
	best, volume := slices.Repeat([]prefix{{0, math.Inf(1)}}, len(leastVolumes)), 0.0
	for i, v := range order[:len(order)-1] {
		cut.Add(changes[v].Rounded)
		if lost := changes[v].Lost; lost != 0 {
			cut.Add(lost)
		}
		volume += degrees[v]
		conductance := conductanceOf(cut.Value(), volume, remaining[i+1])
		for j, least := range leastVolumes {
			if conductance <= best[j].conductance*(1+4*unit) && volume >= least && remaining[i+1] >= least {
				best[j] = prefix{i + 1, conductance}
			}
		}
		if visit != nil {
			visit(SweepStep{int(v), i + 1, values[v], volume, cut.Value(), conductance})
		}
	}
	return prefixes{order, best}
}

// cutChanges returns what each vertex adds to the cut when it joins those before it.
func cutChanges(g *graph.Graph, values []float64) []compensated.Sum {
	changes := make([]compensated.Sum, len(values))
	parallel.Ranges(len(values), multivec.Grain, func(lo, hi int) {
		for u := lo; u < hi; u++ {
			var change compensated.Sum
			neighbors, weights := g.Neighbors(u)
			own, count := values[u], 0
			for i, v := range neighbors {
				later := index(values[v] > own) | index(values[v] == own)&index(int(v) > u)
				if count += 2*later - 1; weights != nil {
					change.Add(weights[i] * float64(2*later-1))
				}
			}
			if weights == nil {
				change.Rounded = float64(count)
			}
			changes[u] = change
		}
	})
	return changes
}

// restoreTies rounds off a computed vector's last bits, so that vertices which a symmetry makes equal
// are swept in the same order on any processor.
func restoreTies(values []float64) {
	for v, value := range values {
		fraction, exponent := math.Frexp(value)
		values[v] = math.Ldexp(math.Round(math.Ldexp(fraction, tieBits)), exponent-tieBits)
	}
}

// quantize maps values, in order, to buckets below count.
func quantize(values []float64, count int) []int32 {
	// Halves cannot overflow when subtracted.
	low, high := floats.Min(values)/2, floats.Max(values)/2
	buckets := make([]int32, len(values))
	if scale := float64(count-1) / (high - low); !math.IsInf(scale, 0) && high > low {
		for v, value := range values {
			buckets[v] = int32((value/2 - low) * scale)
		}
	}
	return buckets
}

// ascending returns the indexes of the values in order, the lower index first on a tie.
// Dealing them into buckets first leaves only short runs to sort.
func ascending(values []float64) []int32 {
	count := len(values)/8 + 1
	buckets, ends := quantize(values, count), make([]int32, count+1)
	for _, b := range buckets {
		ends[b+1]++
	}
	for b := range count {
		ends[b+1] += ends[b]
	}
	type entry struct {
		value float64
		index int32
	}
	starts, entries := slices.Clone(ends), make([]entry, len(values))
	for v, b := range buckets {
		entries[ends[b]] = entry{values[v], int32(v)}
		ends[b]++
	}
	order := make([]int32, len(values))
	parallel.Ranges(count, 256, func(lo, hi int) {
		for b := lo; b < hi; b++ {
			slices.SortFunc(entries[starts[b]:ends[b]], func(x, y entry) int {
				switch {
				case x.value < y.value:
					return -1
				case x.value > y.value:
					return 1
				}
				return int(x.index - y.index)
			})
		}
		for i := starts[lo]; i < ends[hi-1]; i++ {
			order[i] = entries[i].index
		}
	})
	return order
}
