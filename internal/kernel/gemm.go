package kernel

import "github.com/circa/circa/internal/parallel"

// Operand is a factor of a product: a matrix, less Shift from each row unless that is nil,
// then transposed if Trans is set. It is converted to the product's precision as it is read.
type Operand[T Float] struct {
	Matrix[T]
	Shift []float64
	Trans bool
}

// Dims returns the shape after any transposition.
func (o Operand[T]) Dims() (rows, cols int) {
	if o.Trans {
		return o.Cols, o.Rows
	}
	return o.Rows, o.Cols
}

// T returns the transpose of o.
func (o Operand[T]) T() Operand[T] {
	o.Trans = !o.Trans
	return o
}

// Gemm sets c to alpha·a·b + beta·c.
func Gemm[T, A, B Float](alpha T, a Operand[A], b Operand[B], beta T, c Matrix[T]) {
	product[T, A, B]{alpha: alpha, a: a, b: b}.into(beta, c, parallel.Workers())
}

// GemmSerial is Gemm on the caller's thread, with the same result.
func GemmSerial[T, A, B Float](alpha T, a Operand[A], b Operand[B], beta T, c Matrix[T]) {
	product[T, A, B]{alpha: alpha, a: a, b: b}.into(beta, c, 1)
}

// Syrk sets the symmetric c to alpha·a·aᵀ + beta·c.
func Syrk[T, A Float](alpha T, a Operand[A], beta T, c Matrix[T]) {
	SyrkUpper(alpha, a, beta, c)
	c.mirror()
}

// SyrkUpper is Syrk for the upper triangle alone. It leaves garbage in the rest of c.
func SyrkUpper[T, A Float](alpha T, a Operand[A], beta T, c Matrix[T]) {
	product[T, A, A]{alpha: alpha, a: a, b: a.T(), upper: true}.into(beta, c, parallel.Workers())
}

type product[T, A, B Float] struct {
	alpha T
	a     Operand[A]
	b     Operand[B]
	upper bool
	// Unless they are empty, sums gets the sum of the rows of b, and total has the product added to it. Only Gram sets them.
	sums, total Matrix[T]
}

// span is the range [lo, hi).
type span struct{ lo, hi int }

func (s span) len() int { return s.hi - s.lo }

// piece returns the i-th run of the given length in [0, n).
func piece(i, length, n int) span { return span{i * length, min((i+1)*length, n)} }

// evenLength returns the length, a multiple of unit, that cuts n into at most count runs of about equal length.
func evenLength(n, count, unit int) int { return roundUp(parallel.Pieces(n, count), unit) }

const (
	// threadedWork is the number of multiplications that repays waking another thread.
	threadedWork = 1 << 20
	// tasksPerThread evens out threads that run at different speeds.
	tasksPerThread = 4
	// leastTaskRows repays the packing of b, which every task does for itself.
	leastTaskRows = 16 * stripRows

	// A long sum with a small result is cut into layers, which are added up in order.
	leastLayerDepth = 2048
	mostLayers      = 64
	mostLayerCells  = 1 << 18
)

func layersOf(m, k, n int) int {
	return max(1, min(k/leastLayerDepth, mostLayers, mostLayerCells/(m*n)))
}

// into cuts the product into tasks. Only the layers affect rounding, and they depend on the shape alone.
func (p product[T, A, B]) into(beta T, c Matrix[T], threads int) {
	m, k := p.a.Dims()
	bRows, n := p.b.Dims()
	mustFit(m, k, bRows, n, c.Rows, c.Cols)
	if c.empty() || k == 0 {
		c.scale(beta)
		return
	}
	if m*k*max(n, panelWidth[T]()) < threadedWork {
		threads = 1
	}
	depth := evenLength(k, layersOf(m, k, n), 1)
	layers := withSpares(c, parallel.Pieces(k, depth))
	width := evenLength(n, parallel.Pieces(n, blockWidth[T]()), panelWidth[T]())
	across := parallel.Pieces(n, width)
	height := m
	if threads > 1 {
		wanted := parallel.Pieces(tasksPerThread*threads, across*len(layers))
		height = max(evenLength(m, wanted, stripRows), leastTaskRows)
	}
	down := parallel.Pieces(m, height)
	// From the right, so that the tallest blocks of a triangle start first.
	tile := func(i int) (rows, cols span) { return piece(i%down, height, m), piece(across-1-i/down, width, n) }
	if p.sharesPanels() {
		p.gram(beta, c, threads, across*down, tile)
		return
	}
	run(len(layers)*across*down, threads, func(task int) {
		layer := task / (across * down)
		rows, cols := tile(task % (across * down))
		p.block(beta, layers[layer], rows, cols, piece(layer, depth, k))
	})
	for _, layer := range layers[1:] {
		c.add(layer)
	}
}

func run(tasks, threads int, task func(int)) {
	if threads > 1 {
		parallel.For(tasks, task)
		return
	}
	for i := range tasks {
		task(i)
	}
}
