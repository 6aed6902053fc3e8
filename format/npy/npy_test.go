package npy_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/circa/circa/format/npy"
	"github.com/circa/circa/format/source"
	"github.com/circa/circa/internal/testenv"
	"github.com/circa/circa/matrix"
)

// file builds an array by NumPy's specification, without padding, so that its data is often misaligned.
func file[T any](version byte, descr, fortran, shape string, elements []T) []byte {
	header := fmt.Sprintf("{'descr': %s, 'fortran_order': %s, 'shape': %s, }\n", descr, fortran, shape)
	out := binary.LittleEndian.AppendUint32(append([]byte(npy.Magic), version, 0), uint32(len(header)))
	if version == 1 {
		out = out[:len(out)-2]
	}
	var order binary.ByteOrder = binary.LittleEndian
	if strings.Contains(descr, ">") {
		order = binary.BigEndian
	}
	out, _ = binary.Append(append(out, header...), order, elements)
	return out
}

func plain[T any](descr, shape string, elements ...T) []byte {
	return file(1, "'"+descr+"'", "False", shape, elements)
}

func cells(data []byte) string {
	array, err := npy.Parse(data)
	if err != nil {
		return err.Error()
	}
	rows, _ := array.Dims()
	return describe(array.RowRange(0, rows))
}

func describe(m matrix.Matrix, err error) string {
	if err != nil {
		return err.Error()
	}
	d := matrix.AsDense(m)
	return fmt.Sprint(slices.Collect(slices.Chunk(d.Data, max(d.Cols, 1))))
}

func TestEveryCommonForm(t *testing.T) {
	for _, c := range []struct {
		file []byte
		want string
	}{
		{plain[uint16]("<f2", "(1, 5)", 0x3c00, 0xc100, 0x0001, 0x7bff, 0xfc00), fmt.Sprint([][]float64{{1, -2.5, 0x1p-24, 65504, math.Inf(-1)}})},
		{plain[float32](">f4", "(2,)", 1.5, -2), "[[1.5] [-2]]"},
		{plain(">f8", "(1, 2)", 0.1, 1e300), "[[0.1 1e+300]]"},
		{plain[int8]("|i1", "(1, 2)", -128, 127), "[[-128 127]]"},
		{plain[int16](">i2", "(1, 2)", -300, 5), "[[-300 5]]"},
		{plain[int32]("<i4", "(1, 2)", -1, 1<<24+1), "[[-1 1.6777217e+07]]"},
		{plain[int64]("<i8", "(1, 1)", -1<<40), "[[-1.099511627776e+12]]"},
		{plain[uint8]("|u1", "(1, 1)", 255), "[[255]]"},
		{plain[uint16]("<u2", "(1, 1)", 65535), "[[65535]]"},
		{plain[uint32](">u4", "(1, 1)", 1<<32-1), "[[4.294967295e+09]]"},
		{plain[uint64]("<u8", "(1, 1)", 1<<63), "[[9.223372036854776e+18]]"},
		{plain("|b1", "(1, 2)", true, false), "[[1 0]]"},
		{plain[float32]("<f4", "(3L, 2L)", 1, 2, 3, 4, 5, 6), "[[1 2] [3 4] [5 6]]"},
		{file(2, "'<f8'", "True", "(2, 3)", []float64{1, 4, 2, 5, 3, 6}), "[[1 2 3] [4 5 6]]"},
		{file(3, `">i2"`, "True", "(3,2)", []int16{1, 3, 5, 2, 4, 6}), "[[1 2] [3 4] [5 6]]"},
		{file(4, "'<f8'", "False", "(1,)", []float64{1}), "version 4"},
		{file(1, "[('a', '<f8')]", "False", "(1,)", []float64{1}), "named fields"},
		{plain("<c16", "(1,)", 1.0, 2.0), "complex"},
		{plain("|O", "(1,)", 1.0), "pickled"},
		{plain("<M8[D]", "(1,)", 1.0), `type is "<M8[D]"`},
		{plain("<U2", "(1,)", 1.0), "text"},
		{plain("<f8", "(2, 2, 2)", 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0), "reshape"},
		{plain("<f8", "(1000000, 1000000)", 1.0), "cut short"},
		{plain("<f8", "(4294967296, 4294967296)", 1.0), "impossible shape"},
	} {
		if got := cells(c.file); !strings.Contains(got, c.want) {
			t.Errorf("%q gave %s, want %s", c.file, got, c.want)
		}
	}
}

