package project

import (
	"math"
	"slices"

	"github.com/circa/circa/matrix"
)

// stored returns how many numbers a matrix holds.
func stored(m matrix.Matrix) int {
	if sparse, ok := m.(interface{ NonZeros() int }); ok {
		return sparse.NonZeros()
	}
	rows, cols := m.Dims()
	return rows * cols
}

// clone copies a matrix, or only the part that a view shows.
func clone(m matrix.Matrix) matrix.Matrix {
	switch m := m.(type) {
	case matrix.Dense[float32]:
		return m.Clone()
	case matrix.Dense[float64]:
		return m.Clone()
	}
	return asSparse(m)
}

// asSparse returns a float64 copy of the rows that a sparse view shows.
func asSparse(m matrix.Matrix) matrix.Sparse[float64] {
	if single, ok := m.(matrix.Sparse[float32]); ok {
		return copyRows(single)
	}
	return copyRows(matrix.AsSparse(m))
}

func copyRows[T matrix.Float](m matrix.Sparse[T]) matrix.Sparse[float64] {
	first, count := m.Start[0], m.NonZeros()
	out := matrix.Sparse[float64]{
		Rows: m.Rows, Cols: m.Cols,
		Start: make([]int, m.Rows+1), Col: slices.Clone(m.Col[first : first+count]), Val: make([]float64, count),
	}
	for i := range out.Start {
		out.Start[i] = m.Start[i] - first
	}
	for p := range out.Val {
		out.Val[p] = float64(m.Value(first + p))
	}
	return out
}

// distance returns that between row i of a and row j of b, from float64 differences.
// It is 0 only if the rows are equal.
func distance(a matrix.Matrix, i int, b matrix.Matrix, j int) float64 {
	// The scales bring into range squares that underflow or overflow.
	const lift = 0x1p600
	switch squares := squaredDistance(a, i, b, j, 1); {
	case squares < 1e-250:
		return math.Sqrt(squaredDistance(a, i, b, j, lift)) / lift
	case math.IsInf(squares, 1):
		return math.Sqrt(squaredDistance(a, i, b, j, 1/lift)) * lift
	default:
		return math.Sqrt(squares)
	}
}

func squaredDistance(a matrix.Matrix, i int, b matrix.Matrix, j int, scale float64) float64 {
	switch a := a.(type) {
	case matrix.Dense[float32]:
		if b, ok := b.(matrix.Dense[float32]); ok {
			return denseSquares(a.Row(i), b.Row(j), scale)
		}
	case matrix.Dense[float64]:
		if b, ok := b.(matrix.Dense[float64]); ok {
			return denseSquares(a.Row(i), b.Row(j), scale)
		}
	case matrix.Sparse[float64]:
		if b, ok := b.(matrix.Sparse[float64]); ok {
			return sparseSquares(a, i, b, j, scale)
		}
	}
	return sparseSquares(asSparse(a.RowRange(i, i+1)), 0, asSparse(b.RowRange(j, j+1)), 0, scale)
}

func denseSquares[T matrix.Float](x, y []T, scale float64) (sum float64) {
	for p, v := range x {
		difference := (float64(v) - float64(y[p])) * scale
		sum += difference * difference
	}
	return sum
}

func sparseSquares(a matrix.Sparse[float64], i int, b matrix.Sparse[float64], j int, scale float64) (sum float64) {
	p, pEnd, q, qEnd := a.Start[i], a.Start[i+1], b.Start[j], b.Start[j+1]
	for p < pEnd || q < qEnd {
		inA, inB := q == qEnd || (p < pEnd && a.Col[p] <= b.Col[q]), p == pEnd || (q < qEnd && b.Col[q] <= a.Col[p])
		difference := 0.0
		if inA {
			difference, p = a.Value(p), p+1
		}
		if inB {
			difference, q = difference-b.Value(q), q+1
		}
		sum += (difference * scale) * (difference * scale)
	}
	return sum
}

// norm returns the distance of row i from the origin.
func norm(m matrix.Matrix, i int) float64 {
	_, cols := m.Dims()
	return distance(m, i, matrix.Sparse[float64]{Rows: 1, Cols: cols, Start: []int{0, 0}}, 0)
}

// referenceRow returns a row to subtract from dense data that lies far from the origin for its spread,
// where rounding would swamp the distances. It is nil for other data, whose map then stays linear.
func referenceRow(first matrix.Matrix, single bool) []float64 {
	const mostRows, farInSingle, farInDouble = 15, 1 << 5, 1 << 20
	n, cols := first.Dims()
	if matrix.IsSparse(first) {
		return nil
	}
	rows, centre := matrix.AsDense(first.RowRange(0, min(n, mostRows))), matrix.NewDense[float64](1, cols)
	values := make([]float64, rows.Rows)
	for j := range cols {
		for i := range values {
			values[i] = rows.At(i, j)
		}
		centre.Data[j] = median(values)
	}
	spreads := values[:0]
	for i := range rows.Rows {
		if d := distance(rows, i, centre, 0); d > 0 {
			spreads = append(spreads, d)
		}
	}
	far := float64(farInDouble)
	if single {
		far = farInSingle
	}
	if len(spreads) > 0 && norm(centre, 0) > far*median(spreads) {
		return centre.Data
	}
	return nil
}

// median sorts x.
func median(x []float64) float64 {
	slices.Sort(x)
	return x[(len(x)-1)/2]
}
