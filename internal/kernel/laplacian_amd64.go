//go:build !purego

package kernel

func sweepFromZero(t *Triangle, lo, hi int, x, rhs, coarse []float64, parent []int32) {
	if !accelerated {
		sweepFromZeroGo(t, lo, hi, x, rhs, coarse, parent)
		return
	}
	sweepFromZero64(address(t.Start[:hi+1]), address(t.Arcs), lo, hi, address(t.Inverse[:hi]), address(x), address(rhs), address(coarse), address(parent))
}

func sweepBack(t *Triangle, lo, hi int, x, rhs []float64) {
	if !accelerated {
		sweepBackGo(t, lo, hi, x, rhs)
		return
	}
	sweepBack64(address(t.Start[:hi+1]), address(t.Arcs), lo, hi, address(t.Inverse[:hi]), address(x), address(rhs))
}

func multiplyTriangle(t *Triangle, lo, hi int, dst, x []float64) {
	if !accelerated {
		multiplyTriangleGo(t, lo, hi, dst, x)
		return
	}
	multiplyTriangle64(address(t.Start[:hi+1]), address(t.Arcs), lo, hi, address(t.Ground), address(x), address(dst))
}

func differences(dst Matrix[float64], a Sparse[float64], scale, own, f []float64) {
	if !accelerated {
		differencesGo(dst, a, scale, own, f)
		return
	}
	differences64(address(a.Start), address(a.Col), address(a.Val), a.Rows, address(scale), address(own), address(f), address(dst.Data), 8*dst.Stride)
}
