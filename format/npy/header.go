// Package npy reads and writes NumPy's .npy arrays, and reads matrices from the .npz archives of
// NumPy and SciPy.
//
// It reads header versions 1 to 3, floats of 16, 32 and 64 bits, integers and booleans, in either
// byte order and in C or Fortran order. Elements that float32 holds exactly become float32, and
// the rest float64. Nothing is ever unpickled.
package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/circa/circa/internal/escape"
)

// Magic starts every .npy file.
const Magic = "\x93NUMPY"

// Header describes an array.
type Header struct {
	Shape []int
	// Fortran is set if the first index varies fastest.
	Fortran bool

	element element
}

// ReadHeader consumes the header, leaving r at the first element.
func ReadHeader(r io.Reader) (Header, error) {
	start := make([]byte, len(Magic)+2)
	if err := readFull(r, start); err != nil {
		return Header{}, err
	}
	if string(start[:len(Magic)]) != Magic {
		return Header{}, errors.New("not a NumPy array: it lacks the magic number")
	}
	version := start[len(Magic)]
	if version < 1 || version > 3 {
		return Header{}, fmt.Errorf("the npy header has version %d; versions 1 to 3 are read", version)
	}
	var length [4]byte
	if err := readFull(r, length[:min(2*version, 4)]); err != nil {
		return Header{}, err
	}
	size := binary.LittleEndian.Uint32(length[:])
	if size > maxHeader {
		return Header{}, fmt.Errorf("the npy header claims %d bytes; the limit is %d", size, maxHeader)
	}
	text := make([]byte, size)
	if err := readFull(r, text); err != nil {
		return Header{}, err
	}
	return parseHeader(string(text))
}

func readFull(r io.Reader, into []byte) error {
	_, err := io.ReadFull(r, into)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the npy header is cut short")
	}
	return err
}

var headerField = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`['"](descr|fortran_order|shape)['"]\s*:\s*(\[|['"][^'"]*['"]|True|False|\([^)]*\))`)
})

func parseHeader(text string) (h Header, err error) {
	fields := map[string]string{}
	for _, match := range headerField().FindAllStringSubmatch(text, -1) {
		fields[match[1]] = match[2]
	}
	if len(fields) != 3 {
		return h, fmt.Errorf("the npy header %s lacks descr, fortran_order or shape", escape.Quote(text))
	}
	h.Fortran = fields["fortran_order"] == "True"
	if h.element, err = parseElement(strings.Trim(fields["descr"], `'"`)); err != nil {
		return h, err
	}
	bytes := float64(h.element.size)
	for _, word := range strings.FieldsFunc(fields["shape"], func(r rune) bool { return strings.ContainsRune("(), ", r) }) {
		// Python 2 wrote long integers as 3L.
		side, err := strconv.Atoi(strings.TrimSuffix(word, "L"))
		if bytes *= float64(max(side, 1)); err != nil || side < 0 || bytes > math.MaxInt/2 {
			return h, fmt.Errorf("the npy header has the impossible shape %s", escape.Quote(fields["shape"]))
		}
		h.Shape = append(h.Shape, side)
	}
	return h, nil
}

// Bytes returns the length of the data that follows the header.
func (h Header) Bytes() int { return h.count() * h.element.size }

func (h Header) count() int {
	n := 1
	for _, side := range h.Shape {
		n *= side
	}
	return n
}

// Dims returns the shape as that of a matrix. A vector is one column. Axes of length 1 are left out,
// from the last back, until two remain.
func (h Header) Dims() (rows, cols int, err error) {
	if !h.element.isNumber() {
		return 0, 0, errors.New("the array holds text, not numbers")
	}
	shape := slices.Clone(h.Shape)
	for axis := len(shape) - 1; axis >= 0 && len(shape) > 2; axis-- {
		if shape[axis] == 1 {
			shape = slices.Delete(shape, axis, axis+1)
		}
	}
	switch len(shape) {
	case 1:
		return shape[0], 1, nil
	case 2:
		return shape[0], shape[1], nil
	}
	return 0, 0, fmt.Errorf("the array has shape %v, and a matrix has two axes; if the first counts the points, save a.reshape(len(a), -1)", h.Shape)
}

// CheckLength returns an error unless size is the length of the data that the header describes.
func (h Header) CheckLength(size int) error {
	switch {
	case size < h.Bytes():
		return fmt.Errorf("the file is cut short: an array of shape %v needs %d bytes, and there are %d", h.Shape, h.Bytes(), size)
	case size > h.Bytes():
		return fmt.Errorf("there are bytes after the array of shape %v; a .npy file holds one array", h.Shape)
	}
	return nil
}

// Single reports whether the elements are read as float32.
func (h Header) Single() bool { return h.element.single() }
