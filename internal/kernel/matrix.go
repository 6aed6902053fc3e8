package kernel

import "fmt"

// Float is the element type of a matrix.
type Float interface{ float32 | float64 }

// Matrix has the layout of matrix.Dense, so each converts to the other.
type Matrix[T Float] struct {
	Rows, Cols, Stride int
	Data               []T
}

// Sparse has the layout of matrix.Sparse. A nil Val stands for ones.
type Sparse[T Float] struct {
	Rows, Cols int
	Start      []int
	Col        []int32
	Val        []T
}

func (m Matrix[T]) row(i int) []T { return m.Data[i*m.Stride:][:m.Cols] }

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

// mustFit panics on shapes that do not multiply, which only a programming error can cause.
func mustFit(aRows, aCols, bRows, bCols, cRows, cCols int) {
	if aCols != bRows || aRows != cRows || bCols != cCols {
		panic(fmt.Sprintf("cannot multiply %d × %d by %d × %d into %d × %d", aRows, aCols, bRows, bCols, cRows, cCols))
	}
}
