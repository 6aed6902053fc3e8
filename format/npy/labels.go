package npy

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/circa/circa/format/source"
	"github.com/circa/circa/internal/escape"
	"github.com/circa/circa/internal/limit"
)

// Labels are the elements of an array with one axis, such as the identifiers beside a matrix, as text with every digit.
type Labels struct {
	Cells []string
	// Text is set if the array holds strings.
	Text bool
}

// ReadLabels returns the array of this name in an archive that [OpenMember] has opened, or nil if there is none.
func ReadLabels(ctx context.Context, src *source.Source, name string) (*Labels, error) {
	content, err := src.Spool()
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(content, content.Size())
	if err != nil {
		return nil, src.Errorf(0, "%w", err)
	}
	at := slices.IndexFunc(archive.File, func(file *zip.File) bool { return file.Name == name+".npy" })
	if at < 0 {
		return nil, nil
	}
	labels, err := labelsOf(ctx, archive.File[at])
	if err != nil {
		return nil, src.Errorf(0, "array %s: %w", escape.Quote(name), err)
	}
	return labels, nil
}

func labelsOf(ctx context.Context, file *zip.File) (*Labels, error) {
	// A byte may become a string, with its header.
	if err := limit.Memory(32*float64(file.UncompressedSize64), "unpacking it"); err != nil {
		return nil, err
	}
	m, err := readMember(ctx, file)
	if err != nil {
		return nil, err
	} else if len(m.Shape) == 0 || m.count() != m.Shape[0] {
		return nil, fmt.Errorf("has the shape %v, and only an array with one axis can label the rows", m.Shape)
	}
	e, data := m.element, m.data
	if e.swapped {
		unit := e.size
		if e.kind == 'U' {
			unit = 4
		}
		data, e.swapped = swapBytes(data, unit), false
	}
	labels := &Labels{Text: !e.isNumber()}
	for cell := range slices.Chunk(data, e.size) {
		labels.Cells = append(labels.Cells, e.spell(cell))
	}
	return labels, nil
}

// spell returns one element as text. NumPy pads strings with zeros.
func (e element) spell(cell []byte) string {
	switch e.kind {
	case 'S':
		return string(bytes.TrimRight(cell, "\x00"))
	case 'U':
		var text []byte
		for letter := range slices.Chunk(cell, 4) {
			text = utf8.AppendRune(text, rune(binary.NativeEndian.Uint32(letter)))
		}
		return string(bytes.TrimRight(text, "\x00"))
	case 'b':
		return strconv.FormatBool(cell[0] != 0)
	case 'i':
		return strconv.FormatInt(values[int64](e, cell)[0], 10)
	case 'u':
		return strconv.FormatUint(values[uint64](e, cell)[0], 10)
	}
	return strconv.FormatFloat(values[float64](e, cell)[0], 'f', -1, 8*max(e.size, 4))
}
