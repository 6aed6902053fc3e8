package dense

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestTopVectorsOfAKnownSpectrum(t *testing.T) {
	eachSpectrum(t, func(t *testing.T, r *rand.Rand, values []float64) {
		n := len(values)
		q := randomBasis(r, n, n)
		a := times(scaleColumns(q, values).AsIs(), q.T())
		for _, k := range []int{1, max(n/rowsPerTwistedVector, 1), n} {
			vectors, err := TopVectors(a, k)
			if err != nil {
				t.Fatal(err)
			}
			checkOrthonormal(t, "V", vectors)
			checkNear(t, "AV", times(a.AsIs(), vectors.AsIs()), scaleColumns(vectors, values), 5e-14*values[0])
		}
	})
}

// Whole numbers give pivots that are exactly zero, and tiny links give eigenvalues in close pairs.
func TestTwistedVectorsMatchLAPACKOnDegenerateMatrices(t *testing.T) {
	r, solved := rand.New(rand.NewPCG(9, 10)), 0
	const trials = 2000
	for range trials {
		n, spread := 2+r.IntN(30), 1+r.IntN(4)
		tri, a := tridiagonal{d: make([]float64, n), e: make([]float64, n)}, zeros(n, n)
		for i := range n {
			tri.d[i] = float64(r.IntN(spread)) / 4
			if a.Set(i, i, tri.d[i]); i < n-1 {
				tri.e[i] = []float64{1, 1, 1, -1, 0.5, 1e-4, 1e-9, 1e-17, 1e-100, 0}[r.IntN(10)]
				a.Set(i, i+1, tri.e[i])
				a.Set(i+1, i, tri.e[i])
			}
		}
		vectors, ok := tri.twistedVectors(1 + r.IntN(n))
		if !ok {
			continue
		}
		solved++
		var truth mat.EigenSym
		truth.Factorize(mat.NewSymDense(n, a.Data), false)
		values := truth.Values(nil)
		slices.Reverse(values)
		checkOrthonormal(t, "V", vectors)
		checkNear(t, "TV", times(a.AsIs(), vectors.AsIs()), scaleColumns(vectors, values), 1e-14*math.Max(values[0], 1))
	}
	if solved < trials/4 || solved == trials {
		t.Errorf("%d of %d matrices had eigenvalues far enough apart", solved, trials)
	}
}
