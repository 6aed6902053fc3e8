package kernel

import (
	"fmt"
	"unsafe"
)

// Float is the element type of a matrix.
type Float interface{ float32 | float64 }

// Matrix has the layout of matrix.Dense, so each converts to the other.
type Matrix[T Float] struct {
	Rows, Cols, Stride int
	Data               []T
}

func (m Matrix[T]) empty() bool { return m.Rows == 0 || m.Cols == 0 }

func (m Matrix[T]) row(i int) []T { return m.Data[i*m.Stride:][:m.Cols] }

// view returns the rows × cols part, not empty, that starts at (top, left). Its bounds check
// is what keeps the assembly inside the slice.
func (m Matrix[T]) view(top, left, rows, cols int) Matrix[T] {
	first := top*m.Stride + left
	return Matrix[T]{rows, cols, m.Stride, m.Data[first:][:(rows-1)*m.Stride+cols]}
}

// scale multiplies m by beta. Zero overwrites, so that what m held does not matter.
func (m Matrix[T]) scale(beta T) {
	for i := 0; i < m.Rows && m.Cols > 0 && beta != 1; i++ {
		if beta == 0 {
			clear(m.row(i))
		} else {
			Scale(beta, m.row(i))
		}
	}
}

// add adds other to m.
func (m Matrix[T]) add(other Matrix[T]) {
	for i := range m.Rows {
		Axpy(1, other.row(i), m.row(i))
	}
}

// mirror copies the upper triangle to the lower.
func (m Matrix[T]) mirror() {
	const tile = 16
	for top := 0; top < m.Rows; top += tile {
		for j := top + 1; j < m.Rows; j++ {
			row := m.row(j)
			for i := top; i < min(top+tile, j); i++ {
				row[i] = m.Data[i*m.Stride+j]
			}
		}
	}
}

// withSpares returns first, then count − 1 matrices of zeros with its shape.
func withSpares[T Float](first Matrix[T], count int) []Matrix[T] {
	all := []Matrix[T]{first}
	for range count - 1 {
		all = append(all, Matrix[T]{first.Rows, first.Cols, first.Cols, make([]T, first.Rows*first.Cols)})
	}
	return all
}

// mustFit panics on shapes that do not multiply, which only a programming error can cause.
func mustFit(aRows, aCols, bRows, bCols, cRows, cCols int) {
	if aCols != bRows || aRows != cRows || bCols != cCols {
		panic(fmt.Sprintf("cannot multiply %d × %d by %d × %d into %d × %d", aRows, aCols, bRows, bCols, cRows, cCols))
	}
}

func sizeOf[T Float]() int { return int(unsafe.Sizeof(T(0))) }

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }
