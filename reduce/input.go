package reduce

import (
	"context"
	"io"

	"github.com/circa/circa/format/matrices"
	"github.com/circa/circa/format/source"
	"github.com/circa/circa/internal/envelope"
	"github.com/circa/circa/matrix"
	"github.com/circa/circa/svd"
)

// Input is a file, or a reader with a name. A task with no inputs reads standard input.
type Input = source.Input

// Files returns the inputs with these paths.
func Files(paths ...string) []Input { return source.Files(paths...) }

// IsSummary reports whether an input's name is that of a saved summary.
func IsSummary(in Input) bool { return source.Ext(in.Name) == "circa" }

// readSaved passes the content of a saved file to decode, and names the file in its error.
func readSaved(ctx context.Context, in Input, decode func([]byte) error) error {
	src, err := in.Open(ctx)
	if err != nil {
		return err
	}
	defer src.Close()
	// A file of another kind may be huge, and its first bytes are enough for decode to refuse it.
	data := src.Peek(len(envelope.Magic))
	if string(data) == envelope.Magic {
		if data, err = io.ReadAll(src); err != nil {
			return err
		}
	}
	if err := decode(data); err != nil {
		return &source.Error{Name: in.Name, Err: err}
	}
	return nil
}

func rowSource(reader *matrices.Reader) svd.Source {
	return svd.Source{
		Once: !reader.Rereadable(),
		Rows: reader.Rows(),
		Each: func(ctx context.Context, visit func(matrix.Matrix) error) error {
			return reader.Each(ctx, func(b matrices.Block) error { return visit(b.Values) })
		},
	}
}
