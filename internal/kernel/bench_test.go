package kernel

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func filled[T Float](rows, cols int) Operand[T] {
	m := Matrix[T]{rows, cols, cols, make([]T, rows*cols)}
	for i := range m.Data {
		m.Data[i] = T(i & 7)
	}
	return Operand[T]{Matrix: m}
}

func timeFlops(b *testing.B, flops int, work func()) {
	for b.Loop() {
		work()
	}
	b.ReportMetric(float64(flops)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
}

func timeGemm[T Float](b *testing.B, x, y Operand[T]) {
	m, k := x.Dims()
	_, n := y.Dims()
	c := filled[T](m, n).Matrix
	timeFlops(b, 2*m*n*k, func() { Gemm(1, x, y, 0, c) })
}

func BenchmarkSquare(b *testing.B) {
	const n = 2048
	single, double := filled[float32](n, n), filled[float64](n, n)
	b.Run("float32", func(b *testing.B) { timeGemm(b, single, single) })
	b.Run("float32/ABt", func(b *testing.B) { timeGemm(b, single, single.T()) })
	b.Run("float64", func(b *testing.B) { timeGemm(b, double, double) })
	b.Run("float64/AtB", func(b *testing.B) { timeGemm(b, double.T(), double) })
}

func BenchmarkTall(b *testing.B) {
	const n = 200_000
	for _, shape := range [][2]int{{4, 4}, {12, 12}, {100, 2}, {100, 16}, {100, 100}} {
		x, y := filled[float64](n, shape[0]), filled[float64](n, shape[1])
		b.Run(fmt.Sprint("XtY", shape), func(b *testing.B) { timeGemm(b, x.T(), y) })
		b.Run(fmt.Sprint("XC", shape), func(b *testing.B) { timeGemm(b, x, filled[float64](shape[0], shape[1])) })
	}
}

func BenchmarkShiftedGram(b *testing.B) {
	x, c := filled[float32](60000, 784), filled[float64](784, 784)
	x.Shift = make([]float64, x.Cols)
	timeFlops(b, x.Rows*x.Cols*x.Cols, func() { Syrk(1, x.T(), 0, c.Matrix) })
}

func BenchmarkSparse(b *testing.B) {
	const n, degree = 100_000, 20
	r := rand.New(rand.NewPCG(1, 1))
	a := Sparse[float32]{Rows: n, Cols: n, Start: []int{0}}
	for range n {
		for range degree/2 + r.IntN(degree) {
			a.Col = append(a.Col, r.Int32N(n))
		}
		a.Start = append(a.Start, len(a.Col))
	}
	for _, width := range []int{4, 12, 16, 32, 112} {
		x, y := filled[float32](n, width).Matrix, filled[float32](n, width).Matrix
		b.Run(fmt.Sprint("AX/", width), func(b *testing.B) { timeFlops(b, 2*len(a.Col)*width, func() { SparseMul(y, a, x) }) })
		b.Run(fmt.Sprint("AtX/", width), func(b *testing.B) { timeFlops(b, 2*len(a.Col)*width, func() { SparseTransMul(y, a, x) }) })
	}
}

func BenchmarkHadamard(b *testing.B) {
	x, signs := make([]float32, 4096), make([]float32, 4096)
	timeFlops(b, 12*len(x), func() { Hadamard(x, signs) })
}
