package dense

// The symmetric eigenproblem, by tridiagonalisation and the implicit QL method.
//
//  1. Reduce the matrix to tridiagonal form by Householder reflections (tridiagonal.go).
//  2. Diagonalise that by QL sweeps with Wilkinson's shift, and record their Givens rotations.
//  3. Apply the rotations and then the reflections to the unit vectors of the eigenvalues wanted.

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/circa/circa/internal/kernel"
)

// errNoConvergence comes from a matrix that is not finite.
var errNoConvergence = errors.New("a dense factorisation did not converge; the numbers may be too large for float64")

// Eigen returns the eigenvalues, ascending, of the symmetric a, and its eigenvectors in columns.
// It reads the upper triangle, and leaves a as it is.
func Eigen(a Matrix) (values []float64, vectors Matrix, err error) { return eigen(a, a.Rows, 1) }

// EigenTop returns all n eigenvalues, descending, and the eigenvectors of the first k in columns.
func EigenTop(a Matrix, k int) (values []float64, vectors Matrix, err error) { return eigen(a, k, -1) }

// TopVectors is EigenTop for the vectors alone, which is faster if they are few.
func TopVectors(a Matrix, k int) (Matrix, error) {
	t, err := tridiagonalize(a)
	if err != nil {
		return Matrix{}, err
	}
	if k <= a.Rows/rowsPerTwistedVector {
		if vectors, ok := t.twistedVectors(k); ok {
			return t.transformBack(vectors), nil
		}
	}
	_, vectors, err := t.solveByQL(k, -1)
	return vectors, err
}

// eigen sorts by direction × value, and finds the first k vectors.
func eigen(a Matrix, k int, direction float64) ([]float64, Matrix, error) {
	t, err := tridiagonalize(a)
	if err != nil {
		return nil, Matrix{}, err
	}
	return t.solveByQL(k, direction)
}

// solveByQL is the rest of eigen. It overwrites t.
func (t tridiagonal) solveByQL(k int, direction float64) ([]float64, Matrix, error) {
	n, rotations := len(t.d), rotationLog{wanted: k > 0}
	if !diagonalize(t.d, t.e, &rotations) {
		return nil, Matrix{}, errNoConvergence
	}
	order := orderBy(n, func(i int) float64 { return direction * t.d[i] })
	values := make([]float64, n)
	for i, j := range order {
		values[i] = math.Ldexp(t.d[j], t.exponent)
	}
	return values, t.transformBack(rotations.columns(n, order[:k])), nil
}

// orderBy returns 0..n − 1 in ascending order of key.
func orderBy(n int, key func(int) float64) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(key(i), key(j)) })
	return order
}

// sweepsPerValue is far more than QL iteration needs, which is about two.
const sweepsPerValue = 60

// negligible returns the size below which an element of a tridiagonal matrix counts as zero.
func negligible(d, e []float64) float64 {
	largest := 0.0
	for i := range d {
		largest = max(largest, math.Abs(d[i]), math.Abs(e[i]))
	}
	return largest * epsilon / 2
}

// blockEnd returns the last index of the unreduced block that starts at first.
func blockEnd(e []float64, first int, tiny float64) int {
	last := first
	for math.Abs(e[last]) > tiny {
		last++
	}
	e[last] = 0
	return last
}

// diagonalize leaves the eigenvalues in d, by the implicit QL method with Wilkinson's shift.
func diagonalize(d, e []float64, rotations *rotationLog) bool {
	tiny, budget := negligible(d, e), sweepsPerValue*len(d)
	for first := 0; first < len(d); {
		last := blockEnd(e, first, tiny)
		if last == first {
			first++
			continue
		}
		if budget--; budget < 0 {
			return false
		}
		sweepQL(d[first:last+1], e[first:last+1], rotations.add(first, last))
	}
	return true
}

// sweepQL chases a bulge from the bottom of an unreduced block to its top.
func sweepQL(d, e []float64, turns []kernel.Turn) {
	last := len(d) - 1
	half := (d[1] - d[0]) / (2 * e[0])
	shift := d[0] - e[0]/(half+math.Copysign(math.Hypot(half, 1), half))
	g, cos, sin, moved := d[last]-shift, 1.0, 1.0, 0.0
	for i := last - 1; i >= 0; i-- {
		b := cos * e[i]
		cos, sin, e[i+1] = givens(g, sin*e[i])
		g = d[i+1] - moved
		r := (d[i]-g)*sin + 2*cos*b
		moved = sin * r
		d[i+1], g = g+moved, cos*r-b
		turns[i] = kernel.Turn{Cos: cos, Sin: sin}
	}
	d[0] -= moved
	e[0], e[last] = g, 0
}

// givens returns the rotation that takes (x, y), both of moderate size or less, to (r, 0).
func givens(x, y float64) (cos, sin, r float64) {
	if squares := x*x + y*y; squares > 1e-200 {
		r = math.Sqrt(squares)
		return x / r, y / r, r
	}
	if y == 0 {
		return 1, 0, x
	}
	const lift = 0x1p300
	cos, sin, r = givens(x*lift, y*lift)
	return cos, sin, r / lift
}
