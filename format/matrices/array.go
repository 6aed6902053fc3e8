package matrices

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/circa/circa/format/npy"
	"github.com/circa/circa/format/source"
	"github.com/circa/circa/internal/limit"
	"github.com/circa/circa/matrix"
)

// array is a .npy file, mapped if it can be and otherwise read as it comes.
type array struct {
	src    *source.Source
	header npy.Header
	shape  layout
	file   []byte
	mapped npy.Array
	// labels come from the other arrays of an archive.
	labels keptRows
}

func openArray(src *source.Source) (decoder, error) {
	a := &array{src: src}
	var err error
	if a.header, err = npy.ReadHeader(&lookahead{src: src}); err == nil {
		a.shape.rows, a.shape.Cols, err = a.header.Dims()
	}
	if err != nil {
		return nil, src.Errorf(0, "%w", err)
	}
	a.shape.single = a.header.Single()
	if _, plain := src.Size(); !plain && !a.header.Fortran {
		_, err = npy.ReadHeader(src)
		return a, err
	}
	if a.file, err = src.Map(); err != nil {
		return nil, err
	}
	mapped, err := npy.Parse(a.file)
	if err != nil {
		return nil, src.Errorf(0, "%w", err)
	}
	a.setMapped(mapped)
	return a, nil
}

func (a *array) setMapped(mapped npy.Array) {
	a.mapped, a.shape = mapped, layout{single: mapped.Single(), stored: true, shared: mapped.Shared()}
	a.shape.rows, a.shape.Cols = mapped.Dims()
}

// lookahead reads a source without consuming it.
type lookahead struct {
	src  *source.Source
	seen int
}

func (l *lookahead) Read(p []byte) (int, error) {
	n := copy(p, l.src.Peek(l.seen + len(p))[l.seen:])
	if l.seen += n; n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

func (a *array) layout() layout    { return a.shape }
func (a *array) notices() []string { return nil }

func (a *array) scan(ctx context.Context, request request, p *passState, visit func(Block) error) error {
	// Also when few columns are wanted, a block's size is that of the file's rows.
	request.blockRows = arrayBlockRows(a.shape.Cols)
	cells := storedCells{src: a.src, shape: a.shape, request: request, labels: a.labels}
	if !a.shape.stored {
		return a.stream(ctx, cells, func(rows npy.Array, b Block) error {
			return visit(subtractOrigin(b, rows, 0, request, p.roundingTracker))
		})
	}
	top := 0
	return cells.scan(ctx, a.mapped.RowRange, func(b Block) error {
		first := top
		b, top = subtractOrigin(b, a.mapped, first, request, p.roundingTracker), top+b.Rows()
		if !request.whole && a.file != nil {
			var sliding sync.WaitGroup
			defer sliding.Wait()
			sliding.Go(func() { a.slide(first, top, min(top+request.blockRows, a.shape.rows)) })
		}
		return visit(b)
	})
}

// slide gives back the memory of the rows before top, and maps those from bottom to end. The system does either on one thread,
// so it is done while the rows between are in use.
func (a *array) slide(top, bottom, end int) {
	if !a.mapped.Shared() {
		// The rows in use are a copy, and the next may lie all over the file.
		source.Release(a.file)
		return
	}
	size := a.header.Bytes()
	offset := func(row int) int { return len(a.file) - size + size/a.shape.rows*row }
	source.Release(a.file[:offset(top)])
	source.Preload(a.file[:offset(end)], offset(bottom))
}

// subtractOrigin subtracts the origin from a block that starts at row top of an array. The first block chooses the origin.
func subtractOrigin(b Block, from npy.Array, top int, request request, n *roundingTracker) Block {
	remainder := func(i, j int, _ float64) float64 { return from.Remainder(top+i, request.values[j]) }
	if from.Rounds() {
		values := matrix.AsDense(b.Values)
		n.addRelativeError(matrix.Roundoff)
		n.chooseOrigin(sample{values.Rows, values.Cols, values.At, remainder})
	}
	n.recenter, b.Values = RecenterNothing, n.subtract(b.Values, !from.Shared(), remainder)
	return b
}

// stream passes on each block with the array that it came from.
func (a *array) stream(ctx context.Context, cells storedCells, visit func(npy.Array, Block) error) error {
	var rows npy.Array
	var buffer []byte
	received := 0
	err := cells.scan(ctx, func(top, bottom int) (matrix.Matrix, error) {
		block := a.header
		block.Shape = []int{bottom - top, a.shape.Cols}
		if buffer == nil {
			if err := limit.Memory(float64(block.Bytes()), "one row"); err != nil {
				return nil, err
			}
			buffer = make([]byte, block.Bytes())
		}
		n, err := io.ReadFull(a.src, buffer[:block.Bytes()])
		if received += n; errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, a.src.Errorf(0, "%w", a.header.CheckLength(received))
		} else if err != nil {
			return nil, err
		}
		if rows, err = block.Array(buffer[:n]); err != nil {
			return nil, err
		}
		return rows.RowRange(0, bottom-top)
	}, func(b Block) error { return visit(rows, b) })
	if err != nil {
		return err
	}
	// Reading to the end also compares the checksum of compressed data.
	if n, err := io.CopyN(io.Discard, a.src, 1); n > 0 {
		return a.src.Errorf(0, "%w", a.header.CheckLength(received+1))
	} else if !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}
