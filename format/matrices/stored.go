package matrices

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/circa/circa/format/source"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/internal/parallel"
	"github.com/circa/circa/matrix"
	"github.com/circa/circa/progress"
)

// storedCells selects from and checks an input whose cells are already numbers.
type storedCells struct {
	src     *source.Source
	shape   layout
	request request
	// labels and lines are those of each row, if the format has them. labels may hold only the block at hand.
	labels keptRows
	lines  []int
}

func (s storedCells) scan(ctx context.Context, rowRange func(top, bottom int) (matrix.Matrix, error), visit func(Block) error) error {
	step := s.request.blockRows
	if s.request.whole {
		step = s.shape.rows
	}
	for top := 0; top < s.shape.rows; top += step {
		if err := progress.Report(ctx, "reading rows", int64(top), int64(s.shape.rows)); err != nil {
			return err
		}
		all, err := rowRange(top, min(top+step, s.shape.rows))
		if err != nil {
			return err
		}
		b := Block{Values: all}
		b.setKept(s.keep(all, top))
		if !s.request.takesAll(s.shape.Cols) {
			b.Values = selectValues(all, s.request.values)
		}
		if err := s.check(ctx, b, top); err != nil {
			return err
		}
		if err := visit(b); err != nil {
			return err
		}
	}
	return nil
}

// check returns an error for the first cell that is not finite.
func (s storedCells) check(ctx context.Context, b Block, top int) error {
	if s.request.lenient {
		return nil
	}
	grain := max(s.request.blockRows/8, 1)
	errs := make([]error, parallel.Pieces(b.Rows(), grain))
	parallel.Ranges(b.Rows(), grain, func(lo, hi int) {
		err := ctx.Err()
		if err == nil {
			err = b.Values.RowRange(lo, hi).Validate()
		}
		if cell, ok := errors.AsType[*matrix.CellError](err); ok {
			err = s.cellError(top+lo+cell.Row, s.request.values[cell.Col], cell.Value)
		}
		errs[lo/grain] = err
	})
	if first := slices.IndexFunc(errs, func(err error) bool { return err != nil }); first >= 0 {
		return errs[first]
	}
	return nil
}

func (s storedCells) cellError(i, j int, value float64) error {
	if s.lines != nil {
		return s.src.Errorf(s.lines[i], "%s is %v; %s", s.shape.describe(j), value, missingAdvice)
	}
	return s.src.Errorf(0, "%s is %v; %s", fmt.Sprintf("row %d, %s (index [%d, %d])", i+1, s.shape.describe(j), i, j), value, missingAdvice)
}

func (s storedCells) keep(all matrix.Matrix, top int) keptRows {
	if len(s.request.kept) == 0 {
		return keptRows{}
	}
	var cells matrix.Dense[float64]
	if numbers := slices.DeleteFunc(slices.Clone(s.request.kept), func(j int) bool { return j < 0 }); len(numbers) > 0 {
		cells = matrix.AsDense(selectValues(all, numbers))
	}
	bits := 64
	if s.shape.single {
		bits = 32
	}
	var kept keptBuilder
	var text []byte
	rows, _ := all.Dims()
	for i := range rows {
		next := 0
		for _, j := range s.request.kept {
			if k := labelColumn(j); j < 0 {
				text = append(text[:0], s.labels.texts[(top+i)%len(s.labels.texts)][k]...)
				kept.add(text, s.labels.typeAt(top+i, k))
			} else {
				text, next = strconv.AppendFloat(text[:0], cells.At(i, next), 'f', -1, bits), next+1
				kept.add(text, table.CellType{Kind: table.NumberCell})
			}
		}
	}
	return kept.take(len(s.request.kept))
}

// selectValues returns a copy of some columns, each named once. A sparse copy is float64.
func selectValues(m matrix.Matrix, columns []int) matrix.Matrix {
	switch m := m.(type) {
	case matrix.Sparse[float32]:
		return selectSparse(m, columns)
	case matrix.Sparse[float64]:
		return selectSparse(m, columns)
	case matrix.Dense[float32]:
		return selectDense(m, columns)
	}
	return selectDense(matrix.AsDense(m), columns)
}

func selectDense[T matrix.Float](m matrix.Dense[T], columns []int) matrix.Dense[T] {
	out := matrix.NewDense[T](m.Rows, len(columns))
	for i := range m.Rows {
		from, to := m.Row(i), out.Row(i)
		for at, j := range columns {
			to[at] = from[j]
		}
	}
	return out
}

func selectSparse[T matrix.Float](m matrix.Sparse[T], columns []int) matrix.Sparse[float64] {
	place := slices.Repeat([]int32{-1}, m.Cols)
	for at, j := range columns {
		place[j] = int32(at)
	}
	out := matrix.Sparse[float64]{Rows: m.Rows, Cols: len(columns), Start: make([]int, m.Rows+1)}
	for i := range m.Rows {
		for p := m.Start[i]; p < m.Start[i+1]; p++ {
			if at := place[m.Col[p]]; at >= 0 {
				out.Col, out.Val = append(out.Col, at), append(out.Val, float64(m.Value(p)))
			}
		}
		out.Start[i+1] = len(out.Col)
	}
	out.SortRows()
	return out
}
