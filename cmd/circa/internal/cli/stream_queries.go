package cli

import (
	"encoding/csv"
	"slices"
	"strings"

	"github.com/circa/circa/format/keys"
	"github.com/circa/circa/internal/limit"
)

// readQueries adds the keys in --keys to those of --key.
func (f *streamFlags) readQueries(r *run) error {
	if f.keysFile == "" {
		return nil
	}
	src, err := r.open(f.keysFile)
	if err != nil {
		return err
	}
	var options keys.Options
	options.Table.Format = keys.Lines
	reader, err := keys.NewReader(options)
	if err != nil {
		return err
	}
	var lines []string
	err = reader.Scan(src, func(b *keys.Batch) error {
		// The answer's row is the most that a key will take.
		if err := limit.Block(rowBytes*float64(len(lines)+b.Keys.Len()), "looking up so many keys"); err != nil {
			return err
		}
		for i := range b.Keys.Len() {
			lines = append(lines, string(b.Keys.At(i)))
		}
		return nil
	})
	isCSV := src.Ext() == keys.CSV
	// Under another name, it takes a single column with a cell that CSV has to quote.
	switch unquoted, width := unquoteKeys(lines); {
	case unquoted == nil:
	case isCSV || width == 1 && len(f.options.Columns) == 1 && slices.ContainsFunc(unquoted, needsQuotes):
		lines = unquoted
		r.notices = append(r.notices, src.Noticef("its quotes were read as those of CSV, and are no part of the keys"))
	default:
		r.notices = append(r.notices, src.Noticef("its quotes were read as part of the keys; in a file ending in .csv they are not"))
	}
	if isCSV && len(lines) > 1 && len(f.options.Columns) > 0 && lines[0] == keys.JoinGroup(f.options.Columns) {
		lines = lines[1:]
		r.notices = append(r.notices, src.Noticef("line 1 was read as the header"))
	}
	f.options.Queries = append(f.options.Queries, lines...)
	return err
}

func needsQuotes(cell string) bool { return strings.ContainsAny(cell, ",\"\n") }

// unquoteKeys returns the keys that the lines are as rows of CSV, and the most cells in a row.
// It returns nil if they are not CSV, or if that changes nothing.
func unquoteKeys(lines []string) (unquoted []string, width int) {
	if !slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, `"`) }) {
		return nil, 0
	}
	reader := csv.NewReader(strings.NewReader(strings.Join(lines, "\n")))
	reader.FieldsPerRecord = -1
	rows, err := reader.ReadAll()
	for _, row := range rows {
		if key := keys.JoinGroup(row); key != "" {
			unquoted, width = append(unquoted, key), max(width, len(row))
		}
	}
	if err != nil || slices.Equal(unquoted, lines) {
		return nil, 0
	}
	return unquoted, width
}
