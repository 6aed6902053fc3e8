package matrix

// Float is the element type of a matrix.
type Float interface{ float32 | float64 }

// Dense is a row-major view of a flat slice: element (i, j) is Data[i*Stride+j].
// Copies of a Dense share their elements.
type Dense[T Float] struct {
	Rows, Cols, Stride int
	Data               []T
}

// NewDense returns a matrix of zeros.
func NewDense[T Float](rows, cols int) Dense[T] {
	return Dense[T]{Rows: rows, Cols: cols, Stride: cols, Data: make([]T, rows*cols)}
}

// Dims returns the numbers of rows and columns.
func (m Dense[T]) Dims() (rows, cols int) { return m.Rows, m.Cols }

// Row returns row i without copying it.
func (m Dense[T]) Row(i int) []T { return m.Data[i*m.Stride:][:m.Cols:m.Cols] }

// Slice returns the view of rows [top, bottom) and columns [left, right).
func (m Dense[T]) Slice(top, bottom, left, right int) Dense[T] {
	view := Dense[T]{Rows: bottom - top, Cols: right - left}
	if view.Rows > 0 && view.Cols > 0 {
		view.Stride = m.Stride
		view.Data = m.Data[top*m.Stride+left : (bottom-1)*m.Stride+right]
	}
	return view
}
