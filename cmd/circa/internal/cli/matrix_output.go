package cli

import (
	"cmp"
	"fmt"
	"io"
	"sort"

	"github.com/circa/circa/format/matrices"
	"github.com/circa/circa/internal/escape"
	"github.com/circa/circa/reduce"
)

// matrixFormats are the extensions of a matrix output.
var matrixFormats = []string{"csv", "tsv", "jsonl", "parquet", "npy"}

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

// matrixSink makes an output of a task's rows. It is nil if no path was given.
func (r *run) matrixSink(path string) reduce.Sink {
	if path == "" {
		return nil
	}
	return func(rows reduce.Rows) error { return r.writeByRow(path, rows) }
}

// writeByRow adds the rows' numbers if some may be left out. A .npy file cannot hold them, so a notice
// gives the first row whose place differs from that in the input.
func (r *run) writeByRow(path string, rows reduce.Rows) error {
	if outputFormat(path, matrixFormats[0]) == "npy" {
		// These are the rows' own names, since --keep has been refused.
		if len(rows.Kept) > 0 {
			r.noteNumbersAlone(path, escape.List(rows.Kept, len(rows.Kept), escape.Quote), "rows")
		}
		rows.Kept, rows.Numbered = nil, false
	} else {
		r.suggestKeep(path, rows.Kept, rows.Unkept)
	}
	written, firstMoved := 0, -1
	err := r.writeMatrix(path, rows.Output, func(w *matrices.Writer) error {
		return rows.Each(func(b matrices.Block) error {
			if n := b.Rows(); firstMoved < 0 && b.RowNumber(n-1) != written+n-1 {
				firstMoved = written + sort.Search(n, func(i int) bool { return b.RowNumber(i) != written+i })
			}
			written += b.Rows()
			return w.WriteBlock(b)
		})
	})
	if firstMoved >= 0 && !rows.Numbered {
		r.notices = append(r.notices, fmt.Sprintf(
			"%s has no row numbers, and from row %d on (counting from 0) its rows are not the input's, since some were left out; "+
				"csv, tsv, jsonl and parquet have them under --missing drop or --skip-bad", path, firstMoved))
	}
	return err
}

func (r *run) noteNumbersAlone(path, lacks, of string) {
	r.notices = append(r.notices, fmt.Sprintf("%s holds numbers alone, so it lacks %s; csv, tsv, jsonl and parquet have the names of the %s", path, lacks, of))
}

// suggestKeep speaks up if nothing in an output names its rows, though some columns of the input might.
func (r *run) suggestKeep(path string, kept, unkept []string) {
	if len(kept) > 0 || len(unkept) == 0 {
		return
	}
	if path == "-" {
		path = "the output"
	}
	// The first column, if it has no name, is known by its position.
	r.notices = append(r.notices, fmt.Sprintf("%s has no names for its rows; --keep %s would copy that column into it", path, escape.Quote(cmp.Or(unkept[0], "1"))))
}

// savedFile returns an output that is created when a task writes to it, or nil if no path was given.
func (r *run) savedFile(path string) io.Writer {
	if path == "" {
		return nil
	}
	return &lateFile{create: func() (io.Writer, error) { return r.create(path) }}
}

type lateFile struct {
	create func() (io.Writer, error)
	file   io.Writer
}

func (f *lateFile) Write(data []byte) (n int, err error) {
	if f.file == nil {
		if f.file, err = f.create(); err != nil {
			return 0, err
		}
	}
	return f.file.Write(data)
}
