package matrices

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/circa/circa/format/source"
	"github.com/circa/circa/internal/parquetfile"
	"github.com/circa/circa/progress"
)

// parquetTable is a Parquet file. A list of numbers, such as an embedding, is spread over as many
// columns as the first row's list is long.
type parquetTable struct {
	src    *source.Source
	file   *parquet.File
	shape  layout
	leaves []parquetLeaf
	// leafOf gives each column's leaf.
	leafOf []int
}

type parquetLeaf struct {
	name         string
	kind         parquet.Type
	logical      format.LogicalTypeValue
	spell        func([]byte, parquet.Value) []byte
	first, width int
	text         bool
}

func openParquet(src *source.Source) (part, error) {
	file, err := parquetfile.Open(src)
	if err != nil {
		return nil, err
	}
	p := &parquetTable{src: src, file: file}
	return p, parquetfile.Guard(src, p.findColumns)
}

func (p *parquetTable) findColumns() error {
	first := make([]parquet.Row, 1)
	rows := parquet.NewReader(p.file)
	defer rows.Close()
	if _, err := rows.ReadRows(first); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	lengths := map[int]int{}
	for _, value := range first[0] {
		lengths[value.Column()]++
	}
	p.shape.rows = int(p.file.NumRows())
	for index, path := range p.file.Schema().Columns() {
		column, _ := p.file.Schema().Lookup(path...)
		leaf := parquetLeaf{name: strings.Join(path, "."), kind: column.Node.Type(), spell: parquetfile.Text(column.Node.Type()), first: p.shape.Cols, width: 1}
		if logical := leaf.kind.LogicalType(); logical != nil {
			leaf.logical = logical.Value
		}
		leaf.text = !leaf.isNumeric() || column.MaxRepetitionLevel > 1
		names := []string{leaf.name}
		if column.MaxRepetitionLevel > 0 && !leaf.text {
			leaf.name, leaf.width, names = path[0], max(lengths[index], 1), nil
			for i := range leaf.width {
				names = append(names, fmt.Sprintf("%s[%d]", leaf.name, i))
			}
		}
		for _, name := range names {
			p.shape.Names, p.shape.text, p.leafOf = append(p.shape.Names, name), append(p.shape.text, leaf.text), append(p.leafOf, index)
		}
		p.leaves, p.shape.Cols = append(p.leaves, leaf), p.shape.Cols+leaf.width
	}
	return nil
}

// isNumeric is false for dates and times, although they are stored as integers.
func (l *parquetLeaf) isNumeric() bool {
	switch l.logical.(type) {
	case *format.IntType, *format.DecimalType, *format.Float16Type:
		return true
	case nil:
		return !slices.Contains([]parquet.Kind{parquet.ByteArray, parquet.FixedLenByteArray, parquet.Int96}, l.kind.Kind())
	}
	return false
}

func (l *parquetLeaf) unsigned() bool {
	integer, ok := l.logical.(*format.IntType)
	return ok && !integer.IsSigned
}

func (p *parquetTable) layout() layout    { return p.shape }
func (p *parquetTable) notices() []string { return nil }

func (p *parquetTable) scan(ctx context.Context, request request, visit func(Block) error) error {
	rows := parquet.NewReader(p.file)
	defer rows.Close()
	blocks := batch{cols: len(request.values), size: request.blockRows, visit: visit}
	buffer, cells, lengths := make([]parquet.Row, 64), make([]parquet.Value, p.shape.Cols), make([]int, len(p.leaves))
	var parsed parsedRows
	done := 0
	parseNext := func() error {
		n, err := rows.ReadRows(buffer)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		} else if n == 0 {
			return p.src.Errorf(0, "is cut short: it has %d of its %d rows", done, p.shape.rows)
		}
		for _, row := range buffer[:n] {
			done++
			p.spread(row, cells, lengths)
			if err := p.parseRow(&parsed, cells, lengths, request); err != nil {
				return p.src.Errorf(0, "row %d, %w", done, err)
			}
		}
		return nil
	}
	for done < p.shape.rows {
		if err := progress.Report(ctx, "reading rows", int64(done), int64(p.shape.rows)); err != nil {
			return err
		}
		parsed.cells, parsed.kept = parsed.cells[:0], parsed.kept[:0]
		if err := parquetfile.Guard(p.src, parseNext); err != nil {
			return err
		}
		if err := blocks.add(parsed.cells, parsed.kept); err != nil {
			return err
		}
	}
	return blocks.flush()
}

// spread puts a row's values in their columns, and counts those of each leaf.
func (p *parquetTable) spread(row parquet.Row, cells []parquet.Value, lengths []int) {
	clear(cells)
	clear(lengths)
	for _, value := range row {
		leaf, length := &p.leaves[value.Column()], &lengths[value.Column()]
		if *length < leaf.width {
			cells[leaf.first+*length] = value
		}
		*length++
	}
}

func (p *parquetTable) parseRow(out *parsedRows, cells []parquet.Value, lengths []int, request request) error {
	for _, j := range request.values {
		leaf := &p.leaves[p.leafOf[j]]
		if leaf.text {
			return fmt.Errorf("%s does not hold numbers", p.shape.describe(j))
		}
		if length := lengths[p.leafOf[j]]; length != leaf.width && !cells[leaf.first].IsNull() {
			return fmt.Errorf("the list %q has %d values, and the first row's has %d; leave it out with --drop", leaf.name, length, leaf.width)
		}
		value := leaf.number(cells[j])
		if !request.lenient && !finite(value) {
			return fmt.Errorf("%s is null, NaN or infinite; %s", p.shape.describe(j), missingAdvice)
		}
		out.cells = append(out.cells, value)
	}
	if len(request.kept) > 0 {
		kept := make([]string, len(request.kept))
		for at, j := range request.kept {
			kept[at] = p.leaves[p.leafOf[j]].format(cells[j])
		}
		out.kept = append(out.kept, kept)
	}
	return nil
}

// number returns NaN for a null.
func (l *parquetLeaf) number(v parquet.Value) (x float64) {
	switch {
	case v.IsNull():
		return math.NaN()
	case v.Kind() == parquet.Float:
		return float64(v.Float())
	case v.Kind() == parquet.Double:
		return v.Double()
	case v.Kind() == parquet.Boolean:
		return float64(v.Byte())
	}
	_, half := l.logical.(*format.Float16Type)
	switch unsigned := l.unsigned(); {
	case half:
		x = parquetfile.Half(v)
	case v.Kind() == parquet.Int32 && unsigned:
		x = float64(v.Uint32())
	case v.Kind() == parquet.Int32:
		x = float64(v.Int32())
	case v.Kind() == parquet.Int64 && unsigned:
		x = float64(v.Uint64())
	case v.Kind() == parquet.Int64:
		x = float64(v.Int64())
	default:
		x, _ = parquetfile.Unscaled(v).Float64()
	}
	if decimal, ok := l.logical.(*format.DecimalType); ok {
		x /= math.Pow10(int(decimal.Scale))
	}
	return x
}

// format spells a kept cell as a key would be, so that an identifier keeps every digit.
func (l *parquetLeaf) format(v parquet.Value) string {
	switch {
	case v.IsNull():
		return ""
	case l.spell == nil:
		return string(v.ByteArray())
	}
	return string(l.spell(nil, v))
}
