// Package format is the registry of the file formats that circa knows: those that it reads, and those
// that it refuses by name. The packages below it read each family of data: keys, matrices, graphs and images.
package format

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Format is one way to lay data out in a file.
type Format struct {
	// Names are what an option may call it, the usual one first.
	Names []string
	// What names it in a message, after "is".
	What       string
	Extensions []string
	// Magic lists the bytes that a binary file has at Offset.
	Magic  []string
	Offset int
	// Advice says how to make a file readable, if its format is not.
	Advice string

	// start matches the first lines of a text format.
	start func() *regexp.Regexp
	// binaryStart matches the text that a binary format with no magic starts with.
	binaryStart func() *regexp.Regexp
	// guessed is set if start matches what such lines look like, and not a banner that only they have.
	guessed bool
	// isTable is set if the format is delimited text below comments.
	isTable bool
}

// IsTable reports whether a reader that does not know the format can take it for a table.
func (f *Format) IsTable() bool { return f.isTable }

func startsLike(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func find(matches func(*Format) bool) *Format {
	if i := slices.IndexFunc(registry, matches); i >= 0 {
		return registry[i]
	}
	return nil
}

// ByName returns the format with this name or extension, in any letter case, or nil.
func ByName(name string) *Format {
	name = strings.ToLower(name)
	return find(func(f *Format) bool { return slices.Contains(f.Names, name) || slices.Contains(f.Extensions, name) })
}

// ByPath returns the format that a path's extension names, or nil.
func ByPath(path string) *Format {
	ext := Ext(path)
	return find(func(f *Format) bool { return slices.Contains(f.Extensions, ext) })
}

// ByMagic returns the binary format of a file that starts with head, or nil.
func ByMagic(head []byte) *Format {
	return find(func(f *Format) bool {
		if f.binaryStart != nil {
			return BinaryAt(head) >= 0 && f.binaryStart().Match(head)
		}
		return slices.ContainsFunc(f.Magic, func(magic string) bool {
			// A line of text may well start with "ORC".
			return bytes.HasPrefix(head[min(f.Offset, len(head)):], []byte(magic)) &&
				(strings.ContainsFunc(magic, func(r rune) bool { return r < ' ' || r > '~' }) || BinaryAt(head) >= 0)
		})
	})
}

// ByText returns the format of text that starts with head, or nil if nothing there tells.
// named is the format that the file's name gives, or nil. A likeness does not overrule CSV or TSV.
func ByText(head []byte, named *Format) *Format {
	return find(func(f *Format) bool {
		return f.start != nil && (!f.guessed || (named != CSV && named != TSV)) && f.start().Match(head)
	})
}

// Ext returns a path's extension in lower case and without the dot, less what compression, log rotation
// or a backup has added: "csv" for data.CSV.gz, data.csv.2.gz and data.csv-20260301.
func Ext(path string) string {
	parts := strings.Split(strings.ToLower(filepath.Base(path)), ".")[1:]
	for _, part := range slices.Backward(parts) {
		if at := strings.IndexAny(part, "-_~"); at >= 0 && isSerial(part[at:]) {
			part = part[:at]
		}
		compressed := slices.ContainsFunc(Codecs, func(f *Format) bool { return slices.Contains(f.Extensions, part) })
		if !compressed && !isSerial(part) && part != "bak" && part != "old" {
			return part
		}
	}
	return ""
}

// isSerial reports whether text is a count or a time, such as 2 or 2026-03-01t12.
func isSerial(text string) bool {
	return strings.Trim(text, "0123456789-_~:tz") == "" && strings.IndexAny(text, "tz") != 0
}

// Opener is how one family of data is read from a format.
type Opener[Open any] struct {
	// Name is what the family calls the format.
	Name   string
	Format *Format
	Open   Open
}

// Family lists the formats that one kind of data is read from.
type Family[Open any] []Opener[Open]

// Names returns the name of each format.
func (f Family[Open]) Names() []string {
	names := make([]string, len(f))
	for i, opener := range f {
		names[i] = opener.Name
	}
	return names
}

// Opener returns the family's way to read a format, if it has one.
func (f Family[Open]) Opener(format *Format) (Opener[Open], bool) {
	if i := slices.IndexFunc(f, func(opener Opener[Open]) bool { return opener.Format == format }); i >= 0 {
		return f[i], true
	}
	return Opener[Open]{}, false
}
