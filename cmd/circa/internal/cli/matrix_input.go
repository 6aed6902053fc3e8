package cli

import (
	"github.com/spf13/cobra"

	"github.com/circa/circa/format/matrices"
)

// matrixFlags adds the flags that say how to read a matrix.
func matrixFlags(cmd *cobra.Command, options *matrices.Options) {
	flags := cmd.Flags()
	flags.StringSliceVarP(&options.Columns, "columns", "c", nil, "the `columns` to use, by name, position from 1 or range: age,weight or 2-5")
	flags.StringSliceVar(&options.Drop, "drop", nil, "the `columns` to leave out")
	choiceFlag(cmd, &options.Missing, "missing", "what to do about a cell that is not a number, otherwise an error", matrices.MissingDrop, matrices.MissingMean)
	flags.BoolVar(&options.Transpose, "transpose", false, "take each file's columns as the rows, as for a table of genes by cells")
	choiceFlag(cmd, &options.Normalize, "normalize", "scale each row to a sum of 10,000, or to a length of 1", matrices.NormalizeTotal, matrices.NormalizeL2)
	flags.BoolVar(&options.Log1p, "log1p", false, "replace each x by log(1 + x), after --normalize")
	flags.StringSliceVar(&options.Triples, "triples", nil, "build a sparse matrix from the `columns` user,item,rating; without the third, each line counts 1")
	choiceFlag(cmd, &options.Repeats, "repeats", "what --triples makes of a pair that comes again (default: the mean rating, or the count)",
		matrices.RepeatsMean, matrices.RepeatsSum, matrices.RepeatsLast)
	flags.StringVar(&options.Array, "array", "", "the `name` of the array to read from a .npz file")
	flags.IntSliceVar(&options.Renumber, "renumber", nil, "add these `steps`, -1, 0 or 1, to the feature numbers of the LIBSVM files: one for all, or one for each")
	tableFlags(cmd, &options.Table, matrices.Formats()...)
}

// keepFlag adds --keep, for a command whose -o has a row for each row of the input.
func keepFlag(cmd *cobra.Command, options *matrices.Options) {
	cmd.Flags().StringSliceVar(&options.Keep, "keep", nil, "the `columns` to copy into -o; they are not used unless -c names them")
}

// checkMatrixInput refuses to read the keyboard, or to keep columns for an output that cannot hold them.
func (r *run) checkMatrixInput(options matrices.Options) error {
	if err := refuseTerminal(r.args); err != nil {
		return err
	}
	if output := r.cmd.Flags().Lookup("output"); output != nil && len(options.Keep) > 0 && outputFormat(output.Value.String(), "") == "npy" && !options.Transpose {
		return usagef("a .npy file holds numbers alone; with --keep, write csv, tsv, jsonl or parquet")
	}
	return nil
}

// openMatrix opens the inputs, or standard input if there are none. They stay open until the answer is delivered.
func (r *run) openMatrix(paths []string, options matrices.Options) (*matrices.Reader, error) {
	if err := r.checkMatrixInput(options); err != nil {
		return nil, err
	}
	reader, err := matrices.Open(r.ctx, paths, options)
	if err == nil {
		r.sources = append(r.sources, reader)
	}
	return reader, err
}
