package matrix

import (
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"
)

// FromGonum returns m as a Dense. It shares the elements of a *mat.Dense, and copies any other kind.
func FromGonum(m mat.Matrix) Dense[float64] {
	if rows, cols := m.Dims(); rows == 0 || cols == 0 {
		return NewDense[float64](rows, cols)
	}
	d, ok := m.(mat.RawMatrixer)
	if !ok {
		d = mat.DenseCopyOf(m)
	}
	raw := d.RawMatrix()
	return Dense[float64]{Rows: raw.Rows, Cols: raw.Cols, Stride: raw.Stride, Data: raw.Data}
}

// Gonum returns m as a gonum matrix, which shares its elements if they are float64.
func (m Dense[T]) Gonum() *mat.Dense {
	var out mat.Dense
	if m.Rows == 0 || m.Cols == 0 {
		return &out
	}
	d, ok := any(m).(Dense[float64])
	if !ok {
		d = Convert[float64](m)
	}
	out.SetRawMatrix(blas64.General{Rows: d.Rows, Cols: d.Cols, Stride: d.Stride, Data: d.Data})
	return &out
}
