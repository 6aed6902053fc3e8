package matrices

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/circa/circa/format/npy"
	"github.com/circa/circa/format/source"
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
	first, width int
	text         bool
}

// guard turns the panics with which the Parquet library meets some damage into errors.
func (p *parquetTable) guard(read func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = p.src.Errorf(0, "is not a readable Parquet file: %v", cause)
		}
	}()
	if err = read(); err != nil && !errors.Is(err, io.EOF) {
		return p.src.Errorf(0, "is not a readable Parquet file: %w", err)
	}
	return nil
}

func openParquet(src *source.Source) (part, error) {
	content, err := src.Spool()
	if err != nil {
		return nil, err
	}
	p := &parquetTable{src: src}
	err = p.guard(func() (err error) {
		p.file, err = parquet.OpenFile(content, content.Size(), parquet.SkipBloomFilters(true), parquet.SkipPageIndex(true))
		if err != nil {
			return errors.New(err.Error()) // not to be taken for the end of the rows
		}
		return p.findColumns()
	})
	return p, err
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
		leaf := parquetLeaf{name: strings.Join(path, "."), kind: column.Node.Type(), first: p.shape.Cols, width: 1}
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
	for done := 0; done < p.shape.rows; {
		if err := progress.Report(ctx, "reading rows", int64(done), int64(p.shape.rows)); err != nil {
			return err
		}
		n := 0
		if err := p.guard(func() (err error) { n, err = rows.ReadRows(buffer); return err }); err != nil {
			return err
		} else if n == 0 {
			return p.src.Errorf(0, "is cut short: it has %d of its %d rows", done, p.shape.rows)
		}
		parsed.cells, parsed.kept = parsed.cells[:0], parsed.kept[:0]
		for _, row := range buffer[:n] {
			done++
			p.spread(row, cells, lengths)
			if err := p.parseRow(&parsed, cells, lengths, request); err != nil {
				return p.src.Errorf(0, "row %d, %w", done, err)
			}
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
	case half && len(v.ByteArray()) == 2:
		x = float64(npy.Float16(binary.LittleEndian.Uint16(v.ByteArray())))
	case v.Kind() == parquet.Int32 && unsigned:
		x = float64(v.Uint32())
	case v.Kind() == parquet.Int32:
		x = float64(v.Int32())
	case v.Kind() == parquet.Int64 && unsigned:
		x = float64(v.Uint64())
	case v.Kind() == parquet.Int64:
		x = float64(v.Int64())
	default:
		x = twosComplement(v.ByteArray())
	}
	if decimal, ok := l.logical.(*format.DecimalType); ok {
		x /= math.Pow10(int(decimal.Scale))
	}
	return x
}

func twosComplement(digits []byte) float64 {
	n := new(big.Int).SetBytes(digits)
	if len(digits) > 0 && digits[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
	}
	x, _ := n.Float64()
	return x
}

// format writes a kept cell. Integers keep every digit, since they are often identifiers.
func (l *parquetLeaf) format(v parquet.Value) string {
	if v.IsNull() {
		return ""
	}
	switch logical := l.logical.(type) {
	case *format.DecimalType:
		return strconv.FormatFloat(l.number(v), 'f', max(int(logical.Scale), 0), 64)
	case *format.TimestampType:
		perSecond := int64(time.Second / logical.Unit.Value.Duration())
		return time.Unix(v.Int64()/perSecond, v.Int64()%perSecond*(1e9/perSecond)).UTC().Format(time.RFC3339Nano)
	}
	if l.unsigned() && v.Kind() == parquet.Int64 {
		return strconv.FormatUint(v.Uint64(), 10)
	}
	if !l.text && v.Kind() != parquet.Int64 && v.Kind() != parquet.Float {
		return strconv.FormatFloat(l.number(v), 'f', -1, 64)
	}
	if text, err := parquet.String().Type().ConvertValue(v, l.kind); err == nil {
		return text.String()
	}
	return v.String()
}
