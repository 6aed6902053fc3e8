package matrices

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/circa/circa/matrix"
)

// Missing says what to do with a cell that is empty, NaN, infinite or a stray word.
type Missing string

// The choices of Missing.
const (
	MissingIsError Missing = ""
	// MissingDrop leaves out the cell's row.
	MissingDrop Missing = "drop"
	// MissingMean puts in the mean of the column's other cells, which takes a pass of its own.
	MissingMean Missing = "mean"
)

const missingAdvice = "--missing drop or --missing mean handles such cells"

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// eachStored calls visit on every cell of a dense matrix, or every stored cell of a sparse one.
func eachStored(m matrix.Matrix, visit func(i, j int, value *float64)) {
	switch m := m.(type) {
	case matrix.Dense[float64]:
		for i := range m.Rows {
			for j := range m.Cols {
				visit(i, j, &m.Row(i)[j])
			}
		}
	case matrix.Sparse[float64]:
		for i := range m.Rows {
			for p := m.Start[i]; p < m.Start[i+1]; p++ {
				visit(i, int(m.Col[p]), &m.Val[p])
			}
		}
	}
}

// editable returns a float64 copy of m.
func editable(m matrix.Matrix) matrix.Matrix {
	if matrix.IsSparse(m) {
		_, cols := m.Dims()
		return selectValues(m, identity(cols))
	}
	d := matrix.NewDense[float64](m.Dims())
	m.CopyTo(d)
	return d
}

func identity(n int) []int {
	indexes := make([]int, n)
	for j := range indexes {
		indexes[j] = j
	}
	return indexes
}

func (r *Reader) findMeans(ctx context.Context) error {
	sums, gaps, rows, filled := make([]float64, r.Cols()), make([]int, r.Cols()), 0, 0
	err := r.scan(ctx, false, func(b Block) error {
		rows += b.Rows()
		eachStored(editable(b.Values), func(_, j int, value *float64) {
			if finite(*value) {
				sums[j] += *value
			} else {
				gaps[j]++
				filled++
			}
		})
		return nil
	})
	if err != nil || rows == 0 {
		return err
	}
	if j := slices.Index(gaps, rows); j >= 0 {
		first := r.inputs[0]
		return first.src.Errorf(0, "%s has no values to take a mean of; leave it out with --drop", first.layout().describe(first.selection.values[j]))
	}
	for j := range sums {
		sums[j] /= float64(rows - gaps[j])
	}
	if r.means = sums; filled > 0 {
		r.note(fmt.Sprintf("missing values replaced by their column's mean: %d", filled))
	}
	return nil
}

// mend fills or drops what is missing.
func (r *Reader) mend(b Block) Block {
	if r.options.Missing == MissingIsError || b.Values.Validate() == nil {
		return b
	}
	values, spoilt := editable(b.Values), make([]bool, b.Rows())
	eachStored(values, func(i, j int, value *float64) {
		if !finite(*value) && r.means != nil {
			*value = r.means[j]
		} else if !finite(*value) {
			spoilt[i] = true
		}
	})
	mended := Block{Values: withoutRows(values, spoilt), numbers: []int{}}
	for i, dropped := range spoilt {
		if !dropped {
			mended.numbers = append(mended.numbers, b.first+i)
		}
		if !dropped && b.Kept != nil {
			mended.Kept = append(mended.Kept, b.Kept[i])
		}
	}
	return mended
}

// withoutRows closes up an editable matrix in place.
func withoutRows(m matrix.Matrix, dropped []bool) matrix.Matrix {
	if s, ok := m.(matrix.Sparse[float64]); ok {
		out := matrix.Sparse[float64]{Cols: s.Cols, Start: []int{0}, Col: s.Col[:0], Val: s.Val[:0]}
		for i := range s.Rows {
			if cols, values := s.Row(i); !dropped[i] {
				out.Col, out.Val = append(out.Col, cols...), append(out.Val, values...)
				out.Rows, out.Start = out.Rows+1, append(out.Start, len(out.Col))
			}
		}
		return out
	}
	d, kept := matrix.AsDense(m), 0
	for i := range d.Rows {
		if !dropped[i] {
			copy(d.Row(kept), d.Row(i))
			kept++
		}
	}
	return d.RowRange(0, kept)
}
