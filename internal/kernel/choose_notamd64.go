//go:build purego || !amd64

package kernel

func pack[T, S Float](dst []T, dstRow, dstPanel int, src Matrix[S], shift []float64) {
	packGo(dst, dstRow, dstPanel, src, shift)
}

func transpose[T Float](panel, lines []T, depth int) { transposeGo(panel, lines, depth) }

func gather[T, V Float](near Matrix[T], a Sparse[V], far Matrix[T])  { gatherGo(near, a, far) }
func scatter[T, V Float](near Matrix[T], a Sparse[V], far Matrix[T]) { scatterGo(near, a, far) }

func recur(near Matrix[float32], a Sparse[float32], far, own Matrix[float32], r Recurrence) {
	recurGo(near, a, far, own, r)
}

func dot[T Float](x, y []T) T         { return dotGo(x, y) }
func axpy[T Float](alpha T, x, y []T) { axpyGo(alpha, x, y) }
func scale[T Float](alpha T, x []T)   { scaleGo(alpha, x) }

func reflectRow(row, v, w, u, product []float64, byV, byW, byRow float64) float64 {
	return reflectRowGo(row, v, w, u, product, byV, byW, byRow)
}

func rotate(rows [][RotateWidth]float64, turns []Turn) { rotateGo(rows, turns) }

func sweepFromZero(t *Triangle, lo, hi int, x, rhs, coarse []float64, parent []int32) {
	sweepFromZeroGo(t, lo, hi, x, rhs, coarse, parent)
}

func sweepBack(t *Triangle, lo, hi int, x, rhs []float64) { sweepBackGo(t, lo, hi, x, rhs) }

func multiplyTriangle(t *Triangle, lo, hi int, dst, x []float64) {
	multiplyTriangleGo(t, lo, hi, dst, x)
}

func differences(dst Matrix[float64], a Sparse[float64], scale, own, f []float64) {
	differencesGo(dst, a, scale, own, f)
}
