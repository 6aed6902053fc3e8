package matrix

import "github.com/circa/circa/internal/kernel"

// Factor is a dense matrix as a product reads it. Making one copies nothing.
type Factor[T Float] struct{ operand kernel.Operand[T] }

// AsIs returns m as a factor.
func (m Dense[T]) AsIs() Factor[T] { return m.Less(nil) }

// T returns the transpose of m as a factor.
func (m Dense[T]) T() Factor[T] { return m.AsIs().T() }

// Less returns the factor whose rows are those of m less shift, which may be nil.
// The subtraction comes before any rounding, so a large offset costs no accuracy.
func (m Dense[T]) Less(shift []float64) Factor[T] {
	return Factor[T]{kernel.Operand[T]{Matrix: kernel.Matrix[T](m), Shift: shift}}
}

// T returns the transpose of f.
func (f Factor[T]) T() Factor[T] { return Factor[T]{f.operand.T()} }

// Product returns a·b in a new matrix.
func Product[T Float](a, b Factor[T]) Dense[T] {
	rows, _ := a.operand.Dims()
	_, cols := b.operand.Dims()
	c := NewDense[T](rows, cols)
	Gemm(1, a, b, 0, c)
	return c
}

// Gemm sets c to alpha·a·b + beta·c, working in the precision of c. If beta is 0, c is not read.
func Gemm[T, A, B Float](alpha T, a Factor[A], b Factor[B], beta T, c Dense[T]) {
	kernel.Gemm(alpha, a.operand, b.operand, beta, kernel.Matrix[T](c))
}

// GemmSerial is Gemm on the caller's thread, for use inside work that is already parallel.
func GemmSerial[T, A, B Float](alpha T, a Factor[A], b Factor[B], beta T, c Dense[T]) {
	kernel.GemmSerial(alpha, a.operand, b.operand, beta, kernel.Matrix[T](c))
}

// Syrk sets both triangles of the symmetric c to alpha·a·aᵀ + beta·c, at half the cost of Gemm.
// Syrk(1, x.Less(mean).T(), 1, c) adds the scatter of the rows of x to c.
func Syrk[T, A Float](alpha T, a Factor[A], beta T, c Dense[T]) {
	kernel.Syrk(alpha, a.operand, beta, kernel.Matrix[T](c))
}

// MulSparse sets dst to a·x.
func MulSparse[T, V Float](dst Dense[T], a Sparse[V], x Dense[T]) {
	kernel.SparseMul(kernel.Matrix[T](dst), kernel.Sparse[V](a), kernel.Matrix[T](x))
}

// MulSparseRows sets dst to rows [top, top + dst.Rows) of a·x, on the caller's thread,
// so that the caller can go on with those rows while they are in cache.
func MulSparseRows[T, V Float](dst Dense[T], a Sparse[V], top int, x Dense[T]) {
	kernel.SparseMulRows(kernel.Matrix[T](dst), kernel.Sparse[V](a), top, kernel.Matrix[T](x))
}

// MulSparseT sets dst to aᵀ·x.
func MulSparseT[T, V Float](dst Dense[T], a Sparse[V], x Dense[T]) {
	kernel.SparseTransMul(kernel.Matrix[T](dst), kernel.Sparse[V](a), kernel.Matrix[T](x))
}
