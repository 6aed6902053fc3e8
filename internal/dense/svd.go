package dense

import (
	"math"

	"github.com/circa/circa/internal/kernel"
	"github.com/circa/circa/matrix"
)

// SVD returns the thin decomposition a = U·diag(values)·Vᵀ, values descending, and leaves a as it is.
// Each value is right to a small multiple of the rounding in the largest.
func SVD(a Matrix) (u Matrix, values []float64, v Matrix, err error) {
	switch {
	case a.Validate() != nil:
		return u, nil, v, ErrNoConvergence
	case a.Rows < a.Cols:
		v, values, u, err = SVD(a.Transpose())
		return u, values, v, err
	case a.Rows > a.Cols:
		q := a.Clone()
		if u, values, v, err = SVD(QR(q)); err == nil {
			u = matrix.Product(q.AsIs(), u.AsIs())
		}
		return u, values, v, err
	}
	return squareSVD(a.Clone())
}

func squareSVD(a Matrix) (u Matrix, values []float64, v Matrix, err error) {
	n := a.Rows
	exponent := normalizeExponent(a)
	d, e, leftReflectors := bidiagonalize(a)
	left, right := history{wanted: true}, history{wanted: true}
	if !diagonalizeBand(d, e, &left, &right) {
		return u, nil, v, ErrNoConvergence
	}
	order := orderBy(n, func(i int) float64 { return -math.Abs(d[i]) })
	u, v, values = left.columns(n, order), right.columns(n, order), make([]float64, n)
	for j, from := range order {
		values[j] = math.Ldexp(math.Abs(d[from]), exponent)
		for i := 0; i < n && d[from] < 0; i++ {
			u.Set(i, j, -u.At(i, j))
		}
	}
	reflectColumns(leftReflectors, u, false)
	if n > 1 {
		reflectColumns(a.Slice(0, n-1, 1, n), rowRange(v, 1, n), false)
	}
	return u, values, v, nil
}

// bidiagonalize returns the diagonal d and the superdiagonal e, whose last element is 0, and the
// reflectors on the left. It leaves those on the right in a, to the right of a zero diagonal.
func bidiagonalize(a Matrix) (d, e []float64, left Matrix) {
	n := a.Rows
	d, e, left = make([]float64, n), make([]float64, n), zeros(n, n)
	sums := make([]float64, n)
	for k := range n {
		u, w, v := left.Row(k), sums[k+1:], a.Row(k)[k+1:]
		for i := k; i < n; i++ {
			u[i], a.Row(i)[k] = a.Row(i)[k], 0
		}
		if d[k] = makeReflector(u[k:]); k == n-1 {
			break
		}
		clear(w)
		for i := k; i < n; i++ {
			kernel.Axpy(u[i], a.Row(i)[k+1:], w)
		}
		kernel.Axpy(-u[k], w, v)
		e[k] = makeReflector(v)
		for i := k + 1; i < n; i++ {
			kernel.Axpy(-u[i], w, a.Row(i)[k+1:])
			reflect(v, a.Row(i)[k+1:])
		}
	}
	return d, e, left
}

// diagonalizeBand leaves the singular values in d, up to sign, by the method of Golub and Kahan.
func diagonalizeBand(d, e []float64, left, right *history) bool {
	tiny, budget := negligible(d, e), sweepsPerValue*len(d)
	for first := 0; first < len(d); {
		last := blockEnd(e, first, tiny)
		if last == first {
			first++
			continue
		}
		if budget--; budget < 0 {
			return false
		}
		singular := false
		for i := first; i <= last; i++ {
			if math.Abs(d[i]) <= tiny {
				d[i], singular = 0, true
			}
		}
		sweepBand := sweepShifted
		if singular {
			sweepBand = sweepUnshifted
		}
		sweepBand(d[first:last+1], e[first:last+1], left.add(first, last), right.add(first, last))
	}
	return true
}

// sweepShifted chases a bulge from the bottom of an unreduced block to its top.
// The shift is the eigenvalue of the top corner of BBᵀ that is nearer its first element.
func sweepShifted(d, e []float64, left, right []kernel.Turn) {
	last := len(d) - 1
	corner, coupled := d[0]*d[0]+e[0]*e[0], e[0]*d[1]
	half := (d[1]*d[1] + e[1]*e[1] - corner) / (2 * coupled)
	shift := corner - coupled/(half+math.Copysign(math.Hypot(half, 1), half))
	f, g := d[last]*d[last]-shift, d[last]*e[last-1]
	for i := last - 1; i >= 0; i-- {
		cos, sin, r := givens(f, g)
		left[i], e[i+1] = kernel.Turn{Cos: cos, Sin: sin}, r
		f, e[i] = cos*d[i+1]+sin*e[i], cos*e[i]-sin*d[i+1]
		g, d[i] = sin*d[i], cos*d[i]
		cos, sin, d[i+1] = givens(f, g)
		right[i] = kernel.Turn{Cos: cos, Sin: sin}
		f, d[i] = cos*e[i]+sin*d[i], cos*d[i]-sin*e[i]
		if i > 0 {
			g, e[i-1] = sin*e[i-1], cos*e[i-1]
		}
	}
	e[0], e[last] = f, 0
}

// sweepUnshifted is the sweep of Demmel and Kahan, which moves a zero on the diagonal to the top and splits it off.
func sweepUnshifted(d, e []float64, left, right []kernel.Turn) {
	last := len(d) - 1
	l, r := kernel.Turn{Cos: 1}, kernel.Turn{Cos: 1}
	for i := last - 1; i >= 0; i-- {
		var length float64
		l.Cos, l.Sin, length = givens(d[i+1]*l.Cos, e[i])
		e[i+1] = r.Sin * length
		r.Cos, r.Sin, d[i+1] = givens(r.Cos*length, d[i]*l.Sin)
		left[i], right[i] = l, r
	}
	top := d[0] * l.Cos
	d[0], e[0] = top*r.Cos, top*r.Sin
}
