package similarity

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/circa/circa/graph"
	"github.com/circa/circa/internal/parallel"
)

// Weights names a way to weigh the edge between neighbours u and v at distance d.
type Weights string

const (
	// SelfTuning is exp(−d²/(σ_u·σ_v)), where σ is a point's distance to one of its neighbours (Zelnik-Manor and
	// Perona). The weight is halved unless each point is a neighbour of the other.
	SelfTuning Weights = "self-tuning"
	// Unit is 1.
	Unit Weights = "unit"
	// Gaussian is exp(−d²/2σ²) for one bandwidth σ.
	Gaussian Weights = "gaussian"
)

const (
	// DefaultRank is the neighbour whose distance is σ.
	DefaultRank = 7
	// leastWeight keeps an outlier attached where the exponential would round to 0.
	leastWeight = 1e-8
	// firmWeight is the least weight that makes two points one group.
	firmWeight = 0.01
	pointGrain = 4096
)

// GraphOptions configures Neighbors.Graph. The zero value gives self-tuning weights to all the neighbours found.
type GraphOptions struct {
	// Weights is SelfTuning if empty.
	Weights Weights
	// K is how many of each point's neighbours to join it to, at most. Zero means all that were found.
	K int
	// Rank says which neighbour, from 1, gives σ. Zero means DefaultRank.
	Rank int
	// Bandwidth is σ for Gaussian weights. Zero means the median of the points' own σ.
	Bandwidth float64
	// LeastGroup is the fewest rows that may stand apart. A smaller group, joined to the rest by no edge of
	// weight 0.01, is tied to the nearest points outside it.
	LeastGroup int
}

// Graph is a similarity graph with a vertex for each row.
//
// A point's later copies hang from its first row, and the edge between points that have a and b rows weighs √(ab)
// times more. So a point counts for as much as its rows, and repeating all rows alike changes little.
type Graph struct {
	*graph.Graph
	// GraphOptions has the values that were used.
	GraphOptions
	// Census is from before the strays were tied.
	Census
	// Notices say what was tied or left out.
	Notices []string
}

// Census counts the groups that edges of weight 0.01 or more hold together.
type Census struct {
	// Groups have LeastGroup rows. Strays have fewer but more than one, and StrayPoints distinct points in all.
	Groups, Strays, StrayPoints int
}

// Census returns that of a graph, for less than it costs to build.
func (n *Neighbors) Census(options GraphOptions) (Census, error) {
	g, edges, err := n.begin(options)
	return n.firmGroups(edges).census(g.LeastGroup), err
}

// Graph joins each point to its neighbours.
func (n *Neighbors) Graph(ctx context.Context, options GraphOptions) (Graph, error) {
	g, edges, err := n.begin(options)
	if err != nil {
		return Graph{}, err
	}
	if err := n.tieStrays(ctx, &g, &edges); err != nil {
		return Graph{}, err
	}
	join := graph.Max
	if g.Weights == SelfTuning {
		join = graph.Sum
		for i := range edges.Weight {
			edges.Weight[i] /= 2
		}
	}
	// A copy adds its edge twice to the volume, and so about as much as a point with half its weights near 1.
	n.spreadOverRows(&edges, max(float64(g.K)/4, 1))
	g.Graph, _, err = graph.Build(ctx, len(n.pointOf), edges, join)
	return g, err
}

// begin settles the options and weighs the edges.
func (n *Neighbors) begin(options GraphOptions) (Graph, graph.EdgeList, error) {
	if err := options.check(); err != nil {
		return Graph{}, graph.EdgeList{}, err
	}
	options.Weights = cmp.Or(options.Weights, SelfTuning)
	options.K, options.Rank = min(cmp.Or(options.K, n.K()), n.K()), min(cmp.Or(options.Rank, DefaultRank), n.K())
	g := Graph{GraphOptions: options}
	edges, err := n.weigh(&g)
	return g, edges, err
}

