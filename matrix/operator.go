package matrix

// Operator is a symmetric matrix known by its products, which is all that a solver needs.
type Operator interface {
	// Size returns n, the number of rows and of columns.
	Size() int
	// Apply sets dst to A·x. Both are n × b with one vector in each column, and do not overlap.
	Apply(dst, x Dense[float64])
}

// Operator returns m, which must be symmetric, as an Operator.
func (m Dense[T]) Operator() Operator { return denseOperator[T]{m} }

// Operator returns m, which must be symmetric, as an Operator.
func (m Sparse[T]) Operator() Operator { return sparseOperator[T]{m} }

type denseOperator[T Float] struct{ m Dense[T] }

func (o denseOperator[T]) Size() int                   { return o.m.Rows }
func (o denseOperator[T]) Apply(dst, x Dense[float64]) { Gemm(1, o.m.AsIs(), x.AsIs(), 0, dst) }

type sparseOperator[T Float] struct{ m Sparse[T] }

func (o sparseOperator[T]) Size() int                   { return o.m.Rows }
func (o sparseOperator[T]) Apply(dst, x Dense[float64]) { MulSparse(dst, o.m, x) }
