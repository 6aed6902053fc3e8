package svd

import (
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/circa/circa/matrix"
	"github.com/circa/circa/progress"
)

// One-pass, mergeable sums of products, by the shifted-data algorithm. Chan, Golub and LeVeque analyse such methods in
// "Algorithms for computing the sample variance: analysis and recommendations" (1983).
//
//  1. Take the mean of the first rows as a shift.
//  2. Sum x − shift and (x − shift)(x − shift)ᵀ over runs of rows, and add each run's sums to the totals.
//     The rounding error then grows with the length of a run plus the number of runs, and not with the number of rows.
//  3. To merge two summaries, move the smaller to the shift of the larger, and add (merge.go).

// Summary is what one pass keeps of a matrix: enough for its SVD and its PCA at any k, in space that
// depends on the columns alone. Summaries of parts merge into that of the whole, to rounding that the
// intervals allow for. The zero value is empty.
type Summary struct {
	// Names are those of the columns, or nil. Merge matches columns by them.
	Names []string
	// Question is saved with the summary, for whoever opens it. The summary itself does not depend on it.
	Question Options
	// Recipe says how the rows were read. Merge refuses rows whose values were transformed in another way.
	Recipe Recipe

	moments
	// upper is the upper triangle of the sum of (x − shift)(x − shift)ᵀ.
	upper    block
	scratch  block
	integers integerSums
}

// Dims returns the numbers of rows and columns so far.
func (s *Summary) Dims() (rows, cols int) { return s.rows, len(s.shift) }

// Add includes a block of rows. Blocks of some hundreds of rows or more are the fastest.
func (s *Summary) Add(ctx context.Context, rows matrix.Matrix) error {
	if s.origin != nil {
		s.adopt(s.moved(nil, floats.AddTo(make([]float64, len(s.shift)), s.origin, s.shift), inOrder(len(s.shift))))
	}
	return s.addChecked(ctx, rows)
}

// Read includes the rows of a source, whose columns have these names or none. reading is as in [Options], and may be nil.
func (s *Summary) Read(ctx context.Context, source Source, names []string, reading *matrix.Reading) error {
	if source.Each == nil {
		return errNoSource
	}
	// The rows are summed apart, so that they get a shift near their own mean.
	part, options := Summary{Names: names, Recipe: s.Recipe}, Options{Center: true, Reading: reading}
	var known matrix.Reading
	err := source.Each(ctx, func(rows matrix.Matrix) (err error) {
		if err = part.check(rows, part.rows); err == nil && part.rows == 0 {
			_, cols := rows.Dims()
			known, err = options.reading(cols)
			part.origin = known.Origin
		}
		if err != nil {
			return err
		}
		return part.add(ctx, rows)
	})
	if err != nil || part.rows == 0 {
		return err
	}
	if known, err = options.reading(len(part.shift)); err != nil {
		return err
	}
	part.addParseErrors(known)
	return s.Merge(&part)
}

func (s *Summary) addChecked(ctx context.Context, rows matrix.Matrix) error {
	if err := s.check(rows, s.rows); err != nil {
		return err
	}
	return s.add(ctx, rows)
}

// check validates a block. before is the number of rows that came before it, for the message.
func (s *Summary) check(rows matrix.Matrix, before int) error {
	if rows == nil {
		return errors.New("a block of rows is nil")
	}
	err := rows.Validate()
	if cell, ok := errors.AsType[*matrix.CellError](err); ok {
		cell.Row += before
	}
	if _, cols := rows.Dims(); err == nil && (cols == 0 || (s.rows > 0 && cols != len(s.shift))) {
		return fmt.Errorf("cannot add rows of %d columns to a summary of %d", cols, len(s.shift))
	}
	return err
}

func (s *Summary) add(ctx context.Context, a matrix.Matrix) error {
	rows, cols := a.Dims()
	run := min(denseRun, max(leastRun, runProducts/(cols*cols)))
	if isVerySparse(a) {
		run = sparseRun
	}
	for top := 0; top < rows; top += run {
		if err := progress.Report(ctx, "summing rows", int64(s.rows), 0); err != nil {
			return err
		}
		part := a.RowRange(top, min(top+run, rows))
		if s.rows == 0 {
			if err := s.start(part); err != nil {
				return err
			}
		}
		s.trackRanges(part)
		if matrix.IsSparse(a) && run != sparseRun {
			part = matrix.AsDense(part)
		}
		s.addRun(s.addIntegers(part))
	}
	return nil
}

func (s *Summary) start(first matrix.Matrix) error {
	_, cols := first.Dims()
	if err := checkSummaryRoom(cols); err != nil {
		return err
	}
	s.moments = moments{origin: s.origin, shift: chooseShift(first), sum: make([]float64, cols), sumSq: make([]float64, cols)}
	s.upper, s.integers = matrix.NewDense[float64](cols, cols), newIntegerSums(first, s.shift)
	return nil
}

func (s *Summary) addRun(part matrix.Matrix) {
	rows, cols := part.Dims()
	if rows == 0 {
		return
	}
	if s.scratch.Rows != cols {
		s.scratch = matrix.NewDense[float64](cols, cols)
	}
	sums := make([]float64, cols)
	storageOf(part).less(s.shift).gram(s.scratch, s.upper, sums)
	addMoments(s, rows, s.scratch, sums)
}

// addMoments includes some shifted rows in the moments, given their Gram matrix and their sum.
func addMoments[T matrix.Float](s *Summary, rows int, gram matrix.Dense[T], sums []T) {
	for j := range s.sumSq {
		s.sum[j] += float64(sums[j])
		s.sumSq[j] += float64(gram.At(j, j))
	}
	// Subtracting the shift rounds each of the two factors once more.
	s.rows, s.roundings = s.rows+rows, max(s.roundings, rows+2)+1
}
