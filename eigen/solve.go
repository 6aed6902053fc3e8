package eigen

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/circa/circa/internal/dense"
	"github.com/circa/circa/internal/limit"
	"github.com/circa/circa/internal/tall"
	"github.com/circa/circa/matrix"
)

const (
	// smallSize rows are decomposed outright faster than they can be iterated on.
	smallSize = 160
	// fallbackSize rows are decomposed outright once iteration has proved the slower way.
	fallbackSize = 3000
)

// Solve returns eigenpairs from one end of the spectrum of a symmetric operator, with residual
// intervals. If it cannot reach the tolerance, the error is a *[ConvergenceError].
func Solve(ctx context.Context, op matrix.Operator, options Options) (Result, error) {
	p, err := newProblem(op, options)
	if err != nil {
		return Result{}, err
	}
	found, err := p.solve(ctx)
	if err != nil {
		return Result{}, err
	}
	return p.result(found), nil
}

func (p *problem) solve(ctx context.Context) (pairs, error) {
	free, wanted := p.n-p.Deflate.Cols, p.K+p.Extra
	p.Block = cmp.Or(p.Block, defaultBlock(p.K))
	if free <= max(smallSize, 5*wanted+8*max(p.Block, p.Start.Cols)) {
		return p.outright(ctx)
	}
	if err := p.fits(4*wanted + p.Deflate.Cols); err != nil {
		return pairs{}, err
	}
	mayFallBack := p.MaxProducts == 0 && p.n <= fallbackSize
	if mayFallBack {
		p.MaxProducts = 3 * p.n
	}
	iterate, budget := p.lanczosWithRepeats, 2000*(wanted+50)
	if p.Preconditioner != nil {
		iterate, budget = p.lobpcg, 2000*(wanted+2)
	} else if wanted == 1 && p.Start.Cols == 0 {
		iterate = p.single
	}
	p.MaxProducts = cmp.Or(p.MaxProducts, budget)
	found, err := iterate(ctx)
	if _, slow := errors.AsType[*ConvergenceError](err); slow && mayFallBack {
		return p.outright(ctx)
	}
	return found, err
}

// fits refuses a search that needs more vectors than memory holds.
func (p *problem) fits(vectors int) error {
	return limit.Memory(8*float64(p.n)*float64(vectors), fmt.Sprintf("finding %d eigenvalues of a matrix with %d rows", p.K, p.n))
}

// writeOut returns the matrix of an operator.
func writeOut(op matrix.Operator) matrix.Dense[float64] {
	const width = 64
	n := op.Size()
	a, units := matrix.NewDense[float64](n, n), matrix.NewDense[float64](n, min(n, width))
	for left := 0; left < n; left += width {
		x := tall.Narrow(units, min(width, n-left))
		clear(x.Data)
		for j := range x.Cols {
			x.Set(left+j, j, 1)
		}
		op.Apply(tall.Columns(a, left, left+x.Cols), x)
	}
	return a
}

// outright decomposes the whole matrix, with the deflated vectors moved past the far end of its spectrum.
func (p *problem) outright(ctx context.Context) (pairs, error) {
	if err := p.report(ctx); err != nil {
		return pairs{}, err
	}
	if err := p.fits(4 * p.n); err != nil {
		return pairs{}, err
	}
	a := writeOut(p.op)
	p.products += p.n
	if a.Validate() != nil {
		return pairs{}, errNotFinite
	}
	// EigenTop finds the largest, so the sign is turned once more.
	for i := range a.Data {
		a.Data[i] *= -p.factor
	}
	if p.Deflate.Cols > 0 {
		a = compress(a, p.Deflate)
	}
	count := p.K + p.Extra
	values, vectors, err := dense.EigenTop(a, count)
	if err != nil {
		return pairs{}, err
	}
	p.Norm = max(p.Norm, values[0], -values[p.n-p.Deflate.Cols-1])
	// The operator may keep digits of small eigenvalues that its written-out entries lose.
	if values, err = p.rayleighRitz(vectors); err != nil {
		return pairs{}, err
	}
	return p.measure(values, vectors), ctx.Err()
}

// compress returns a restricted to the complement of some orthonormal vectors,
// which get an eigenvalue below all others.
func compress(a, vectors block) block {
	depth := 0.0
	for i := range a.Rows {
		depth = max(depth, floats.Norm(a.Row(i), 1))
	}
	tall.ProjectOut(a, vectors)
	a = a.Transpose()
	tall.ProjectOut(a, vectors)
	matrix.Syrk(-cmp.Or(1.5*depth, 1), vectors.AsIs(), 1, a)
	return a
}
