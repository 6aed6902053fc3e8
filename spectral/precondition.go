package spectral

import (
	"cmp"
	"context"

	"github.com/circa/circa/eigen"
	"github.com/circa/circa/internal/multigrid"
	"github.com/circa/circa/internal/tall"
)

// preconditioned runs LOBPCG with multigrid.
func (s search) preconditioned(ctx context.Context) (found eigen.Result, err error) {
	op, order, place := s.local()
	options := s.options()
	if options.Start = s.start; order != nil {
		options.Deflate, options.Start = pickRows(options.Deflate, order), pickRows(options.Start, order)
	}
	roots := make([]float64, op.Size())
	for v, scale := range op.scale {
		roots[v] = 1 / cmp.Or(scale, 1)
	}
	// The shift is about the least eigenvalue that need be told from 0.
	solver, err := multigrid.New(ctx, op.rows, roots, s.floor())
	if err != nil {
		return found, err
	}
	options.Preconditioner = solver.Solve
	if found, err = eigen.Solve(ctx, op, options); err == nil && place != nil {
		found.Vectors = pickRows(found.Vectors, place)
		tall.FixSigns(found.Vectors)
	}
	return found, err
}
