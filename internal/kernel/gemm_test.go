package kernel

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
)

// randomMatrix has an unaligned start and gaps between rows. The gaps hold NaN, which shows if one is used.
func randomMatrix[T Float](r *rand.Rand, rows, cols int) Matrix[T] {
	m := Matrix[T]{Rows: rows, Cols: cols, Stride: cols + r.IntN(3)}
	offset := r.IntN(8)
	m.Data = slices.Repeat([]T{T(math.NaN())}, offset+rows*m.Stride)[offset:]
	for i := range rows {
		for j := range cols {
			m.row(i)[j] = T(2*r.Float64() - 1)
		}
	}
	return m
}

func (m Matrix[T]) clone() Matrix[T] {
	m.Data = slices.Clone(m.Data)
	return m
}

func randomOperand[T Float](r *rand.Rand, rows, cols int) Operand[T] {
	o := Operand[T]{Trans: r.IntN(2) == 0}
	if o.Trans {
		rows, cols = cols, rows
	}
	o.Matrix = randomMatrix[T](r, rows, cols)
	if r.IntN(3) == 0 {
		o.Shift = randomMatrix[float64](r, 1, cols).row(0)
	}
	return o
}

func (o Operand[T]) at(i, j int) float64 {
	if o.Trans {
		i, j = j, i
	}
	if o.Shift != nil {
		return float64(o.row(i)[j]) - o.Shift[j]
	}
	return float64(o.row(i)[j])
}

// tolerance allows for rounding in a sum of n terms near 1.
func tolerance[T Float](n int) float64 {
	if sizeOf[T]() == 4 {
		return 2e-6 * float64(n+1)
	}
	return 4e-15 * float64(n+1)
}

// checkCells compares got with want, and checks that the gaps between rows are untouched.
func checkCells[T Float](t *testing.T, got Matrix[T], terms int, want func(i, j int) float64) {
	t.Helper()
	for p, v := range got.Data {
		i, j := p/got.Stride, p%got.Stride
		if j >= got.Cols {
			if !math.IsNaN(float64(v)) {
				t.Fatalf("%d × %d: wrote past the end of row %d", got.Rows, got.Cols, i)
			}
		} else if w := want(i, j); !(math.Abs(float64(v)-w) <= tolerance[T](terms)) {
			t.Fatalf("%d × %d, %d terms: (%d, %d) is %v, want %v", got.Rows, got.Cols, terms, i, j, v, w)
		}
	}
}

func checkProduct[T, A, B Float](t *testing.T, a Operand[A], b Operand[B], beta T, old Matrix[T], multiply func(c Matrix[T])) {
	t.Helper()
	c := old.clone()
	if beta == 0 {
		c.scale(T(math.NaN()))
	}
	multiply(c)
	_, k := a.Dims()
	checkCells(t, c, k, func(i, j int) float64 {
		sum := 0.0
		for p := range k {
			sum += a.at(i, p) * b.at(p, j)
		}
		return -0.5*sum + float64(beta*old.row(i)[j])
	})
}

func testProducts[T, A, B Float](t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	shapes := [][3]int{{7, 330, 9}, {13, 37, 515}, {3, 5, 4200}, {200, 17, 66}, {170, 3, 5}, {2, 345, 400}}
	for range 120 {
		shapes = append(shapes, [3]int{r.IntN(20), r.IntN(40), r.IntN(20)})
	}
	for _, shape := range shapes {
		m, n, k := shape[0], shape[1], shape[2]
		a, b, beta := randomOperand[A](r, m, k), randomOperand[B](r, k, n), T(r.IntN(3))
		checkProduct(t, a, b, beta, randomMatrix[T](r, m, n), func(c Matrix[T]) { Gemm(-0.5, a, b, beta, c) })
		symmetric := randomMatrix[T](r, n, n)
		symmetric.mirror()
		checkProduct(t, b.T(), b, beta, symmetric, func(c Matrix[T]) { Syrk(-0.5, b.T(), beta, c) })
	}
}

func TestProductsMatchTheDefinition(t *testing.T) {
	t.Run("float32", testProducts[float32, float32, float32])
	t.Run("float64", testProducts[float64, float64, float64])
	t.Run("widened", testProducts[float64, float32, float32])
	t.Run("narrowed", testProducts[float32, float64, float64])
}

