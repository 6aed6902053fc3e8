package table

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/circa/circa/internal/escape"
)

// Writer writes rows as CSV, TSV, JSON Lines or Parquet. Give each row's cells in order, then call EndRow.
// In Parquet a column's type is that of its cells, and empty text among numbers is null.
// A failure to write is kept, and returned by EndRow and Flush.
type Writer struct {
	// Raw leaves alone the text that a spreadsheet would run as a formula. Set it before the first cell.
	Raw bool
	// Neutralized counts the cells that were given a leading apostrophe to keep them text.
	Neutralized int

	out       *bufio.Writer
	delimiter byte // 0 for JSON Lines
	columns   []string
	started   bool
	row       []byte
	cells     int
	parquet   *parquetWriter // nil for text
}

// WriterBuffer is the size from which a bufio.Writer that is given to NewWriter serves as its buffer.
const WriterBuffer = 64 << 10

// NewWriter starts a table in the format "csv", "tsv", "jsonl" or "parquet".
func NewWriter(w io.Writer, format string, columns []string) (*Writer, error) {
	delimiter, ok := map[string]byte{"csv": ',', "tsv": '\t', "jsonl": 0, "ndjson": 0, "parquet": 0}[format]
	if !ok {
		return nil, fmt.Errorf("a table cannot be written as %q; the formats are csv, tsv, jsonl and parquet", format)
	}
	writer := &Writer{out: bufio.NewWriterSize(w, WriterBuffer), delimiter: delimiter, columns: columns}
	if format == "parquet" {
		writer.parquet = newParquetWriter(writer.out, columns)
	}
	return writer, nil
}

// nextColumn returns the Parquet column of the cell to come.
func (w *Writer) nextColumn() *column {
	w.cells++
	return &w.parquet.columns[w.cells-1]
}

func (w *Writer) start() {
	if w.started {
		return
	}
	w.started = true
	if w.delimiter != 0 {
		for _, name := range w.columns {
			w.Text(name)
		}
		_ = w.EndRow() // kept by out
	}
}

func (w *Writer) startCell() {
	w.start()
	switch {
	case w.delimiter == 0:
		w.row = append(w.row, "{,"[min(w.cells, 1)])
		w.row = append(escape.AppendJSON(w.row, w.columns[w.cells]), ':')
	case w.cells > 0:
		w.row = append(w.row, w.delimiter)
	}
	w.cells++
}

// Text adds a cell of text.
func (w *Writer) Text(text string) { w.Copy(text, CellType{Kind: TextCell}) }

