package cli

import (
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/circa/circa/format/matrices"
	"github.com/circa/circa/matrix"
)

// matrixFormats are the extensions of a matrix output.
var matrixFormats = []string{"csv", "tsv", "jsonl", "npy"}

// matrixFlags adds the flags that say how to read a matrix.
func matrixFlags(cmd *cobra.Command, options *matrices.Options) {
	flags := cmd.Flags()
	flags.StringSliceVarP(&options.Columns, "columns", "c", nil, "the `columns` to use, by name, position or range: age,weight or 2-5")
	flags.StringSliceVar(&options.Drop, "drop", nil, "`columns` to leave out")
	choiceFlag(cmd, &options.Missing, "missing", "what to do about a cell that is not a number", matrices.MissingDrop, matrices.MissingMean)
	tableFlags(cmd, &options.Table, matrices.Formats()...)
}

// keepFlag adds --keep, for a command whose -o has a row for each row of the input.
func keepFlag(cmd *cobra.Command, options *matrices.Options) {
	cmd.Flags().StringSliceVar(&options.Keep, "keep", nil, "`columns` to copy into -o, and not to use unless -c names them")
}

// openMatrix opens the inputs, or standard input if there are none. They stay open until the answer is delivered.
func (r *run) openMatrix(paths []string, options matrices.Options) (*matrices.Reader, error) {
	if len(r.args) == 0 && term.IsTerminal(int(os.Stdin.Fd())) {
		return nil, usagef("name a FILE, pipe data in, or give - to type it")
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
