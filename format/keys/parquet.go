package keys

import (
	"context"
	"io"

	"github.com/circa/circa/format/internal/parquetfile"
	"github.com/circa/circa/format/source"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/internal/escape"
	"github.com/circa/circa/internal/parallel"
)

// parquetScan steps through the row groups of a file.
type parquetScan struct {
	src     *source.Source
	file    *parquetfile.File
	columns []parquetColumn
	// keyAlone says that the one column's cells are the keys as they stand.
	keyAlone  bool
	nextGroup int
	open      []*columnReader
	left      int64 // rows of the open group
	done      int64
}

// parquetPiece is some rows, as the text of each column that is read.
type parquetPiece struct {
	cells []List
	// unread says that the rows are a whole row group, which own has yet to read into cells.
	unread   bool
	own      []*columnReader
	firstRow int64
	rows     int
	batch    Batch
	bad      source.Occurrences
}

func (r *Reader) scanParquet(src *source.Source, emit func(*Batch) error) error {
	if r.options.Signed {
		return src.Errorf(0, "Parquet has no lines to be signed; name a column of weights")
	}
	file, err := parquetfile.Open(src)
	if err != nil {
		return err
	}
	scan := &parquetScan{src: src, file: file}
	l, width, err := r.chooseParquetColumns(scan)
	if err != nil {
		return err
	}
	first, nothingToRead := l.newBatch(), true
	switch {
	case l.pathFails(&first):
		first.Filtered = file.Rows
	case len(l.key) == 0 && len(l.filters) == 0:
		first.Rows = file.Rows
	default:
		nothingToRead = false
	}
	if err := emit(&first); err != nil || nothingToRead {
		return err
	}
	var bad source.Occurrences
	defer func() { r.Notices = append(r.Notices, bad.Notices(source.BadRowsSkipped)...) }()
	return parallel.Pipeline[*parquetPiece]{
		NewSlot: func() *parquetPiece {
			return &parquetPiece{cells: make([]List, len(scan.columns)), batch: l.newBatch()}
		},
		Fetch: scan.next,
		Work: func(p *parquetPiece) error {
			return parquetfile.Guard(src, func() error { return r.addParquetRows(scan, p, &l, width) })
		},
		Emit: func(p *parquetPiece) error {
			bad.Add(p.bad)
			p.batch.Bad = p.bad.Count
			return emit(&p.batch)
		},
	}.Run(context.Background())
}

// chooseParquetColumns returns the layout, and the number of columns that it refers to. A list or
// a map has no one value for a row, so it is not among them.
func (r *Reader) chooseParquetColumns(s *parquetScan) (layout, int, error) {
	var (
		names, repeated []string
		leaves          []*parquetfile.Leaf
		rowNumbers      = -1
	)
	for _, column := range s.file.Columns {
		if column.Shape != parquetfile.Scalar {
			repeated = append(repeated, column.Name)
			continue
		}
		if column.Role == parquetfile.RowNumbers {
			rowNumbers = len(names)
		}
		names, leaves = append(names, column.Name), append(leaves, column.Values)
	}
	if err := r.passHeading(&table.Heading{Name: s.src.Name, Columns: names}); err != nil {
		return layout{}, 0, err
	}
	l, err := r.layoutOf(s.src.Name, names, rowNumbers)
	lists := "lists and maps cannot be keys: " + escape.List(repeated, 10, escape.Quote)
	switch wholeRows := len(r.options.keyColumns()) == 0; {
	case err != nil && repeated != nil && names == nil:
		return l, 0, s.src.Errorf(0, "%s; there is no other column", lists)
	case err != nil && repeated != nil:
		return l, 0, s.src.Errorf(0, "%w; %s", err, lists)
	case err != nil:
		return l, 0, s.src.Errorf(0, "%w", err)
	case repeated != nil && wholeRows && !r.options.EachColumn:
		return l, 0, s.src.Errorf(0, "%s; name the key's columns", lists)
	case repeated != nil && wholeRows:
		r.Notices = append(r.Notices, s.src.Name+": left out, since "+lists)
	}
	s.chooseColumns(&l, leaves)
	return l, 2 * len(names), nil
}

