package matrix

// Matrix is a Dense or a Sparse of either precision: what a reader returns, and what an
// algorithm takes if it works on all four.
type Matrix interface {
	// Dims returns the numbers of rows and columns.
	Dims() (rows, cols int)
	// Validate reports a broken layout, or the first cell that is NaN or infinite as a *CellError.
	Validate() error
	// RowRange returns the view of rows [top, bottom).
	RowRange(top, bottom int) Matrix
	// CopyTo writes every element, zeros too, to dst, which has the same shape.
	CopyTo(dst Dense[float64])
	isMatrix()
}

func (Dense[T]) isMatrix()  {}
func (Sparse[T]) isMatrix() {}

// RowRange returns the view of rows [top, bottom).
func (m Dense[T]) RowRange(top, bottom int) Matrix { return m.Slice(top, bottom, 0, m.Cols) }

// RowRange returns the view of rows [top, bottom).
func (m Sparse[T]) RowRange(top, bottom int) Matrix { return m.Slice(top, bottom) }

// CopyTo writes the elements to dst, which has the same shape.
func (m Dense[T]) CopyTo(dst Dense[float64]) { Copy(dst, m) }

// CopyTo writes every element, zeros too, to dst, which has the same shape.
func (m Sparse[T]) CopyTo(dst Dense[float64]) {
	for i := 0; i < m.Rows && m.Cols > 0; i++ {
		out := dst.Row(i)
		clear(out)
		for p := m.Start[i]; p < m.Start[i+1]; p++ {
			out[m.Col[p]] = float64(m.Value(p))
		}
	}
}

// Clone returns a copy of m, of the same type.
func Clone(m Matrix) Matrix {
	switch m := m.(type) {
	case Sparse[float32]:
		return m.Clone()
	case Sparse[float64]:
		return m.Clone()
	case Dense[float32]:
		return m.Clone()
	}
	return AsDense(m).Clone()
}

// AsDense returns m as a dense float64 matrix: itself if it is one, otherwise a copy.
func AsDense(m Matrix) Dense[float64] {
	d, ok := m.(Dense[float64])
	if !ok {
		d = NewDense[float64](m.Dims())
		m.CopyTo(d)
	}
	return d
}

// AsSparse returns m as a sparse float64 matrix, sharing what it can.
func AsSparse(m Matrix) Sparse[float64] {
	switch m := m.(type) {
	case Sparse[float64]:
		return m
	case Sparse[float32]:
		return ConvertSparse[float64](m)
	case Dense[float32]:
		return ConvertSparse[float64](m.Sparse())
	}
	return AsDense(m).Sparse()
}

// IsSparse reports whether m is a Sparse.
func IsSparse(m Matrix) bool {
	switch m.(type) {
	case Sparse[float32], Sparse[float64]:
		return true
	}
	return false
}

// IsSingle reports whether m holds float32.
func IsSingle(m Matrix) bool {
	switch m.(type) {
	case Dense[float32], Sparse[float32]:
		return true
	}
	return false
}
