// Package source opens the bytes that every reader starts from: a file or a pipe, compressed or
// not. It tells their format, cuts text into chunks of whole lines for parallel work, accounts for
// every line, and maps binary data into memory.
package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/circa/circa/format"
	"github.com/circa/circa/internal/limit"
	"github.com/circa/circa/option"
	"github.com/circa/circa/progress"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Source is one input, decompressed. Reading it reports progress to the context that it was
// opened with, and fails with that context's error once it is cancelled.
type Source struct {
	// Name is how messages refer to the input.
	Name string
	// Live makes readers pass on lines as they arrive and not wait for a full chunk.
	// Chunk edges then depend on timing.
	Live bool
	// AnyBytes lets bytes that are not text be read as lines.
	AnyBytes bool
	// WholeLines says that the reader could take such bytes, so that the error for them tells how.
	WholeLines bool
	// SectionEnd, unless it is nil, returns the offset of a line that starts a new section among whole lines, or −1.
	// Chunks then end before that line, as they do at the end of the input, and leave the rest to be read.
	SectionEnd func(lines []byte) int
	// Lines accounts for the text of the latest pass. It is not to be read while a scan runs.
	Lines Account

	ctx     context.Context
	r       io.Reader
	peeked  []byte
	readErr error
	text    bool
	records bool // set if each line was made from a record of a JSON array
	regular bool
	plain   *os.File // set while the content is all of one uncompressed file
	size    int64
	closers []func() error
}

// Open opens a file, or standard input if path is Stdin.
func Open(ctx context.Context, path string) (*Source, error) {
	if path == Stdin {
		return New(ctx, "standard input", os.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, named(path, err)
	}
	s, err := New(ctx, path, file)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	s.closers = append([]func() error{file.Close}, s.closers...)
	return s, nil
}

// New reads from r, which it does not close. The name's extension gives the format.
func New(ctx context.Context, name string, r io.Reader) (*Source, error) {
	s := &Source{Name: name, ctx: ctx}
	if file, ok := r.(*os.File); ok {
		info, err := file.Stat()
		if err != nil {
			return nil, named(name, err)
		}
		if info.IsDir() {
			return nil, &Error{Name: name, Err: errors.New("is a directory; name the files in it")}
		}
		if s.regular = info.Mode().IsRegular(); !s.regular {
			r = &interruptible{ctx: ctx, r: file}
		} else if offset, err := file.Seek(0, io.SeekCurrent); err == nil && offset == 0 {
			s.plain, s.size = file, info.Size()
		}
	}
	w := &watched{ctx: ctx, r: r, stage: s.stage(), total: s.size}
	if s.r = w; s.plain != nil {
		w.file = s.plain
	}
	if err := s.decompress(); err != nil {
		return nil, named(name, err)
	}
	return s, nil
}

func (s *Source) stage() string { return "reading " + filepath.Base(s.Name) }

// Ext is format.Ext: "csv" for data.CSV.gz.
func Ext(path string) string { return format.Ext(path) }

// Ext returns the extension of the source's name.
func (s *Source) Ext() string { return Ext(s.Name) }

// IsPipe reports whether the input is anything but a regular file, so cannot be opened again.
func (s *Source) IsPipe() bool { return !s.regular }

// Size returns the length of the content, which is known only for an uncompressed file.
func (s *Source) Size() (size int64, known bool) { return s.size, s.plain != nil }

// Read returns io.EOF, the context's error, or an *Error.
func (s *Source) Read(p []byte) (int, error) {
	if len(s.peeked) > 0 {
		n := copy(p, s.peeked)
		s.peeked = s.peeked[n:]
		return n, nil
	}
	if s.readErr != nil {
		return 0, s.readErr
	}
	n, err := s.r.Read(p)
	s.readErr = named(s.Name, err)
	return n, s.readErr
}

// Peek returns the next n bytes without consuming them, or fewer if the input ends or fails
// first. A later Read reports the failure.
func (s *Source) Peek(n int) []byte {
	head, _ := s.PeekUntil(func(head []byte) bool { return len(head) >= n })
	return head[:min(n, len(head))]
}

// PeekUntil looks ahead until enough accepts the bytes so far, and may return more than that.
// If the input ends or fails first, err is io.EOF or the failure.
func (s *Source) PeekUntil(enough func(head []byte) bool) (head []byte, err error) {
	for !enough(s.peeked) {
		if s.readErr != nil {
			return s.peeked, s.readErr
		}
		if len(s.peeked) == cap(s.peeked) {
			if s.peeked, err = limit.Grow(s.peeked, max(len(s.peeked), 4096), 0, "reading so long a line"); err != nil {
				s.readErr = named(s.Name, err)
				continue
			}
		}
		n, err := s.r.Read(s.peeked[len(s.peeked):cap(s.peeked)])
		s.peeked, s.readErr = s.peeked[:len(s.peeked)+n], named(s.Name, err)
	}
	return s.peeked, nil
}

// Skip consumes n bytes that were peeked.
func (s *Source) Skip(n int) { s.peeked = s.peeked[n:] }

// Close releases the file, the decompressor and any mapping or temporary copy.
func (s *Source) Close() error {
	var errs []error
	for _, release := range slices.Backward(s.closers) {
		errs = append(errs, release())
	}
	s.closers = nil
	return errors.Join(errs...)
}

// detach hands over the unread content, for a filter whose output will take its place.
func (s *Source) detach() io.Reader {
	rest := &Source{Name: s.Name, r: s.r, peeked: s.peeked, readErr: s.readErr}
	s.r, s.peeked, s.readErr = nil, nil, nil
	return rest
}

// Error is a fault in an input.
type Error struct {
	Name string
	// Line counts from 1. It is 0 where no line is at fault.
	Line int
	// Record is set if Line counts the records of a JSON array.
	Record bool
	Err    error
}

func (e *Error) Error() string {
	switch {
	case e.Line == 0:
		return fmt.Sprintf("%s: %v", e.Name, e.Err)
	case e.Record:
		return fmt.Sprintf("%s, record %d: %v", e.Name, e.Line, e.Err)
	}
	return fmt.Sprintf("%s, line %d: %v", e.Name, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// Errorf returns an *Error for a line of this input, or for the whole of it if line is 0.
// It wraps an *option.Error if the message names an option.
func (s *Source) Errorf(line int, format string, args ...any) error {
	return &Error{Name: s.Name, Line: line, Record: s.records, Err: option.Errorf(format, args...)}
}

// Noticef returns a notice about this input.
func (s *Source) Noticef(format string, args ...any) string {
	return s.Name + ": " + fmt.Sprintf(format, args...)
}

func named(name string, err error) error {
	if err == nil || errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) {
		return err
	}
	if _, ok := errors.AsType[*Error](err); ok {
		return err
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		// Not wrapped: callers of io.ReadFull take that error for the end of the input.
		err = errors.New("the compressed data is cut short")
	}
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		err = errors.New("its zstd window does not fit in the memory that this process may use; pipe it through zstd -dc --long=31")
	}
	return &Error{Name: name, Err: err}
}

type watched struct {
	ctx context.Context
	r   io.Reader
	// file has the same bytes as r, if they can be read at any offset.
	file        io.ReaderAt
	stage       string
	done, total int64
}

func (w *watched) Read(p []byte) (int, error) {
	if err := progress.Report(w.ctx, w.stage, w.done, w.total); err != nil {
		return 0, err
	}
	n, err := w.r.Read(p)
	w.done += int64(n)
	return n, err
}
