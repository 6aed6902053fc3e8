package spectral

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/eigen"
	"github.com/circa/circa/internal/rng"
	"github.com/circa/circa/internal/tall"
	"github.com/circa/circa/matrix"
)

const (
	// roughEps is the tolerance for an eigenvalue that was asked for only as an extra.
	roughEps = 0.2
	// A graph of at most sparseDegree mean degree is worth a search to see whether it is a mesh.
	// That of ten nearest neighbours is 11 to 15.
	sparseDegree = 16
	// Below these eigenvalues, multigrid beats the filter and Lanczos.
	filterLimit, lanczosLimit = 0.003, 0.05
	// meshFilterLimit replaces filterLimit for a wide block on a mesh, where LOBPCG's dense work dominates.
	meshFilterLimit = 0.001
	// From wideBlock vectors on, even a mesh may have eigenvalues large enough for the filter.
	wideBlock = 24
	// filterRounding is the least that must be allowed for rounding in float32.
	filterRounding = 1e-6
	// filterBudget products are far more than the filter needs wherever it is the right route.
	filterBudget = 1000
)

// search looks for the count smallest eigenvalues above the zeros, and a few extra ones.
type search struct {
	*laplacian
	null, start  block
	count, extra int
	roughExtra   bool
	evenWidths   bool
	eps          float64
	seed         uint64
}

// solve picks a route: polynomials of the matrix where the eigenvalues are large, multigrid where they are small.
func (s search) solve(ctx context.Context) (eigen.Result, error) {
	if !s.normalized || s.Size() <= ProofLimit || s.count < wideBlock && s.meshLike() {
		return s.preconditioned(ctx)
	}
	count, mesh := s.count+s.extra, s.count >= wideBlock && s.deep()
	if s.evenWidths = s.evenWidths && mesh; mesh {
		// A mesh has no gap but the one that further columns make.
		count += count / 5
	}
	f := newFilter(s.g, 0, count, s.null, s.start, rng.New(s.seed, "filter"))
	if f == nil {
		return s.preconditioned(ctx)
	}
	if mesh {
		f.suitMesh(s.rows)
	}
	done, err := s.runFilter(ctx, f)
	if err != nil {
		return eigen.Result{}, err
	}
	rough := f.vectors(s.count + s.extra)
	if done {
		if found, ok := s.filtered(f, rough); ok {
			return found, nil
		}
	}
	if f.values[s.count-1] < lanczosLimit {
		s.start = rough
		return s.preconditioned(ctx)
	}
	return s.lanczos(ctx, f.values, rough)
}

// lanczos starts afresh, since its block is narrower than the filter's.
func (s search) lanczos(ctx context.Context, roughValues []float64, rough block) (eigen.Result, error) {
	options := s.options()
	if s.roughExtra {
		options.Extra = 0
	}
	if options.K+options.Extra > 1 {
		return eigen.Solve(ctx, s.g.NormalizedLaplacian(), options)
	}
	found, err := eigen.Solve(ctx, s.laplacian, options)
	if err != nil {
		return found, err
	}
	for _, value := range roughValues[1:rough.Cols] {
		found.Values = append(found.Values, bound.FromResidual(value, 0, s.norm))
	}
	found.Vectors = tall.Join(found.Vectors, tall.Columns(rough, 1, rough.Cols))
	return found, nil
}

// meshLike reports whether the graph is sparse and far wider than an expander, so that its gaps must be small.
func (s search) meshLike() bool {
	return 2*s.g.Edges() <= sparseDegree*s.Size() && s.deep()
}

// deep reports whether some vertex is far more steps away than any is in an expander.
func (s search) deep() bool {
	limit := int32(3 * bits.Len(uint(s.Size())))
	return slices.Max(depths(s.g, limit)) > limit
}

// width returns how wide the interval of the j-th of these values may be.
func (s search) width(values []float64, j int) float64 {
	if s.evenWidths {
		j = s.count - 1
	}
	return s.eps * values[j]
}

// options asks for half the tolerance on each side of a value.
func (s search) options() eigen.Options {
	return eigen.Options{
		K: s.count, Extra: s.extra, Smallest: true, Eps: s.eps / 2, Floor: s.floor() / 2,
		Norm: s.norm, Uncertainty: s.uncertainty(), Deflate: s.null, Seed: s.seed,
	}
}

// runFilter iterates until the tolerance is met, or it is clear which route should take over.
func (s search) runFilter(ctx context.Context, f *filter) (done bool, err error) {
	handOver := filterLimit
	if f.mesh {
		handOver = meshFilterLimit
	}
	for need := math.Inf(1); f.products < filterBudget; {
		if err := f.advance(ctx, f.plan(s.count, need)); err != nil {
			return false, err
		}
		last := f.values[s.count-1]
		if filterRounding > s.width(f.values, 0)/4 {
			// Out of float32's reach. A few rounds still show how small the eigenvalues are.
			if last < lanczosLimit || f.products >= trustEdgeFor {
				return false, nil
			}
			need = math.Inf(1)
			continue
		}
		need = f.gainToShow() - f.gain(last*(1-0.45*s.eps))
		for j, radius := range tall.Radii(f.values, f.residuals[:s.count]) {
			need = max(need, math.Log(radius/(0.45*s.width(f.values, j)-filterRounding)))
		}
		if need <= 0 || last < handOver {
			return need <= 0, nil
		}
	}
	return false, nil
}

// filtered gives intervals for the filter's vectors, and reports whether they meet the tolerance.
func (s search) filtered(f *filter, vectors block) (found eigen.Result, ok bool) {
	residuals, rounding := f.residuals[:vectors.Cols], f.rounding()
	if rounding > s.width(f.values, 0)/20 {
		// The worst case for float32, as in the long sum at a hub, is too much, so float64 measures them again.
		residuals, rounding = s.residuals(vectors, f.values), filterRounding
	}
	radii := tall.Radii(f.values, residuals)
	copy(radii, tall.Radii(f.values, residuals[:s.count]))
	// At the edge of a bulk there are eigenvalues further below a Ritz value than its residual reaches.
	shown := f.shown()
	for j, radius := range radii {
		value := f.values[j]
		e := bound.FromResidual(value, min(value-radius-rounding, shown), value+radius+rounding)
		if j < s.count && e.Width() > s.width(f.values, j) {
			return eigen.Result{}, false
		} else if radius > 0.02*value && j >= s.count && f.edge > f.values[s.count-1] {
			// A vector lost in the bulk says little of where that begins.
			e.Value = max(min(value, f.edge), e.Low)
		}
		found.Values = append(found.Values, e)
	}
	tall.FixSigns(vectors)
	found.Vectors = vectors
	return found, true
}

// residuals measures a few columns at a time, which needs little memory.
func (s search) residuals(vectors block, values []float64) (all []float64) {
	const band = 8
	space := matrix.NewDense[float64](vectors.Rows, min(band, vectors.Cols))
	for left := 0; left < vectors.Cols; left += band {
		x := tall.Columns(vectors, left, min(left+band, vectors.Cols))
		product := tall.Narrow(space, x.Cols)
		s.Apply(product, x)
		norms, _ := tall.Residuals(product, x, values[left:])
		all = append(all, norms...)
	}
	return all
}
