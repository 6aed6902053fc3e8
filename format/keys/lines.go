package keys

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/circa/circa/format/source"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/internal/escape"
	"github.com/circa/circa/internal/kernel"
)

func (r *Reader) scanText(src *source.Source, emit func(*Batch) error) error {
	if o := r.options; len(o.keyColumns())+len(o.By)+len(o.Where) == 0 && !o.Weighted() && o.KeyType != Int &&
		!o.EachColumn && !o.ByValue && !o.Values && r.commentMark() == 0 {
		return r.scanPlainLines(src, emit)
	}
	parser, err := r.fieldParser()
	if err != nil {
		return src.Errorf(0, "%w", err)
	}
	return r.scanLines(src, parser, emit)
}

// commentMark is 0 unless the options give one: outside a table, no line is guessed to be a comment.
func (r *Reader) commentMark() byte {
	if marks := r.options.Table.Comments; marks != "" && marks != table.None {
		return marks[0]
	}
	return 0
}

// scanPlainLines is the fast path: the keys stay where they are in the chunk.
func (r *Reader) scanPlainLines(src *source.Source, emit func(*Batch) error) error {
	var returns atomic.Bool
	_, err := source.ScanRows(src.Chunks(), false, func() *Batch { return new(Batch) }, func(b *Batch, rows *source.Rows) error {
		data, inner := rows.Data, false
		if r.options.MovesText {
			b.Keys.own = append(b.Keys.own[:0], data...)
			data = b.Keys.own
		}
		if b.Empty, inner = b.Keys.splitLines(data); inner {
			returns.Store(true)
		}
		if b.keyBytes = 0; r.options.MovesText {
			b.keyBytes = b.KeyBytes()
		}
		rows.LeftOut.Blank = b.Empty
		b.fingerprint(r.options.Seed)
		return nil
	}, emit)
	if returns.Load() {
		r.Notices = append(r.Notices, src.Name+": carriage returns inside its lines were read as part of the keys, since most lines end in a line feed")
	}
	return err
}

// splitLines makes the list the lines of data. It returns how many it left out as empty, and whether
// any has a CR inside it.
func (l *List) splitLines(data []byte) (empty int64, innerReturn bool) {
	l.ends = kernel.AppendLineEnds(l.ends[:0], data)
	spans := slices.Grow(l.Spans[:0], len(l.ends))[:len(l.ends)]
	anyEmpty := setLineSpans(spans, l.ends)
	l.Data, l.Spans = data, spans
	if bytes.IndexByte(data, '\r') >= 0 {
		trimmed := 0
		for i, span := range spans {
			spans[i].End = span.Start + uint32(len(source.TrimReturn(l.At(i))))
			trimmed += int(span.End - spans[i].End)
		}
		innerReturn = trimmed < bytes.Count(data, []byte{'\r'})
	} else if !anyEmpty {
		return 0, false
	}
	return l.dropEmpty(), innerReturn
}

// setLineSpans is a function of its own so that its loop stays in registers.
//
//go:noinline
func setLineSpans(spans []kernel.Span, ends []uint32) (anyEmpty bool) {
	spans = spans[:len(ends)]
	start, lengths := uint32(0), uint32(0)
	for i, end := range ends {
		// Only a length of 0 sets the top bit.
		spans[i], lengths, start = kernel.Span{Start: start, End: end}, lengths|(end-start-1), end+1
	}
	return lengths>>31 != 0
}

// lineParser turns lines into rows. Each is used by one thread at a time, with one batch.
type lineParser struct {
	batch Batch
	// add gets a line without its end or sign.
	add func(b *Batch, line []byte, sign int64) error
	// blankIsKey makes a blank line an empty key. Otherwise it is no row at all.
	blankIsKey bool
}

func (r *Reader) scanLines(src *source.Source, newParser func() lineParser, emit func(*Batch) error) error {
	mark := r.commentMark()
	bad, err := source.ScanRows(src.Chunks(), r.options.Table.SkipBad, func() *lineParser { return new(newParser()) }, func(p *lineParser, rows *source.Rows) error {
		p.batch.reset()
		for line := range rows.All() {
			if rows.Skips(line, mark) {
				continue
			}
			var err error
			if r.options.Signed {
				err = p.addSigned(line)
			} else {
				err = p.add(&p.batch, line, 1)
			}
			if err == nil {
				continue
			} else if errors.Is(err, ErrTooManyColumns) {
				return rows.Errorf("%w", err)
			}
			rows.Reject(err)
		}
		if p.batch.Bad = rows.Rejected.Count; p.blankIsKey {
			p.batch.Empty += rows.LeftOut.Blank
		}
		p.batch.fingerprint(r.options.Seed)
		return nil
	}, func(p *lineParser) error { return emit(&p.batch) })
	r.Notices = append(r.Notices, bad.Notices(source.BadRowsSkipped)...)
	return err
}

func (p *lineParser) addSigned(line []byte) error {
	line, sign, err := cutSign(line)
	if err != nil {
		return err
	}
	return p.add(&p.batch, line, sign)
}

// fieldParser splits lines at runs of spaces and tabs. As in awk, a field past the end is empty.
func (r *Reader) fieldParser() (func() lineParser, error) {
	if len(r.options.Columns) > 0 && !r.inPath(r.options.Columns) && !slices.ContainsFunc(r.options.Columns, isTimeRef) || r.options.EachColumn {
		return nil, errors.New("is read as lines, which have numbered fields and no columns")
	}
	fields := 0
	l, err := r.resolve(func(ref string) (int, error) {
		if position(ref) < 0 || position(ref) >= maxField {
			return 0, fmt.Errorf("is read as lines, whose fields are numbered from 1 to %d; there is no field %s", maxField, escape.Quote(ref))
		}
		fields = max(fields, position(ref)+1)
		return position(ref), nil
	})
	if len(l.key) == 0 {
		l.key = []int{fields}
	}
	return func() lineParser {
		// The last cell is the whole line, less any weight.
		cells, rest := make([][]byte, fields+1), []byte(nil)
		return lineParser{blankIsKey: true, add: func(b *Batch, line []byte, sign int64) error {
			cells[fields] = line
			for field, end := 0, 0; field < fields; field++ {
				previous := end
				word, after := source.CutWord(line[end:])
				if cells[field], end = word, len(line)-len(after); field == l.weight && l.key[0] == fields {
					rest = withoutField(rest[:0], line, previous, end)
					cells[fields] = rest
				}
			}
			return l.addRow(b, cells, sign)
		}}
	}, err
}

func (r *Reader) inPath(refs []string) bool {
	return !slices.ContainsFunc(refs, func(ref string) bool { return pathColumn(r.input.pathNames, ref) < 0 })
}

// withoutField appends the line less the field that ends at end and the blanks before it, which
// begin at start. The first field also takes the blanks after it, as in the output of uniq -c.
func withoutField(out, line []byte, start, end int) []byte {
	if start == 0 {
		end = source.SkipBlanks(line, end)
	}
	return append(append(out, line[:start]...), line[end:]...)
}
