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
	switch sparse, isSparse := block.(interface{ NonZeros() int }); {
	case isSparse:
		s.bytes, s.sparse = s.bytes+12*float64(sparse.NonZeros()), true
	case IsSingle(block):
		s.bytes += 4 * float64(rows*cols)
	default:
		s.bytes, s.double = s.bytes+8*float64(rows*cols), true
	}
	s.blocks, s.rows, s.cols = append(s.blocks, Clone(block)), s.rows+rows, cols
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
		return joinSparse(s)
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

func joinSparse(s *Stack) Sparse[float64] {
	m := Sparse[float64]{Rows: s.rows, Cols: s.cols, Start: []int{0}}
	for _, block := range s.Drain() {
		below := AsSparse(block)
		for i := range below.Rows {
			for p := below.Start[i]; p < below.Start[i+1]; p++ {
				m.Col, m.Val = append(m.Col, below.Col[p]), append(m.Val, below.Value(p))
			}
			m.Start = append(m.Start, len(m.Col))
		}
	}
	return m
}
