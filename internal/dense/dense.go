package dense

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/circa/circa/internal/kernel"
	"github.com/circa/circa/matrix"
	"gonum.org/v1/gonum/blas"
	blasgo "gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/mat"
)

// Matrix is what this package works on.
type Matrix = matrix.Dense[float64]

// ErrNoConvergence comes from a matrix that is not finite.
var ErrNoConvergence = errors.New("the dense eigensolver did not converge")

// Cholesky overwrites the symmetric a, of which it reads the upper triangle, with the upper triangular
// R such that a = RᵀR. It returns false, leaving a spoilt, if a is not positive definite to rounding.
func Cholesky(a Matrix) bool {
	for i := range a.Rows {
		clear(a.Row(i)[:i])
	}
	return gonum.Implementation{}.Dpotrf(blas.Upper, a.Rows, a.Data, max(a.Stride, 1))
}

// SolveUpper overwrites b with R⁻¹b, for an upper triangular R.
func SolveUpper(r, b Matrix) { solve(blas.Left, blas.NoTrans, r, b) }

// SolveUpperT overwrites b with R⁻ᵀb.
func SolveUpperT(r, b Matrix) { solve(blas.Left, blas.Trans, r, b) }

// SolveUpperRight overwrites b with bR⁻¹.
func SolveUpperRight(r, b Matrix) { solve(blas.Right, blas.NoTrans, r, b) }

func solve(side blas.Side, t blas.Transpose, r, b Matrix) {
	if b.Rows > 0 && b.Cols > 0 {
		blasgo.Implementation{}.Dtrsm(side, blas.Upper, t, blas.NonUnit, b.Rows, b.Cols, 1, r.Data, r.Stride, b.Data, b.Stride)
	}
}

// QR overwrites the m × n matrix a, m ≥ n, with orthonormal columns Q, and returns the upper
// triangular R such that a = QR. It uses Householder reflections, so any rank will do.
func QR(a Matrix) Matrix {
	r, tau, work := householder(a)
	gonum.Implementation{}.Dorgqr(a.Rows, a.Cols, a.Cols, a.Data, max(a.Stride, 1), tau, work, len(work))
	return r
}

// Triangle returns the min(m, n) × n factor R of QR alone, for any shape, and spoils a.
func Triangle(a Matrix) Matrix {
	r, _, _ := householder(a)
	return r
}

func householder(a Matrix) (r Matrix, tau, work []float64) {
	k := min(a.Rows, a.Cols)
	tau, work = make([]float64, k), make([]float64, 64*(a.Cols+1))
	gonum.Implementation{}.Dgeqrf(a.Rows, a.Cols, a.Data, max(a.Stride, 1), tau, work, len(work))
	r = matrix.NewDense[float64](k, a.Cols)
	for i := range k {
		copy(r.Row(i)[i:], a.Row(i)[i:])
	}
	return r, tau, work
}

// Orthonormalize makes the columns of x orthonormal, and orthogonal to the orthonormal columns of each
// matrix in against, keeping their span. Directions that x lacks, to rounding, are drawn from random.
// It returns how many were not. All the columns together must not outnumber the rows.
func Orthonormalize(x Matrix, random *rand.Rand, against ...Matrix) (rank int) {
	var done [][]float64
	for _, q := range against {
		t := q.Transpose()
		for j := range t.Rows {
			done = append(done, t.Row(j))
		}
	}
	t := x.Transpose()
	for j := range t.Rows {
		v := t.Row(j)
		for try := 0; try < 5; try++ {
			before := math.Sqrt(kernel.Dot(v, v))
			for range 2 {
				for _, q := range done {
					kernel.Axpy(-kernel.Dot(q, v), q, v)
				}
			}
			if after := math.Sqrt(kernel.Dot(v, v)); after > 1e-14*before {
				kernel.Scale(1/after, v)
				if try == 0 {
					rank++
				}
				break
			}
			for i := range v {
				v[i] = random.NormFloat64()
			}
		}
		done = append(done, v)
	}
	matrix.Copy(x, t.Transpose())
	return rank
}

// Eigen returns the eigenvalues, ascending, of the symmetric a, and its eigenvectors in columns.
// It reads the upper triangle, and leaves a as it is.
func Eigen(a Matrix) (values []float64, vectors Matrix, err error) {
	if a.Rows == 0 {
		return nil, Matrix{}, nil
	}
	var e mat.EigenSym
	if a.Validate() != nil || !e.Factorize(mat.NewSymDense(a.Rows, a.Clone().Data), true) {
		return nil, Matrix{}, ErrNoConvergence
	}
	var v mat.Dense
	e.VectorsTo(&v)
	return e.Values(nil), matrix.FromGonum(&v), nil
}

// EigenTop returns all n eigenvalues, descending, and the eigenvectors of the first k in columns.
func EigenTop(a Matrix, k int) (values []float64, vectors Matrix, err error) {
	values, vectors, err = Eigen(a)
	slices.Reverse(values)
	for i := range vectors.Rows {
		slices.Reverse(vectors.Row(i))
	}
	return values, vectors.Slice(0, vectors.Rows, 0, k).Clone(), err
}

// SVD returns the thin decomposition a = U·diag(values)·Vᵀ, values descending, and leaves a as it is.
func SVD(a Matrix) (u Matrix, values []float64, v Matrix, err error) {
	var s mat.SVD
	if a.Validate() != nil || !s.Factorize(a.Gonum(), mat.SVDThin) {
		return u, nil, v, ErrNoConvergence
	}
	var left, right mat.Dense
	s.UTo(&left)
	s.VTo(&right)
	return matrix.FromGonum(&left), s.Values(nil), matrix.FromGonum(&right), nil
}