func TestFilesFromNumPy(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "npy"), "*.npy"))
	if len(paths) == 0 {
		t.Fatal("there are no files")
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		// Each holds 0 to 5 in the order of its storage.
		want := map[bool]string{true: "[[0 1 2] [3 4 5]]", false: "[[0 2 4] [1 3 5]]"}[strings.HasSuffix(path, "corder.npy")]
		if got := cells(data); err != nil || got != want {
			t.Errorf("%s gave %s, %v; want %s", path, got, err, want)
		}
	}
}

func TestWriteFollowsTheSpecification(t *testing.T) {
	var out bytes.Buffer
	if err := npy.Write(&out, matrix.Dense[float32]{Rows: 1, Cols: 2, Stride: 2, Data: []float32{1, -2}}); err != nil {
		t.Fatal(err)
	}
	want := fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00%-117s\n\x00\x00\x80\x3f\x00\x00\x00\xc0", "{'descr': '<f4', 'fortran_order': False, 'shape': (1, 2), }")
	if out.String() != want {
		t.Errorf("got %q", out.String())
	}
}

type arrays = map[string][]byte

func archive(members arrays) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for name, content := range members {
		member, _ := w.Create(name + ".npy")
		_, _ = member.Write(content)
	}
	_ = w.Close()
	return out.Bytes()
}

func sparse(layout string, members arrays) []byte {
	members["format"], members["shape"] = plain("|S3", "()", []byte(layout)...), plain[int64]("<i8", "(2,)", 2, 4)
	return archive(members)
}

func ints(values ...int32) []byte { return plain("<i4", fmt.Sprintf("(%d,)", len(values)), values...) }

