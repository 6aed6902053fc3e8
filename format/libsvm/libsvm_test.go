package libsvm_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/circa/circa/format/libsvm"
	"github.com/circa/circa/format/source"
)

func read(t *testing.T, text string) (*libsvm.File, error) {
	src, err := source.New(t.Context(), "a.svm", strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	defer src.Close()
	return libsvm.Read(src)
}

var forms = map[string]string{
	"# made by hand\n1,2 2:5 1:4\r\n\n-1\n 0:7 # no label": "[0 4 5 0 0 0 7 0 0] [1,2 -1 ] [2 4 5]",
	"1 qid:9 1:2e1\n":  "[0 20] [1] [1]",
	"1 1:2\n1 2\n":     `line 2: "2" should be index:value`,
	"1 -1:2\n":         "an index from 0",
	"1 9999999999:2\n": "an index from 0",
}

func TestForms(t *testing.T) {
	for text, want := range forms {
		file, err := read(t, text)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(file.Values.Dense().Data, file.Labels, file.Lines)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gave %s, want %s", text, got, want)
		}
	}
}

func TestRowsKeepTheirOrderAcrossChunks(t *testing.T) {
	const rows = 50000
	var text strings.Builder
	for i := range rows {
		fmt.Fprintf(&text, "%d %d:%d\n", i, i%97, i)
	}
	file, err := read(t, text.String())
	if err != nil || file.Values.Rows != rows || file.Values.Cols != 97 {
		t.Fatal(err)
	}
	for i := range rows {
		if cols, values := file.Values.Row(i); int(cols[0]) != i%97 || values[0] != float64(i) || file.Lines[i] != i+1 {
			t.Fatalf("row %d is %v: %v", i, cols, values)
		}
	}
}

func FuzzRead(f *testing.F) {
	for text := range forms {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if file, err := read(t, text); err == nil {
			if err := file.Values.Validate(); len(file.Labels) != file.Values.Rows || (err != nil && !strings.Contains(err.Error(), "finite")) {
				t.Error(file, err)
			}
		}
	})
}
