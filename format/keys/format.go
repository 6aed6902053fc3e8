package keys

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/circa/circa/format/source"
)

// The formats that keys are read from.
const (
	Lines    = "lines"
	CSV      = "csv"
	TSV      = "tsv"
	JSONL    = "jsonl"
	Parquet  = "parquet"
	Combined = "combined"
)

// Formats lists them all.
func Formats() []string { return []string{Lines, CSV, TSV, JSONL, Parquet, Combined} }

var formatOfExtension = map[string]string{
	"csv": CSV, "tsv": TSV, "tab": TSV, "jsonl": JSONL, "ndjson": JSONL, "json": JSONL, "parquet": Parquet, "pq": Parquet,
}

// formatOf returns an input's format, unless its keys could not be what was meant.
func (r *Reader) formatOf(src *source.Source) (string, error) {
	o := r.options
	format := cmp.Or(o.Table.Format, formatOfExtension[src.Ext()])
	named := slices.ContainsFunc(o.refs(), func(ref string) bool { return position(ref) < 0 })
	if format == "" && (len(o.Columns) > 0 || o.EachColumn || (named && len(o.Fields) == 0)) {
		switch line, err := firstLine(src); {
		case err != nil:
			return "", err
		case isJSONObject(line):
			return "", src.Errorf(0, "starts as JSON Lines do; give the format, %s or %s", JSONL, CSV)
		case (named || o.EachColumn) && splitLog(new([logColumns][]byte), line) == nil:
			return "", src.Errorf(0, "starts as a web server's log does; give the format, %s or %s", Combined, CSV)
		}
		format = CSV
	}
	if len(o.Fields) > 0 && (format == JSONL || format == Combined) {
		return "", src.Errorf(0, "is read as %s, which has named columns; to split its lines at whitespace, give the format %s", format, Lines)
	}
	if len(o.keyColumns()) == 0 && !o.EachColumn {
		switch format {
		case JSONL:
			r.jsonRows = src.Name
		case CSV, TSV, Parquet:
			r.tableRows = src.Name
		}
		if r.jsonRows != "" && r.tableRows != "" {
			return "", src.Errorf(0, "no whole line of %s can equal a row of %s; name the key's columns", r.jsonRows, r.tableRows)
		}
	}
	return cmp.Or(format, Lines), nil
}

// firstLine returns the input's first line, or the start of a very long one.
func firstLine(src *source.Source) ([]byte, error) {
	const enough = 1 << 16
	if err := src.AsText(); err != nil {
		return nil, err
	}
	head, _ := src.PeekUntil(func(head []byte) bool { return len(head) >= enough || bytes.IndexByte(head, '\n') >= 0 })
	line, _, _ := bytes.Cut(head[:min(len(head), enough)], []byte("\n"))
	return bytes.Clone(source.TrimReturn(line)), nil
}
