// Package table reads and writes delimited text as people save it.
//
// Open looks at the start of the input to find its delimiter, its quoting, any comments and title above
// the table, its header and its decimal mark. Each guess becomes a notice, and where a file could mean two
// things the error says which option settles it. Scan then reads the rows in parallel, checks the guesses
// against them, and accounts for every line in the source's Lines.
// Quoting follows RFC 4180, except that a quote inside an unquoted field is an ordinary byte.
package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/circa/circa/format"
	"github.com/circa/circa/format/source"
)

// Header says whether a table's first row names its columns.
type Header int

// The choices of Header.
const (
	HeaderAuto Header = iota
	HeaderPresent
	HeaderAbsent
	// HeaderLikely is HeaderAuto for a caller that expects a header in any text, as one is expected in CSV and TSV.
	HeaderLikely
)

// None, as Options.Quote or Options.Comments, says that no character has that role.
const None = "none"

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
	// Possible are more such names, for which the caller has another source. They help to find a header, and promise none.
	Possible []string
	// Quote is the character around a quoted field, or None. If it is empty it is ", unless the first
	// rows of a TSV file show that its writer did not quote.
	Quote string
	// Comments are the bytes that start a comment line, such as "#%", or None. If it is empty, a line that
	// starts with # or % is a comment unless it is below a header or has the shape of a row.
	// A comment just above the rows is still their header if it lists names, as numpy.savetxt writes them.
	Comments string
	// IsValue, unless it is nil, reports whether a word is known to be data, and so is not a column's name.
	IsValue func(word string) bool
	// Ragged lets rows have any number of fields.
	Ragged bool
	// SkipBad counts and skips bad rows, which are otherwise errors.
	SkipBad bool
}

// Table is delimited text that is open at its first data row. An input with no rows has no columns.
type Table struct {
	// Columns are the header's names, trimmed, or "1", "2", … if there is no header.
	// An index column written by pandas or R has the name "".
	Columns []string
	// HasHeader can turn out false in Scan, if the names come again as values. Their row is then read last.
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

	src     *source.Source
	options Options
	earlier func() *Heading
	dialect dialect
	shape   rowShape
	// names is nil unless there is a header that no row could equal.
	names *nameFilter
	// doubtful is the header as the file has it, if nothing but the lack of its names below makes it one.
	doubtful *source.Chunk
	// total is a row of totals that the first rows ended in.
	total []string
	// promisedRows is the count that word2vec's first line gives, or 0.
	promisedRows int64
	Numbers
}

// Open finds the layout of the table in src.
func Open(src *source.Source, options Options) (*Table, error) {
	return OpenAfter(src, options, func() *Heading { return nil })
}

// OpenAfter is Open for one of several files. If it is as wide as an earlier table and starts with a row, it
// continues that table and has its columns. earlier returns nil if there is none.
func OpenAfter(src *source.Source, options Options, earlier func() *Heading) (*Table, error) {
	head, err := peekHead(src)
	if err != nil {
		return nil, err
	}
	t := &Table{src: src, options: options, earlier: earlier}
	// Excel's own way to name the delimiter.
	if line, _, _ := bytes.Cut(head, []byte{'\n'}); len(source.TrimReturn(line)) == 5 && bytes.EqualFold(line[:4], []byte("sep=")) {
		t.options.Delimiter = cmp.Or(t.options.Delimiter, line[4])
		head = t.skip(head, len(line)+1, source.Account{Header: 1})
	}
	head = t.skipWordVectorSizes(head)
	if err := t.options.check(); err != nil {
		return nil, src.Errorf(0, "%w", err)
	}
	if err := t.findLayout(head, t.chooseQuote(head, t.chooseDelimiter(head))); err != nil {
		return nil, err
	}
	t.chooseDecimal()
	t.setTotalAside()
	return t, nil
}

func (o Options) check() error {
	switch d := o.Delimiter; {
	case len(o.Quote) > 1 && o.Quote != None:
		return fmt.Errorf("the quote is one character, or %s", None)
	case d != 0 && d == o.dialect(d).quote || d == '\n' || d == '\r':
		return fmt.Errorf("%q cannot separate fields", d)
	}
	return nil
}

func (o Options) dialect(delimiter byte) dialect {
	d := dialect{delimiter: delimiter, quote: cmp.Or(o.Quote, `"`)[0], marks: cmp.Or(o.Comments, usualMarks)}
	if o.Quote == None {
		d.quote = 0
	}
	if o.Comments == None {
		d.marks = ""
	}
	return d
}

// named returns CSV or TSV if the options or the file's name say that it is one, and otherwise nil.
func (t *Table) named() *format.Format {
	if f := format.ByName(cmp.Or(t.options.Format, t.src.Ext())); f == format.CSV || f == format.TSV {
		return f
	}
	return nil
}

// skip consumes the first n bytes of the head, whose lines are blank unless leftOut counts them.
func (t *Table) skip(head []byte, n int, leftOut source.Account) []byte {
	leftOut.Total = int64(bytes.Count(head[:n], []byte{'\n'}))
	leftOut.Blank = leftOut.Data()
	t.src.Lines.Add(leftOut)
	t.src.Skip(len(t.src.Peek(n)))
	return head[n:]
}

// lineOf returns the number of a record's line, until the head is skipped.
func (t *Table) lineOf(r record) int { return int(t.src.Lines.Total) + 1 + r.line }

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
	t.Notices = append(t.Notices, t.src.Noticef(format, args...))
}
