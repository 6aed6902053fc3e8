package svd

import (
	"math"
	"sync/atomic"

	"github.com/circa/circa/internal/kernel"
	"github.com/circa/circa/internal/parallel"
	"github.com/circa/circa/matrix"
)

// integerSums finds the Gram matrix of small integers, such as pixels, counts and quantised embeddings,
// in float32. That is twice as fast as float64, and exact while no sum of squares reaches 2²⁴: by
// Cauchy–Schwarz no partial sum of products then does, and nor does one of integers, since |x| ≤ x².
type integerSums struct {
	// run is the number of rows to sum in one go. It is halved each time that a sum proves too large.
	run  int
	gram matrix.Dense[float32]
	sums []float32
}

// exactBelow is the limit up to which float32 holds every integer.
const exactBelow = 1 << 24

// newIntegerSums turns integer sums on if the first rows are float32 integers. It then rounds the shift, so that the shifted
// cells are integers too. That moves the shift by less than the rows' standard deviation.
func newIntegerSums(first matrix.Matrix, shift []float64) integerSums {
	rows, ok := first.(matrix.Dense[float32])
	if !ok || rows.Cols < leastIntegerCols || !allIntegers(rows) {
		return integerSums{}
	}
	for j := range shift {
		shift[j] = math.Round(shift[j])
	}
	return integerSums{denseRun, matrix.NewDense[float32](rows.Cols, rows.Cols), make([]float32, rows.Cols)}
}

// allIntegers reports whether every cell is an integer. It may say no for integers past 2²³, which are too large anyway.
func allIntegers(rows matrix.Dense[float32]) bool {
	// Adding this to a positive number leaves no bits for a fraction.
	const rounder, signBit = 1 << 23, 1 << 31
	var fractional atomic.Bool
	parallel.Ranges(rows.Rows, sumTaskRows, func(lo, hi int) {
		for i := lo; i < hi && !fractional.Load(); i++ {
			for _, x := range rows.Row(i) {
				if size := math.Float32frombits(math.Float32bits(x) &^ signBit); float32(size+rounder)-rounder != size {
					fractional.Store(true)
				}
			}
		}
	})
	return !fractional.Load()
}

// addIntegers adds as many leading rows as it can sum exactly, and returns the rest.
func (s *Summary) addIntegers(part matrix.Matrix) matrix.Matrix {
	rows, ok := part.(matrix.Dense[float32])
	w := &s.integers
	if !ok || w.run < leastIntegerRun || !allIntegers(rows) {
		return part
	}
	for rows.Rows > 0 && w.run >= leastIntegerRun {
		count := parallel.Pieces(rows.Rows, parallel.Pieces(rows.Rows, w.run))
		some := rows.Slice(0, count, 0, rows.Cols)
		kernel.Gram(kernel.Operand[float32]{Matrix: kernel.Matrix[float32](some), Shift: s.shift}, kernel.Matrix[float32](w.gram), kernel.Matrix[float32]{}, w.sums)
		if !w.exact() {
			w.run = count / 2
			continue
		}
		w.addTo(s.upper)
		addMoments(s, count, w.gram, w.sums)
		rows = rows.Slice(count, rows.Rows, 0, rows.Cols)
	}
	return rows
}

// addTo adds the upper triangle of the Gram matrix to that of total.
func (w *integerSums) addTo(total block) {
	parallel.Ranges(total.Rows, sumTaskRows, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			from := w.gram.Row(i)[i:]
			to := total.Row(i)[i:][:len(from)]
			for j, x := range from {
				to[j] += float64(x)
			}
		}
	})
}

func (w *integerSums) exact() bool {
	for j := range w.gram.Rows {
		if !(w.gram.At(j, j) < exactBelow) {
			return false
		}
	}
	return true
}
