package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"unsafe"

	"github.com/circa/circa/matrix"
)

// headerSize holds any shape, so that the header can be written again in place.
const headerSize = 128

// Writer writes a matrix in C order, a block of rows at a time.
type Writer[T matrix.Float] struct {
	out            io.Writer
	promised, cols int
	rows           int
}

// Write writes m as a .npy file.
func Write[T matrix.Float](out io.Writer, m matrix.Dense[T]) error {
	w, err := NewWriter[T](out, m.Rows, m.Cols)
	if err != nil {
		return err
	}
	return w.Write(m)
}

// NewWriter starts a file. If the number of rows is not yet known, pass −1; out must then
// be an io.WriterAt that is at its start, so that Close can complete the header.
func NewWriter[T matrix.Float](out io.Writer, rows, cols int) (*Writer[T], error) {
	if _, ok := out.(io.WriterAt); rows < 0 && !ok {
		return nil, errors.New("a .npy header needs the number of rows, so this output must be a file")
	}
	w := &Writer[T]{out: out, promised: rows, cols: cols}
	_, err := out.Write(w.header(max(rows, 0)))
	return w, err
}

func (w *Writer[T]) header(rows int) []byte {
	order := '<'
	if bigEndianMachine {
		order = '>'
	}
	header := append([]byte(Magic), 1, 0)
	length := headerSize - len(header) - 2
	header = binary.LittleEndian.AppendUint16(header, uint16(length))
	text := fmt.Sprintf("{'descr': '%cf%d', 'fortran_order': False, 'shape': (%d, %d), }", order, unsafe.Sizeof(T(0)), rows, w.cols)
	return fmt.Appendf(header, "%-*s\n", length-1, text)
}

// Write appends rows.
func (w *Writer[T]) Write(m matrix.Dense[T]) error {
	if m.Cols != w.cols {
		return fmt.Errorf("cannot append rows of %d columns to an array of %d", m.Cols, w.cols)
	}
	if m.Stride != m.Cols {
		m = m.Clone()
	}
	w.rows += m.Rows
	_, err := w.out.Write(bytesOf(m.Data[:m.Rows*m.Cols]))
	return err
}

// Close completes the header. It does not close the output.
func (w *Writer[T]) Close() error {
	if w.rows == w.promised {
		return nil
	}
	file, ok := w.out.(io.WriterAt)
	if !ok || w.promised >= 0 {
		return fmt.Errorf("%d rows were written to an array of %d", w.rows, w.promised)
	}
	_, err := file.WriteAt(w.header(w.rows), 0)
	return err
}
