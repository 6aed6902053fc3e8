// Package multigrid approximates the inverse of a graph Laplacian in time linear in the number of edges.
//
// It is aggregation multigrid with Gauss–Seidel smoothing and Notay's K-cycle. Coarse levels are graphs
// again, made by additions alone, so weights of very different sizes lose no accuracy.
package multigrid

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/circa/circa/internal/parallel"
	"github.com/circa/circa/matrix"
	"github.com/circa/circa/progress"
)

// Solver is an operator near S·(L + G)⁻¹·S, for diagonal S and G, on the vectors orthogonal
// to the null space of S⁻¹·L·S⁻¹. It is not exactly linear, which suits a preconditioner for LOBPCG.
// It is not safe for concurrent use.
type Solver struct {
	levels []level
	scale  []float64
	spaces []workspace
}

// level keeps each edge once, in the row of its later end.
type level struct {
	start   []uint32
	arcs    []arc
	ground  []float64
	inverse []float64 // of the diagonal
	parent  []int32   // in the next level
	twice   bool      // small enough to be visited twice for each visit to the level above
}

// New prepares the solver for a symmetric adjacency matrix with no diagonal. The diagonal of S is scale,
// which must be positive, and G is shift·S².
func New(ctx context.Context, adjacency matrix.Sparse[float64], scale []float64, shift float64) (*Solver, error) {
	if uint64(adjacency.NonZeros()) > math.MaxUint32 {
		return nil, errors.New("the graph has more than 2,147,483,647 edges")
	}
	g, s := newNetwork(adjacency), &Solver{scale: scale}
	ground, scratch := make([]float64, len(scale)), make([]arc, len(g.arcs))
	for v, factor := range scale {
		ground[v] = max(shift*factor*factor, 1e-300)
	}
	// Doubling the visits only where the edges have thinned by more than that keeps a cycle linear.
	edgesAtDoubling := len(g.arcs) / 2
	for {
		if err := progress.Report(ctx, "coarsening the graph", int64(len(s.levels)), 0); err != nil {
			return nil, err
		}
		var l level
		var aggregates, fours grouping
		var middle network
		// Both are mostly sequential, and only read g.
		tasks := []func(){func() { aggregates, middle, fours = pairTwice(g, scratch) }, func() { l = newLevel(g, ground) }}
		parallel.For(len(tasks), func(i int) { tasks[i]() })
		if l.twice = 5*len(l.arcs) < 2*edgesAtDoubling; l.twice {
			edgesAtDoubling = len(l.arcs)
		}
		l.parent = aggregates.of
		if s.levels = append(s.levels, l); len(l.arcs) == 0 {
			return s, nil
		}
		g, ground = middle.contract(fours, g.arcs), aggregates.sum(ground)
	}
}

func newLevel(g network, ground []float64) level {
	n, total := len(g.rows), 0
	for _, row := range g.rows {
		total += int(row.end - row.begin)
	}
	l := level{ground: ground, start: make([]uint32, n+1), arcs: make([]arc, 0, total/2), inverse: slices.Clone(ground)}
	for u := range n {
		for _, e := range g.row(u) {
			if int(e.to()) < u {
				l.arcs = append(l.arcs, e)
				l.inverse[u] += e.weight()
				l.inverse[e.to()] += e.weight()
			}
		}
		l.start[u+1] = uint32(len(l.arcs))
	}
	for u, diagonal := range l.inverse {
		// A vertex with no edges is a whole component, whose constant would only magnify rounding.
		if l.inverse[u] = 0; len(g.row(u)) > 0 {
			l.inverse[u] = 1 / diagonal
		}
	}
	return l
}

// Size returns the number of vertices.
func (s *Solver) Size() int { return len(s.scale) }

// Apply runs one cycle on each column. A cycle is sequential, so the threads share out the columns.
// They are taken a batch at a time, which reads and writes each row of the blocks once for the batch.
func (s *Solver) Apply(dst, x matrix.Dense[float64]) {
	const grain = 1024
	batch := min(max(parallel.Workers(), 4), x.Cols)
	for len(s.spaces) < batch {
		s.spaces = append(s.spaces, s.newWorkspace())
	}
	for left := 0; left < x.Cols; left += batch {
		spaces := s.spaces[:min(batch, x.Cols-left)]
		parallel.Ranges(x.Rows, grain, func(lo, hi int) {
			for j, w := range spaces {
				for v, rhs := lo, w[0].rhs; v < hi; v++ {
					rhs[v] = s.scale[v] * x.Data[v*x.Stride+left+j]
				}
			}
		})
		parallel.For(len(spaces), func(j int) { cycle(s.levels, spaces[j], spaces[j][0].solution) })
		parallel.Ranges(x.Rows, grain, func(lo, hi int) {
			for j, w := range spaces {
				for v, solution := lo, w[0].solution; v < hi; v++ {
					dst.Data[v*dst.Stride+left+j] = s.scale[v] * solution[v]
				}
			}
		})
	}
}