// chooseColumns reads as text the columns that make keys, groups and weights. Operands get their cells as they are stored,
// in the second half of a row twice as wide, so that numbers and times are not spelt only to be parsed.
func (s *parquetScan) chooseColumns(l *layout, leaves []*parquetfile.Leaf) {
	width := len(leaves)
	l.movePath(2 * width)
	taken := make([]bool, 2*width)
	read := func(column parquetColumn) {
		if !taken[column.index] {
			taken[column.index] = true
			s.columns, s.open = append(s.columns, column), append(s.open, newColumnReader(s.file, column))
		}
	}
	asText := func(at int, integer bool) {
		if at >= 0 && at < width {
			read(parquetColumn{index: at, leaf: leaves[at], integer: integer})
		}
	}
	asStored := func(o *operand, at *int) {
		if *at >= width || leaves[*at].Text == nil || o.more != nil {
			for _, part := range append([]int{*at}, o.more...) {
				asText(part, false)
			}
			return
		}
		read(parquetColumn{index: width + *at, leaf: leaves[*at], stored: true})
		o.stored, *at = &leaves[*at].Type, width+*at
	}
	for i, b := range l.buckets {
		if b.operand != nil {
			asStored(b.operand, &b.at)
		} else {
			asText(l.group[i], false)
		}
	}
	for _, f := range l.filters {
		asStored(f.operand, &f.at)
	}
	for i, at := range l.key {
		switch {
		case l.value != nil:
			asStored(l.value, &l.key[i])
		case l.keyBuckets != nil && l.keyBuckets[i].operand != nil:
			asStored(l.keyBuckets[i].operand, &l.keyBuckets[i].at)
			l.key[i] = l.keyBuckets[i].at
		default:
			asText(at, l.integer)
		}
	}
	asText(l.weight, true)
	// If the path gives all that is wanted, only the number of rows matters.
	if s.keyAlone = l.isSimple(); len(s.columns) == 0 {
		s.left, s.nextGroup = s.file.Rows, s.file.Groups()
	}
}

// measure returns a row group's number of rows, and whether it is small enough to be one piece.
func (s *parquetScan) measure(group int) (rows int64, small bool) {
	var size, total int64
	for _, column := range s.columns {
		rows, size = s.file.Group(group, column.leaf)
		total += size
	}
	return rows, rows <= wholeGroupRows && rows*int64(len(s.columns)) <= wholeGroupCells && total <= wholeGroupBytes
}

func (s *parquetScan) next(p *parquetPiece) error {
	if err := s.src.Progress(s.done, s.file.Rows); err != nil {
		return err
	}
	if s.left == 0 {
		if s.nextGroup == s.file.Groups() {
			return io.EOF
		}
		group := s.nextGroup
		s.nextGroup++
		rows, small := s.measure(group)
		if p.unread = small; small {
			for i, column := range s.columns {
				if i == len(p.own) {
					p.own = append(p.own, newColumnReader(s.file, column))
				}
				p.own[i].SeekGroup(group)
			}
			p.firstRow, p.rows, s.done = s.done, int(rows), s.done+rows
			return nil
		}
		for _, column := range s.open {
			column.SeekGroup(group)
		}
		s.left = rows
	}
	p.firstRow, p.rows = s.done, int(min(s.left, int64(max(parquetCells/max(len(s.columns), 1), 64))))
	s.left, s.done = s.left-int64(p.rows), s.done+int64(p.rows)
	return p.read(s.src, s.open...)
}

func (p *parquetPiece) read(src *source.Source, columns ...*columnReader) error {
	for i, column := range columns {
		if err := parquetfile.Guard(src, func() error { return column.read(&p.cells[i], p.rows) }); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reader) addParquetRows(s *parquetScan, p *parquetPiece, l *layout, width int) error {
	if p.unread {
		p.unread = false
		if err := p.read(s.src, p.own...); err != nil {
			return err
		}
	}
	p.batch.reset()
	p.bad = source.Occurrences{}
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
			if err = s.src.Errorf(0, "row %d: %w", p.firstRow+int64(row)+1, err); !r.options.Table.SkipBad {
				return err
			}
			p.bad.Add(source.Occurrences{Count: 1, First: err})
		}
	}
	p.batch.fingerprint(r.options.Seed)
	return nil
}
