package matrices

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/circa/circa/format/table"
	"github.com/circa/circa/matrix"
	"github.com/circa/circa/option"
)

// openTransposed reads the parts whole, and swaps their rows and columns with the names of both.
// Missing values pass through, to be handled as cells of the new rows.
func openTransposed(ctx context.Context, parts []dataset, options Options) (in *input, err error) {
	saved, err := newReader(ctx, parts, Options{
		Table: options.Table, Columns: options.Columns, Drop: options.Drop, Keep: options.Keep, Array: options.Array, Renumber: options.Renumber,
		lenient: options.Missing != MissingIsError, wantsNames: true,
	})
	if err != nil {
		return nil, err
	}
	// A mapped array needs no copy: it is read down its columns, a block at a time.
	if a, ok := saved.inputs[0].decoder.(*array); ok && a.shape.stored && len(parts) == 1 && len(slices.Concat(options.Columns, options.Drop, options.Keep)) == 0 {
		a.setMapped(a.mapped.Transpose())
		saved.inputs[0].selection = selection{}
		return saved.inputs[0], nil
	}
	defer func() { err = errors.Join(err, saved.Close()) }()
	if len(options.Keep) > 0 && len(saved.kept) > 1 {
		return nil, option.Invalidf("Keep", "under Options.Transpose, Options.Keep takes the one column that names the new columns")
	}
	all, err := saved.All(ctx)
	if err != nil {
		return nil, err
	}
	reading := matrix.Reading{Relative: saved.Reading().Relative}
	if errs := saved.Reading().Absolute; errs != nil {
		// Those were summed for what are now rows. Any one column may hold them all.
		reading.Absolute = slices.Repeat([]float64{floats.Norm(errs, 2)}, all.Rows())
	}
	l := &inMemory{values: transposed(all.Values), reading: &reading}
	names := saved.Names()
	if first := saved.inputs[0]; len(options.Columns) == 0 && !first.layout().allData {
		if l.saved = leadingIDs(l.values, names); l.saved != nil {
			saved.note(first.src.Noticef("%s was taken for ids, and not for a row; Options.Columns takes any column", saved.describe(0)))
			l.values, names = l.values.RowRange(1, len(names)), names[1:]
		}
	}
	if all.Kept != nil {
		l.saved = nil
		for _, row := range all.Kept {
			l.saved = append(l.saved, row[0])
		}
	}
	if l.names = table.DistinctNames(l.saved); names != nil {
		l.aliases, l.labels.texts = []alias{{"name", labelColumn(0), true}}, rowsOf(names, 1)
	}
	return saved.rearranged(ctx, l)
}

func transposed(m matrix.Matrix) matrix.Matrix {
	switch m := m.(type) {
	case matrix.Sparse[float32]:
		return m.Transpose()
	case matrix.Sparse[float64]:
		return m.Transpose()
	case matrix.Dense[float32]:
		return m.Transpose()
	}
	return matrix.AsDense(m).Transpose()
}
