package table

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/circa/circa/format/source"
	"github.com/circa/circa/internal/kernel"
)

// Rows steps through the data rows of one chunk. Comments and blank rows are passed over.
// What it returns stays valid until the next call of Next.
type Rows struct {
	// Fields are the row's cells, unquoted and otherwise untouched: one for each of the table's
	// columns, unless Options.Ragged is set.
	Fields [][]byte
	// Line is the line on which the row starts.
	Line int

	table    *Table
	splitter splitter
	record   []byte
	rest     []byte
	// ends, for a chunk in which every delimiter and line feed ends a field, are their offsets in it.
	ends, endsBuffer []uint32
	chunk            []byte
	nextLine         int
	skipped          skipped
	err              error
}

// skipped counts the rows that were left out.
type skipped struct {
	bad, valueless int
	firstBad       error
}

// Next moves to the next row. It returns false at the chunk's end or at a bad row, which Scan reports.
func (r *Rows) Next() bool {
	for len(r.rest) > 0 && r.err == nil {
		r.Line = r.nextLine
		r.nextLine++
		if r.splitter.isComment(r.rest) {
			r.rest = r.rest[bytes.IndexByte(r.rest, '\n')+1:]
			continue
		}
		var n int
		if len(r.ends) > 0 {
			n = r.splitAtEnds()
		} else {
			n = r.splitter.split(r.rest)
		}
		r.record, r.rest, r.Fields = r.rest[:n], r.rest[n:], r.splitter.fields
		r.nextLine += r.splitter.breaks
		if r.accept() {
			return true
		}
	}
	return false
}

func (r *Rows) start(chunk source.Chunk) {
	r.chunk, r.rest, r.nextLine, r.ends, r.skipped = chunk.Data, chunk.Data, chunk.Line, nil, skipped{}
	if s := &r.splitter; s.delimiter != Blanks && s.comments == "" && bytes.IndexByte(chunk.Data, '"') < 0 {
		r.endsBuffer = kernel.AppendFieldEnds(r.endsBuffer[:0], chunk.Data, s.delimiter)
		r.ends, s.breaks, s.badQuote = r.endsBuffer, 0, false
	}
}

// splitAtEnds is splitter.split for a chunk whose field ends are known.
func (r *Rows) splitAtEnds() int {
	data, fields, first := r.chunk, r.splitter.fields[:0], len(r.chunk)-len(r.rest)
	for i, start := 0, first; ; i++ {
		end := int(r.ends[i])
		if data[end] == '\n' {
			fields = append(fields, source.TrimReturn(data[start:end]))
			r.splitter.fields, r.ends = fields, r.ends[i+1:]
			return end + 1 - first
		}
		fields, start = append(fields, data[start:end]), end+1
	}
}

func (r *Rows) accept() bool {
	width := len(r.table.Columns)
	switch {
	case allBlank(r.Fields):
		if len(r.Fields) > 1 {
			r.skipped.valueless++
		}
		// Quotes are how pandas tells an only column's missing value from a blank line.
		return width == 1 && len(r.Fields) == 1 && r.record[0] == '"'
	case r.splitter.badQuote:
		r.Reject(errors.New("a quoted field does not end with its quote"))
	case len(r.Fields) == width || r.table.options.Ragged:
		return true
	case len(r.Fields) > width && allBlank(r.Fields[width:]):
		r.Fields = r.Fields[:width]
		return true
	default:
		r.Reject(fmt.Errorf("the row has %d fields and the table has %d", len(r.Fields), width))
	}
	return false
}

func allBlank(fields [][]byte) bool {
	for _, field := range fields {
		for _, b := range field {
			if !isBlank(b) {
				return false
			}
		}
	}
	return true
}

// Text returns the row as the file has it, less its line end.
func (r *Rows) Text() []byte { return source.TrimReturn(r.record[:len(r.record)-1]) }

// Reject marks the current row as bad. With Options.SkipBad it is counted; otherwise the scan
// ends with this cause, the file and the line.
func (r *Rows) Reject(cause error) {
	err := &source.Error{Name: r.table.src.Name, Line: r.Line, Err: cause}
	if !r.table.options.SkipBad {
		r.err = err
	} else if r.skipped.bad++; r.skipped.firstBad == nil {
		r.skipped.firstBad = err
	}
}

// Errorf returns an error that names the file and the row's line.
func (r *Rows) Errorf(format string, args ...any) error {
	return r.table.src.Errorf(r.Line, format, args...)
}

// Scan reads the table's rows once, a chunk at a time, as source.Scan does: work runs in parallel
// and fills a slot, and emit, unless it is nil, sees the slots in the file's order.
// It adds to the table's notices.
func Scan[S any](t *Table, newSlot func() S, work func(S, *Rows) error, emit func(S) error) error {
	type slot struct {
		rows Rows
		user S
	}
	chunks := t.src.Chunks()
	chunks.Line, chunks.Whole = t.firstLine, t.dialect.whole
	var total skipped
	err := source.Scan(chunks,
		func() *slot {
			return &slot{rows: Rows{table: t, splitter: splitter{dialect: t.dialect}}, user: newSlot()}
		},
		func(s *slot, chunk source.Chunk) error {
			s.rows.start(chunk)
			if err := work(s.user, &s.rows); err != nil {
				return err
			}
			return s.rows.err
		},
		func(s *slot) error {
			total.add(s.rows.skipped)
			if emit == nil {
				return nil
			}
			return emit(s.user)
		})
	t.BadRows = total.bad
	if total.valueless > 0 {
		t.notef("rows with no values skipped: %d", total.valueless)
	}
	if total.bad > 0 {
		t.Notices = append(t.Notices, fmt.Sprintf("bad rows skipped: %d; the first is %v", total.bad, total.firstBad))
	}
	return err
}

func (s *skipped) add(more skipped) {
	s.bad += more.bad
	s.valueless += more.valueless
	if s.firstBad == nil {
		s.firstBad = more.firstBad
	}
}
