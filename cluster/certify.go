package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/graph"
	"github.com/circa/circa/spectral"
)

// Clustering is a partition of a graph, with what is known of its quality. Every measure is of the
// graph without its Unassigned vertices.
type Clustering struct {
	// Labels gives each vertex's cluster, from 0 to K − 1, or Unassigned.
	Labels []int32
	K      int
	// Clusters measures each cluster. None is empty.
	Clusters   []graph.Part
	Unassigned int
	// Expansion is ρ(K): the least, over all partitions into K parts, of the largest conductance of a part.
	// Its value and high end are what this partition reaches; no partition gets below its low end, λ_K/2.
	Expansion bound.Estimate
	// Modularity is the share of the weight that lies inside clusters, less what chance would put there.
	Modularity float64
	// Eigenvalues are the smallest of the normalised Laplacian: λ₁..λ_K and whichever others were found.
	Eigenvalues []bound.Estimate
	// Choice is the evidence for K. It is nil if K was given.
	Choice *Choice
	// Notices say what was guessed or left out.
	Notices []string
}

// Gap returns λ_(K+1) − λ_K, or false if λ_(K+1) does not exist or was not found.
func (c Clustering) Gap() (gap bound.Estimate, ok bool) {
	if len(c.Eigenvalues) <= c.K {
		return bound.Estimate{}, false
	}
	below, above := c.Eigenvalues[c.K-1], c.Eigenvalues[c.K]
	return bound.Derive(above.Value-below.Value, max(above.Low-below.High, 0), max(above.High-below.Low, 0), below, above), true
}

// Sensitivity returns the factor s in the theorem of Davis and Kahan: a change E to the normalised
// Laplacian turns the space of the bottom K eigenvectors by an angle with sin θ ≤ s·‖E‖. It is 2 over
// the gap's low end, and so +Inf where the gap is unknown or may be 0.
func (c Clustering) Sensitivity() float64 {
	if gap, ok := c.Gap(); ok {
		return 2 / gap.Low
	}
	return infinity
}

// ScoreOptions configures Score.
type ScoreOptions struct {
	// Eps is the width of λ_k's interval, relative to it. Zero means DefaultEps.
	Eps float64
	// Seed selects the solver's random start. Zero means 9001.
	Seed uint64
}

// Score certifies anyone's partition. Its labels are Unassigned or from 0 to k − 1, each in use.
//
// With more than 128 clusters of a large graph, λ_k is not computed, and the low end rests on a smaller eigenvalue.
func Score(ctx context.Context, g *graph.Graph, labels []int32, options ScoreOptions) (Clustering, error) {
	k, err := countLabels(g, labels)
	if err != nil {
		return Clustering{}, err
	}
	if k == 0 {
		return Clustering{}, errors.New("no vertex is in a cluster")
	}
	assigned := make([]bool, len(labels))
	for v, label := range labels {
		assigned[v] = label != Unassigned
	}
	rest, vertices := g.Subgraph(assigned)
	count := min(k, affordableEigenvalues(rest), rest.Vertices())
	request := spectral.SpectrumOptions{K: count, Extra: 1, Eps: cmp.Or(options.Eps, DefaultEps), EvenWidths: true, Seed: options.Seed}
	spectrum, err := eigenvalues(ctx, rest, request)
	if err != nil {
		return Clustering{}, err
	}
	c, err := Certify(rest, slices.DeleteFunc(slices.Clone(labels), func(label int32) bool { return label == Unassigned }), spectrum.Values)
	if err != nil {
		return Clustering{}, err
	}
	c.widen(g.Vertices(), vertices)
	if c.Unassigned > 0 {
		c.Notices = append(c.Notices, fmt.Sprintf("vertices in no cluster: %d, and their edges: %d; every measure is of the graph without them",
			c.Unassigned, g.Edges()-rest.Edges()))
	}
	if found := len(spectrum.Values); found < k {
		c.Notices = append(c.Notices, fmt.Sprintf("eigenvalue %d would take too long, so the low end of the expansion rests on eigenvalue %d", k, found))
	}
	return c, nil
}

// affordableEigenvalues is at least 128, and more while the solver's n·k² stays small.
func affordableEigenvalues(g *graph.Graph) int {
	return max(128, int(math.Sqrt(1e9/float64(g.Vertices()))))
}

// Certify is Score for a partition of all the vertices, when the smallest eigenvalues of the graph's
// normalised Laplacian are already known. With fewer than k of them the low end is weaker.
func Certify(g *graph.Graph, labels []int32, eigenvalues []bound.Estimate) (Clustering, error) {
	k, err := countLabels(g, labels)
	if err != nil {
		return Clustering{}, err
	}
	if k == 0 || len(eigenvalues) == 0 || slices.Contains(labels, Unassigned) {
		return Clustering{}, errors.New("a certificate needs a cluster for every vertex, and at least one eigenvalue")
	}
	c := Clustering{Labels: labels, K: k, Clusters: g.Parts(labels, k), Eigenvalues: eigenvalues}
	worst := 0.0
	for label, part := range c.Clusters {
		if part.Size == 0 {
			return Clustering{}, fmt.Errorf("no vertex has label %d, though one has %d", label, k-1)
		}
		worst = max(worst, part.Conductance)
		if part.CutWeight > 0 {
			// A quotient too small for a float64 must not pass for an exact 0.
			worst = max(worst, math.SmallestNonzeroFloat64)
		}
		if share := part.Volume / g.TotalVolume(); share > 0 {
			c.Modularity += share - part.CutWeight/g.TotalVolume() - share*share
		}
	}
	lambda := eigenvalues[min(k, len(eigenvalues))-1]
	switch low := max(lambda.Low/2, 0); {
	case low > worst*(1+1e-9):
		return Clustering{}, fmt.Errorf("a partition with conductance %v shows that an eigenvalue below %v was missed", worst, lambda.Low)
	case worst == 0:
		c.Expansion = bound.Exactly(0)
	default:
		c.Expansion = bound.Derive(worst, min(low, worst), worst, lambda)
	}
	return c, nil
}

// widen turns the labels of some of a graph's n vertices into labels of them all.
func (c *Clustering) widen(n int, vertices []int32) {
	if c.Unassigned = n - len(vertices); c.Unassigned == 0 {
		return
	}
	all := slices.Repeat([]int32{Unassigned}, n)
	for i, v := range vertices {
		all[v] = c.Labels[i]
	}
	c.Labels = all
}
