package svd

import (
	"context"
	"slices"

	"github.com/circa/circa/eigen"
	"github.com/circa/circa/internal/linalg/dense"
	"github.com/circa/circa/internal/linalg/multivec"
	"github.com/circa/circa/matrix"
)

// The SVD by the method of the Gram matrix (the cross-product, or covariance, method), from a Summary.
//
//  1. Centre and scale the summed products to get ZᵀZ, with a bound on its rounding error.
//  2. Find its leading eigenpairs, and have package eigen prove an interval for each. The singular values are their roots.
//  3. Squaring has lost the small values. Recover them by reading the rows again (refine.go) or, failing that,
//     from the summary itself (cholesky.go).

// Decompose returns the leading singular values and vectors of the rows so far.
// A value gets a wider interval than Refine would give if it is below about 1e-3 of the centred
// norm of the columns that its vector draws on, as where columns are nearly dependent.
// The options are taken as given; pass s.Question for those that the summary was saved with.
func (s *Summary) Decompose(ctx context.Context, options Options) (Result, error) {
	return s.Refine(ctx, Source{}, options)
}

// Refine is Decompose for a summary of exactly the rows of source, which it reads again if a value needs that.
// They must come as they did to Read, whose reading takes the place of that in options.
func (s *Summary) Refine(ctx context.Context, source Source, options Options) (Result, error) {
	options, err := options.fit(s.Dims())
	if err != nil {
		return Result{}, err
	}
	source.Once = source.Once || source.Each == nil
	return s.decompose(ctx, options, source)
}

func (s *Summary) decompose(ctx context.Context, options Options, source Source) (Result, error) {
	if s.origin != nil && !options.Center {
		source = source.plus(s.origin)
	}
	f, gram, err := s.gram(options)
	if err != nil {
		return Result{}, err
	}
	return f.solveForShare(options, func(options Options) (Result, error) { return s.decomposeGram(ctx, f, gram, options, source) })
}

func (s *Summary) decomposeGram(ctx context.Context, f preprocessing, gram block, options Options, source Source) (Result, error) {
	found, err := solveGram(ctx, gram, f.gramError, f.total, options)
	if len(found.values) > f.rows {
		// The share of the energy was not reached, so all d values were taken, but the rank is at most the number of rows.
		found = spectrum{found.values[:f.rows], multivec.Columns(found.vectors, 0, f.rows).Clone()}
	}
	switch {
	case err != nil:
	case !source.Once:
		found, err = refine(ctx, f.byRows(source), f, found, options)
	case !options.Standardize && found.resolved(options.Eps) < len(found.values):
		found, err = s.narrowByCholesky(ctx, found, options)
	}
	if err != nil {
		return Result{}, err
	}
	result := f.converged(found, RouteGram, options.Eps, source.Once)
	result.Model.Names, result.Model.Recipe = slices.Clone(s.Names), s.Recipe
	return result, nil
}

// gram returns ZᵀZ.
func (s *Summary) gram(options Options) (preprocessing, block, error) {
	cols := len(s.shift)
	if !options.Center {
		s = s.moved(nil, make([]float64, cols), inOrder(cols))
	}
	squares := make([]float64, cols)
	for j := range squares {
		squares[j] = s.upper.At(j, j)
	}
	f, err := s.newPreprocessing(squares, options)
	if err != nil {
		return f, block{}, err
	}
	gram := matrix.NewDense[float64](cols, cols)
	for i := range cols {
		for j := i; j < cols; j++ {
			entry := s.upper.At(i, j)
			if f.offset != nil {
				entry -= s.sum[i] * f.offset[j]
			}
			if f.factor != nil {
				entry *= f.factor[i] * f.factor[j]
			}
			gram.Data[i*cols+j], gram.Data[j*cols+i] = entry, entry
		}
	}
	return f, gram, nil
}

// solveGram returns the roots of the leading eigenvalues of a Gram matrix whose error has a 2-norm of at most uncertainty.
// total is its trace.
func solveGram(ctx context.Context, gram block, uncertainty, total float64, options Options) (spectrum, error) {
	k, side := options.K, gram.Rows
	if k == 0 {
		squares, _, err := dense.EigenTop(gram, 0)
		if err != nil {
			return spectrum{}, err
		}
		if k = countFor(squares, options.Energy, total); k == 0 {
			k = side
		}
	}
	settings := eigen.Options{K: k, Eps: min(options.Eps/4, gramEps), Uncertainty: uncertainty, Seed: options.Seed}
	if side > directSide {
		pairs, err := eigen.SolveDense(ctx, gram, settings)
		return roots(pairs), err
	}
	// The certificate needs a gap below the last vector that it is given, so give it a few spare ones.
	vectors, err := dense.TopVectors(gram, min(k+spareVectors, side))
	if err != nil {
		return spectrum{}, err
	}
	values, err := eigen.Certify(ctx, gram, vectors, settings)
	if err != nil {
		return spectrum{}, err
	}
	return roots(eigen.Result{Values: values[:k], Vectors: vectors.Slice(0, side, 0, k).Clone()}), nil
}
