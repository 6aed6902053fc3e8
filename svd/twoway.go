package svd

import (
	"github.com/circa/circa/internal/kernel"
	"github.com/circa/circa/internal/limit"
	"github.com/circa/circa/internal/parallel"
	"github.com/circa/circa/matrix"
)

// twoWay is a sparse matrix that is also stored by columns, since a product that gathers is some three times as
// fast as one that scatters. It is transposed in bands of rows, so that what a band gathers from stays in cache.
type twoWay[T matrix.Float] struct {
	sparseCells[T]
	bands []matrix.Sparse[T]
}

func (c denseCells[T]) forManyProducts() cells { return c }

func (c sparseCells[T]) forManyProducts() cells {
	const leastBandRows, leastPerColumn = 1 << 15, 32
	a := c.m
	if limit.Memory(32*float64(a.NonZeros()), "a transposed copy") != nil {
		return c
	}
	count := max(min(a.Rows/leastBandRows, a.NonZeros()/(leastPerColumn*a.Cols)), 1)
	height := parallel.Pieces(a.Rows, count)
	w := twoWay[T]{c, make([]matrix.Sparse[T], parallel.Pieces(a.Rows, height))}
	parallel.Ranges(a.Rows, height, func(lo, hi int) { w.bands[lo/height] = a.Slice(lo, hi).Transpose() })
	return w
}

func (w twoWay[T]) mulT(dst, y block) {
	const tile = 256
	newScratch := func() block { return matrix.NewDense[float64](tile, y.Cols) }
	matrix.MulSparse(dst, w.bands[0], y.Slice(0, w.bands[0].Cols, 0, y.Cols))
	for b, band := range w.bands[1:] {
		top := (b + 1) * w.bands[0].Cols
		rows := y.Slice(top, top+band.Cols, 0, y.Cols)
		parallel.ForWith(parallel.Pieces(dst.Rows, tile), newScratch, func(scratch block, piece int) {
			lo := piece * tile
			part := scratch.Slice(0, min(tile, dst.Rows-lo), 0, y.Cols)
			matrix.MulSparseRows(part, band, lo, rows)
			if dst.Stride == dst.Cols {
				kernel.Axpy(1, part.Data, dst.Data[lo*dst.Stride:])
				return
			}
			for i := range part.Rows {
				kernel.Axpy(1, part.Row(i), dst.Row(lo+i))
			}
		})
	}
}
