package svd

import (
	"math"
	"sync/atomic"

	"github.com/circa/circa/internal/kernel"
	"github.com/circa/circa/internal/parallel"
	"github.com/circa/circa/matrix"
)

// wholeSums finds the Gram matrix of small whole numbers, such as pixels, counts and quantised embeddings,
// in float32. That is twice as fast as float64, and exact while no sum of squares reaches 2²⁴: by
// Cauchy–Schwarz no partial sum of products then does.
type wholeSums struct {
	// run is the number of rows to sum in one go. It is halved each time that a sum proves too large.
	run  int
	gram matrix.Dense[float32]
}

const (
	exactBelow = 1 << 24
	// Shorter runs, or narrower rows, spend what they gain on checking and adding up.
	leastWholeRun  = 256
	leastWholeCols = 128
)

// newWholeSums rounds the shift if the first rows suit. That moves it by less than their standard deviation.
func newWholeSums(first matrix.Matrix, shift []float64) wholeSums {
	rows, ok := first.(matrix.Dense[float32])
	if !ok || rows.Cols < leastWholeCols || !isWhole(rows) {
		return wholeSums{}
	}
	for j := range shift {
		shift[j] = math.Round(shift[j])
	}
	return wholeSums{denseRun, matrix.NewDense[float32](rows.Cols, rows.Cols)}
}

// isWhole also turns down some whole numbers past 2²³.
func isWhole(rows matrix.Dense[float32]) bool {
	// Adding this to a positive number leaves no bits for a fraction.
	const rounder, signBit = 1 << 23, 1 << 31
	var fractional atomic.Bool
	parallel.Ranges(rows.Rows, 64, func(lo, hi int) {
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

// addWhole adds as many leading rows as it can sum exactly, and returns the rest.
func (s *Summary) addWhole(part matrix.Matrix) matrix.Matrix {
	rows, ok := part.(matrix.Dense[float32])
	w := &s.whole
	if !ok || w.run < leastWholeRun || !isWhole(rows) {
		return part
	}
	for rows.Rows > 0 && w.run >= leastWholeRun {
		count := parallel.Pieces(rows.Rows, parallel.Pieces(rows.Rows, w.run))
		some := rows.Slice(0, count, 0, rows.Cols)
		kernel.SyrkUpper(1, kernel.Operand[float32]{Matrix: kernel.Matrix[float32](some), Shift: s.shift, Trans: true}, 0, kernel.Matrix[float32](w.gram))
		if !w.exact() {
			w.run = count / 2
			continue
		}
		addProducts(s, cellsOf(some).less(s.shift), count, w.gram)
		rows = rows.Slice(count, rows.Rows, 0, rows.Cols)
	}
	return rows
}

func (w *wholeSums) exact() bool {
	for j := range w.gram.Rows {
		if !(w.gram.At(j, j) < exactBelow) {
			return false
		}
	}
	return true
}
