package npy

import (
	"slices"
	"testing"
)

func TestAxesOfLengthOneAreLeftOut(t *testing.T) {
	for shape, want := range map[string][]int{
		"(4, 3, 1)": {4, 3}, "(4, 1, 3)": {4, 3}, "(1, 4, 3)": {4, 3}, "(4, 1, 1, 1)": {4, 1}, "(1, 3, 1)": {1, 3}, "(4, 3, 2, 1)": {0, 0},
	} {
		h, err := parseHeader("{'descr': '<f8', 'fortran_order': False, 'shape': " + shape + "}")
		if err != nil {
			t.Fatal(err)
		}
		if rows, cols, err := h.Dims(); !slices.Equal([]int{rows, cols}, want) || (err != nil) != (want[0] == 0) {
			t.Errorf("%s: got %d × %d, %v; want %v", shape, rows, cols, err, want)
		}
	}
}
