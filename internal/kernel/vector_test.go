package kernel

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

func checkTwin[T Float](t *testing.T, got, want Matrix[T]) {
	t.Helper()
	checkCells(t, got, got.Cols, func(i, j int) float64 { return float64(want.row(i)[j]) })
}

func testVectors[T Float](t *testing.T) {
	r := rand.New(rand.NewPCG(11, 12))
	for n := range 100 {
		got := randomMatrix[T](r, 2, n)
		want := got.clone()
		if d, twin := Dot(got.row(0), got.row(1)), dotGo(got.row(0), got.row(1)); !(math.Abs(float64(d-twin)) <= tolerance[T](n)) {
			t.Fatalf("length %d: dot is %v, want %v", n, d, twin)
		}
		Axpy(0.3, got.row(0), got.row(1))
		axpyGo(0.3, want.row(0), want.row(1))
		Scale(-2, got.row(0))
		scaleGo(-2, want.row(0))
		checkTwin(t, got, want)
	}
}

func TestVectorsMatchTheirTwins(t *testing.T) {
	t.Run("float32", testVectors[float32])
	t.Run("float64", testVectors[float64])
}

func TestReflectUpdatesAndMultiplies(t *testing.T) {
	r := rand.New(rand.NewPCG(13, 14))
	for n := ReflectSide; n < 60; n += ReflectSide {
		strip, v, w, u, product := randomMatrix[float64](r, ReflectSide, n), randomVector(r, n), randomVector(r, n), randomVector(r, n), randomVector(r, n)
		before, want := strip.clone(), slices.Clone(product)
		updated := func(i, j int) float64 { return before.row(i)[j] - v[i]*w[j] - w[i]*v[j] }
		for i := range ReflectSide {
			for j := range n {
				if want[j] += updated(i, j) * u[i]; j >= ReflectSide {
					want[i] += updated(i, j) * u[j]
				}
			}
		}
		Reflect(strip, v, w, u, product)
		checkCells(t, strip, 3, updated)
		checkCells(t, Matrix[float64]{1, n, n, product}, 3*n, func(_, j int) float64 { return want[j] })
	}
}

func TestRotateMatchesItsTwin(t *testing.T) {
	r := rand.New(rand.NewPCG(15, 16))
	got, turns := make([][RotateWidth]float64, 9), make([]Turn, 7)
	for i := range got {
		copy(got[i][:], randomMatrix[float64](r, 1, RotateWidth).Data)
	}
	for i := range turns {
		turns[i].Sin, turns[i].Cos = math.Sincos(r.NormFloat64())
	}
	want := slices.Clone(got)
	Rotate(got, turns)
	rotateGo(want, turns)
	for i := range got {
		checkCells(t, Matrix[float64]{1, RotateWidth, RotateWidth, got[i][:]}, 1, func(_, j int) float64 { return want[i][j] })
	}
}

func testHadamard[T Float](t *testing.T) {
	r := rand.New(rand.NewPCG(17, 18))
	for n := 1; n <= 4096; n *= 2 {
		x, signs := randomMatrix[T](r, 1, n).row(0), make([]T, n)
		for i := range signs {
			signs[i] = T(1 - 2*r.IntN(2))
		}
		got, twin := slices.Clone(x), slices.Clone(x)
		Hadamard(got, signs)
		hadamardGo(twin, signs)
		if !slices.Equal(got, twin) {
			t.Fatalf("length %d differs from its twin", n)
		}
		i, want := r.IntN(n), 0.0
		for j, v := range x {
			want += float64(v*signs[j]) * float64(1-2*(bits.OnesCount(uint(i&j))%2))
		}
		if !(math.Abs(float64(got[i])-want) <= tolerance[T](n)) {
			t.Fatalf("length %d: element %d is %v, want %v", n, i, got[i], want)
		}
	}
}

func TestHadamardMatchesTheDefinitionAndItsTwin(t *testing.T) {
	t.Run("float32", testHadamard[float32])
	t.Run("float64", testHadamard[float64])
}
