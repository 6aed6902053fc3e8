package table

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/circa/circa/internal/escape"
)

// Writer writes rows as CSV, TSV or JSON Lines. Give each row's cells in order, then call EndRow.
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
}

// NewWriter starts a table in the format "csv", "tsv" or "jsonl".
func NewWriter(w io.Writer, format string, columns []string) (*Writer, error) {
	delimiter, ok := map[string]byte{"csv": ',', "tsv": '\t', "jsonl": 0, "ndjson": 0}[format]
	if !ok {
		return nil, fmt.Errorf("a table cannot be written as %q; the formats are csv, tsv and jsonl", format)
	}
	return &Writer{out: bufio.NewWriterSize(w, 64<<10), delimiter: delimiter, columns: columns}, nil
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
func (w *Writer) Text(text string) {
	w.startCell()
	if w.delimiter == 0 {
		w.row = escape.AppendJSON(w.row, text)
		return
	}
	if !w.Raw && isFormula(text) {
		text = "'" + text
		w.Neutralized++
	}
	// Other delimiters and comment marks too, so that no reader's guess can split or skip the cell.
	if strings.ContainsAny(text, ",;\t\"\r\n") || strings.IndexAny(text, " #%") == 0 {
		text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	w.row = append(w.row, text...)
}

// Int adds an integer.
func (w *Writer) Int(value int64) {
	w.startCell()
	w.row = strconv.AppendInt(w.row, value, 10)
}

// Float adds a number, with the fewest digits that give back a float of this many bits (32 or 64).
// One that is not finite is an empty cell, or null.
func (w *Writer) Float(value float64, bits int) {
	w.startCell()
	switch size := math.Abs(value); {
	case size == 0 || (size >= 1e-4 && size < 1e16):
		w.row = strconv.AppendFloat(w.row, value, 'f', -1, bits)
	case size <= math.MaxFloat64:
		w.row = strconv.AppendFloat(w.row, value, 'e', -1, bits)
	case w.delimiter == 0:
		w.row = append(w.row, "null"...)
	}
}

// EndRow writes the row.
func (w *Writer) EndRow() error {
	if w.delimiter == 0 {
		w.row = append(w.row, '}')
	}
	w.row = append(w.row, '\n')
	_, err := w.out.Write(w.row)
	w.row, w.cells = w.row[:0], 0
	return err
}

// Flush must follow the last row.
func (w *Writer) Flush() error {
	w.start()
	return w.out.Flush()
}

// isFormula looks past apostrophes, so that Restore can tell ours from the text's own.
func isFormula(text string) bool {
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
