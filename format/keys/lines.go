package keys

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/circa/circa/format/source"
	"github.com/circa/circa/internal/escape"
	"github.com/circa/circa/internal/kernel"
)

// scanPlainLines is the fast path: the keys stay where they are in the chunk.
func (r *Reader) scanPlainLines(src *source.Source, emit func(*Batch) error) error {
	return source.Scan(src.Chunks(), func() *Batch { return new(Batch) }, func(b *Batch, chunk source.Chunk) error {
		b.Empty = b.Keys.splitLines(chunk.Data)
		b.fingerprint(r.options.Seed)
		return nil
	}, emit)
}

// splitLines makes the list the lines of data, and returns how many it left out as empty.
func (l *List) splitLines(data []byte) (empty int64) {
	l.ends = kernel.AppendLineEnds(l.ends[:0], data)
	spans, start, shortest := slices.Grow(l.Spans[:0], len(l.ends))[:len(l.ends)], uint32(0), uint32(1)
	for i, end := range l.ends {
		spans[i], shortest, start = kernel.Span{Start: start, End: end}, min(shortest, end-start), end+1
	}
	l.Data, l.Spans = data, spans
	if bytes.IndexByte(data, '\r') >= 0 {
		for i, span := range spans {
			spans[i].End = span.Start + uint32(len(source.TrimReturn(l.At(i))))
		}
	} else if shortest > 0 {
		return 0
	}
	return l.dropEmpty()
}

// lineParser turns lines into rows. Each is used by one thread at a time, with one batch.
type lineParser struct {
	batch Batch
	// add gets a line without its end or sign.
	add func(b *Batch, line []byte, sign int64) error
	// blankIsKey makes a blank line an empty key. Otherwise it is no row at all.
	blankIsKey bool
	bad        badRows
	ends       []uint32
}

func (r *Reader) scanLines(src *source.Source, newParser func() lineParser, emit func(*Batch) error) error {
	var bad badRows
	defer r.noteBad(&bad)
	return source.Scan(src.Chunks(), func() *lineParser { return new(newParser()) }, func(p *lineParser, chunk source.Chunk) error {
		p.batch.reset()
		p.bad = badRows{}
		p.ends = kernel.AppendLineEnds(p.ends[:0], chunk.Data)
		start := uint32(0)
		for i, end := range p.ends {
			if err := r.addLine(p, source.TrimReturn(chunk.Data[start:end])); err != nil {
				if err = r.reject(&p.bad, &source.Error{Name: src.Name, Line: chunk.Line + i, Err: err}); err != nil {
					return err
				}
			}
			start = end + 1
		}
		p.batch.fingerprint(r.options.Seed)
		return nil
	}, func(p *lineParser) error {
		bad.add(p.bad)
		p.batch.Bad = p.bad.count
		return emit(&p.batch)
	})
}

func (r *Reader) addLine(p *lineParser, line []byte) (err error) {
	if skipBlanks(line, 0) == len(line) {
		if p.blankIsKey {
			p.batch.Empty++
		}
		return nil
	}
	sign := int64(1)
	if r.options.Signed {
		if line, sign, err = cutSign(line); err != nil {
			return err
		}
	}
	return p.add(&p.batch, line, sign)
}

func isBlank(b byte) bool { return b == ' ' || b == '\t' }

func skipBlanks(line []byte, i int) int {
	for i < len(line) && isBlank(line[i]) {
		i++
	}
	return i
}

// maxField is the highest field that can be asked for.
const maxField = 1 << 16

// fieldParser splits lines at runs of spaces and tabs. As in awk, a field past the end is empty.
func (r *Reader) fieldParser() (func() lineParser, error) {
	if len(r.options.Columns) > 0 || r.options.EachColumn {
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
				previous, start := end, skipBlanks(line, end)
				for end = start; end < len(line) && !isBlank(line[end]); {
					end++
				}
				if cells[field] = line[start:end]; field == l.weight && l.key[0] == fields {
					rest = withoutField(rest[:0], line, previous, end)
					cells[fields] = rest
				}
			}
			return l.addRow(b, cells, sign)
		}}
	}, err
}

// withoutField appends the line less the field that ends at end and the blanks before it, which
// begin at start. The first field also takes the blanks after it, as in the output of uniq -c.
func withoutField(out, line []byte, start, end int) []byte {
	if start == 0 {
		end = skipBlanks(line, end)
	}
	return append(append(out, line[:start]...), line[end:]...)
}
