package matrix

// Sparse is a matrix in compressed rows: row i has the values Val[Start[i]:Start[i+1]]
// in the columns Col[Start[i]:Start[i+1]], which ascend.
type Sparse[T Float] struct {
	Rows, Cols int
	Start      []int
	Col        []int32
	Val        []T
}

// Dims returns the numbers of rows and columns.
func (m Sparse[T]) Dims() (rows, cols int) { return m.Rows, m.Cols }

// Row returns the columns and values of row i without copying them.
func (m Sparse[T]) Row(i int) ([]int32, []T) {
	lo, hi := m.Start[i], m.Start[i+1]
	return m.Col[lo:hi:hi], m.Val[lo:hi:hi]
}