func (o GraphOptions) check() error {
	switch {
	case !slices.Contains([]Weights{"", SelfTuning, Unit, Gaussian}, o.Weights):
		return fmt.Errorf("unknown weights %q; they must be %s, %s or %s", o.Weights, SelfTuning, Unit, Gaussian)
	case o.K < 0 || o.Rank < 0:
		return fmt.Errorf("the number of neighbours is %d and the rank %d; neither may be negative", o.K, o.Rank)
	case !(o.Bandwidth >= 0) || math.IsInf(o.Bandwidth, 0):
		return fmt.Errorf("the bandwidth is %v; it must be a positive number", o.Bandwidth)
	case o.Bandwidth != 0 && o.Weights != Gaussian:
		return fmt.Errorf("a bandwidth needs %s weights", Gaussian)
	}
	return nil
}

// weigh returns the edges from each point to its neighbours, point by point.
func (n *Neighbors) weigh(g *Graph) (graph.EdgeList, error) {
	if g.K == 0 {
		return graph.EdgeList{}, nil
	}
	widths, err := n.widths(g)
	if err != nil {
		return graph.EdgeList{}, err
	}
	count := n.Distinct() * g.K
	edges := graph.EdgeList{From: make([]int32, count), To: make([]int32, count), Weight: make([]float64, count)}
	parallel.Ranges(n.Distinct(), pointGrain, func(lo, hi int) {
		for u := lo; u < hi; u++ {
			for rank, c := range n.found.list(u)[:g.K] {
				i, d := u*g.K+rank, c.distance()
				edges.From[i], edges.To[i], edges.Weight[i] = int32(u), c.point(), 1
				if widths != nil && d > 0 {
					edges.Weight[i] = max(math.Exp(-(d/widths[u])*(d/widths[c.point()])), leastWeight)
				}
			}
		}
	})
	return edges, nil
}

// widths returns each point's w in the weight exp(−d²/(w_u·w_v)), or nil for unit weights. It settles the bandwidth.
func (n *Neighbors) widths(g *Graph) ([]float64, error) {
	switch g.Weights {
	case Unit:
		return nil, nil
	case SelfTuning:
		return n.distances(g.Rank), nil
	}
	spacing := func(rank int) float64 {
		distances := n.distances(rank)
		slices.Sort(distances)
		return distances[len(distances)/2] / n.scale
	}
	g.Bandwidth = cmp.Or(g.Bandwidth, spacing(g.Rank))
	weightAt := func(d float64) float64 { return math.Exp(-(d / g.Bandwidth) * (d / g.Bandwidth) / 2) }
	if nearest := spacing(1); weightAt(nearest) < firmWeight {
		return nil, fmt.Errorf("the bandwidth %g is too small to join most points to any other: the median distance to the nearest is %.3g", g.Bandwidth, nearest)
	}
	if last := weightAt(spacing(g.K)); last > firmWeight && g.K < n.Distinct()-1 {
		g.Notices = append(g.Notices, fmt.Sprintf("the Gaussian is cut off after %d neighbours, where its median weight is still %.2g", g.K, last))
	}
	return slices.Repeat([]float64{math.Sqrt2 * g.Bandwidth * n.scale}, n.Distinct()), nil
}

// distances returns each point's distance to its neighbour of a rank from 1.
func (n *Neighbors) distances(rank int) []float64 {
	distances := make([]float64, n.Distinct())
	for point := range distances {
		distances[point] = n.found.list(point)[rank-1].distance()
	}
	return distances
}

// spreadOverRows turns edges between points into edges between rows.
func (c copies) spreadOverRows(edges *graph.EdgeList, copyWeight float64) {
	if len(c.count) == len(c.pointOf) {
		return
	}
	for i, u := range edges.From {
		v := edges.To[i]
		edges.From[i], edges.To[i] = c.firstRow[u], c.firstRow[v]
		edges.Weight[i] *= math.Sqrt(float64(c.count[u]) * float64(c.count[v]))
	}
	for row, point := range c.pointOf {
		if first := int(c.firstRow[point]); first != row {
			edges.AddWeighted(row, first, copyWeight)
		}
	}
}
