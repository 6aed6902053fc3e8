package graphs

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/circa/circa/format/source"
	"github.com/circa/circa/format/table"
)

// oneEdge matches the only line that is a record when it stands alone. Any other is a document, such as a map of neighbours.
var oneEdge = regexp.MustCompile(`^\{[^{\[]*"(source|from)"[^{\[]*$`)

// readJSON tells lines from a document by the content, since the two share an extension and a document may be one line.
func (r *reader) readJSON() (l listing, err error) {
	if err := r.src.AsText(); err != nil {
		return l, err
	}
	head := bytes.TrimSpace(r.src.Peek(headSize))
	if first, _, more := bytes.Cut(head, []byte{'\n'}); len(head) == 0 || gjson.ValidBytes(first) && (more || oneEdge.Match(first)) {
		return r.readRecords()
	}
	if head[0] == '{' {
		text, err := io.ReadAll(r.src)
		if err != nil {
			return l, err
		}
		if nodes := firstMember(gjson.ParseBytes(text), "nodes", "elements.nodes.#.data"); nodes.Exists() {
			return r.readNodeLink(text, nodes)
		}
		if r.src, err = source.New(r.ctx, r.src.Name, bytes.NewReader(text)); err != nil {
			return l, err
		}
	}
	if _, err := r.src.AsJSONLines(); err != nil {
		return l, err
	}
	return r.readRecords()
}

// eachCell visits the members of a record by dotted path, and the elements of an array by position.
// An object in an array holds the edge's attributes, as in NetworkX's (u, v, data).
func eachCell(prefix string, record gjson.Result, visit func(name, cell string)) {
	record.ForEach(func(key, value gjson.Result) bool {
		switch {
		case value.IsObject() && record.IsArray():
			eachCell("", value, visit)
		case value.IsObject():
			eachCell(prefix+key.Str+".", value, visit)
		case record.IsArray():
			visit(strconv.Itoa(int(key.Num)+1), cellOf(value))
		default:
			visit(prefix+key.Str, cellOf(value))
		}
		return true
	})
}

// cellOf keeps the spelling of a number, so that a long id loses no digits.
func cellOf(value gjson.Result) string {
	switch value.Type {
	case gjson.String, gjson.Null:
		return value.Str
	case gjson.JSON:
		return value.Get("@ugly").Raw
	}
	return value.Raw
}

// recordTable spells records as CSV, so that they give the graph that a table of them would.
// The first record has the columns, since each that is used must be in all.
type recordTable struct {
	text    bytes.Buffer
	writer  *csv.Writer
	layout  table.Options
	columns map[string]int
	row     []string
	// lines has the input's line for each of the CSV's.
	lines []int
	// seeksWeight is set if a member would be taken for the weight by its name or position.
	seeksWeight bool
}

type jsonRecord struct {
	gjson.Result
	line int
}

func (r *reader) readRecords() (listing, error) {
	t, input := &recordTable{layout: exportLayout, seeksWeight: !r.Unweighted && r.Weight == ""}, r.src
	t.writer, t.layout.SkipBad = csv.NewWriter(&t.text), r.Table.SkipBad
	bad, err := source.ScanRows(input.Chunks(), r.Table.SkipBad, func() *[]jsonRecord { return new([]jsonRecord) }, parseRecords, func(records *[]jsonRecord) error {
		for _, record := range *records {
			if err := t.add(record); err != nil {
				return input.Errorf(record.line, "%w", err)
			}
		}
		return nil
	})
	if t.writer.Flush(); err != nil || t.row == nil {
		return listing{}, err
	}
	r.notices = append(r.notices, bad.Notices(source.BadRowsSkipped)...)
	if r.src, err = source.New(r.ctx, input.Name, &t.text); err != nil {
		return listing{}, err
	}
	r.Table = t.layout
	l, err := r.readEdgeList("csv")
	if fault, ok := errors.AsType[*source.Error](err); ok && fault.Line > 0 && fault.Line <= len(t.lines) {
		return l, input.Errorf(t.lines[fault.Line-1], "%w", fault.Err)
	}
	return l, err
}

func parseRecords(records *[]jsonRecord, rows *source.Rows) error {
	*records = (*records)[:0]
	for line := range rows.All() {
		if rows.Skips(line, 0) {
			continue
		}
		if record := gjson.ParseBytes(line); record.Type == gjson.JSON && gjson.ValidBytes(line) {
			*records = append(*records, jsonRecord{record, rows.Line})
		} else {
			rows.Reject(errors.New("is not a valid JSON object or array"))
		}
	}
	return nil
}

func (t *recordTable) add(record jsonRecord) (err error) {
	if t.row == nil {
		t.columns = map[string]int{}
		eachCell("", record.Result, func(name, _ string) { t.columns[name], t.row = len(t.row), append(t.row, name) })
		if len(t.row) < 2 {
			return errors.New("an edge needs two ends")
		}
		if slices.Equal(t.row, table.NumberedColumns("", 1, len(t.row))) {
			t.layout.Header = table.HeaderAbsent
		} else if err := t.write(record.line); err != nil {
			return err
		}
	}
	clear(t.row)
	eachCell("", record.Result, func(name, cell string) {
		if column, known := t.columns[name]; known {
			t.row[column] = cell
		} else if t.seeksWeight && (name == "3" || strings.EqualFold(name, "weight")) {
			err = errors.New("has a weight, and the first record has none; Options.Unweighted ignores weights")
		}
	})
	// A table would pass over such a row as blank.
	if !slices.ContainsFunc(t.row, func(cell string) bool { return cell != "" }) {
		return errors.New("has a value for none of the first record's members")
	}
	return cmp.Or(err, t.write(record.line))
}

func (t *recordTable) write(line int) error {
	t.lines = append(t.lines, line)
	for _, cell := range t.row {
		for range strings.Count(cell, "\n") {
			t.lines = append(t.lines, line)
		}
	}
	return t.writer.Write(t.row)
}
