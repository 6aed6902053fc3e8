package dense

// A few eigenvectors of a tridiagonal matrix T, in O(n) each, by bisection and twisted factorisations, as
// LAPACK's dlar1v finds them.
//
//  1. Find each eigenvalue λ by bisection. As many lie below x as T − xI has negative pivots (Sylvester's law of inertia).
//  2. Eliminate T − λI from both ends, and join the two at the row where the pivot that is left is least. Substituting
//     outwards from that row gives a vector whose residual is a few roundings of T.
//  3. Two such vectors are orthogonal only to the residual over the gap between their values, so orthonormalise them.
//     That adds to the residual the same amount times the gap, which is again a few roundings.

import (
	"math"
	"slices"

	"github.com/circa/circa/internal/kernel"
	"github.com/circa/circa/internal/parallel"
)

const (
	// rowsPerTwistedVector is where the QL method, which finds all the values at once, becomes the slower.
	rowsPerTwistedVector = 4
	// leastGap, relative to the size of T, keeps the vectors so nearly orthogonal that step 3 changes them little.
	leastGap = 1e-10
	// bisectedTogether values keep the divider busy, which one alone would leave waiting for its last result.
	bisectedTogether = 4
)

// twistedVectors returns the vectors of the k largest eigenvalues, descending, unless one of those is too close to another.
func (t tridiagonal) twistedVectors(k int) (vectors Matrix, ok bool) {
	// By Gershgorin's theorem no eigenvalue is larger than this.
	n, size := len(t.d), 0.0
	for i, above := 0, 0.0; i < n; i++ {
		size, above = max(size, above+math.Abs(t.d[i])+math.Abs(t.e[i])), math.Abs(t.e[i])
	}
	// The next value must be apart too: between two that are close, the pivots that would show the twist cancel.
	values := make([]float64, min(k+1, n))
	parallel.Ranges(len(values), bisectedTogether, func(lo, hi int) {
		found := t.bisect(lo, size)
		copy(values[lo:hi], found[:])
	})
	for i := 1; i < len(values); i++ {
		if values[i-1]-values[i] <= leastGap*size {
			return Matrix{}, false
		}
	}
	rows := zeros(k, n)
	parallel.For(k, func(i int) { t.twistedVector(rows.Row(i), values[i]) })
	vectors = rows.Transpose()
	QR(vectors)
	return vectors, true
}

// pivot returns the next pivot of an elimination. One near zero is moved by far less than a rounding of T, so that none divides by zero.
func pivot(diagonal, beside, last float64) float64 {
	const least = epsilon * epsilon
	if next := diagonal - beside*beside/last; math.Abs(next) >= least {
		return next
	}
	return least
}

// bisect returns the eigenvalues that follow the first so many, descending. None is larger than size.
func (t tridiagonal) bisect(first int, size float64) (middle [bisectedTogether]float64) {
	for step := size / 2; step > size*epsilon/8; step /= 2 {
		var below [bisectedTogether]int
		last, beside := [bisectedTogether]float64{1, 1, 1, 1}, 0.0
		for i, diagonal := range t.d {
			for j := range last {
				last[j] = pivot(diagonal-middle[j], beside, last[j])
				below[j] += int(math.Float64bits(last[j]) >> 63)
			}
			beside = t.e[i]
		}
		for j := range middle {
			if len(t.d)-below[j] > first+j {
				middle[j] += step
			} else {
				middle[j] -= step
			}
		}
	}
	return middle
}

// twistedVector sets z to the unit eigenvector of a value.
func (t tridiagonal) twistedVector(z []float64, value float64) {
	n := len(t.d)
	down, up := make([]float64, n), make([]float64, n)
	down[0], up[n-1] = pivot(t.d[0]-value, 0, 1), pivot(t.d[n-1]-value, 0, 1)
	for i, j := 1, n-2; i < n; i, j = i+1, j-1 {
		down[i], up[j] = pivot(t.d[i]-value, t.e[i-1], down[i-1]), pivot(t.d[j]-value, t.e[j], up[j+1])
	}
	for i := range z {
		z[i] = math.Abs(down[i] + up[i] - (t.d[i] - value))
	}
	twist := slices.Index(z, slices.Min(z))
	z[twist] = 1
	for i := twist - 1; i >= 0; i-- {
		z[i] = -t.e[i] / down[i] * z[i+1]
	}
	for i := twist + 1; i < n; i++ {
		z[i] = -t.e[i-1] / up[i] * z[i-1]
	}
	kernel.Scale(1/math.Sqrt(kernel.Dot(z, z)), z)
}
