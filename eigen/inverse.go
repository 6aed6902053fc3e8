package eigen

import (
	"context"
	"errors"
	"math"

	"github.com/circa/circa/internal/dense"
	"github.com/circa/circa/internal/skyline"
	"github.com/circa/circa/matrix"
)

// solveSparse is Solve for a matrix whose entries are known. Differences and finite elements crowd their eigenvalues
// at both ends, where Lanczos needs about as many steps as the mesh is long; but they factorise cheaply, and the
// inverse of a shifted matrix spreads that end out.
func solveSparse(ctx context.Context, a matrix.Sparse[float64], options Options) (Result, error) {
	if options.MaxProducts > 0 || options.Deflate.Cols > 0 || options.Preconditioner != nil {
		return Solve(ctx, a.Operator(), options)
	}
	p, err := newProblem(a.Operator(), options)
	if err != nil {
		return Result{}, err
	}
	factor, cheap := skyline.New(a)
	if !cheap {
		return Solve(ctx, a.Operator(), options)
	}
	brief := options
	brief.MaxProducts = 300 + 20*(p.K+p.Extra)
	if result, err := Solve(ctx, a.Operator(), brief); !isSlow(err) {
		return result, err
	}
	found, err := p.byInverse(ctx, factor)
	if isSlow(err) {
		found, err = p.solve(ctx)
	}
	if err != nil {
		return Result{}, err
	}
	return p.result(found), nil
}

func isSlow(err error) bool {
	_, slow := errors.AsType[*ConvergenceError](err)
	return slow
}

// byInverse takes the vectors of the inverse, and measures them against the matrix itself.
func (p *problem) byInverse(ctx context.Context, inverse *skyline.Factor) (pairs, error) {
	if err := p.approach(ctx, inverse); err != nil {
		return pairs{}, err
	}
	count := p.K + p.Extra
	rough, err := Solve(ctx, inverse, Options{K: count, Eps: 1e-10, Seed: p.Seed, MaxProducts: 1000 + 100*count})
	if err != nil {
		return pairs{}, err
	}
	// One more product damps the far end of the spectrum, which the matrix would magnify.
	x := matrix.NewDense[float64](p.n, count)
	inverse.Apply(x, rough.Vectors)
	dense.Orthonormalize(x, p.random)
	values, err := p.rayleighRitz(x)
	if err != nil {
		return pairs{}, err
	}
	found := p.measure(values, x)
	if short := p.shortfall(found.values, found.residuals[:p.K]); short > 1 {
		return pairs{}, &ConvergenceError{p.products, short}
	}
	return found, nil
}

// approach factorises at shifts that rise towards the least eigenvalue, until those wanted stand apart as seen from there.
func (p *problem) approach(ctx context.Context, inverse *skyline.Factor) error {
	const roughly, stride, apart = 0.02, 0.95, 0.7
	least, norm := inverse.Discs(p.factor)
	p.Norm = max(p.Norm, norm)
	shift, step := least-norm/16, norm/16*stride
	for count := min(p.K+p.Extra+2, p.n); ; {
		ok, err := inverse.Factorize(ctx, p.factor, shift+step)
		switch {
		case err != nil:
			return err
		case !ok && step < p.rounding():
			return &ConvergenceError{p.products, math.Inf(1)}
		case !ok:
			step /= 2
			continue
		}
		shift += step
		seen, err := Solve(ctx, inverse, Options{K: count, Eps: roughly, Seed: p.Seed})
		if err != nil {
			return err
		}
		nearest, furthest := seen.Values[0], seen.Values[count-1]
		if step = stride / nearest.High; furthest.Value < apart*nearest.Value || step < 16*p.rounding() {
			return nil
		}
	}
}
