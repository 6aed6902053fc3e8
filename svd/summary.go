package svd

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/circa/circa/internal/escape"
	"github.com/circa/circa/internal/limit"
	"github.com/circa/circa/internal/parallel"
	"github.com/circa/circa/matrix"
	"github.com/circa/circa/progress"
)

// Summary is what one pass keeps of a matrix: enough for its SVD and its PCA at any k, in space that
// depends on the columns alone. Summaries of parts merge into that of the whole, to rounding that the
// intervals allow for. The zero value is empty.
type Summary struct {
	// Names are those of the columns, or nil. Merge matches columns by them.
	Names []string
	// Question is saved with the summary, for whoever opens it. The summary itself does not depend on it.
	Question Options

	moments
	// upper is the upper triangle of the sum of (x − shift)(x − shift)ᵀ.
	upper   block
	scratch block
	whole   wholeSums
}

// The rows summed in one go. More would round more, and fewer spend longer adding up the parts.
const (
	denseRun  = 2048
	sparseRun = 1 << 15
)

// Dims returns the numbers of rows and columns so far.
func (s *Summary) Dims() (rows, cols int) { return s.rows, len(s.shift) }

// Add includes a block of rows. Blocks of some hundreds of rows or more are the fastest.
func (s *Summary) Add(ctx context.Context, rows matrix.Matrix) error {
	if err := s.check(rows, s.rows); err != nil {
		return err
	}
	return s.add(ctx, rows)
}

// check takes the number of rows that came before.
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
	run := min(denseRun, max(256, (1<<32)/(cols*cols)))
	if isThin(a) {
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
		if matrix.IsSparse(a) && run != sparseRun {
			part = matrix.AsDense(part)
		}
		s.addRun(s.addWhole(part))
	}
	return nil
}

func (s *Summary) start(first matrix.Matrix) error {
	_, cols := first.Dims()
	if err := limit.Memory(32*float64(cols)*float64(cols), fmt.Sprintf("a summary of %d columns", cols)); err != nil {
		return err
	}
	s.moments = moments{shift: chooseShift(first), sum: make([]float64, cols), mass: make([]float64, cols)}
	s.upper, s.whole = matrix.NewDense[float64](cols, cols), newWholeSums(first, s.shift)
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
	shifted := cellsOf(part).less(s.shift)
	shifted.gramUpper(s.scratch)
	addProducts(s, shifted, rows, s.scratch)
}

// addProducts includes some shifted rows, given the upper triangle of their Gram matrix.
func addProducts[T matrix.Float](s *Summary, shifted cells, rows int, gram matrix.Dense[T]) {
	sum := make([]float64, gram.Cols)
	shifted.sumRows(sum)
	floats.Add(s.sum, sum)
	addUpper(s.upper, gram)
	for j := range s.mass {
		s.mass[j] += float64(gram.At(j, j))
	}
	// Two more for the shift's subtraction from each factor.
	s.rows, s.roundings = s.rows+rows, max(s.roundings, rows+2)+1
}

func addUpper[T matrix.Float](dst block, src matrix.Dense[T]) {
	parallel.Ranges(src.Rows, 64, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			from := src.Row(i)[i:]
			to := dst.Row(i)[i:][:len(from)]
			for j, x := range from {
				to[j] += float64(x)
			}
		}
	})
}

// moved returns a copy that is summed about another shift, with its column j taken from column order[j].
func (s *Summary) moved(shift []float64, order []int) *Summary {
	n, cols := float64(s.rows), len(shift)
	out := &Summary{upper: matrix.NewDense[float64](cols, cols)}
	out.moments = moments{rows: s.rows, shift: slices.Clone(shift), roundings: s.roundings + 10}
	step := make([]float64, cols)
	for j, from := range order {
		step[j] = s.shift[from] - shift[j]
		reach := math.Sqrt(s.mass[from]) + math.Sqrt(n)*math.Abs(step[j])
		out.sum, out.mass = append(out.sum, s.sum[from]+n*step[j]), append(out.mass, reach*reach)
	}
	for i, a := range order {
		for j := i; j < cols; j++ {
			b := order[j]
			out.upper.Set(i, j, s.upper.At(min(a, b), max(a, b))+step[i]*s.sum[b]+s.sum[a]*step[j]+n*step[i]*step[j])
		}
	}
	return out
}

func inOrder(n int) []int {
	order := make([]int, n)
	for j := range order {
		order[j] = j
	}
	return order
}

// Merge includes the rows of other. If both have names, the columns are matched by them.
func (s *Summary) Merge(other *Summary) error {
	if other.rows == 0 {
		return nil
	}
	order, err := s.matchColumns(other)
	if err != nil {
		return err
	}
	if s.rows > math.MaxInt/2-other.rows {
		return errors.New("the summaries have too many rows to count")
	}
	if s.Names == nil {
		s.Names = slices.Clone(other.Names)
	}
	// Moving a summary adds to its rounding, so the larger one keeps its shift.
	shift := s.shift
	if other.rows > s.rows {
		shift = make([]float64, len(order))
		for j, from := range order {
			shift[j] = other.shift[from]
		}
	}
	added := other.moved(shift, order)
	if s.rows == 0 {
		s.moments, s.upper = added.moments, added.upper
		return nil
	}
	if other.rows > s.rows {
		own := s.moved(shift, inOrder(len(order)))
		s.moments, s.upper, s.whole = own.moments, own.upper, wholeSums{} // the new shift need not be whole
	}
	addUpper(s.upper, added.upper)
	floats.Add(s.sum, added.sum)
	floats.Add(s.mass, added.mass)
	s.rows, s.roundings = s.rows+added.rows, max(s.roundings, added.roundings)+1
	return nil
}

// matchColumns returns the column of other that goes with each of s.
func (s *Summary) matchColumns(other *Summary) ([]int, error) {
	cols := len(s.shift)
	if s.rows == 0 && s.Names == nil {
		cols = len(other.shift)
	} else if s.rows == 0 {
		cols = len(s.Names)
	}
	if err := errors.Join(checkNames(s.Names, cols), checkNames(other.Names, len(other.shift))); err != nil {
		return nil, err
	}
	if cols != len(other.shift) {
		return nil, fmt.Errorf("cannot merge a summary of %d columns into one of %d", len(other.shift), cols)
	}
	order := inOrder(cols)
	if s.Names == nil || other.Names == nil {
		return order, nil
	}
	free := map[string][]int{}
	for j, name := range other.Names {
		free[strings.ToLower(name)] = append(free[strings.ToLower(name)], j)
	}
	for j, name := range s.Names {
		queue := free[strings.ToLower(name)]
		if len(queue) == 0 {
			return nil, fmt.Errorf("one summary lacks the column %s, and columns are matched by name", escape.Quote(name))
		}
		at := max(slices.IndexFunc(queue, func(from int) bool { return other.Names[from] == name }), 0)
		order[j] = queue[at]
		free[strings.ToLower(name)] = slices.Delete(queue, at, at+1)
	}
	return order, nil
}

func checkNames(names []string, cols int) error {
	if names != nil && len(names) != cols {
		return fmt.Errorf("there are %d names for %d columns", len(names), cols)
	}
	return nil
}
