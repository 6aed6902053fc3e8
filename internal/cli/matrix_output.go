package cli

import (
	"context"

	"github.com/circa/circa/format/matrices"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/matrix"
	"github.com/circa/circa/svd"
)

// matrixFormats are the extensions of a matrix output.
var matrixFormats = []string{"csv", "tsv", "jsonl", "npy"}

// writeMatrix makes an output of the blocks that fill writes, in the format of the path's extension.
func (r *run) writeMatrix(path string, output matrices.Output, fill func(*matrices.Writer) error) error {
	file, err := r.create(path)
	if err != nil {
		return err
	}
	output.Format, output.Raw = outputFormat(path, matrixFormats[0]), r.raw()
	w, err := matrices.NewWriter(file, output)
	if err != nil {
		return err
	}
	if err := fill(w); err != nil {
		return err
	}
	err = w.Close()
	r.noteNeutralized(path, w.Neutralized())
	return err
}

// writeWhole makes an output of a matrix that is in memory.
func (r *run) writeWhole(path string, names []string, m matrix.Dense[float64]) error {
	return r.writeMatrix(path, matrices.Output{Names: names, Rows: m.Rows}, func(w *matrices.Writer) error { return w.Write(m, nil) })
}

// rowMap is a saved model of any kind.
type rowMap struct {
	kind  string
	from  matrices.Schema
	to    []string
	apply func(context.Context, matrix.Matrix) (matrix.Matrix, error)
	// single reports whether the output is float32, given whether the input is.
	single func(input bool) bool
}

func scoreMap(model *svd.Model) rowMap {
	k, cols := model.Dims(), model.Cols()
	m := rowMap{
		kind: "svd", from: matrices.Schema{Cols: cols, Names: model.Names}, to: table.NumberedColumns("sv", 1, k),
		apply: func(ctx context.Context, rows matrix.Matrix) (matrix.Matrix, error) {
			return model.Transform(ctx, rows)
		},
		single: func(input bool) bool { return input },
	}
	if model.Mean() != nil {
		m.kind, m.to = "pca", table.NumberedColumns("pc", 1, k)
	}
	return m
}

// writeMapped makes an output of the reader's rows, each mapped to new columns, beside the kept ones.
// It takes their number if that is known, and returns it.
func (r *run) writeMapped(path string, reader *matrices.Reader, m rowMap, rows int) (written int, err error) {
	output := matrices.Output{Names: m.to, Kept: reader.KeptNames(), Rows: rows, Single: m.single(reader.Single())}
	err = r.writeMatrix(path, output, func(w *matrices.Writer) error {
		return r.eachPart(reader, len(m.to), func(part matrix.Matrix, kept [][]string) error {
			mapped, err := m.apply(r.ctx, part)
			if err != nil {
				return err
			}
			count, _ := part.Dims()
			written += count
			return w.Write(mapped, kept)
		})
	})
	return written, err
}

// eachPart visits the reader's rows in parts small enough to map to dims dense columns, which a
// block of sparse rows need not be.
func (r *run) eachPart(reader *matrices.Reader, dims int, visit func(rows matrix.Matrix, kept [][]string) error) error {
	const mostCells = 1 << 20
	step := max(mostCells/dims, 1)
	return reader.Each(r.ctx, func(b matrices.Block) (err error) {
		for top := 0; top < b.Rows() && err == nil; top += step {
			bottom, kept := min(top+step, b.Rows()), b.Kept
			if kept != nil {
				kept = kept[top:bottom]
			}
			err = visit(b.Values.RowRange(top, bottom), kept)
		}
		return err
	})
}
