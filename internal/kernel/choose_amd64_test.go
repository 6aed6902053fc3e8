//go:build !purego

package kernel

import "testing"

func TestProcessorsWithoutAVX2(t *testing.T) {
	defer func(was bool) { accelerated = was }(accelerated)
	accelerated = false
	if Name() != "go" {
		t.Errorf("the name is %q", Name())
	}
	testProducts[float64, float32, float64](t)
	testSparse[float32, float64](t)
	TestSparseRecur(t)
	TestSweepsAreGaussSeidel(t)
	TestDifferences(t)
	testVectors[float64](t)
	testHadamard[float32](t)
}
