package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/circa/circa/format"
)

// start returns the first bytes. Of a live input it waits for one line only.
func (s *Source) start() []byte {
	head, _ := s.PeekUntil(func(head []byte) bool {
		return len(head) >= startBytes || (s.Live && bytes.IndexByte(head, '\n') >= 0)
	})
	return head[:min(len(head), startBytes)]
}

// AsText makes the rest of the input read as text: no byte-order mark, UTF-16 turned into UTF-8,
// and a line feed in every line end. Other bytes stay as they are. It refuses bytes that are not
// text, unless AnyBytes is set. A second call does nothing.
func (s *Source) AsText() error {
	if s.text {
		return nil
	}
	s.text, s.Lines = true, Account{}
	if f := format.ByMagic(s.start()); f != nil && !s.AnyBytes {
		return s.Errorf(0, "is not text: it is %s", describe(f))
	}
	// The decoder costs a copy of the input, and no byte-order mark starts lower.
	if head := s.Peek(1); len(head) == 1 && head[0] >= 0xef {
		s.r = transform.NewReader(bufio.NewReaderSize(s.detach(), chunkSize), unicode.BOMOverride(transform.Nop))
	}
	if err := s.checkText(Chunk{Data: s.start()}); err != nil {
		return err
	}
	if s.endsLinesInReturns() {
		s.r = &carriageReturns{r: s.detach()}
	}
	return nil
}

// ErrNotText is the error for bytes that are not text, and of no format that the registry knows.
var ErrNotText = errors.New("is not text: it is binary, or UTF-16 without a byte-order mark")

func (s *Source) checkText(chunk Chunk) error {
	at := format.BinaryAt(chunk.Data)
	// A log that is cut while it is written gains a run of NULs. Below a live input's first line, that is only a torn line.
	if at < 0 || s.AnyBytes || (s.Live && (chunk.Line > 1 || countLines(chunk.Data[:at]) > 0)) {
		return nil
	}
	advice := ""
	if s.WholeLines {
		advice = `; Options{Format: "lines"} takes any bytes as keys`
	}
	return s.Errorf(chunk.Line+Chunk{Data: chunk.Data[:at]}.Lines(), "%w%s", ErrNotText, advice)
}

// endsLinesInReturns reports whether the first line ends in a bare CR, and at least half of them all do.
// An editor or a cell's own line break often leaves a few line feeds in such a file.
func (s *Source) endsLinesInReturns() bool {
	head, _ := s.PeekUntil(func(head []byte) bool { return len(head) >= lineEndSample || bytes.IndexByte(head, '\n') >= 0 })
	first, _, ended := bytes.Cut(head[:min(len(head), lineEndSample)], []byte{'\n'})
	if ended {
		first = TrimReturn(first)
	}
	if bytes.IndexByte(first, '\r') < 0 {
		return false
	}
	if !s.Live {
		head = s.Peek(lineEndSample)
	}
	return bytes.Count(head, []byte("\r"))-bytes.Count(head, []byte("\r\n")) >= bytes.Count(head, []byte("\n"))
}

// carriageReturns turns each CR or CRLF into a line feed.
type carriageReturns struct {
	r           io.Reader
	afterReturn bool
}

func (c *carriageReturns) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	out := p[:0]
	for _, b := range p[:n] {
		if b == '\r' {
			out = append(out, '\n')
		} else if b != '\n' || !c.afterReturn {
			out = append(out, b)
		}
		c.afterReturn = b == '\r'
	}
	return len(out), err
}

// TrimReturn removes what is left of a CRLF from a line that was cut at its line feed.
// Python's csv module on Windows often writes two CRs.
func TrimReturn(line []byte) []byte {
	for len(line) > 0 && line[len(line)-1] == '\r' {
		line = line[:len(line)-1]
	}
	return line
}

// IsBlank reports whether a byte is a space, a tab or a CR.
func IsBlank(b byte) bool { return b <= ' ' && (b == ' ' || b == '\t' || b == '\r') }

// SkipBlanks returns the offset of the first byte from i on that is not blank, or the length of text.
func SkipBlanks(text []byte, i int) int {
	for i < len(text) && IsBlank(text[i]) {
		i++
	}
	return i
}

// CutWord returns the first run of bytes that are not blank, and what follows it.
// It takes half the time of bytes.FieldsSeq, which knows Unicode.
func CutWord(text []byte) (word, rest []byte) {
	start := SkipBlanks(text, 0)
	end := start
	for end < len(text) && !IsBlank(text[end]) {
		end++
	}
	return text[start:end], text[end:]
}
