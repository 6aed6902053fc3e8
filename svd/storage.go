package svd

import (
	"slices"

	"github.com/circa/circa/internal/kernel"
	"github.com/circa/circa/matrix"
)

// storage hides whether a matrix is dense or sparse, and float32 or float64. It may subtract a shift from each row.
type storage interface {
	// less returns the matrix with shift subtracted from each row.
	less(shift []float64) storage
	rowRange(top, bottom int) storage
	// forManyProducts may spend time and memory to make mulT faster.
	forManyProducts() storage
	// mul sets dst to A·x, and mulT to Aᵀ·y.
	mul(dst, x block)
	mulT(dst, y block)
	// sumRows sets dst to the sum of the rows.
	sumRows(dst []float64)
	// sumSquares sets dst to each column's sum of squares.
	sumSquares(dst []float64)
	// gram sets the upper triangle of dst to AᵀA and adds it to that of total. It sets sums to the sum of the rows.
	gram(dst, total block, sums []float64)
}

func storageOf(a matrix.Matrix) storage {
	switch a := a.(type) {
	case matrix.Sparse[float32]:
		return sparseStorage[float32]{a}
	case matrix.Sparse[float64]:
		return sparseStorage[float64]{a}
	case matrix.Dense[float32]:
		return denseStorage[float32]{a, nil}
	}
	return denseStorage[float64]{matrix.AsDense(a), nil}
}

type denseStorage[T matrix.Float] struct {
	m     matrix.Dense[T]
	shift []float64
}

func (c denseStorage[T]) less(shift []float64) storage { return denseStorage[T]{c.m, shift} }
func (c denseStorage[T]) mul(dst, x block)             { matrix.Gemm(1, c.m.Less(c.shift), x.AsIs(), 0, dst) }
func (c denseStorage[T]) mulT(dst, y block)            { matrix.Gemm(1, c.m.Less(c.shift).T(), y.AsIs(), 0, dst) }

func (c denseStorage[T]) rowRange(top, bottom int) storage {
	return denseStorage[T]{c.m.Slice(top, bottom, 0, c.m.Cols), c.shift}
}

func (c denseStorage[T]) sumRows(dst []float64) {
	matrix.Gemm(1, rowOf(slices.Repeat([]float64{1}, c.m.Rows)).AsIs(), c.m.Less(c.shift), 0, rowOf(dst))
}

func (c denseStorage[T]) sumSquares(dst []float64) {
	clear(dst)
	for i := range c.m.Rows {
		for j, value := range c.m.Row(i) {
			x := float64(value) - c.shift[j]
			dst[j] += x * x
		}
	}
}

func (c denseStorage[T]) gram(dst, total block, sums []float64) {
	kernel.Gram(kernel.Operand[T]{Matrix: kernel.Matrix[T](c.m), Shift: c.shift}, kernel.Matrix[float64](dst), kernel.Matrix[float64](total), sums)
}

func rowOf(values []float64) block {
	return block{Rows: 1, Cols: len(values), Stride: len(values), Data: values}
}

type sparseStorage[T matrix.Float] struct{ m matrix.Sparse[T] }

func (c sparseStorage[T]) mul(dst, x block)  { matrix.MulSparse(dst, c.m, x) }
func (c sparseStorage[T]) mulT(dst, y block) { matrix.MulSparseT(dst, c.m, y) }

func (c sparseStorage[T]) rowRange(top, bottom int) storage {
	return sparseStorage[T]{c.m.Slice(top, bottom)}
}

// less stores every entry of the columns that have a shift, and leaves the others sparse.
func (c sparseStorage[T]) less(shift []float64) storage {
	var shifted []int32
	for j, value := range shift {
		if value != 0 {
			shifted = append(shifted, int32(j))
		}
	}
	if shifted == nil {
		return c
	}
	a, room := c.m, c.m.NonZeros()+c.m.Rows*len(shifted)
	out := matrix.Sparse[float64]{Rows: a.Rows, Cols: a.Cols, Start: make([]int, a.Rows+1), Col: make([]int32, 0, room), Val: make([]float64, 0, room)}
	for i := range a.Rows {
		p, end, rest := a.Start[i], a.Start[i+1], shifted
		for p < end || len(rest) > 0 {
			var j int32
			value := 0.0
			if len(rest) == 0 || (p < end && a.Col[p] <= rest[0]) {
				j, value, p = a.Col[p], float64(a.Value(p)), p+1
			} else {
				j = rest[0]
			}
			if len(rest) > 0 && rest[0] == j {
				rest = rest[1:]
			}
			out.Col, out.Val = append(out.Col, j), append(out.Val, value-shift[j])
		}
		out.Start[i+1] = len(out.Col)
	}
	return sparseStorage[float64]{out}
}

func (c sparseStorage[T]) sumRows(dst []float64) {
	clear(dst)
	for p := c.m.Start[0]; p < c.m.Start[c.m.Rows]; p++ {
		dst[c.m.Col[p]] += float64(c.m.Value(p))
	}
}

func (c sparseStorage[T]) sumSquares(dst []float64) {
	clear(dst)
	for p := c.m.Start[0]; p < c.m.Start[c.m.Rows]; p++ {
		x := float64(c.m.Value(p))
		dst[c.m.Col[p]] += x * x
	}
}

func (c sparseStorage[T]) gram(dst, total block, sums []float64) {
	c.sumRows(sums)
	clear(dst.Data)
	a := c.m
	for i := range a.Rows {
		for p, end := a.Start[i], a.Start[i+1]; p < end; p++ {
			x, out := float64(a.Value(p)), dst.Row(int(a.Col[p]))
			for q := p; q < end; q++ {
				out[a.Col[q]] += x * float64(a.Value(q))
			}
		}
	}
	kernel.AddUpper(kernel.Matrix[float64](total), kernel.Matrix[float64](dst))
}

// isVerySparse reports whether a is sparse enough that its own products beat the dense kernel's.
func isVerySparse(a matrix.Matrix) bool {
	rows, cols := a.Dims()
	s, ok := a.(interface{ NonZeros() int })
	return ok && float64(s.NonZeros()) < sparseDensity*float64(rows)*float64(cols)
}
