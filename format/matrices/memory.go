package matrices

import (
	"context"

	"github.com/circa/circa/format/libsvm"
	"github.com/circa/circa/format/mtx"
	"github.com/circa/circa/format/source"
	"github.com/circa/circa/matrix"
)

// inMemory is an input that was read whole: Matrix Market, LIBSVM, a sparse npz, a 10x sample, triples or a transpose.
type inMemory struct {
	src    *source.Source
	values matrix.Matrix
	// reading is nil if nothing is known but that each cell was rounded at most once.
	reading *matrix.Reading
	// names, saved, aliases and aside are as in layout, and labels has each row's cells of the label columns.
	names, saved []string
	aliases      []alias
	aside        []bool
	labels       keptRows
	notes        []string
	// features is for LIBSVM alone.
	features *libsvm.File
}

func openMatrixMarket(src *source.Source) (decoder, error) {
	file, err := mtx.Read(src)
	if err != nil {
		return nil, err
	}
	m, reading, err := file.Assemble()
	if err != nil {
		return nil, src.Errorf(0, "%w", err)
	}
	return &inMemory{src: src, values: m, reading: &reading}, nil
}

func (l *inMemory) notices() []string { return append(l.featureNotices(), l.notes...) }

func (l *inMemory) layout() layout {
	shape := layout{
		Schema: Schema{Names: l.names}, saved: l.saved, aliases: l.aliases, aside: l.aside, allData: true,
		sparse: matrix.IsSparse(l.values), single: matrix.IsSingle(l.values), stored: true, shared: true,
	}
	shape.rows, shape.Cols = l.values.Dims()
	return shape
}

func (l *inMemory) scan(ctx context.Context, request request, p *passState, visit func(Block) error) error {
	reading := matrix.Reading{Relative: matrix.Roundoff}
	if l.reading != nil {
		reading = *l.reading
	}
	for at := 0; at < len(request.values) && reading.Absolute != nil; at++ {
		p.addError(at, len(request.values), reading.Absolute[request.values[at]])
	}
	// Subtracting an origin makes the rows dense, so the usual size of block applies then.
	if l.layout().sparse && p.Origin == nil {
		request.blockRows = sparseBlockRows
	}
	return l.scanAsStored(ctx, request, p.alreadyRounded(reading.Relative, visit))
}

func (l *inMemory) scanAsStored(ctx context.Context, request request, visit func(Block) error) error {
	cells := storedCells{src: l.src, shape: l.layout(), request: request, labels: l.labels}
	if l.features != nil {
		cells.lines = l.features.Lines
	}
	return cells.scan(ctx, func(top, bottom int) (matrix.Matrix, error) { return l.values.RowRange(top, bottom), nil }, visit)
}
