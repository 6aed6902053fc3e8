// Package multigrid approximates the inverse of a graph Laplacian in time linear in the number of edges.
//
// It is aggregation multigrid with Gauss–Seidel smoothing and Notay's K-cycle. Coarse levels are graphs
// again, made by additions alone, so weights of very different sizes lose no accuracy.
package multigrid

import (
	"context"
	"slices"

	"github.com/circa/circa/internal/parallel"
	"github.com/circa/circa/matrix"
	"github.com/circa/circa/progress"
)

// Solver is an operator near S·(L + G)⁻¹·S, for diagonal S and G. It is not exactly linear,
// which suits a preconditioner for LOBPCG. It is not safe for concurrent use.
type Solver struct {
	levels []level
	scale  []float64
	spare  chan workspace
}

type level struct {
	network
	lower   []int32 // how many neighbours of each vertex come before it
	ground  []float64
	inverse []float64 // of the diagonal
	parent  []int32   // in the next level
	twice   bool      // small enough to be visited twice for each visit to the level above
}

// New prepares the solver for a symmetric adjacency matrix with no diagonal.
// The diagonal of G is ground, which must be positive, and that of S is scale.
func New(ctx context.Context, adjacency matrix.Sparse[float64], ground, scale []float64) (*Solver, error) {
	g := network{adjacency.Start, adjacency.Col, adjacency.Val}
	if g.weight == nil {
		g.weight = slices.Repeat([]float64{1}, len(g.col))
	}
	s := &Solver{scale: scale, spare: make(chan workspace, parallel.Workers())}
	// Doubling the visits only where the edges have thinned by more than that keeps a cycle linear.
	edgesAtDoubling := len(g.col)
	for {
		if err := progress.Report(ctx, "coarsening the graph", int64(len(s.levels)), 0); err != nil {
			return nil, err
		}
		l := newLevel(g, ground)
		if l.twice = 5*len(g.col) < 2*edgesAtDoubling; l.twice {
			edgesAtDoubling = len(g.col)
		}
		if len(g.col) == 0 {
			s.levels = append(s.levels, l)
			return s, nil
		}
		g, l.parent = coarsen(g)
		ground = sumBy(l.parent, g.size(), ground)
		s.levels = append(s.levels, l)
	}
}

func newLevel(g network, ground []float64) level {
	l := level{network: g, ground: ground, lower: make([]int32, g.size()), inverse: make([]float64, g.size())}
	parallel.Ranges(g.size(), 8192, func(lo, hi int) {
		for u := lo; u < hi; u++ {
			neighbors, weights := g.row(u)
			diagonal := ground[u]
			for i, v := range neighbors {
				diagonal += weights[i]
				if int(v) < u {
					l.lower[u]++
				}
			}
			l.inverse[u] = 1 / diagonal
		}
	})
	return l
}

// Size returns the number of vertices.
func (s *Solver) Size() int { return len(s.scale) }

// Apply runs one cycle on each column. A cycle is sequential, so the threads share out the columns.
func (s *Solver) Apply(dst, x matrix.Dense[float64]) {
	parallel.For(x.Cols, func(j int) {
		var w workspace
		select {
		case w = <-s.spare:
		default:
			w = s.newWorkspace()
		}
		top := w[0]
		for u, scale := range s.scale {
			top.rhs[u] = scale * x.Data[u*x.Stride+j]
		}
		cycle(s.levels, w, top.solution)
		for u, scale := range s.scale {
			dst.Data[u*dst.Stride+j] = scale * top.solution[u]
		}
		select {
		case s.spare <- w:
		default:
		}
	})
}
