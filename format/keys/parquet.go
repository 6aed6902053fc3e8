package keys

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/circa/circa/format/source"
	"github.com/circa/circa/internal/escape"
	"github.com/circa/circa/internal/parallel"
)

// parquetCells is about how many cells make one batch.
const parquetCells = 1 << 14

// parquetColumn turns the values of one column into text.
type parquetColumn struct {
	index, leaf int
	text        func(out []byte, value parquet.Value) []byte
	reader      parquet.ColumnChunkValueReader
}

// parquetScan steps through the row groups of a file.
type parquetScan struct {
	src         *source.Source
	columns     []*parquetColumn
	groups      []parquet.RowGroup
	values      []parquet.Value
	left        int64 // rows of the open group
	done, total int64
}

// parquetPiece is some rows, as the text of each column that is read.
type parquetPiece struct {
	cells    []List
	firstRow int64
	rows     int
	batch    Batch
	bad      badRows
}

func (r *Reader) scanParquet(src *source.Source, emit func(*Batch) error) (err error) {
	if r.options.Signed {
		return src.Errorf(0, "Parquet has no lines to be signed; name a column of weights")
	}
	content, err := src.Spool()
	if err != nil {
		return err
	}
	var (
		scan  = &parquetScan{src: src}
		l     layout
		width int
	)
	defer scan.closeGroup()
	if err := scan.guard(func() error {
		file, err := parquet.OpenFile(content, content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(1<<16))
		if err != nil {
			return err
		}
		l, width, err = r.chooseParquetColumns(scan, file)
		return err
	}); err != nil {
		return err
	}
	if err := emit(new(l.newBatch())); err != nil {
		return err
	}
	var bad badRows
	defer r.noteBad(&bad)
	return parallel.Pipeline[*parquetPiece]{
		NewSlot: func() *parquetPiece { return &parquetPiece{cells: make([]List, len(scan.columns)), batch: l.newBatch()} },
		Fetch:   func(p *parquetPiece) error { return scan.guard(func() error { return scan.next(p) }) },
		Work:    func(p *parquetPiece) error { return r.addParquetRows(scan, p, &l, width) },
		Emit: func(p *parquetPiece) error {
			bad.add(p.bad)
			p.batch.Bad = p.bad.count
			return emit(&p.batch)
		},
	}.Run(context.Background())
}

// guard names the file in a failure of the Parquet library, which panics on some damaged files.
func (s *parquetScan) guard(read func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = s.src.Errorf(0, "is damaged Parquet: %v", cause)
		}
	}()
	err = read()
	if _, named := errors.AsType[*source.Error](err); err == nil || named || errors.Is(err, context.Canceled) {
		return err
	}
	if errors.Is(err, errLastRow) {
		return io.EOF
	}
	// Not wrapped: an io.EOF in there would pass for the end of the rows.
	return s.src.Errorf(0, "cannot be read as Parquet: %s", err.Error())
}

var errLastRow = errors.New("no more rows")

// chooseParquetColumns returns the layout, and the number of columns that it refers to. A list or
// a map has no one value for a row, so it is not among them.
func (r *Reader) chooseParquetColumns(s *parquetScan, file *parquet.File) (layout, int, error) {
	var (
		names, repeated []string
		leaves          []parquet.LeafColumn
	)
	for _, path := range file.Schema().Columns() {
		if leaf, _ := file.Schema().Lookup(path...); leaf.MaxRepetitionLevel == 0 {
			names, leaves = append(names, strings.Join(path, ".")), append(leaves, leaf)
		} else if name := escape.Quote(path[0]); !slices.Contains(repeated, name) {
			repeated = append(repeated, name)
		}
	}
	l, err := r.layoutOf(names)
	lists := "lists and maps cannot be keys: " + strings.Join(repeated, ", ")
	switch wholeRows := len(r.options.keyColumns()) == 0; {
	case err != nil && repeated != nil:
		return l, 0, s.src.Errorf(0, "%w; %s", err, lists)
	case err != nil:
		return l, 0, s.src.Errorf(0, "%w", err)
	case repeated != nil && wholeRows && !r.options.EachColumn:
		return l, 0, s.src.Errorf(0, "%s; name the key's columns", lists)
	case repeated != nil && wholeRows:
		r.Notices = append(r.Notices, s.src.Name+": left out, since "+lists)
	}
	for i, leaf := range leaves {
		if i == l.weight || slices.Contains(l.key, i) || slices.Contains(l.group, i) {
			s.columns = append(s.columns, &parquetColumn{index: i, leaf: leaf.ColumnIndex, text: parquetText(leaf.Node.Type())})
		}
	}
	if len(s.columns) > 0 {
		s.groups, s.total = file.RowGroups(), file.NumRows()
		s.values = make([]parquet.Value, max(parquetCells/len(s.columns), 64))
	}
	return l, len(names), nil
}

func (s *parquetScan) closeGroup() {
	for _, column := range s.columns {
		if column.reader != nil {
			_ = column.reader.Close() // only read
		}
	}
}

func (s *parquetScan) next(p *parquetPiece) error {
	if err := s.src.Progress(s.done, s.total); err != nil {
		return err
	}
	for s.left <= 0 {
		if len(s.groups) == 0 {
			return errLastRow
		}
		s.closeGroup()
		for _, column := range s.columns {
			column.reader = parquet.NewColumnChunkValueReader(s.groups[0].ColumnChunks()[column.leaf])
		}
		s.left, s.groups = s.groups[0].NumRows(), s.groups[1:]
	}
	p.firstRow, p.rows = s.done, int(min(s.left, int64(len(s.values))))
	for i, column := range s.columns {
		if err := column.read(&p.cells[i], s.values[:p.rows]); err != nil {
			return err
		}
	}
	s.left, s.done = s.left-int64(p.rows), s.done+int64(p.rows)
	return nil
}

// read makes text of each run of values at once, since the next read may reuse their memory.
func (c *parquetColumn) read(cells *List, values []parquet.Value) error {
	for cells.reset(); len(values) > 0; {
		n, err := c.reader.ReadValues(values)
		if err != nil {
			return fmt.Errorf("a column ends before its row group does: %w", err)
		}
		for _, value := range values[:n] {
			start := len(cells.own)
			if !value.IsNull() {
				cells.own = c.text(cells.own, value)
			}
			if len(cells.own) > maxParquetText {
				return fmt.Errorf("a few thousand rows hold more than the limit of %d MiB in one column", maxParquetText>>20)
			}
			cells.endKey(start)
		}
		values = values[n:]
	}
	return nil
}

const maxParquetText = 1 << 30

func (r *Reader) addParquetRows(s *parquetScan, p *parquetPiece, l *layout, width int) error {
	p.batch.reset()
	p.bad = badRows{}
	cells := make([][]byte, width)
	for row := range p.rows {
		for i, column := range s.columns {
			cells[column.index] = p.cells[i].At(row)
		}
		if err := l.addRow(&p.batch, cells, 1); err != nil {
			if err = r.reject(&p.bad, s.src.Errorf(0, "row %d: %w", p.firstRow+int64(row)+1, err)); err != nil {
				return err
			}
		}
	}
	p.batch.fingerprint(r.options.Seed)
	return nil
}