func readArchive(t *testing.T, data []byte) (matrix.Matrix, error) {
	src, err := source.New(t.Context(), "a.npz", bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	defer src.Close()
	return npy.ReadArchive(t.Context(), src)
}

const archived = "[[1 0 0 2] [0 3 0 0]]"

var archives = []struct {
	file []byte
	want string
}{
	{sparse("csr", arrays{"indptr": ints(0, 3, 4), "indices": ints(3, 0, 3, 1), "data": ints(1, 1, 1, 3)}), archived},
	{sparse("csc", arrays{"indptr": ints(0, 1, 2, 2, 3), "indices": ints(0, 1, 0), "data": plain[float32]("<f4", "(3,)", 1, 3, 2)}), archived},
	{sparse("coo", arrays{"row": ints(1, 0, 0), "col": ints(1, 3, 0), "data": ints(3, 2, 1)}), archived},
	{sparse("bsr", arrays{"indptr": ints(0, 2), "indices": ints(1, 0), "data": plain[int8]("|i1", "(2, 2, 2)", 0, 2, 0, 0, 1, 0, 0, 3)}), archived},
	{sparse("dia", arrays{"offsets": ints(0, 3), "data": plain[int8]("|i1", "(2, 4)", 1, 3, 9, 9, 9, 9, 9, 2)}), archived},
	{archive(arrays{"arr_0": plain[int8]("|i1", "(2, 4)", 1, 0, 0, 2, 0, 3, 0, 0)}), archived},
	{sparse("coo", arrays{"row": ints(0, 1, 0), "col": ints(3, 1, 3), "data": plain("|b1", "(3,)", true, true, true)}), "[[0 0 0 1] [0 1 0 0]]"},
	{sparse("csr", arrays{"indptr": ints(0, 2, 2), "indices": ints(3, 3), "data": plain("|b1", "(2,)", true, true)}), "[[0 0 0 1] [0 0 0 0]]"},
	{sparse("csc", arrays{"indptr": ints(0, 2, 2, 2, 2), "indices": ints(1, 1), "data": plain("|b1", "(2,)", true, true)}), "[[0 0 0 0] [1 0 0 0]]"},
	{sparse("bsr", arrays{"indptr": ints(0, 2, 2), "indices": ints(2, 2), "data": plain("|b1", "(2, 1, 1)", true, true)}), "[[0 0 1 0] [0 0 0 0]]"},
	{archive(arrays{"x": ints(1), "y": ints(2)}), `holds the arrays "x", "y"; pick one with Options.Array`},
	{sparse("csr", arrays{"indptr": ints(0, 1, 2), "indices": ints(0, 4), "data": ints(1, 1)}), "damaged"},
	{sparse("csc", arrays{"indptr": ints(0, 2, 1, 2, 2), "indices": ints(0, 1), "data": ints(1, 1)}), "damaged"},
	{sparse("csr", arrays{"indptr": ints(0, 1, 1), "indices": plain[int64]("<i8", "(1,)", 1<<32), "data": ints(1)}), "damaged"},
	{sparse("lil", arrays{"data": ints(1)}), `layout "lil"`},
	{archive(arrays{"x": ints(1)})[:60], "not a whole .npz"},
}

func TestArchives(t *testing.T) {
	for i, c := range archives {
		if got := describe(readArchive(t, c.file)); !strings.Contains(got, c.want) {
			t.Errorf("archive %d gave %s, want %s", i, got, c.want)
		}
	}
}

func TestAnArchiveSaysWhatWasRounded(t *testing.T) {
	// Each has 1 in the last column of its first row, which float64 loses on the way.
	terms := plain("<f8", "(3,)", 1e17, 1, -1e17)
	for _, data := range [][]byte{
		sparse("coo", arrays{"row": ints(0, 0, 0), "col": ints(3, 3, 3), "data": terms}),
		sparse("csr", arrays{"indptr": ints(0, 3, 3), "indices": ints(3, 3, 3), "data": terms}),
		sparse("csc", arrays{"indptr": ints(0, 0, 0, 0, 3), "indices": ints(0, 0, 0), "data": terms}),
		sparse("coo", arrays{"row": ints(0, 0), "col": ints(3, 3), "data": plain[int64]("<i8", "(2,)", 1<<60+1, -1<<60)}),
	} {
		src, err := source.New(t.Context(), "a.npz", bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		defer src.Close()
		a, err := npy.OpenArchive(t.Context(), src)
		if err != nil || a.Reading.Absolute == nil || math.Abs(matrix.AsDense(a.Sparse).At(0, 3)-1) > a.Reading.Absolute[3] {
			t.Errorf("got %+v, %v", a, err)
		}
	}
}

func TestRemaindersRestoreLargeIntegers(t *testing.T) {
	for _, data := range [][]byte{
		plain[int64]("<i8", "(2, 2)", 5, -1<<60-3, 1<<60+1, 0),
		file(1, "'>i8'", "True", "(2, 2)", []int64{5, 1<<60 + 1, -1<<60 - 3, 0}),
		plain[uint64]("<u8", "(2, 2)", 5, 1<<64-3, 1<<63+1, 0),
	} {
		a, err := npy.Parse(data)
		if got := []float64{a.Remainder(0, 0), a.Remainder(0, 1), a.Remainder(1, 0)}; err != nil || !slices.Equal(got, []float64{0, -3, 1}) {
			t.Errorf("got %v, %v", got, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(plain[uint16]("<f2", "(1, 2)", 1, 2))
	f.Add(file(2, "'>f8'", "True", "(2, 2)", []float64{1, 2, 3, 4}))
	f.Fuzz(func(t *testing.T, data []byte) {
		array, err := npy.Parse(data)
		if err != nil {
			return
		}
		rows, cols := array.Dims()
		if m, err := array.RowRange(0, rows); err != nil {
			t.Error(err)
		} else if r, c := m.Dims(); r != rows || c != cols || rows*cols > len(data) {
			t.Errorf("%d bytes gave %d × %d", len(data), r, c)
		}
	})
}

// FuzzSparse builds the archive around the arrays, since its checksums would stop any change to them.
func FuzzSparse(f *testing.F) {
	for _, layout := range []string{"csr", "csc", "coo", "bsr", "dia"} {
		f.Add(layout, ints(0, 1, 2), ints(0, 1), ints(5, 6))
		f.Add(layout, ints(0, 1), ints(1), plain[int8]("|i1", "(1, 2, 2)", 1, 2, 3, 4))
		f.Add(layout, ints(0), ints(1), plain[int8]("|i1", "(1, 4)", 1, 2, 3, 4))
	}
	f.Fuzz(func(t *testing.T, layout string, first, second, data []byte) {
		m, err := readArchive(t, sparse(layout, arrays{"indptr": first, "row": first, "offsets": first, "indices": second, "col": second, "data": data}))
		if err != nil {
			return
		}
		if err := m.Validate(); err != nil && !strings.Contains(err.Error(), "finite") {
			t.Error(err)
		}
	})
}
