package matrices

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/circa/circa/format/source"
	"github.com/circa/circa/matrix"
	"github.com/circa/circa/option"
)

// Reader reads one matrix from one or more inputs.
type Reader struct {
	options Options
	schema  Schema
	// kept and unkept are settled once selected is set. carried says that the kept columns came unasked, beside scores.
	kept, unkept      []string
	selected, carried bool
	// untyped marks the kept columns whose Parquet types differ between inputs.
	untyped []bool
	given   []dataset
	// inputs holds those that stay open: the first, and those that cannot be opened again.
	inputs   []*input
	means    []float64
	notices  []string
	rounding roundingTracker
	changes  []changeDetector
	lines    []source.Account
	// leftOut is set once a row has followed one that was left out, so that places and row numbers differ.
	leftOut bool
}

// Open opens the files, or standard input if there are none, and finds their columns.
// A folder stands for its 10x samples if it has any, and otherwise for all its files.
func Open(ctx context.Context, paths []string, options Options) (*Reader, error) {
	return OpenInputs(ctx, source.Files(paths...), options)
}

// OpenInputs is Open for files or readers.
func OpenInputs(ctx context.Context, inputs []source.Input, options Options) (*Reader, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	if len(inputs) == 0 {
		inputs = source.Files(source.Stdin)
	}
	given, err := findDatasets(inputs, options)
	if err != nil {
		return nil, err
	}
	return newReader(ctx, given, options)
}

