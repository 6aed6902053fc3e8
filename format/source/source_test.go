package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/circa/circa/progress"
)

func scanAll(s *Source) (text string, edges []int, err error) {
	var all strings.Builder
	err = Scan(s.Chunks(), func() *Chunk { return new(Chunk) },
		func(slot *Chunk, chunk Chunk) error { *slot = chunk; return nil },
		func(chunk *Chunk) error {
			if want := strings.Count(all.String(), "\n") + 1; chunk.Line != want {
				return fmt.Errorf("a chunk starts on line %d and says %d", want, chunk.Line)
			}
			all.Write(chunk.Data)
			edges = append(edges, all.Len())
			return nil
		})
	return all.String(), edges, err
}

func readText(r io.Reader) (string, []int, error) {
	s, err := New(context.Background(), "in", r)
	if err != nil {
		return "", nil, err
	}
	defer s.Close()
	return scanAll(s)
}

func compressed(t *testing.T, text string) map[string][]byte {
	var gz, zs bytes.Buffer
	z, _ := zstd.NewWriter(&zs)
	for _, w := range []io.WriteCloser{gzip.NewWriter(&gz), z} {
		if _, err := io.WriteString(w, text); errors.Join(err, w.Close()) != nil {
			t.Fatal(err)
		}
	}
	return map[string][]byte{"gzip": gz.Bytes(), "zstd": zs.Bytes()}
}

func TestChunksDependOnTheTextAlone(t *testing.T) {
	text := strings.Repeat("some line\n", 60000) + strings.Repeat("x", 3*chunkSize) + "\nlast"
	_, want, _ := readText(strings.NewReader(text))
	inputs := compressed(t, text)
	inputs["plain"], inputs["marked"] = []byte(text), []byte("\ufeff"+text)
	for name, data := range inputs {
		got, edges, err := readText(iotest.HalfReader(bytes.NewReader(data)))
		if err != nil || got != text+"\n" || len(edges) < 3 || fmt.Sprint(edges) != fmt.Sprint(want) {
			t.Errorf("%s: %d bytes cut at %v (%v), want %v", name, len(got), edges, err, want)
		}
	}
}

func TestEveryTruncationOfAnArchiveFails(t *testing.T) {
	for name, data := range compressed(t, strings.Repeat("a line\nanother\n", 50)) {
		for size := 4; size < len(data); size++ {
			if _, _, err := readText(bytes.NewReader(data[:size])); err == nil || !strings.HasPrefix(err.Error(), "in: ") {
				t.Errorf("%s cut to %d of %d bytes: %v", name, size, len(data), err)
			}
		}
	}
}

func TestCancellingAPipeKeepsTheLinesRead(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	defer w.Close()
	const text = "a\nb\nunfinished"
	if _, err := w.WriteString(text); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	s, err := New(progress.With(ctx, func(e progress.Event) {
		if e.Done == int64(len(text)) {
			go cancel()
		}
	}), "pipe", r)
	if err != nil {
		t.Fatal(err)
	}
	if got, _, err := scanAll(s); got != "a\nb\n" || !errors.Is(err, context.Canceled) {
		t.Errorf("read %q, %v", got, err)
	}
}

func TestSpoolingGivesASecondPassAndLeavesNoFile(t *testing.T) {
	temporary := t.TempDir()
	path := filepath.Join(t.TempDir(), "in.CSV.gz")
	if err := os.WriteFile(path, compressed(t, "\ufeffa\nb\n")["gzip"], 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", temporary)
	s, err := Open(context.Background(), path)
	if err != nil {
		t.Fatal(err)
	}
	s.Peek(2)
	if data, err := s.Map(); string(data) != "\ufeffa\nb\n" || err != nil || s.Ext() != "csv" {
		t.Errorf("mapped %q, %v, as %q", data, err, s.Ext())
	}
	for range 2 {
		if got, _, err := scanAll(s); got != "a\nb\n" || errors.Join(err, s.Rewind()) != nil {
			t.Errorf("read %q, %v", got, err)
		}
	}
	if err := s.Close(); err != nil {
		t.Error(err)
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left %v behind", left)
	}
}
