package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func randomSparse[T Float](r *rand.Rand, rows, cols int, pattern bool) Sparse[T] {
	a := Sparse[T]{Rows: rows, Cols: cols, Start: []int{0}}
	for range rows {
		share := r.Float64() - 0.2
		for j := range cols {
			if r.Float64() < share {
				a.Col, a.Val = append(a.Col, int32(j)), append(a.Val, T(r.Float64()))
			}
		}
		a.Start = append(a.Start, len(a.Col))
	}
	if pattern {
		a.Val = nil
	}
	return a
}

func (a Sparse[T]) dense() Operand[T] {
	m := Matrix[T]{a.Rows, a.Cols, a.Cols, make([]T, a.Rows*a.Cols)}
	for i := range a.Rows {
		for p := a.Start[i]; p < a.Start[i+1]; p++ {
			m.row(i)[a.Col[p]] = a.value(p)
		}
	}
	return Operand[T]{Matrix: m}
}

func checkSparse[T, V Float](t *testing.T, r *rand.Rand, a Sparse[V], width int) {
	t.Helper()
	check := func(got Matrix[T], a Operand[V], x Matrix[T]) {
		t.Helper()
		checkCells(t, got, x.Rows, func(i, j int) (sum float64) {
			for p := range x.Rows {
				sum += a.at(i, p) * float64(x.row(p)[j])
			}
			return sum
		})
	}
	x, y := randomMatrix[T](r, a.Cols, width), randomMatrix[T](r, a.Rows, width)
	SparseMul(y, a, x)
	check(y, a.dense(), x)
	y = randomMatrix[T](r, a.Rows, width)
	SparseTransMul(x, a, y)
	check(x, a.dense().T(), y)
}

func testSparse[T, V Float](t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for width := range 70 {
		checkSparse[T](t, r, randomSparse[V](r, r.IntN(25), r.IntN(25), r.IntN(3) == 0), width)
	}
	checkSparse[T](t, r, randomSparse[V](r, 9000, 30, false), 2)
}

func TestSparseProductsMatchTheDefinition(t *testing.T) {
	t.Run("float32", testSparse[float32, float32])
	t.Run("float64", testSparse[float64, float64])
	t.Run("widened", testSparse[float64, float32])
	t.Run("narrowed", testSparse[float32, float64])
}

func TestSparseProductsAreTheSameAtAnyThreadCount(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	a, x := randomSparse[float32](r, 15000, 30, false), randomMatrix[float32](r, 30, 5)
	sameAtAnyThreadCount(t, func() Matrix[float32] {
		y, z := randomMatrix[float32](r, a.Rows, 5), x.clone()
		SparseMul(y, a, x)
		SparseTransMul(z, a, y)
		return z
	})
}

func TestBadSparseIndexesPanic(t *testing.T) {
	for name, a := range map[string]Sparse[float64]{
		"column too large": {1, 2, []int{0, 1}, []int32{2}, nil},
		"negative column":  {1, 2, []int{0, 1}, []int32{-1}, nil},
		"row past the end": {1, 2, []int{0, 2}, []int32{0}, nil},
		"negative start":   {1, 2, []int{-1, 1}, []int32{0}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			SparseMul(Matrix[float64]{1, 1, 1, []float64{0}}, a, Matrix[float64]{2, 1, 1, []float64{1, 2}})
		})
	}
}

func TestSparseRecur(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	for width := 1; width < 70; width++ {
		n := 1 + r.IntN(25) + 300*(width/69)
		a, x := randomSparse[float32](r, n, n, width%3 == 0), randomMatrix[float32](r, n, width)
		dst, whole := x, a.dense()
		dst.Data = slices.Clone(x.Data)
		dst.scale(3)
		SparseRecur(dst, a, x, Recurrence{Product: 0.5, Own: 0.25, Old: -1})
		checkCells(t, dst, n+2, func(i, j int) float64 {
			sum := (0.25 - 3) * float64(x.row(i)[j])
			for p := range n {
				sum += 0.5 * whole.at(i, p) * float64(x.row(p)[j])
			}
			return sum
		})
	}
}
