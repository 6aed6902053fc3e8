package eigen

import (
	"math"

	"github.com/circa/circa/internal/dense"
	"github.com/circa/circa/internal/parallel"
	"github.com/circa/circa/internal/tall"
	"github.com/circa/circa/matrix"
)

// step moves x to the best vectors in the span of x, the momentum and the preconditioned residuals of the active columns.
func (d *descent) step(active []int) error {
	whole := tall.Columns(d.storage, 0, d.Deflate.Cols+d.size+len(active))
	basis := tall.Columns(whole, d.Deflate.Cols, whole.Cols)
	search := tall.Columns(basis, d.size, basis.Cols)
	d.Preconditioner.Apply(search, d.keepResiduals(active))
	if !orthonormalizeLast(whole, search.Cols) {
		dense.Orthonormalize(search, d.random, tall.Columns(whole, 0, whole.Cols-search.Cols))
	}
	product := tall.Narrow(d.residual, search.Cols)
	d.apply(product, search)
	projection := bordered(d.projection, tall.Inner(basis, product))
	values, weights, err := d.decompose(projection)
	if err != nil {
		return err
	}
	width := d.x.Cols
	best := tall.Columns(weights, 0, width)
	momentum := matrix.NewDense[float64](weights.Rows, len(active))
	for i := width; i < momentum.Rows; i++ {
		for at, j := range active {
			momentum.Set(i, at, best.At(i, j))
		}
	}
	dense.Orthonormalize(momentum, d.random, best)
	both := tall.Join(best, momentum)
	tall.Rotate(basis, both)
	d.values, d.size, d.projection = values[:width], both.Cols, congruent(projection, both)
	return nil
}

// keepResiduals moves the residuals of the given columns, which ascend, to the front.
func (d *descent) keepResiduals(columns []int) block {
	if columns[len(columns)-1] >= len(columns) {
		parallel.Ranges(d.n, tall.Grain, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				row := d.residual.Row(i)
				for at, j := range columns {
					row[at] = row[j]
				}
			}
		})
	}
	return tall.Columns(d.residual, 0, len(columns))
}

// orthonormalizeLast makes the last columns of x orthonormal, and orthogonal to the others, in two passes
// over memory. It declines if they are so near the span of the others that one round would not do.
func orthonormalizeLast(x block, count int) bool {
	const mostGrowth = 100
	gram := matrix.NewDense[float64](x.Cols, x.Cols)
	matrix.Syrk(1, x.T(), 0, gram)
	factor := gram.Clone()
	if !dense.Cholesky(factor) {
		return false
	}
	weights := tall.Columns(matrix.Identity[float64](x.Cols), x.Cols-count, x.Cols)
	dense.SolveUpper(factor, weights)
	for i := range weights.Rows {
		for _, weight := range weights.Row(i) {
			if !(math.Abs(weight)*math.Sqrt(gram.At(i, i)) <= mostGrowth) {
				return false
			}
		}
	}
	tall.Combine(tall.Columns(x, x.Cols-count, x.Cols), x, weights)
	return true
}

// bordered returns the symmetric matrix that has corner at its top left, and ends with the given columns.
func bordered(corner, columns block) block {
	old, size := corner.Rows, columns.Rows
	a := matrix.NewDense[float64](size, size)
	matrix.Copy(a.Slice(0, old, 0, old), corner)
	matrix.Copy(tall.Columns(a, old, size), columns)
	for i := range size {
		for j := range i {
			a.Set(i, j, a.At(j, i))
		}
	}
	return a
}

// congruent returns wᵀ·a·w.
func congruent(a, w block) block { return tall.Inner(w, matrix.Product(a.AsIs(), w.AsIs())) }
