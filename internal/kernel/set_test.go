package kernel

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
)

// TestMain runs every test and benchmark under each set that this processor has.
func TestMain(m *testing.M) {
	for _, chosen = range available() {
		fmt.Println("kernels:", Name())
		if code := m.Run(); code != 0 {
			os.Exit(code)
		}
	}
}

// products returns the cells of dense and sparse products of many shapes.
func products[T, S Float]() (cells []T) {
	r := rand.New(rand.NewPCG(11, 12))
	for cols := 1; cols < 150; cols += 1 + cols/40 {
		rows, depth := 1+r.IntN(20), 1+r.IntN(500)
		c := randomMatrix[T](r, rows, cols)
		Gemm(0.3, randomOperand[S](r, rows, depth), randomOperand[S](r, depth, cols), T(r.IntN(2))*0.7, c)
		a, x, y := randomSparse[S](r, rows, rows, false), randomMatrix[T](r, rows, cols), randomMatrix[T](r, rows, cols)
		SparseMul(x, a, c)
		SparseTransMul(y, a, x)
		cells = slices.Concat(cells, c.Data, x.Data, y.Data)
	}
	return cells
}

func TestAVX512GivesTheBitsOfAVX2(t *testing.T) {
	if Name() != "avx512" {
		t.Skip("these are not the AVX-512 kernels")
	}
	all := func() string {
		r := rand.New(rand.NewPCG(13, 14))
		x := randomMatrix[float32](r, 20, 77)
		recurred := x.clone()
		SparseRecur(recurred, randomSparse[float32](r, 20, 20, false), x, Recurrence{0.3, 0.7, -0.9})
		strip, product := randomMatrix[float64](r, ReflectSide, 72), randomVector(r, 72)
		Reflect(strip, randomVector(r, 72), randomVector(r, 72), randomVector(r, 72), product)
		return fmt.Sprint(recurred, strip, product, products[float32, float32](), products[float32, float64](), products[float64, float32](), products[float64, float64]())
	}
	wide, wideCells := chosen, all()
	defer func() { chosen = wide }()
	if chosen = available()[1]; all() != wideCells {
		t.Errorf("%s and %s differ", Name(), wide.name)
	}
}
