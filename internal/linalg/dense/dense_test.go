package dense

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/circa/circa/matrix"
	"gonum.org/v1/gonum/mat"
)

// gaussian returns a view with gaps between its rows.
func gaussian(r *rand.Rand, rows, cols int) Matrix {
	m := zeros(rows, cols+1)
	for i := range m.Data {
		m.Data[i] = r.NormFloat64()
	}
	return m.Slice(0, rows, 0, cols)
}

func times(a, b matrix.Factor[float64]) Matrix { return matrix.Product(a, b) }

func scaleColumns(m Matrix, by []float64) Matrix {
	m = m.Clone()
	for p := range m.Data {
		m.Data[p] *= by[p%m.Cols]
	}
	return m
}

func randomBasis(r *rand.Rand, rows, cols int) Matrix {
	q := gaussian(r, rows, cols)
	QR(q)
	return q
}

func checkNear(t *testing.T, what string, got, want Matrix, tolerance float64) {
	t.Helper()
	for i := range want.Rows {
		for j := range want.Cols {
			if !(math.Abs(got.At(i, j)-want.At(i, j)) <= tolerance) {
				t.Fatalf("%s: (%d, %d) is %v, want %v", what, i, j, got.At(i, j), want.At(i, j))
			}
		}
	}
}

func checkOrthonormal(t *testing.T, what string, q Matrix) {
	t.Helper()
	checkNear(t, what+" is not orthonormal", times(q.T(), q.AsIs()), matrix.Identity[float64](q.Cols), 5e-14)
}

// spectra are the hard kinds, each descending from a positive value.
var spectra = map[string]func(i int) float64{
	"even":      func(i int) float64 { return 1 / float64(i+1) },
	"repeated":  func(i int) float64 { return 1 / float64(i/6+1) },
	"clustered": func(i int) float64 { return 1 - 1e-14*float64(i) },
	"graded":    func(i int) float64 { return math.Pow(0.3, float64(i)) },
	"low rank":  func(i int) float64 { return float64(max(3-i, 0)) },
	"huge":      func(i int) float64 { return 1e300 / float64(i+1) },
	"tiny":      func(i int) float64 { return 1e-290 / float64(i+1) },
}

func eachSpectrum(t *testing.T, test func(t *testing.T, r *rand.Rand, values []float64)) {
	for name, value := range spectra {
		for _, n := range []int{1, 2, 3, 17, 61} {
			values := make([]float64, n)
			for i := range values {
				values[i] = value(i)
			}
			t.Run(fmt.Sprint(name, n), func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, uint64(n))), values) })
		}
	}
}

func asRow(x []float64) Matrix { return Matrix{Rows: 1, Cols: len(x), Stride: len(x), Data: x} }

func TestCholeskyAndSolves(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{1, 5, 16, 17, 33, 100} {
		x := gaussian(r, 2*n+3, n)
		a := times(x.T(), x.AsIs())
		factor := a.Clone()
		if !Cholesky(factor) {
			t.Fatalf("refused a positive definite matrix of size %d", n)
		}
		checkNear(t, "RᵀR", times(factor.T(), factor.AsIs()), a, 1e-12)
		want := gaussian(r, n, 250)
		b := times(factor.AsIs(), want.AsIs())
		SolveUpper(factor, b)
		checkNear(t, "R⁻¹b", b, want, 1e-12)
		b = times(factor.T(), want.AsIs())
		SolveUpperT(factor, b)
		checkNear(t, "R⁻ᵀb", b, want, 1e-12)
		b = times(want.T(), factor.AsIs())
		SolveUpperRight(factor, b)
		checkNear(t, "bR⁻¹", b, want.Transpose(), 1e-12)
		for _, bad := range []float64{-1e9, math.NaN(), math.Inf(-1)} {
			spoilt := a.Clone()
			if spoilt.Set(0, n-1, bad); Cholesky(spoilt) {
				t.Errorf("accepted size %d with %v in a corner", n, bad)
			}
		}
	}
}

func TestQR(t *testing.T) {
	eachSpectrum(t, func(t *testing.T, r *rand.Rand, values []float64) {
		n := len(values)
		a := times(scaleColumns(gaussian(r, n+9, n), values).AsIs(), gaussian(r, n, n).AsIs())
		q := a.Clone()
		triangle := QR(q)
		checkOrthonormal(t, "Q", q)
		checkNear(t, "QR", times(q.AsIs(), triangle.AsIs()), a, 1e-12*values[0])
	})
}