// Copy adds a cell of an input. In Parquet it keeps its type, and in JSON Lines it does if the input gave it one.
func (w *Writer) Copy(text string, from CellType) {
	if w.parquet != nil {
		w.nextColumn().addCopy(text, from)
		return
	}
	w.startCell()
	if w.delimiter == 0 {
		switch {
		case from.Kind == NumberCell && json.Valid([]byte(text)):
			w.row = append(w.row, text...)
		case from.Kind == NumberCell, from.Kind == NullCell: // JSON has no NaN or infinity
			w.row = append(w.row, "null"...)
		default:
			w.row = escape.AppendJSON(w.row, text)
		}
		return
	}
	if !w.Raw && isFormula(text) {
		text = "'" + text
		w.Neutralized++
	}
	if needsQuotes(text) {
		text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	w.row = append(w.row, text...)
}

// needsQuotes is true for other delimiters and comment marks too, so that no reader's guess can split or skip the cell.
func needsQuotes(text string) bool {
	for i := range len(text) {
		switch text[i] {
		case ',', ';', '\t', '"', '\r', '\n':
			return true
		}
	}
	return text != "" && (text[0] == ' ' || text[0] == '#' || text[0] == '%')
}

// Int adds an integer.
func (w *Writer) Int(value int64) {
	if w.parquet != nil {
		w.nextColumn().addBits(intKind, uint64(value))
		return
	}
	// Most counts of small groups are one digit, which needs no call.
	if w.startCell(); uint64(value) < 10 {
		w.row = append(w.row, byte('0'+value))
	} else {
		w.row = strconv.AppendInt(w.row, value, 10)
	}
}

// Float adds a number, with the fewest digits that give back a float of this many bits (32 or 64).
// One that is not finite is an empty cell, or null.
func (w *Writer) Float(value float64, bits int) {
	finite := math.Abs(value) <= math.MaxFloat64
	if w.parquet != nil {
		c, k := w.nextColumn(), doubleKind
		if bits == 32 {
			k = floatKind
		}
		if c.seen |= k; finite {
			c.addBits(k, math.Float64bits(value))
		} else {
			c.start(nullKind, 0)
		}
		return
	}
	if w.startCell(); finite {
		w.row = appendNumber(w.row, value, bits)
	} else if w.delimiter == 0 {
		w.row = append(w.row, "null"...)
	}
}

// appendThousandths spells a number of thousandths, less its trailing zeros.
func appendThousandths(out []byte, n uint64) []byte {
	out = strconv.AppendUint(out, n/1000, 10)
	if n %= 1000; n == 0 {
		return out
	}
	out = append(out, '.', byte('0'+n/100), byte('0'+n/10%10), byte('0'+n%10))
	for out[len(out)-1] == '0' {
		out = out[:len(out)-1]
	}
	return out
}

func appendNumber(out []byte, value float64, bits int) []byte {
	// Most measurements have few decimals. Up to 15 digits that give back a float64 are its shortest spelling.
	if bits == 64 && value > 0 && value < 1e12 {
		if n := int64(value*1000 + 0.5); float64(n)/1000 == value {
			return appendThousandths(out, uint64(n))
		}
	}
	if size := math.Abs(value); size == 0 || (size >= 1e-4 && size < 1e16) {
		return strconv.AppendFloat(out, value, 'f', -1, bits)
	}
	return strconv.AppendFloat(out, value, 'e', -1, bits)
}

// WriteVector adds one or more numbers to a Parquet row, as one cell that is a list. Other formats get a cell for each.
func WriteVector[T float32 | float64](w *Writer, values []T) {
	size := int(unsafe.Sizeof(T(0)))
	if w.parquet == nil {
		for _, value := range values {
			w.Float(float64(value), 8*size)
		}
		return
	}
	c, k := w.nextColumn(), doubleListKind
	if size == 4 {
		k = floatListKind
	}
	c.start(k, size*len(values))
	c.cells = append(c.cells, unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size*len(values))...)
	if cpu.IsBigEndian {
		for value := range slices.Chunk(c.cells[len(c.cells)-size*len(values):], size) {
			slices.Reverse(value)
		}
	}
}

// EndRow writes the row.
func (w *Writer) EndRow() error {
	if w.parquet != nil {
		if w.cells != len(w.columns) {
			return fmt.Errorf("a row of %d cells does not fit a table of %d columns", w.cells, len(w.columns))
		}
		w.cells = 0
		return w.parquet.endRow()
	}
	if w.delimiter == 0 {
		w.row = append(w.row, '}')
	}
	w.row = append(w.row, '\n')
	_, err := w.out.Write(w.row)
	w.row, w.cells = w.row[:0], 0
	return err
}

// Flush must follow the last row, once.
func (w *Writer) Flush() error {
	if w.parquet != nil {
		return w.parquet.close()
	}
	w.start()
	return w.out.Flush()
}

// isFormula looks past apostrophes, so that Restore can tell ours from the text's own.
func isFormula(text string) bool {
	// Most text starts with a letter, and all of those come after the marks below.
	if text != "" && text[0] > '@' {
		return false
	}
	body := strings.TrimLeft(text, "' ")
	if body == "" || strings.IndexByte("=+-@\t\r\n", body[0]) < 0 {
		return false
	}
	value, isNumber := parsePlain(body)
	return !isNumber || math.IsInf(value, 0)
}

// Restore undoes the Writer's guard against formulas.
func Restore(cell string) string {
	if isFormula(cell) {
		return strings.TrimPrefix(cell, "'")
	}
	return cell
}
