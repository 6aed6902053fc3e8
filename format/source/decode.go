package source

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var compressionSuffixes = []string{".gz", ".gzip", ".zst", ".zstd", ".bz2"}

// startsWith waits for no more bytes than it needs, so that a slow pipe is not held up.
func (s *Source) startsWith(magic string) bool {
	head, _ := s.PeekUntil(func(head []byte) bool {
		return len(head) >= len(magic) || string(head) != magic[:len(head)]
	})
	return bytes.HasPrefix(head, []byte(magic))
}

func (s *Source) decompress() (err error) {
	compressed := func() io.Reader {
		s.plain, s.size = nil, 0
		return bufio.NewReaderSize(s.detach(), chunkSize)
	}
	switch {
	case s.startsWith("\x1f\x8b"):
		s.r, err = gzip.NewReader(compressed())
	case s.startsWith("\x28\xb5\x2f\xfd"), s.startsWith("\x50\x2a\x4d\x18"):
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(compressed()); err == nil {
			s.r, s.closers = decoder, append(s.closers, decoder.IOReadCloser().Close)
		}
	case s.startsWith("BZh") && bytes.HasSuffix(s.Peek(10), []byte("1AY&SY")):
		s.r = bzip2.NewReader(compressed())
	}
	return err
}

// Read as text, these would give an answer about noise.
var binaryFormats = []struct{ magic, what string }{
	{"\xfd7zXZ\x00", "xz-compressed; pipe it through xz -dc"},
	{"\x04\x22\x4d\x18", "lz4-compressed; pipe it through lz4 -dc"},
	{"7z\xbc\xaf\x27\x1c", "a 7z archive; unpack it"},
	{"PK\x03\x04", "a zip archive or a workbook; unpack it, or save the sheet as CSV"},
	{"\xd0\xcf\x11\xe0", "an Excel workbook; save the sheet as CSV"},
	{"PAR1\x15", "Parquet; name it .parquet or give that format"},
	{"\x93NUMPY", "a NumPy array"},
	{"\x89PNG", "a PNG image"},
	{"\xff\xd8\xff", "a JPEG image"},
	{"\x89CIRCA", "a saved summary or model; name it .circa"},
}

// lineEndSample is how far to look for a line feed before deciding that lines end in a bare CR.
const lineEndSample = 1 << 20

// AsText makes the rest of the input read as text: no byte-order mark, UTF-16 turned into UTF-8,
// and a line feed in every line end. Other bytes stay as they are. A second call does nothing.
func (s *Source) AsText() error {
	if s.text {
		return nil
	}
	s.text = true
	for _, format := range binaryFormats {
		if s.startsWith(format.magic) {
			return s.Errorf(0, "is not text: it is %s", format.what)
		}
	}
	// The decoder costs a copy of the input, and no byte-order mark starts lower.
	if head := s.Peek(1); len(head) == 1 && head[0] >= 0xef {
		s.r = transform.NewReader(bufio.NewReaderSize(s.detach(), chunkSize), unicode.BOMOverride(transform.Nop))
	}
	head, err := s.PeekUntil(func(head []byte) bool {
		return len(head) >= lineEndSample || bytes.IndexByte(head, '\n') >= 0
	})
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	head = head[:min(len(head), lineEndSample)]
	if bytes.IndexByte(head, '\n') < 0 && bytes.IndexByte(head, '\r') >= 0 {
		s.r = carriageReturns{s.detach()}
	}
	return nil
}

type carriageReturns struct{ r io.Reader }

func (c carriageReturns) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	for i, b := range p[:n] {
		if b == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}
