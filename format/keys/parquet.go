package keys

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/circa/circa/format/source"
	"github.com/circa/circa/internal/escape"
	"github.com/circa/circa/internal/parallel"
	"github.com/circa/circa/internal/parquetfile"
)

// parquetCells is about how many cells make one batch.
const parquetCells = 1 << 14

// A row group of a single key column that is within these limits is one piece, so that several are
// decompressed at once. A larger one is read a batch at a time, to keep memory small.
const wholeGroupRows, wholeGroupBytes = 1 << 18, 8 << 20

// parquetScan steps through the row groups of a file.
type parquetScan struct {
	src     *source.Source
	file    *parquet.File
	columns []parquetColumn
	// keyAlone says that the one column's cells are the keys as they stand.
	keyAlone    bool
	nextGroup   int
	open        []*columnReader
	left        int64 // rows of the open group
	done, total int64
}

// parquetPiece is some rows, as the text of each column that is read.
type parquetPiece struct {
	cells []List
	// unread, if not nil, is a whole row group that has yet to be read into cells.
	unread   []*columnReader
	firstRow int64
	rows     int
	batch    Batch
	bad      badRows
}

func (r *Reader) scanParquet(src *source.Source, emit func(*Batch) error) error {
	if r.options.Signed {
		return src.Errorf(0, "Parquet has no lines to be signed; name a column of weights")
	}
	file, err := parquetfile.Open(src)
	if err != nil {
		return err
	}
	var (
		scan  = &parquetScan{src: src}
		l     layout
		width int
	)
	defer func() { closeColumns(scan.open) }()
	if err := parquetfile.Guard(src, func() (err error) {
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
		NewSlot: func() *parquetPiece {
			return &parquetPiece{cells: make([]List, len(scan.columns)), batch: l.newBatch()}
		},
		Fetch: scan.next,
		Work:  func(p *parquetPiece) error { return r.addParquetRows(scan, p, &l, width) },
		Emit: func(p *parquetPiece) error {
			bad.add(p.bad)
			p.batch.Bad = p.bad.count
			return emit(&p.batch)
		},
	}.Run(context.Background())
}

// pandasIndex is the name under which pandas saves an unnamed index.
const pandasIndex = "__index_level_0__"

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
	rowNumbers := slices.Index(names, pandasIndex)
	if rowNumbers >= 0 && leaves[rowNumbers].Node.Type().Kind() != parquet.Int64 {
		rowNumbers = -1
	}
	l, err := r.layoutOf(s.src.Name, names, rowNumbers)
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
			s.columns = append(s.columns, parquetColumn{index: i, leaf: leaf, text: parquetfile.Text(leaf.Node.Type())})
		}
	}
	s.file, s.total = file, file.NumRows()
	s.keyAlone = len(l.key) == 1 && len(l.group) == 0 && !l.weighted && !l.integer && l.names == nil
	return l, len(names), nil
}

func (s *parquetScan) next(p *parquetPiece) error {
	if err := s.src.Progress(s.done, s.total); err != nil {
		return err
	}
	whole := false
	for s.left <= 0 {
		if s.nextGroup == len(s.file.RowGroups()) || len(s.columns) == 0 {
			return io.EOF
		}
		if err := parquetfile.Guard(s.src, func() error { whole = s.openGroup(); return nil }); err != nil {
			return err
		}
	}
	p.firstRow, p.rows = s.done, int(s.left)
	if whole {
		p.unread, s.open = s.open, nil
	} else {
		p.rows = int(min(s.left, int64(max(parquetCells/len(s.columns), 64))))
	}
	s.left, s.done = s.left-int64(p.rows), s.done+int64(p.rows)
	return p.read(s.src, s.open)
}

// openGroup reports whether the next row group is to be read whole.
func (s *parquetScan) openGroup() (whole bool) {
	closeColumns(s.open)
	group := s.file.RowGroups()[s.nextGroup]
	size := s.file.Metadata().RowGroups[s.nextGroup].Columns[s.columns[0].leaf.ColumnIndex].MetaData.TotalUncompressedSize
	s.open, s.left, s.nextGroup = nil, group.NumRows(), s.nextGroup+1
	for _, column := range s.columns {
		s.open = append(s.open, &columnReader{parquetColumn: column, pages: group.ColumnChunks()[column.leaf.ColumnIndex].Pages()})
	}
	return s.keyAlone && s.left <= wholeGroupRows && size <= wholeGroupBytes
}

func (p *parquetPiece) read(src *source.Source, columns []*columnReader) error {
	for i, column := range columns {
		if err := parquetfile.Guard(src, func() error { return column.read(&p.cells[i], p.rows) }); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reader) addParquetRows(s *parquetScan, p *parquetPiece, l *layout, width int) error {
	err := p.read(s.src, p.unread)
	closeColumns(p.unread)
	if p.unread = nil; err != nil {
		return err
	}
	p.batch.reset()
	p.bad = badRows{}
	if s.keyAlone {
		p.batch.Empty = p.cells[0].dropEmpty()
		p.batch.Keys.Data, p.batch.Keys.Spans = p.cells[0].Data, p.cells[0].Spans
		p.batch.fingerprint(r.options.Seed)
		return nil
	}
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