func newReader(ctx context.Context, inputs []dataset, options Options) (*Reader, error) {
	if options.transforms() {
		options.Recenter = RecenterNothing
	}
	options.Reread = options.Reread || (options.Missing == MissingMean && options.Model == nil)
	r := &Reader{options: options, schema: options.Match, given: inputs, inputs: make([]*input, len(inputs)), rounding: roundingTracker{recenter: options.Recenter}}
	r.lines = make([]source.Account, len(inputs))
	for _, in := range inputs {
		r.changes = append(r.changes, newChangeDetector(in.Input))
	}
	if err := r.openFirst(ctx); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

func (r *Reader) openFirst(ctx context.Context) (err error) {
	if r.inputs[0], err = r.openInput(ctx, r.given[0]); err != nil {
		return err
	}
	if r.inputs[0].format == "libsvm" {
		if err := r.alignFeatures(ctx); err != nil {
			return err
		}
	} else if len(r.options.Renumber) > 0 && r.inputs[0].format != rearrangedFormat {
		return r.inputs[0].src.Errorf(0, "is not LIBSVM, so Options.Renumber does not apply")
	}
	if err := r.selectColumns(r.inputs[0]); err != nil {
		return err
	}
	if err := r.alignKept(ctx); err != nil || r.options.Model == nil {
		return err
	}
	model := r.options.Model
	if err := errors.Join(matrix.Reading{Origin: model.Origin}.Validate(r.Cols()), matrix.Reading{Origin: model.Fill}.Validate(r.Cols())); err != nil {
		return option.Invalidf("Model", "the model's origin and fill need a finite number for each of the %d columns", r.Cols())
	}
	if r.rounding.setOrigin(model.Origin); r.options.Missing == MissingMean {
		r.means = model.Fill
	}
	return nil
}

// Cols returns the number of columns.
func (r *Reader) Cols() int { return r.schema.Cols }

// Names returns the names of the columns, or nil if they have none.
func (r *Reader) Names() []string { return r.schema.Names }

// KeptNames returns the names of the columns in Block.Kept.
func (r *Reader) KeptNames() []string { return r.kept }

// UnkeptNames returns the names of the columns of text or labels that were left out. One of them may name the rows.
func (r *Reader) UnkeptNames() []string { return r.unkept }

// HasNames reports whether the first input names its columns, so that any Options.Match went by those.
func (r *Reader) HasNames() bool { return r.inputs[0].layout().Names != nil }

// Rows returns the number of rows, or −1 if only reading them all would tell.
func (r *Reader) Rows() int {
	if len(r.given) > 1 || (r.options.Missing == MissingDrop && len(r.options.Triples) == 0) {
		return -1
	}
	return r.inputs[0].layout().rows
}

// Sparse reports whether the first input is a sparse matrix.
func (r *Reader) Sparse() bool { return r.inputs[0].layout().sparse }

// InMemory reports whether All can return the rows as they lie, without reading or converting them.
// Normalize and Log1p need a copy of the values, which is as good if they are sparse.
func (r *Reader) InMemory() bool {
	return r.Rows() >= 0 && r.inputs[0].layout().shared && (r.Sparse() || !r.options.transforms())
}

// Single reports whether float32 holds the first input's values exactly, before Normalize and Log1p.
func (r *Reader) Single() bool { return r.inputs[0].layout().allSingle(r.inputs[0].selection.values) }

// Rereadable reports whether the rows can be read again, once they have been read.
func (r *Reader) Rereadable() bool {
	return r.options.Reread || !slices.ContainsFunc(r.inputs, func(in *input) bool { return in != nil && !in.rereadable() })
}

// Reading returns the origin that is subtracted from the values, and bounds on their parsing errors. The Reader fills it in
// as it goes: the origin by the first block, and the errors by the end of the first pass.
func (r *Reader) Reading() *matrix.Reading { return &r.rounding.Reading }

// Means returns what MissingMean puts in each column, less the origin. It is nil until that is known.
func (r *Reader) Means() []float64 { return r.means }

// MayLeaveOut reports whether a row's place among those read can differ from its [Block.RowNumber]:
// because the options allow rows to be left out, or because a pass has found that some are.
func (r *Reader) MayLeaveOut() bool {
	// What is left out of a list of triples, or as a bad line before transposing, is no row of the matrix.
	o := r.options
	return r.leftOut || (len(o.Triples) == 0 && (o.Missing == MissingDrop || (o.Table.SkipBad && !o.Transpose)))
}

// Notices lists what has been guessed, left out or filled in so far.
func (r *Reader) Notices() []string { return r.notices }

// Lines accounts for the text that has been read, once however many passes there were.
func (r *Reader) Lines() (all source.Account) {
	for _, lines := range r.lines {
		all.Add(lines)
	}
	return all
}

// note adds notices, except those that an earlier pass gave.
func (r *Reader) note(notices ...string) {
	for _, notice := range notices {
		if !slices.Contains(r.notices, notice) {
			r.notices = append(r.notices, notice)
		}
	}
}

// Each calls visit on blocks of rows, in order. A block is valid until visit returns, and
// must not be changed. An input with no rows is an error, and so is one that differs from an earlier pass.
func (r *Reader) Each(ctx context.Context, visit func(Block) error) error {
	return r.read(ctx, false, visit)
}

// All returns every row. The values may be a mapped file: they must not be changed, and are valid until Close.
func (r *Reader) All(ctx context.Context) (all Block, err error) {
	if len(r.given) > 1 || !r.inputs[0].layout().stored {
		return r.copyAll(ctx)
	}
	err = r.read(ctx, true, func(b Block) error { all = b; return nil })
	return all, err
}

func (r *Reader) copyAll(ctx context.Context) (Block, error) {
	return join(func(visit func(Block) error) error { return r.Each(ctx, visit) }, &matrix.Stack{Expect: max(r.Rows(), 0)})
}

func (r *Reader) read(ctx context.Context, whole bool, visit func(Block) error) error {
	if r.options.Missing == MissingMean && r.means == nil && r.options.Model == nil {
		if err := r.findMeans(ctx); err != nil {
			return err
		}
	}
	read, dropped, filled := 0, 0, 0
	err := r.scan(ctx, whole, func(b Block) error {
		rows := b.Rows()
		b, cells, err := r.handleMissing(b)
		if err != nil {
			return err
		}
		if read, dropped, filled = read+rows, dropped+rows-b.Rows(), filled+cells; b.Rows() == 0 {
			return nil
		}
		r.leftOut = r.leftOut || b.RowNumber(b.Rows()-1) >= read-dropped
		return visit(b)
	})
	switch {
	case err != nil:
		return err
	case read == 0:
		return r.inputs[0].src.Errorf(0, "has no rows")
	case dropped == read:
		return r.inputs[0].src.Errorf(0, "every row has a missing value; leave out the column at fault with Options.Drop")
	case dropped > 0:
		r.note(fmt.Sprintf("rows dropped for a missing value: %d of %d", dropped, read))
	case filled > 0 && r.options.Model != nil:
		r.note(fmt.Sprintf("missing values replaced by the model's mean of their column: %d", filled))
	case filled > 0:
		r.note(fmt.Sprintf("missing values replaced by their column's mean: %d", filled))
	}
	return nil
}

// scan passes on the rows of every input, with NaN or infinity for any missing value that is allowed.
func (r *Reader) scan(ctx context.Context, whole bool, visit func(Block) error) error {
	next, zeroRows := 0, 0
	for i, in := range r.given {
		p, change := &passState{roundingTracker: &r.rounding, next: next}, &r.changes[i]
		if err := change.checkFile(in.Name); err != nil {
			return err
		}
		p.repeat = change.first != nil
		t, each := &transform{reader: r}, visit
		if r.options.transforms() {
			p.roundingTracker, each = &t.parsed, t.wrap(visit)
		}
		seen, err := r.scanInput(ctx, i, whole, p, each)
		// If the file changed, that is the likely cause of any other error.
		if err = cmp.Or(change.checkFile(in.Name), err); err != nil {
			return err
		}
		if err := change.checkPass(in.Name, seen); err != nil {
			return err
		}
		t.finish()
		next, zeroRows, r.rounding.repeat = p.next+len(p.gaps), zeroRows+t.found.zeroRows, false
	}
	if zeroRows > 0 {
		r.note(fmt.Sprintf("rows of zeros, which cannot be scaled and stay zeros: %d", zeroRows))
	}
	return nil
}

func (r *Reader) scanInput(ctx context.Context, i int, whole bool, p *passState, visit func(Block) error) (seen digest, err error) {
	in, err := r.readyInput(ctx, i)
	if err != nil {
		return seen, err
	}
	if i > 0 && !in.rewinds && in.format != "libsvm" {
		defer func() { r.inputs[i], err = nil, errors.Join(err, in.src.Close()) }()
	}
	in.used = true
	request := request{blockRows: blockRows(r.Cols()), whole: whole, lenient: r.options.lenient || r.options.Missing != MissingIsError}
	if places := in.selection.places; places != nil {
		visit = withAbsentColumns(places, r.Cols(), whole, p, visit)
	}
	request.selection, visit = in.withoutPathColumns(visit)
	for at, j := range in.selection.kept {
		if j > firstPathColumn {
			request.untyped = append(request.untyped, r.untyped[at])
		}
	}
	summed := !in.layout().stored && len(request.values) > 0 && (r.options.Reread || in.rereadable())
	numbered := func(b Block) error {
		if p.number(&b); summed {
			seen.add(b)
		}
		return visit(b)
	}
	err = in.scan(ctx, request, p, numbered)
	r.note(in.notices()...)
	r.lines[i] = in.src.Lines
	seen.rows = p.good
	return seen, err
}

// readyInput returns input i at its first row.
func (r *Reader) readyInput(ctx context.Context, i int) (in *input, err error) {
	switch in = r.inputs[i]; {
	case in != nil && (!in.used || in.layout().stored):
	case in != nil && in.rewinds:
		if err = in.src.Rewind(); err == nil {
			in.decoder, err = r.openDecoder(ctx, in)
		}
	default:
		if in, err = r.openInput(ctx, r.given[i]); err == nil {
			if old := r.inputs[i]; old != nil {
				err = old.src.Close()
			}
			r.inputs[i] = in
		}
	}
	if err == nil && in.selection.values == nil {
		err = r.selectColumns(in)
	}
	return in, err
}

// Close releases the inputs.
func (r *Reader) Close() error {
	var errs []error
	for _, in := range r.inputs {
		if in != nil {
			errs = append(errs, in.src.Close())
		}
	}
	return errors.Join(errs...)
}

// ReadFile returns the matrix in one file, in memory of its own, with its column names and notices.
func ReadFile(ctx context.Context, path string, options Options) (m matrix.Matrix, names, notices []string, err error) {
	r, err := Open(ctx, []string{path}, options)
	if err != nil {
		return nil, nil, nil, err
	}
	defer r.Close()
	all, err := r.copyAll(ctx)
	if err != nil {
		return nil, nil, nil, err
	}
	return all.Values, r.Names(), r.Notices(), nil
}
