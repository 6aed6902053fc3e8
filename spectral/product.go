package spectral

import (
	"github.com/circa/circa/internal/parallel"
	"github.com/circa/circa/internal/tall"
	"github.com/circa/circa/matrix"
)

// differences is the operator S·L·S, for the Laplacian L of some rows and a diagonal S.
// It is not safe for concurrent use.
type differences struct {
	rows  matrix.Sparse[float64]
	scale []float64
	pair  [][2]float64 // two columns of S·x, packed so that they stay in cache
}

// Size returns the number of vertices.
func (d *differences) Size() int { return len(d.scale) }

// Apply multiplies by sums of w(u,v)·(f_u − f_v), with f = S·x. Unlike D·f − A·f, these
// keep the digits of an eigenvalue that is far smaller than the heaviest weight.
func (d *differences) Apply(dst, x block) {
	if d.pair == nil {
		d.pair = make([][2]float64, d.Size())
	}
	for i := 0; i < x.Cols; i += 2 {
		j := min(i+1, x.Cols-1)
		parallel.Ranges(x.Rows, tall.Grain, func(lo, hi int) {
			pair, data, stride := d.pair, x.Data, x.Stride
			for v := lo; v < hi; v++ {
				pair[v] = [2]float64{d.scale[v] * data[v*stride+i], d.scale[v] * data[v*stride+j]}
			}
		})
		parallel.Ranges(x.Rows, tall.Grain, func(lo, hi int) { d.applyPair(dst, lo, hi, i, j) })
	}
}

// applyPair finds rows [lo, hi) of columns i and j.
func (d *differences) applyPair(dst block, lo, hi, i, j int) {
	start, col, weights, pair := d.rows.Start, d.rows.Col, d.rows.Val, d.pair
	for u := lo; u < hi; u++ {
		first, second := pair[u][0], pair[u][1]
		var firstSum, secondSum float64
		if weights == nil {
			for _, v := range col[start[u]:start[u+1]] {
				firstSum += first - pair[v][0]
				secondSum += second - pair[v][1]
			}
		} else {
			for at := start[u]; at < start[u+1]; at++ {
				firstSum += weights[at] * (first - pair[col[at]][0])
				secondSum += weights[at] * (second - pair[col[at]][1])
			}
		}
		dst.Data[u*dst.Stride+i], dst.Data[u*dst.Stride+j] = d.scale[u]*firstSum, d.scale[u]*secondSum
	}
}
