package kernel

import "github.com/circa/circa/internal/parallel"

// Operand is a factor of a product: a matrix, less Shift from each row unless that is nil,
// then transposed if Trans is set. It is converted to the product's precision as it is read.
type Operand[T Float] struct {
	Matrix[T]
	Shift []float64
	Trans bool
}

func (o Operand[T]) dims() (rows, cols int) {
	if o.Trans {
		return o.Cols, o.Rows
	}
	return o.Rows, o.Cols
}

func (o Operand[T]) at(i, j int) float64 {
	if o.Trans {
		i, j = j, i
	}
	if o.Shift != nil {
		return float64(o.Data[i*o.Stride+j]) - o.Shift[j]
	}
	return float64(o.Data[i*o.Stride+j])
}

// Gemm sets c to alpha·a·b + beta·c.
func Gemm[T, A, B Float](alpha T, a Operand[A], b Operand[B], beta T, c Matrix[T]) {
	m, k := a.dims()
	bRows, n := b.dims()
	mustFit(m, k, bRows, n, c.Rows, c.Cols)
	c.scale(beta)
	if m == 0 || n == 0 {
		return
	}
	line := make([]T, n)
	for p := range k {
		for j := range line {
			line[j] = T(b.at(p, j))
		}
		for i := range m {
			Axpy(alpha*T(a.at(i, p)), line, c.row(i))
		}
	}
}

// GemmSerial is Gemm on the caller's thread, with the same result.
func GemmSerial[T, A, B Float](alpha T, a Operand[A], b Operand[B], beta T, c Matrix[T]) {
	Gemm(alpha, a, b, beta, c)
}

// Syrk sets the symmetric c to alpha·a·aᵀ + beta·c.
func Syrk[T, A Float](alpha T, a Operand[A], beta T, c Matrix[T]) {
	b := a
	b.Trans = !a.Trans
	Gemm(alpha, a, b, beta, c)
}

// SparseMul sets dst to a·x.
func SparseMul[T, V Float](dst Matrix[T], a Sparse[V], x Matrix[T]) {
	mustFit(a.Rows, a.Cols, x.Rows, x.Cols, dst.Rows, dst.Cols)
	if dst.Cols == 0 {
		return
	}
	parallel.Ranges(a.Rows, 1024, func(lo, hi int) {
		SparseMulRows(Matrix[T]{hi - lo, dst.Cols, dst.Stride, dst.Data[lo*dst.Stride:]}, a, lo, x)
	})
}

// SparseMulRows sets dst to rows [top, top + dst.Rows) of a·x, on the caller's thread.
func SparseMulRows[T, V Float](dst Matrix[T], a Sparse[V], top int, x Matrix[T]) {
	dst.scale(0)
	for i := range dst.Rows {
		for p := a.Start[top+i]; p < a.Start[top+i+1]; p++ {
			Axpy(T(a.value(p)), x.row(int(a.Col[p])), dst.row(i))
		}
	}
}

// SparseTransMul sets dst to aᵀ·x.
func SparseTransMul[T, V Float](dst Matrix[T], a Sparse[V], x Matrix[T]) {
	mustFit(a.Cols, a.Rows, x.Rows, x.Cols, dst.Rows, dst.Cols)
	dst.scale(0)
	for i := range a.Rows {
		for p := a.Start[i]; p < a.Start[i+1]; p++ {
			Axpy(T(a.value(p)), x.row(i), dst.row(int(a.Col[p])))
		}
	}
}

func (a Sparse[T]) value(p int) T {
	if a.Val == nil {
		return 1
	}
	return a.Val[p]
}
