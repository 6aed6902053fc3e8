package matrices

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/circa/circa/format"
	"github.com/circa/circa/format/source"
)

type opener = func(context.Context, *source.Source, Options) (decoder, error)

var family = format.Family[opener]{
	{Name: "csv", Format: format.CSV, Open: textOpener("csv")},
	{Name: "tsv", Format: format.TSV, Open: textOpener("tsv")},
	{Name: "text", Format: format.Text, Open: textOpener("text")},
	{Name: "jsonl", Format: format.JSONLines, Open: openJSONLines},
	{Name: "json-array", Format: format.JSONDocument, Open: openJSONArray},
	{Name: "npy", Format: format.NPY, Open: withoutOptions(openArray)},
	{Name: "npz", Format: format.NPZ, Open: openArchive},
	{Name: "mtx", Format: format.MatrixMarket, Open: withoutOptions(openMatrixMarket)},
	{Name: "libsvm", Format: format.LIBSVM, Open: withoutOptions(openFeatures)},
	{Name: "word2vec", Format: format.Word2Vec, Open: withoutOptions(openBinaryVectors)},
	{Name: "parquet", Format: format.Parquet, Open: withoutOptions(openParquet)},
}

// Formats lists the values of Options.Table.Format.
func Formats() []string { return family.Names() }

func textOpener(format string) opener {
	return func(_ context.Context, src *source.Source, options Options) (decoder, error) {
		return openText(src, format, options)
	}
}

func withoutOptions(open func(*source.Source) (decoder, error)) opener {
	return func(_ context.Context, src *source.Source, _ Options) (decoder, error) { return open(src) }
}

// decoder reads an input in one format.
type decoder interface {
	layout() layout
	// scan passes on the rows, with the origin subtracted. It records in p the rounding errors and the rows left out.
	scan(ctx context.Context, request request, p *passState, visit func(Block) error) error
	notices() []string
}

// layout is what an input shows before its rows are read.
type layout struct {
	Schema
	// rows is −1 if it is not known.
	rows int
	// text marks the columns that do not hold numbers. It is nil if all do.
	text []bool
	// index marks the columns that the file itself calls an index. It is nil if the format cannot say.
	index []bool
	// padded marks the columns with leading zeros. It may be nil.
	padded []bool
	// aside marks the columns of numbers that are used only if they are asked for. It may be nil.
	aside []bool
	// fractions marks the columns of numbers whose first rows are not all whole, and compound those of lists or maps. Either may be nil.
	fractions, compound []bool
	// lists are the columns that were spread over several. spreadFrom has those that came from a column of text.
	lists      []vector
	spreadFrom map[int]vector
	// saved, unless it is nil, has the names as the file has them, before repeated ones were made distinct.
	saved []string
	// allData is set if a name is only that of a gene or an item, so that "id" or "class" does not mark a label.
	allData bool
	aliases []alias
	// single is set if float32 holds every value. Otherwise singles, unless it is nil, marks the columns where it does.
	sparse, single bool
	singles        []bool
	// stored is set if the rows are in memory or mapped, so can be taken at once and again.
	stored bool
	// shared is set if taking them also copies nothing.
	shared bool
}

// alias names a column that has no name in the file, or that stands outside the numbered ones and so has a negative index.
type alias struct {
	name   string
	column int
	// namesRows keeps the column unless it is dropped.
	namesRows bool
}

// labelColumn turns the place of a row's label into the index of its column, and back.
func labelColumn(k int) int { return -1 - k }

// request says what one pass wants of an input.
type request struct {
	selection
	blockRows int
	// whole asks for one block of all the rows, which stays valid after the pass. Only a stored input can give that.
	whole bool
	// lenient lets cells that are not finite through.
	lenient bool
	// untyped is as in Reader, for selection.kept.
	untyped []bool
}

type input struct {
	decoder
	src       *source.Source
	format    string
	open      opener
	selection selection
	used      bool
	// pathColumns are those in the names of the file's folders.
	pathColumns []source.PathColumn
	// rewinds is set for a pipe, a reader and standard input, which cannot be opened again by name.
	rewinds bool
}

// rereadable reports whether a second pass needs no temporary copy.
func (in *input) rereadable() bool {
	_, seekable := in.src.Size()
	return in.format == rearrangedFormat || (!in.src.IsPipe() && (seekable || !in.rewinds))
}

// rearrangedFormat is that of an input that was made in memory from others.
const rearrangedFormat = "rearranged"

// rearranged returns an input for the matrix that was made of all the reader's rows. It has their name, lines and notices.
func (r *Reader) rearranged(ctx context.Context, l *inMemory) (_ *input, err error) {
	if l.src, err = source.New(ctx, r.inputs[0].src.Name, strings.NewReader("")); err != nil {
		return nil, err
	}
	l.src.Lines, l.notes = r.Lines(), r.notices
	rewinds := slices.ContainsFunc(r.inputs, func(in *input) bool { return in != nil && in.rewinds })
	return &input{decoder: l, src: l.src, format: rearrangedFormat, rewinds: rewinds}, nil
}

func (r *Reader) openInput(ctx context.Context, given dataset) (*input, error) {
	if len(r.options.Triples) > 0 {
		return openTriples(ctx, given.parts, r.options)
	} else if r.options.Transpose {
		return openTransposed(ctx, given.parts, r.options)
	}
	src, err := given.Open(ctx)
	if err != nil {
		return nil, err
	}
	in := &input{src: src, rewinds: src.IsPipe() || given.Name == source.Stdin, pathColumns: source.Partition(given.Name)}
	if r.options.Reread && !in.rereadable() {
		_, err = src.Spool()
	}
	if given.cells != nil {
		in.open = given.cells.open
	} else if err == nil {
		err = r.chooseFormat(in)
	}
	if err == nil && r.options.Array != "" && in.format != "npz" {
		err = src.Errorf(0, "is not a .npz archive, so Options.Array does not apply; Options.Columns picks a column or a member")
	}
	if err == nil {
		in.decoder, err = r.openDecoder(ctx, in)
	}
	if err != nil {
		return nil, errors.Join(err, src.Close())
	}
	return in, nil
}

func (r *Reader) chooseFormat(in *input) error {
	opener, notice, err := source.Choose(in.src, family, r.options.Table.Format)
	if in.format, in.open = opener.Name, opener.Open; notice != "" {
		r.note(notice)
	}
	return err
}

func (r *Reader) openDecoder(ctx context.Context, in *input) (decoder, error) {
	return in.open(ctx, in.src, r.options)
}