func TestEigenRecoversAKnownSpectrum(t *testing.T) {
	eachSpectrum(t, func(t *testing.T, r *rand.Rand, want []float64) {
		n, tolerance := len(want), 5e-14*want[0]
		if n > 1 {
			want[n-1] = -want[0]
		}
		q := randomBasis(r, n, n)
		a := times(scaleColumns(q, want).AsIs(), q.T())
		for _, k := range []int{0, (n + 2) / 3, n} {
			values, vectors, err := EigenTop(a, k)
			if err != nil {
				t.Fatal(err)
			}
			checkNear(t, "values", asRow(values), asRow(want), tolerance)
			checkOrthonormal(t, "V", vectors)
			checkNear(t, "AV", times(a.AsIs(), vectors.AsIs()), scaleColumns(vectors, values), tolerance)
		}
	})
}

// Small whole numbers, many of them zero, give exact zeros, ties and blocks that split.
func TestEigenMatchesLAPACKOnDegenerateMatrices(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 1500 {
		n, density := 1+r.IntN(9), r.Float64()
		a := zeros(n, n)
		for p := range a.Data {
			if r.Float64() < density*density {
				a.Data[p] = float64(r.IntN(3)-1) * math.Pow(1e-9, float64(r.IntN(4)/3))
			}
		}
		symmetric := mat.NewSymDense(n, a.Data)
		var truth mat.EigenSym
		truth.Factorize(symmetric, false)
		values, vectors, err := Eigen(a)
		if err != nil {
			t.Fatal(err)
		}
		checkNear(t, "values", asRow(values), asRow(truth.Values(nil)), 1e-13)
		checkNear(t, "VΛVᵀ", times(scaleColumns(vectors, values).AsIs(), vectors.T()), matrix.FromGonum(symmetric), 1e-13)
	}
}

func TestEigenOfALargePath(t *testing.T) {
	const n = 1030 // enough for a step to be shared among threads
	order := rand.New(rand.NewPCG(7, 8)).Perm(n)
	a := zeros(n, n)
	for i := range n - 1 {
		a.Set(min(order[i], order[i+1]), max(order[i], order[i+1]), 1)
	}
	values, _, err := EigenTop(a, 0)
	if err != nil {
		t.Fatal(err)
	}
	for i, v := range values {
		if want := 2 * math.Cos(math.Pi*float64(i+1)/(n+1)); math.Abs(v-want) > 1e-13 {
			t.Fatalf("value %d is %v, want %v", i, v, want)
		}
	}
}

func TestNonFiniteInputIsAnError(t *testing.T) {
	a := matrix.Identity[float64](3)
	a.Set(0, 2, math.Inf(1))
	if _, _, err := Eigen(a); err == nil {
		t.Error("Eigen gave no error")
	}
	if rank := Orthonormalize(a, rand.New(rand.NewPCG(1, 1))); rank != 0 || a.Validate() == nil {
		t.Errorf("Orthonormalize hid an infinity, with rank %d", rank)
	}
}

func TestOrthonormalizeKeepsTheSpan(t *testing.T) {
	eachSpectrum(t, func(t *testing.T, r *rand.Rand, values []float64) {
		n := len(values)
		for _, rows := range []int{n + 5, 500} {
			all := randomBasis(r, rows, n+5)
			fixed, x := all.Slice(0, rows, 0, 5), all.Slice(0, rows, 5, n+5)
			a := times(scaleColumns(x, values).AsIs(), randomBasis(r, n, n).T())
			matrix.Gemm(values[0], fixed.AsIs(), gaussian(r, 5, n).AsIs(), 1, a)
			matrix.Copy(x, a)
			rank := Orthonormalize(x, r, fixed)
			checkOrthonormal(t, "the whole basis", all)
			checkNear(t, "span", times(all.AsIs(), times(all.T(), a.AsIs()).AsIs()), a, 1e-11*values[0])
			if want := slices.Index(values, 0); want >= 0 && rank != want || values[n-1] > 1e-9*values[0] && rank != n {
				t.Errorf("%d rows: rank is %d", rows, rank)
			}
		}
	})
	x := zeros(4, 4)
	if rank := Orthonormalize(x, rand.New(rand.NewPCG(1, 1))); rank != 0 {
		t.Errorf("zeros have rank %d", rank)
	}
	checkOrthonormal(t, "the basis drawn for zeros", x)
}

func BenchmarkFactorisations(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 2))
	x, tall := gaussian(r, 3000, 784), gaussian(r, 50000, 50)
	a := times(x.T(), x.AsIs())
	for name, work := range map[string]func(){
		"Eigen":          func() { _, _, _ = Eigen(a) },
		"TopVectors":     func() { _, _ = TopVectors(a, 50) },
		"Cholesky":       func() { Cholesky(a.Clone()) },
		"QR":             func() { QR(tall) },
		"Orthonormalize": func() { Orthonormalize(tall, r) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				work()
			}
		})
	}
}
