package matrices

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/circa/circa/format/source"
	"github.com/circa/circa/internal/limit"
	"github.com/circa/circa/matrix"
)

// binaryVectors is word2vec's binary format. A line has the numbers of rows and dimensions. Each row is then a token,
// a space and little-endian float32s, after which some writers put a line feed.
type binaryVectors struct {
	src   *source.Source
	r     *bufio.Reader
	shape layout
}

func openBinaryVectors(src *source.Source) (decoder, error) {
	v := &binaryVectors{src, bufio.NewReaderSize(src, headBytes), layout{single: true, aliases: []alias{{"token", labelColumn(0), true}}}}
	line, _ := v.r.ReadSlice('\n') // a failure leaves no sizes
	if _, err := fmt.Sscan(string(line), &v.shape.rows, &v.shape.Cols); err != nil || min(v.shape.rows, v.shape.Cols) < 1 {
		return nil, src.Errorf(1, "lacks the numbers of rows and dimensions that word2vec writes")
	}
	return v, limit.Memory(bytesPerColumn*float64(v.shape.Cols), fmt.Sprintf("a matrix of %d columns", v.shape.Cols))
}

func (v *binaryVectors) layout() layout    { return v.shape }
func (v *binaryVectors) notices() []string { return nil }

func (v *binaryVectors) scan(ctx context.Context, request request, p *passState, visit func(Block) error) error {
	request.blockRows = blockRows(v.shape.Cols)
	block, raw := matrix.NewDense[float32](min(request.blockRows, v.shape.rows), v.shape.Cols), make([]byte, 4*v.shape.Cols)
	tokens := make([]string, block.Rows)
	cells := storedCells{src: v.src, shape: v.shape, request: request, labels: keptRows{texts: rowsOf(tokens, 1)}}
	err := cells.scan(ctx, func(top, bottom int) (matrix.Matrix, error) {
		for i := range bottom - top {
			token, err := v.r.ReadSlice(' ')
			if tokens[i] = string(bytes.Trim(token, "\n ")); err == nil {
				_, err = io.ReadFull(v.r, raw)
			}
			if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, bufio.ErrBufferFull) {
				return nil, v.src.Errorf(0, "is cut short or damaged: its first line promises %d rows, and there are %d", v.shape.rows, top+i)
			} else if err != nil {
				return nil, err
			}
			row := block.Row(i)
			for j := range row {
				row[j] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*j:]))
			}
		}
		return block.RowRange(0, bottom-top), nil
	}, p.alreadyRounded(0, visit))
	if err != nil {
		return err
	}
	// Reading to the end also compares the checksum of compressed data.
	rest, err := io.ReadAll(io.LimitReader(v.r, 2))
	if len(rest) > 0 && string(rest) != "\n" {
		return v.src.Errorf(0, "has more than the %d rows of %d float32s that its first line promises", v.shape.rows, v.shape.Cols)
	}
	return err
}
