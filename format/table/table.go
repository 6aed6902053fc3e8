// Package table reads and writes delimited text as people save it.
//
// Open looks at the start of the input to find its delimiter, any title above the table, its
// header and its decimal mark. Each guess becomes a notice, and where a file could mean two
// things the error says which option settles it. Scan then reads the rows in parallel.
// Quoting follows RFC 4180, except that a quote inside an unquoted field is an ordinary byte.
package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/circa/circa/format/source"
)

// Header says whether a table's first row names its columns.
type Header int

// The choices of Header.
const (
	HeaderAuto Header = iota
	HeaderPresent
	HeaderAbsent
	// HeaderLikely is HeaderAuto for a caller that expects a header, so that a first row of any
	// words is one unless they come back below.
	HeaderLikely
)

// Options say what is known of a table. The zero value finds it all out.
type Options struct {
	// Format is "csv" or "tsv", which name the delimiter to expect, or any other text format.
	// If it is empty, the source's extension is used.
	Format string
	// Delimiter is a byte, or Blanks. If it is 0 it is found from the data.
	Delimiter byte
	// Decimal is '.' or ','. If it is 0 it is found from the data.
	Decimal byte
	Header  Header
	// Wanted are the columns that the caller will look up. A name among them means that
	// there is a header, and helps to find it.
	Wanted []string
	// Comments are the bytes that start a comment line, such as "#%". One just above the rows is
	// still their header if it lists names, as numpy.savetxt writes them.
	Comments string
	// Ragged lets rows have any number of fields.
	Ragged bool
	// SkipBad counts and skips bad rows, which are otherwise errors.
	SkipBad bool
}

// Table is delimited text that is open at its first data row. An input with no rows has no columns.
type Table struct {
	// Columns are the header's names, trimmed, or "1", "2", … if there is no header.
	// An index column written by pandas or R has the name "".
	Columns   []string
	HasHeader bool
	// HeaderInComment is set if that header was written as a comment.
	HeaderInComment bool
	// Preamble holds the comment lines above the first data row.
	Preamble []string
	// Sample holds the first data rows that have the right number of fields.
	Sample [][]string
	// Notices list what was guessed or left out.
	Notices []string
	// BadRows is the number that Scan skipped.
	BadRows int

	src       *source.Source
	options   Options
	dialect   dialect
	decimal   byte
	firstLine int
}

// Open finds the layout of the table in src.
func Open(src *source.Source, options Options) (*Table, error) {
	if options.Format == "" {
		options.Format = src.Ext()
	}
	head, err := peekHead(src)
	if err != nil {
		return nil, err
	}
	t := &Table{src: src, options: options, firstLine: 1}
	if bytes.Count(head[:min(len(head), 256)], []byte{0}) > min(len(head), 256)/4 {
		return nil, src.Errorf(0, "is full of NUL bytes: it is binary, or UTF-16 without a byte-order mark; save it as UTF-8")
	}
	// Excel's own way to name the delimiter.
	hint := 0
	if line, _, _ := bytes.Cut(head, []byte{'\n'}); len(source.TrimReturn(line)) == 5 && bytes.EqualFold(line[:4], []byte("sep=")) {
		if t.options.Delimiter == 0 {
			t.options.Delimiter = line[4]
		}
		hint, t.firstLine = len(line)+1, 2
	}
	if d := t.options.Delimiter; d == '"' || d == '\n' || d == '\r' {
		return nil, src.Errorf(0, "%q cannot separate fields", d)
	}
	s := t.withCommentedHeader(head[hint:], t.chooseDelimiter(head[hint:]))
	t.dialect = s.dialect
	dataStart, err := t.findLayout(s)
	if err != nil {
		return nil, err
	}
	above := head[hint : hint+dataStart]
	for line := range bytes.Lines(above) {
		if t.dialect.isComment(line) {
			t.Preamble = append(t.Preamble, string(bytes.TrimSpace(line)))
		}
	}
	t.firstLine += bytes.Count(above, []byte{'\n'})
	src.Skip(len(src.Peek(hint + dataStart)))
	t.chooseDecimal()
	return t, nil
}

// The head that is examined has at least this many bytes and lines, where the input does.
const (
	headBytes = 64 << 10
	headLines = 24
	liveLines = 2
)

// peekHead returns whole lines from the start, the same ones however the bytes arrive.
func peekHead(src *source.Source) ([]byte, error) {
	if err := src.AsText(); err != nil {
		return nil, err
	}
	size, lines := headBytes, headLines
	if src.Live {
		size, lines = 0, liveLines
	}
	end, seen := 0, 0
	head, err := src.PeekUntil(func(head []byte) bool {
		for end < size || lines > 0 {
			next := bytes.IndexByte(head[seen:], '\n')
			if next < 0 {
				seen = len(head)
				return seen > source.MaxLine
			}
			seen += next + 1
			end, lines = seen, lines-1
		}
		return true
	})
	switch {
	case errors.Is(err, io.EOF) && end < len(head):
		return append(slices.Clip(head), '\n'), nil
	case err == nil && end == 0:
		return nil, src.Errorf(1, "the line is longer than the limit of %d MiB", source.MaxLine>>20)
	case err != nil && !errors.Is(err, io.EOF) && end == 0:
		return nil, err
	}
	return head[:end], nil
}

// Delimiter returns the byte that separates fields, or Blanks.
func (t *Table) Delimiter() byte { return t.dialect.delimiter }

func (t *Table) notef(format string, args ...any) {
	t.Notices = append(t.Notices, t.src.Name+": "+fmt.Sprintf(format, args...))
}
