package matrix_test

import (
	"slices"
	"testing"

	"github.com/circa/circa/matrix"
	"pgregory.net/rapid"
)

func TestFromEntriesAddsUpEachCell(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const rows, cols = 4, 5
		n := rapid.IntRange(0, 30).Draw(t, "n")
		row := rapid.SliceOfN(rapid.Int32Range(0, rows-1), n, n).Draw(t, "row")
		col := rapid.SliceOfN(rapid.Int32Range(0, cols-1), n, n).Draw(t, "col")
		val, want := make([]float64, n), matrix.NewDense[float64](rows, cols)
		for p := range val {
			val[p] = float64(p + 1)
			want.Row(int(row[p]))[col[p]] += val[p]
		}
		got, err := matrix.FromEntries(rows, cols, row, col, val)
		if err != nil || got.Validate() != nil || !slices.Equal(matrix.AsDense(got).Data, want.Data) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	})
}

func TestFromEntriesRefusesACellOutside(t *testing.T) {
	if _, err := matrix.FromEntries(2, 2, []int32{2}, []int32{0}, []float32{1}); err == nil {
		t.Error("row 2 of 2 was accepted")
	}
}
