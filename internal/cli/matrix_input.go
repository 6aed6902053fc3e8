package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/circa/circa/format/matrices"
	"github.com/circa/circa/matrix"
	"github.com/circa/circa/svd"
)

// matrixFlags adds the flags that say how to read a matrix.
func matrixFlags(cmd *cobra.Command, options *matrices.Options) {
	flags := cmd.Flags()
	flags.StringSliceVarP(&options.Columns, "columns", "c", nil, "the `columns` to use, by name, position from 1 or range: age,weight or 2-5")
	flags.StringSliceVar(&options.Drop, "drop", nil, "the `columns` to leave out")
	choiceFlag(cmd, &options.Missing, "missing", "what to do about a cell that is not a number, otherwise an error", matrices.MissingDrop, matrices.MissingMean)
	tableFlags(cmd, &options.Table, matrices.Formats()...)
}

// keepFlag adds --keep, for a command whose -o has a row for each row of the input.
func keepFlag(cmd *cobra.Command, options *matrices.Options) {
	cmd.Flags().StringSliceVar(&options.Keep, "keep", nil, "the `columns` to copy into -o; they are not used unless -c names them")
}

// openMatrix opens the inputs, or standard input if there are none. They stay open until the answer is delivered.
func (r *run) openMatrix(paths []string, options matrices.Options) (*matrices.Reader, error) {
	if err := refuseTerminal(r.args); err != nil {
		return nil, err
	}
	if output := r.cmd.Flags().Lookup("output"); output != nil && len(options.Keep) > 0 && outputFormat(output.Value.String(), "") == "npy" {
		return nil, usagef("a .npy file holds numbers alone; with --keep, write csv, tsv or jsonl")
	}
	reader, err := matrices.Open(r.ctx, paths, options)
	if err == nil {
		r.sources = append(r.sources, reader)
	}
	return reader, err
}

func rowSource(reader *matrices.Reader) svd.Source {
	return svd.Source{
		Once: !reader.Rereadable(),
		Each: func(ctx context.Context, visit func(matrix.Matrix) error) error {
			return reader.Each(ctx, func(b matrices.Block) error { return visit(b.Values) })
		},
	}
}