func TestShiftComesBeforeRounding(t *testing.T) {
	a := Operand[float64]{Matrix: Matrix[float64]{1, 1, 1, []float64{1e12 + 3}}, Shift: []float64{1e12}}
	c := Matrix[float32]{1, 1, 1, []float32{0}}
	if Syrk(1, a, 0, c); c.Data[0] != 9 {
		t.Errorf("got %v, want 9", c.Data[0])
	}
}

func sameAtAnyThreadCount(t *testing.T, compute func() Matrix[float32]) {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := compute()
	for _, threads := range []int{2, 16} {
		runtime.GOMAXPROCS(threads)
		got := compute()
		for i := range want.Rows {
			if !slices.Equal(got.row(i), want.row(i)) {
				t.Fatalf("%d × %d: row %d differs at %d threads", got.Rows, got.Cols, i, threads)
			}
		}
	}
}

func TestProductsAreTheSameAtAnyThreadCount(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, shape := range [][3]int{{211, 35, 300}, {9, 11, 9000}, {330, 330, 20}} {
		m, n, k := shape[0], shape[1], shape[2]
		a, b := randomOperand[float32](r, m, k), randomOperand[float32](r, k, n)
		sameAtAnyThreadCount(t, func() Matrix[float32] {
			c := randomMatrix[float32](r, m, n)
			Gemm(1, a, b, 0, c)
			return c
		})
		sameAtAnyThreadCount(t, func() Matrix[float32] {
			c := randomMatrix[float32](r, m, m)
			Syrk(1, a, 0, c)
			return c
		})
	}
}

func testStripTwin[T Float](t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for rows := 1; rows <= 2*stripRows+1; rows++ {
		for cols := 1; cols <= 135; cols++ {
			depth, beta := 1+r.IntN(9), T(r.IntN(3))
			a, b := randomMatrix[T](r, rows, depth), randomMatrix[T](r, 1, 144*depth).Data
			got := randomMatrix[T](r, rows, cols)
			want, s := got.clone(), strips[T]{data: a.Data, row: a.Stride, step: 1}
			chosenFor[T]().multiplyStrips(3, s, b, depth, beta, got)
			multiplyStripsGo(3, s, b, depth, beta, want)
			checkCells(t, got, depth, func(i, j int) float64 { return float64(want.row(i)[j]) })
		}
	}
}

func TestStripMatchesItsTwin(t *testing.T) {
	t.Run("float32", testStripTwin[float32])
	t.Run("float64", testStripTwin[float64])
}

func TestGramGivesTheBitsOfAProduct(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	// The last has enough rows that its panels are packed in more than one round.
	for _, shape := range [][2]int{{0, 200}, {30, 7}, {5, 170}, {1100, 517}} {
		x := Operand[float32]{Matrix: randomMatrix[float32](r, shape[0], shape[1]), Shift: randomVector(r, shape[1])}
		want, got, sums := randomMatrix[float64](r, x.Cols, x.Cols), randomMatrix[float64](r, x.Cols, x.Cols), randomMatrix[float64](r, 1, x.Cols)
		Gemm(1, x.T(), x, 0, want)
		before := randomMatrix[float64](r, x.Cols, x.Cols)
		total := before.clone()
		Gram(x, got, total, sums.row(0))
		for i := range x.Cols {
			if !slices.Equal(got.row(i)[i:], want.row(i)[i:]) {
				t.Fatalf("%v: row %d differs", shape, i)
			}
			if Axpy(1, want.row(i)[i:], before.row(i)[i:]); !slices.Equal(total.row(i), before.row(i)) {
				t.Fatalf("%v: row %d of the total differs", shape, i)
			}
		}
		ones := Operand[float64]{Matrix: Matrix[float64]{1, x.Rows, x.Rows, slices.Repeat([]float64{1}, x.Rows)}}
		if Gemm(1, ones, x, 0, want.view(0, 0, 1, x.Cols)); !slices.Equal(sums.row(0), want.row(0)) {
			t.Errorf("%v: the sums differ", shape)
		}
	}
}
