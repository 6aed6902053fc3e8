package svd

import (
	"cmp"
	"context"
	"errors"

	"gonum.org/v1/gonum/floats"

	"github.com/circa/circa/internal/limit"
	"github.com/circa/circa/internal/parallel"
	"github.com/circa/circa/matrix"
	"github.com/circa/circa/option"
)

// Source is a matrix that arrives as blocks of rows.
type Source struct {
	// Each passes the blocks to visit, in order. A block need only last until visit returns.
	Each func(ctx context.Context, visit func(matrix.Matrix) error) error
	// Once is set if Each cannot be called again. A value that one pass cannot resolve then keeps a wider interval.
	Once bool
	// Rows is the number of rows, if it is known and positive. It spares DecomposeSource a copy of the first ones.
	Rows int
}

var errNoSource = errors.New("the source has no function Each")

func sourceOf(a matrix.Matrix) Source {
	return Source{Each: func(_ context.Context, visit func(matrix.Matrix) error) error { return visit(a) }}
}

// plus returns the source with a row added to each of its own.
func (s Source) plus(row []float64) Source {
	return Source{Once: s.Once, Each: func(ctx context.Context, visit func(matrix.Matrix) error) error {
		return s.Each(ctx, func(rows matrix.Matrix) error {
			sum := matrix.AsDense(rows).Clone()
			if sum.Cols != len(row) {
				return ErrChanged
			}
			for i := range sum.Rows {
				floats.Add(sum.Row(i), row)
			}
			return visit(sum)
		})
	}}
}

// PreferSource reports whether [DecomposeSource] suits a dense matrix that could also be given whole, such as a mapped file:
// because Decompose would sum the same Gram matrix, or because its many passes would each go to the disk.
func PreferSource(rows, cols int) bool {
	tooLarge := limit.Memory(8*float64(rows)*float64(cols), "the matrix") != nil
	return cols <= min(rows, gramSide) || (tooLarge && cols <= min(rows/tallRatio, mostSummedCols))
}

// PreferSummary reports whether a [Summary] suits a dense matrix that is to be decomposed for several k.
func PreferSummary(rows, cols int) bool {
	return cols <= min(rows, gramSide) || cols <= min(rows/tallRatio, mostSummedCols)
}

// DecomposeSource is Decompose for rows that need not fit in memory. It holds the first rows until they show that the
// matrix is tall, and from then on only a [Summary]. A matrix of more than 8,192 columns is held whole.
func DecomposeSource(ctx context.Context, source Source, options Options) (Result, error) {
	options, err := options.complete()
	if err != nil {
		return Result{}, err
	}
	if source.Each == nil {
		return Result{}, errNoSource
	}
	var (
		held matrix.Stack
		s    Summary
	)
	err = source.Each(ctx, func(rows matrix.Matrix) error {
		if s.rows > 0 {
			return s.addUnchecked(ctx, rows)
		}
		if err := s.check(rows, held.Rows()); err != nil {
			return err
		}
		_, cols := rows.Dims()
		reading, err := options.reading(cols)
		if err != nil {
			return err
		}
		if s.origin = reading.Origin; options.K > cols {
			return option.Invalidf("K", "k is %d; with %d columns it must be from 1 to %d, and at most the number of rows", options.K, cols, cols)
		}
		if isTall(source.Rows, cols) {
			return s.add(ctx, rows)
		}
		return s.hold(ctx, &held, rows)
	})
	switch {
	case err != nil:
		return Result{}, err
	case s.rows == 0:
		return Decompose(ctx, held.Matrix(), options)
	}
	reading, err := options.reading(len(s.shift))
	if err != nil {
		return Result{}, err
	}
	s.addParseErrors(reading)
	return s.Refine(ctx, source, options)
}

// addUnchecked is Add without the scan of a dense block for cells that are not finite, which show up in the sums anyway.
// After an error the summary is spoilt.
func (s *Summary) addUnchecked(ctx context.Context, rows matrix.Matrix) error {
	dense, ok := rows.(interface{ ValidateShape() error })
	if !ok || dense.ValidateShape() != nil {
		return s.addChecked(ctx, rows)
	}
	if _, cols := rows.Dims(); cols != len(s.shift) {
		return s.check(rows, s.rows)
	}
	before := s.rows
	if err := s.add(ctx, rows); err != nil || rowOf(s.sumSq).Validate() == nil {
		return err
	}
	return cmp.Or(s.check(rows, before), ErrTooLarge)
}

// isTall reports whether a summary is clearly smaller than the rows.
func isTall(rows, cols int) bool {
	return cols <= mostSummedCols && rows >= tallRatio*cols && rows >= parallel.Pieces(heldCells, cols)
}

// hold keeps a copy of rows. Once the matrix is tall, it moves all the rows held into the summary.
func (s *Summary) hold(ctx context.Context, held *matrix.Stack, rows matrix.Matrix) error {
	_, cols := rows.Dims()
	if err := held.Add(rows); err != nil || !isTall(held.Rows(), cols) {
		return err
	}
	for _, rows := range held.Drain() {
		if err := s.add(ctx, rows); err != nil {
			return err
		}
	}
	return nil
}
