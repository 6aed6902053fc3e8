package matrix

// Operator is a symmetric matrix known by its products, which is all that a solver needs.
type Operator interface {
	// Size returns n, the number of rows and of columns.
	Size() int
	// Apply sets dst to A·x. Both are n × b with one vector in each column, and do not overlap.
	Apply(dst, x Dense[float64])
}
