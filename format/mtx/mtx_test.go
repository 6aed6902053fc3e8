package mtx_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/circa/circa/format/mtx"
	"github.com/circa/circa/format/source"
	"github.com/circa/circa/internal/testenv"
	"github.com/circa/circa/matrix"
)

func read(t *testing.T, text string) (*mtx.File, error) {
	src, err := source.New(t.Context(), "a.mtx", strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	defer src.Close()
	return mtx.Read(src)
}

func cells(t *testing.T, text string) string {
	file, err := read(t, text)
	if err != nil {
		return err.Error()
	}
	m, err := file.Matrix()
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(slices.Collect(slices.Chunk(matrix.AsDense(m).Data, file.Cols)))
}

const banner = "%%MatrixMarket matrix "

var forms = map[string]string{
	" " + banner + "coordinate real general\n1 2 1\n1 2 5":                "[[0 5]]",
	"\ufeff" + banner + "Coordinate REAL general\r\n1 1 1\r\n1 1 1D2\r\n": "[[100]]",
	banner + "array real general\n2 2\n1\n2\n3\n4\n":                      "[[1 3] [2 4]]",
	banner + "array integer symmetric\n2 2\n1 2 3\n":                      "[[1 2] [2 3]]",
	banner + "array real skew-symmetric\n2 2\n7\n":                        "[[0 -7] [7 0]]",
	banner + "coordinate real general\n1 1 2\n1 1 2\n1 1 3\n":             "[[5]]",
	banner + "coordinate pattern symmetric\n2 2 2\n1 2\n2 1\n":            "[[0 1] [1 0]]",
	banner + "coordinate real symmetric\n2 2 2\n1 2 4\n2 1 4\n":           "lists both (1, 2) and (2, 1)",
	banner + "coordinate real general\n2 2 2\n1 1 1\n":                    "1 of the 2 entries",
	banner + "coordinate real general\n2 2 1\n1 1 1\n2 2 1\n":             "more entries than the 1",
	banner + "coordinate real general\n%\n2 2 1\n\n0 1 1\n":               `line 5: row "0", column "1" is not a cell`,
	banner + "coordinate real general\n2 2 1\n1 2 inf\n":                  `line 3: row 1, column 2: "inf" is not a finite number`,
	banner + "coordinate real general\n2 2 1\n1 2\n":                      "a row, a column and a value",
	banner + "coordinate real symmetric\n2 3 0\n":                         "must be square",
	banner + "array real general\n2000000000 2000000000\n":                "memory",
	banner + "coordinate real general\n":                                  "line of sizes",
	"1 1 1\n":                                                             "not a banner",
}

func TestForms(t *testing.T) {
	for text, want := range forms {
		if got := cells(t, text); !strings.Contains(got, want) {
			t.Errorf("%q gave %s, want %s", text, got, want)
		}
	}
}

func TestPublicFiles(t *testing.T) {
	dir := testenv.Shared(t, "mtx")
	of := func(name string) string {
		text, err := os.ReadFile(filepath.Join(dir, name+".mtx"))
		if err != nil {
			t.Fatal(err)
		}
		return cells(t, string(text))
	}
	const identity = "[[1 0 0] [0 1 0] [0 0 1]]"
	want := map[string]string{
		"permissive_banner_leading_spaces_eye3": identity, "permissive_banner_one_percent_eye3": identity, "permissive_lines_indented": "[[1]]",
		"coordinate_hermitian_row": "complex", "coordinate_hermitian_row_general": "complex",
	}
	for _, name := range []string{"nist_ex1", "nist_ex1_freeformat", "nist_ex1_more_freeformat", "windows_lineendings_nist_ex1_more_freeformat"} {
		want[name] = "[[1 0 0 6 0] [0 10.5 0 0 0] [0 0 0.015 0 0] [0 250.5 0 -280 33.32] [0 0 0 0 12]]"
	}
	for _, kind := range []string{"hermitian_real", "pattern_symmetric", "skew_symmetric", "symmetric"} {
		want["coordinate_"+kind+"_row"] = "[[" + strings.TrimPrefix(of("coordinate_"+kind+"_row_general"), "[[")
	}
	for name, want := range want {
		if got := of(name); !strings.Contains(got, want) {
			t.Errorf("%s gave %s, want %s", name, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for text := range forms {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := read(t, text)
		if err != nil || max(file.Rows, file.Cols) > 1000 {
			return
		}
		if m, err := file.Matrix(); err == nil {
			// Repeats of one cell can add up past the largest number.
			if err := m.Validate(); err != nil && !strings.Contains(err.Error(), "finite") {
				t.Error(err)
			}
		}
	})
}
