package spectral

import (
	"context"
	"errors"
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
	sparseDegree = 7
	// Below these eigenvalues, multigrid beats the filter and Lanczos.
	filterLimit, lanczosLimit = 0.01, 0.05
	// filterBudget products are far more than the filter needs wherever it is the right route.
	filterBudget = 600
)

// search looks for the count smallest eigenvalues above the zeros, and a few extra ones.
type search struct {
	*laplacian
	null, start  block
	count, extra int
	extraIfCheap bool
	eps          float64
	seed         uint64
}

// solve picks a route: polynomials of the matrix where the eigenvalues are large, multigrid where they are small.
func (s search) solve(ctx context.Context) (eigen.Result, error) {
	if !s.normalized || s.Size() <= ProofLimit || s.meshLike() {
		return s.preconditioned(ctx)
	}
	f := newFilter(s.g, 0, s.count+s.extra, s.null, s.start, rng.New(s.seed, "filter"))
	if f == nil {
		return s.preconditioned(ctx)
	}
	done, err := s.runFilter(ctx, f)
	switch {
	case err != nil:
		return eigen.Result{}, err
	case done:
		return s.filtered(f), nil
	case f.values[s.count-1] < lanczosLimit:
		s.start = matrix.Convert[float64](tall.Columns(f.x, 0, s.count+s.extra))
		return s.preconditioned(ctx)
	}
	return s.lanczos(ctx)
}

// meshLike reports whether the graph is sparse and far wider than an expander, so that its gaps must be small.
func (s search) meshLike() bool {
	return 2*s.g.Edges() <= sparseDegree*s.Size() && int(slices.Max(depths(s.g))) > 3*bits.Len(uint(s.Size()))
}

// options asks for half the tolerance on each side of a value.
func (s search) options() eigen.Options {
	return eigen.Options{
		K: s.count, Extra: s.extra, Smallest: true, Eps: s.eps / 2, Floor: s.floor() / 2,
		Norm: s.norm, Uncertainty: s.uncertainty(), Deflate: s.null, Seed: s.seed,
	}
}

func (s search) lanczos(ctx context.Context) (eigen.Result, error) {
	opt := s.options()
	if s.extraIfCheap {
		opt.Extra = 0
	}
	return eigen.Solve(ctx, s.g.NormalizedLaplacian(), opt)
}

// runFilter iterates until the tolerance is met, or it is clear which route should take over.
func (s search) runFilter(ctx context.Context, f *filter) (done bool, err error) {
	rounding := f.rounding()
	for need := math.Inf(1); f.products < filterBudget; {
		if err := f.advance(ctx, f.plan(s.count, need)); err != nil {
			return false, err
		}
		last := f.values[s.count-1]
		if rounding > s.eps*f.values[0]/4 {
			// Out of float32's reach. A few rounds still show how small the eigenvalues are.
			if last < lanczosLimit || f.products >= trustEdgeFor {
				return false, nil
			}
			need = math.Inf(1)
			continue
		}
		need = f.gainToShow() - f.gain(last*(1-s.eps/2))
		for j, radius := range tall.Radii(f.values, f.residuals[:s.count]) {
			need = max(need, math.Log(radius/(s.eps*f.values[j]/2-rounding)))
		}
		if need <= 0 || last < filterLimit {
			return need <= 0, nil
		}
	}
	return false, nil
}

func (s search) filtered(f *filter) eigen.Result {
	count := s.count + s.extra
	found := eigen.Result{Vectors: matrix.Convert[float64](tall.Columns(f.x, 0, count))}
	tall.FixSigns(found.Vectors)
	radii := tall.Radii(f.values, f.residuals[:count])
	copy(radii, tall.Radii(f.values, f.residuals[:s.count]))
	// At the edge of a bulk there are eigenvalues further below a Ritz value than its residual reaches.
	shown, rounding := f.shown(), f.rounding()
	for j, radius := range radii {
		value := f.values[j]
		found.Values = append(found.Values, bound.FromResidual(value, min(value-radius-rounding, shown), value+radius+rounding))
	}
	return found
}

// prove certifies the eigenvalues by a factorisation. Spare pairs put a gap between them and the rest of
// the spectrum; where it is too small for the tolerance, or an eigenvalue was missed, more are taken.
func (s search) prove(ctx context.Context) (eigen.Result, error) {
	a, zeros, wanted := s.explicit(), s.null.Cols, s.count+s.extra
	wide, free := s, s.Size()-zeros
	wide.extra, wide.eps = 0, min(s.eps, 1e-4)
	var proved eigen.Result
	for _, spare := range []int{2, 16, 128} {
		wide.count = min(wanted+spare, free)
		found, err := wide.preconditioned(ctx)
		if err != nil {
			return eigen.Result{}, err
		}
		values, err := eigen.Certify(ctx, a, tall.Join(s.null, found.Vectors), s.options())
		if errors.Is(err, eigen.ErrMissed) {
			continue
		} else if err != nil {
			return eigen.Result{}, err
		}
		values = values[zeros : zeros+wanted]
		for i, e := range values {
			// The solver's value is the more accurate where the weights are far apart.
			values[i] = bound.Proved(found.Values[i].Value, e.Low, e.High)
			if proved.Values != nil {
				values[i] = intersect(values[i], proved.Values[i])
			}
		}
		proved = eigen.Result{Values: values, Vectors: tall.Columns(found.Vectors, 0, wanted)}
		if wide.count == free || s.narrowEnough(values[:s.count]) {
			break
		}
		wide.start = found.Vectors
	}
	if proved.Values == nil {
		return eigen.Result{}, eigen.ErrMissed
	}
	return proved, nil
}

func intersect(a, b bound.Estimate) bound.Estimate {
	return bound.Derive(a.Value, max(a.Low, b.Low), min(a.High, b.High), a, b)
}

// narrowEnough reports whether the intervals meet the tolerance, or are as narrow as a proof's rounding lets them be.
func (s search) narrowEnough(values []bound.Estimate) bool {
	for _, e := range values {
		if e.Width() > max(s.eps*e.Value, 1e4*unit*s.norm) {
			return false
		}
	}
	return true
}
