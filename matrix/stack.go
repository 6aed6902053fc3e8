package matrix

import (
	"fmt"

	"github.com/circa/circa/internal/limit"
)

// Stack collects blocks of rows into one matrix. The zero value is empty.
type Stack struct {
	blocks     []Matrix
	rows, cols int
	bytes      float64
	sparse     bool
	double     bool
}

// Add appends a copy of block. It fails if the columns differ, or the rows would not fit in memory.
func (s *Stack) Add(block Matrix) error {
	rows, cols := block.Dims()
	if len(s.blocks) > 0 && cols != s.cols {
		return fmt.Errorf("cannot put rows of %d columns below rows of %d", cols, s.cols)
	}
	switch b := block.(type) {
	case Dense[float32]:
		block, s.bytes = b.Clone(), s.bytes+4*float64(rows*cols)
	case Dense[float64]:
		block, s.bytes, s.double = b.Clone(), s.bytes+8*float64(rows*cols), true
	case Sparse[float32]:
		block, s.bytes, s.sparse = appendRows(Sparse[float64]{Cols: cols}, b), s.bytes+12*float64(b.NonZeros()), true
	case Sparse[float64]:
		block, s.bytes, s.sparse = appendRows(Sparse[float64]{Cols: cols}, b), s.bytes+12*float64(b.NonZeros()), true
	}
	s.blocks, s.rows, s.cols = append(s.blocks, block), s.rows+rows, cols
	return limit.Memory(2*s.bytes, fmt.Sprintf("holding the first %d rows of %d columns", s.rows, cols))
}

// Rows returns the number of rows so far.
func (s *Stack) Rows() int { return s.rows }

// Drain returns the blocks as they were added, and empties the stack.
func (s *Stack) Drain() []Matrix {
	blocks := s.blocks
	*s = Stack{}
	return blocks
}

// Matrix joins the rows and empties the stack. The result is sparse if any block was,
// and float32 if all were dense float32.
func (s *Stack) Matrix() Matrix {
	switch {
	case s.sparse:
		m := Sparse[float64]{Cols: s.cols}
		for _, block := range s.Drain() {
			m = appendRows(m, AsSparse(block))
		}
		return m
	case s.double:
		return joinDense[float64](s)
	}
	return joinDense[float32](s)
}

func joinDense[T Float](s *Stack) Dense[T] {
	m, top := NewDense[T](s.rows, s.cols), 0
	for _, block := range s.Drain() {
		rows, _ := block.Dims()
		into := m.Slice(top, top+rows, 0, m.Cols)
		if single, ok := block.(Dense[float32]); ok {
			Copy(into, single)
		} else {
			Copy(into, AsDense(block))
		}
		top += rows
	}
	return m
}

func appendRows[T Float](m Sparse[float64], below Sparse[T]) Sparse[float64] {
	if m.Start == nil {
		m.Start = []int{0}
	}
	for i := range below.Rows {
		for p := below.Start[i]; p < below.Start[i+1]; p++ {
			m.Col, m.Val = append(m.Col, below.Col[p]), append(m.Val, float64(below.Value(p)))
		}
		m.Start = append(m.Start, len(m.Col))
	}
	m.Rows += below.Rows
	return m
}
