package keys

import (
	"bytes"
	"slices"

	"github.com/circa/circa/format"
	"github.com/circa/circa/format/source"
)

// The formats that keys are read from.
const (
	Lines     = "lines"
	CSV       = "csv"
	TSV       = "tsv"
	JSONL     = "jsonl"
	JSONArray = "json-array"
	Parquet   = "parquet"
	Combined  = "combined"
	W3C       = "w3c"
	Zeek      = "zeek"
)

type scanner = func(*Reader, *source.Source, func(*Batch) error) error

var family = format.Family[scanner]{
	{Name: Lines, Format: format.Text, Open: (*Reader).scanText},
	{Name: CSV, Format: format.CSV, Open: tableScanner(CSV)},
	{Name: TSV, Format: format.TSV, Open: tableScanner(TSV)},
	{Name: JSONL, Format: format.JSONLines, Open: (*Reader).scanJSON},
	{Name: JSONArray, Format: format.JSONDocument, Open: (*Reader).scanJSONArray},
	{Name: Parquet, Format: format.Parquet, Open: (*Reader).scanParquet},
	{Name: Combined, Format: format.WebLog, Open: (*Reader).scanCombinedLog},
	{Name: W3C, Format: format.W3CLog, Open: (*Reader).scanFieldsLog},
	{Name: Zeek, Format: format.ZeekLog, Open: (*Reader).scanFieldsLog},
}

// Formats lists them all.
func Formats() []string { return family.Names() }

// choose reads any text as lines, unless columns are asked for. It is then a table, if nothing shows what else it is.
func (r *Reader) choose(src *source.Source) (opener format.Opener[scanner], notice string, err error) {
	o := r.options
	if o.LogFormat != "" {
		return format.Opener[scanner]{Name: Combined, Open: (*Reader).scanNginxLog}, "", nil
	}
	if o.Table.Format != "" {
		src.AnyBytes = o.Table.Format == Lines
		return source.Choose(src, family, o.Table.Format)
	}
	named := slices.ContainsFunc(o.members(), func(ref string) bool { return position(ref) < 0 })
	columns := len(o.Columns) > 0 || o.EachColumn || (named && len(o.Fields) == 0)
	src.WholeLines = !columns
	f, byContent := src.Declared()
	guessed := false
	if _, readable := family.Opener(f); !readable && !byContent {
		f = format.Text
	} else if columns && !byContent {
		if f, guessed, err = src.Identify(); err != nil {
			return opener, "", err
		}
	}
	if f == format.JSONLines || f == format.JSONDocument {
		if f, err = r.kindOfJSON(src); err != nil {
			return opener, "", err
		}
	}
	if guessed {
		notice = src.ReadAs(f)
	}
	if columns && f == format.Text {
		return format.Opener[scanner]{Name: CSV, Open: tableScanner("text")}, "", nil
	}
	opener, readable := family.Opener(f)
	if !readable {
		return opener, "", src.Unreadable(f, Formats())
	}
	return opener, notice, nil
}

// checkKey refuses a key that could not be what was meant in this format.
func (r *Reader) checkKey(src *source.Source, name string) error {
	o := r.options
	if len(o.Fields) > 0 && slices.Contains([]string{JSONL, JSONArray, Combined, W3C, Zeek}, name) {
		return src.Errorf(0, "is read as %s, which has named columns; to split its lines at whitespace, give the format %s", name, Lines)
	}
	if len(o.keyColumns()) > 0 || o.EachColumn {
		return nil
	}
	switch name {
	case JSONL, JSONArray:
		r.jsonRows = src.Name
	case CSV, TSV, Parquet:
		r.tableRows = src.Name
	}
	if r.jsonRows != "" && r.tableRows != "" {
		return src.Errorf(0, "no whole line of %s can equal a row of %s; name the key's columns", r.jsonRows, r.tableRows)
	}
	return nil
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
