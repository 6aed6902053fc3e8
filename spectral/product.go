package spectral

import (
	"github.com/circa/circa/internal/parallel"
	"github.com/circa/circa/internal/tall"
)

// Size returns the number of vertices.
func (l *laplacian) Size() int { return len(l.scale) }

// Apply multiplies by sums of w(u,v)·(f_u − f_v), with f = M^(−½)x. Unlike D·f − A·f, these
// keep the digits of an eigenvalue that is far smaller than the heaviest weight.
func (l *laplacian) Apply(dst, x block) {
	parallel.Ranges(x.Rows, tall.Grain/4, func(lo, hi int) {
		for j := 0; j < x.Cols; j += 2 {
			l.applyPair(dst, x, lo, hi, min(j, max(x.Cols-2, 0)), min(j+1, x.Cols-1))
		}
	})
}

// applyPair finds rows [lo, hi) of columns i and j. Two at a time share the reading of the edges.
func (l *laplacian) applyPair(dst, x block, lo, hi, i, j int) {
	rows, scale, data, stride := l.g.Rows(), l.scale, x.Data, x.Stride
	for u := lo; u < hi; u++ {
		// The conversions forbid fused multiply-adds, so that each f is rounded alike wherever it is used.
		first, second := float64(scale[u]*data[u*stride+i]), float64(scale[u]*data[u*stride+j])
		var firstSum, secondSum float64
		for p, end := rows.Start[u], rows.Start[u+1]; p < end; p++ {
			v, w := int(rows.Col[p]), 1.0
			if rows.Val != nil {
				w = rows.Val[p]
			}
			firstSum += w * (first - float64(scale[v]*data[v*stride+i]))
			secondSum += w * (second - float64(scale[v]*data[v*stride+j]))
		}
		dst.Data[u*dst.Stride+i], dst.Data[u*dst.Stride+j] = scale[u]*firstSum, scale[u]*secondSum
	}
}
