package table

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"

	"github.com/circa/circa/format/source"
)

// Blanks, as a delimiter, stands for any run of spaces and tabs.
const Blanks = ' '

// dialect says how text divides into records and fields. All data given to it ends in a line feed.
type dialect struct {
	delimiter byte
	comments  string
}

// splitter holds the fields of one record.
type splitter struct {
	dialect
	fields    [][]byte
	unescaped []byte
	// breaks counts the line ends inside quoted fields.
	breaks int
	// badQuote is set by a field that opens a quote and does not close it at its end.
	badQuote bool
}

func (d dialect) isComment(line []byte) bool {
	return d.comments != "" && strings.IndexByte(d.comments, line[skipBlanks(line, 0)]) >= 0
}

func skipBlanks(data []byte, i int) int {
	for data[i] == ' ' || data[i] == '\t' {
		i++
	}
	return i
}

// split reads the first record of data and returns its length, line end included.
func (s *splitter) split(data []byte) int {
	s.breaks, s.badQuote, s.unescaped = 0, false, s.unescaped[:0]
	if s.delimiter == Blanks {
		return s.splitBlanks(data)
	}
	if n := s.splitUnquoted(data); n > 0 {
		return n
	}
	return s.splitQuoted(data)
}

const (
	eachByte = 0x0101010101010101
	lowBits  = 0x7f * eachByte
)

// differing sets the top bit of each byte of word that is not the byte repeated in pattern.
func differing(word, pattern uint64) uint64 {
	x := word ^ pattern
	return (x&lowBits + lowBits) | x
}

// splitUnquoted looks at eight bytes at a time. It gives up, returning 0, at a quote or near the end of data.
func (s *splitter) splitUnquoted(data []byte) int {
	fields, start, delimiters := s.fields[:0], 0, uint64(s.delimiter)*eachByte
	for i := 0; i+8 <= len(data); i += 8 {
		word := binary.LittleEndian.Uint64(data[i:])
		marks := ^(differing(word, delimiters)&differing(word, '\n'*eachByte)&differing(word, '"'*eachByte) | lowBits)
		for ; marks != 0; marks &= marks - 1 {
			at := i + bits.TrailingZeros64(marks)/8
			switch data[at] {
			case '"':
				return 0
			case '\n':
				fields = append(fields, source.TrimReturn(data[start:at]))
				s.fields = fields
				return at + 1
			}
			fields, start = append(fields, data[start:at]), at+1
		}
	}
	return 0
}

func (s *splitter) splitQuoted(data []byte) int {
	s.fields = s.fields[:0]
	for start := 0; ; {
		end := start
		for data[end] == ' ' {
			end++
		}
		quoted := false
		if data[end] == '"' {
			closing, after, state := s.closeQuote(data, end)
			if quoted = state == quoteClosed; quoted {
				s.fields, end = append(s.fields, s.unquote(data[end+1:closing])), after
			} else if s.delimiter != '\t' { // Many writers of TSV know nothing of quoting.
				s.badQuote = true
			}
		}
		if !quoted {
			for data[end] != s.delimiter && data[end] != '\n' {
				end++
			}
			if field := data[start:end]; data[end] == '\n' {
				s.fields = append(s.fields, source.TrimReturn(field))
			} else {
				s.fields = append(s.fields, field)
			}
		}
		if data[end] == '\n' {
			return end + 1
		}
		start = end + 1
	}
}

// splitBlanks allows quotes, as R writes them, but no line break inside them.
func (s *splitter) splitBlanks(data []byte) int {
	fields := s.fields[:0]
	for i := 0; ; {
		for isBlank(data[i]) {
			i++
		}
		if data[i] == '\n' {
			s.fields = fields
			return i + 1
		}
		if data[i] == '"' {
			if closing := closingInLine(data, i); closing > 0 {
				fields, i = append(fields, s.unquote(data[i+1:closing])), closing+1
				continue
			}
		}
		start := i
		for data[i] > ' ' || (data[i] != '\n' && !isBlank(data[i])) {
			i++
		}
		fields = append(fields, data[start:i])
	}
}

func isBlank(b byte) bool { return b == ' ' || b == '\t' || b == '\r' }

// closingInLine returns the position of the quote that ends the field opened at open, or 0.
func closingInLine(data []byte, open int) int {
	for i := open + 1; data[i] != '\n'; i++ {
		switch {
		case data[i] != '"':
		case data[i+1] == '"':
			i++
		case data[i+1] == '\n' || isBlank(data[i+1]):
			return i
		default:
			return 0
		}
	}
	return 0
}

func (s *splitter) unquote(inner []byte) []byte {
	if bytes.IndexByte(inner, '"') < 0 && bytes.IndexByte(inner, '\n') < 0 {
		return inner
	}
	start := len(s.unescaped)
	for i := 0; i < len(inner); i++ {
		if inner[i] == '"' || (inner[i] == '\r' && i+1 < len(inner) && inner[i+1] == '\n') {
			i++
		}
		if inner[i] == '\n' {
			s.breaks++
		}
		s.unescaped = append(s.unescaped, inner[i])
	}
	return s.unescaped[start:]
}

type quoteState int

const (
	quoteClosed quoteState = iota
	quoteMalformed
	quoteOpen
)

// closeQuote finds the end of the quoted field that opens at open: its closing quote, and the
// delimiter or line feed after that.
func (d dialect) closeQuote(data []byte, open int) (closing, after int, state quoteState) {
	for closing = open + 1; ; closing += 2 {
		next := bytes.IndexByte(data[closing:], '"')
		if next < 0 {
			return 0, 0, quoteOpen
		}
		if closing += next; data[closing+1] != '"' {
			break
		}
	}
	for after = closing + 1; data[after] == ' ' || data[after] == '\r'; {
		after++
	}
	if data[after] != d.delimiter && data[after] != '\n' {
		return 0, 0, quoteMalformed
	}
	return closing, after, quoteClosed
}

// whole returns the length of the whole records that data starts with: all of it, unless it ends
// inside a quoted field. It visits only the quotes, and reads them as split does.
func (d dialect) whole(data []byte) int {
	if d.delimiter == Blanks {
		return len(data)
	}
	record := 0
	for i := 0; ; {
		next := bytes.IndexByte(data[i:], '"')
		if next < 0 {
			return len(data)
		}
		open := i + next
		if lineEnd := bytes.LastIndexByte(data[i:open], '\n'); lineEnd >= 0 {
			record = i + lineEnd + 1
		}
		i = open + 1
		before := bytes.TrimRight(data[record:open], " ")
		if (len(before) > 0 && before[len(before)-1] != d.delimiter) || d.isComment(data[record:]) {
			continue
		}
		switch _, after, state := d.closeQuote(data, open); state {
		case quoteOpen:
			return record
		case quoteClosed:
			i = after
		case quoteMalformed:
		}
	}
}
