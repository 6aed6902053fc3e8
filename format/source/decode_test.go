package source

import (
	"archive/tar"
	"bytes"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

// Two members that bzip2 wrote: of nothing, and of "a\nb\n".
const bzip2Members = "BZh9\x17rE8P\x90\x00\x00\x00\x00" +
	"\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x3c\x85\x41\x12\x00\x00\x01\x41\x00\x00\x10\x30\x00\x20\x00\x30\xcc\x0c\x7a\x82\x71\x77\x24\x53\x85\x09\x03\xc8\x54\x11\x20"

// longWindow is a zstd frame that declares a window of 2 GiB, with "a\nb\n" as a raw block.
const longWindow = "\x28\xb5\x2f\xfd\x00\xa8\x21\x00\x00a\nb\n"

func TestCompressedAsToolsWriteIt(t *testing.T) {
	const text = "a\nb\n"
	once, zeros := compressed(t, text), make([]byte, 700)
	for name, data := range map[string][]byte{
		"gzip inside gzip":     compressed(t, string(once["gzip"]))["gzip"],
		"zstd inside gzip":     compressed(t, string(once["zstd"]))["gzip"],
		"gzip padded":          slices.Concat(once["gzip"], zeros),
		"gzip members":         slices.Concat(compressed(t, "")["gzip"], compressed(t, "a\n")["gzip"], zeros, compressed(t, "b\n")["gzip"]),
		"a skippable frame":    slices.Concat([]byte("\x51\x2a\x4d\x18\x02\x00\x00\x00xy"), once["zstd"]),
		"an empty bzip2 first": []byte(bzip2Members),
	} {
		if got, _, err := readText(bytes.NewReader(data)); got != text || err != nil {
			t.Errorf("%s: read %q, %v", name, got, err)
		}
	}
	if _, _, err := readText(bytes.NewReader(slices.Concat(once["gzip"], []byte("and some more text\n")))); err == nil {
		t.Error("text after a gzip member was lost")
	}
}

func TestALongZstdWindowIsReadIfItFits(t *testing.T) {
	if got, _, err := readText(strings.NewReader(longWindow)); got != "a\nb\n" && (err == nil || !strings.Contains(err.Error(), "--long=31")) {
		t.Errorf("read %q, %v", got, err)
	}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(500e6))
	if _, _, err := readText(strings.NewReader(longWindow)); err == nil || !strings.Contains(err.Error(), "zstd -dc --long=31") {
		t.Errorf("with little memory: %v", err)
	}
}

func TestBytesThatAreNotTextAreNotLines(t *testing.T) {
	var archive bytes.Buffer
	w, lines := tar.NewWriter(&archive), strings.Repeat("a line\n", 90000)
	if err := w.WriteHeader(&tar.Header{Name: "a.txt", Size: int64(len(lines))}); err != nil {
		t.Fatal(err)
	}
	archive.WriteString(lines)
	const noise = "\x00\x00\x10\x04\x00\x00\x15\x00"
	for content, want := range map[string]string{
		archive.String():                "it is a tar archive",
		"ARROW1" + noise:                "it is Arrow or Feather",
		"ORC" + noise:                   "it is ORC",
		"\x89HDF\r\n\x1a\n" + noise:     "it is HDF5",
		"\xfd7zXZ\x00" + noise:          "it is xz-compressed",
		"unheard of" + noise:            "it is binary",
		"a\x00b\x00\n\x00":              "UTF-16",
		"./a\x00./b\x00":                "it is binary",
		lines + noise + noise + "\nb\n": "line 90001: is not text",
	} {
		for _, data := range [][]byte{[]byte(content), compressed(t, content)["gzip"]} {
			if _, _, err := readText(bytes.NewReader(data)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%.20q: got %v, want %q", content, err, want)
			}
		}
		s, err := New(t.Context(), "in", strings.NewReader(content))
		if err != nil {
			t.Fatal(err)
		}
		s.AnyBytes = true
		if got, _, err := scanAll(s); err != nil || !strings.HasPrefix(got, content) {
			t.Errorf("%.20q, forced: %d bytes, %v", content, len(got), err)
		}
	}
}
