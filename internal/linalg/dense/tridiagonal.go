package dense

// Householder's reduction of a symmetric matrix to tridiagonal form. Step k finds the reflector u that clears row k
// beyond the off-diagonal, multiplies A by it, and owes A an update of the form A − vwᵀ − wvᵀ. The update is put off
// until the next step's product, so that a step passes over the matrix once.

import (
	"github.com/circa/circa/internal/kernel"
	"github.com/circa/circa/internal/parallel"
)

// A large step is cut into interleaved shares of at least shareRows rows, each with its own product.
const shareRows, mostShares = 512, 8

// tridiagonal is a symmetric matrix as 2^exponent·QTQᵀ.
type tridiagonal struct {
	// d is the diagonal of T and e its off-diagonal, whose last element is 0.
	d, e     []float64
	exponent int
	// reflectors make up Q. They stand to the right of a zero diagonal.
	reflectors Matrix
}

// tridiagonalize reads the upper triangle of a, and leaves it as it is.
func tridiagonalize(a Matrix) (tridiagonal, error) {
	const side = kernel.ReflectSide
	n, padded := a.Rows, parallel.Pieces(a.Rows, side)*side
	work := zeros(padded, padded)
	for i := range n {
		copy(work.Row(i)[i:], a.Row(i)[i:])
		for j := i &^ (side - 1); j < i; j++ {
			work.Set(i, j, a.At(j, i))
		}
	}
	if work.Validate() != nil {
		return tridiagonal{}, errNoConvergence
	}
	t := tridiagonal{d: make([]float64, n), e: make([]float64, n), exponent: normalizeExponent(work), reflectors: work.Slice(0, n, 0, n)}
	vectors := zeros(3+mostShares, padded)
	v, w, u, products := vectors.Row(0), vectors.Row(1), vectors.Row(2), rowRange(vectors, 3, vectors.Rows)
	for k := range n {
		row := work.Row(k)
		kernel.Axpy(-w[k], v[k:], row[k:])
		kernel.Axpy(-v[k], w[k:], row[k:])
		t.d[k] = row[k]
		if clear(row[:k+1]); k == n-1 {
			break
		}
		t.e[k] = makeReflector(row[k+1:])
		copy(u, row)
		// With zeros up to k in all three vectors, the rows that are done may share a strip with the rest, and stay as they are.
		v[k], w[k] = 0, 0
		shares := min(max((n-k)/shareRows&^1, 1), mostShares)
		parallel.For(shares, func(s int) {
			product, first := products.Row(s), (k+1)/side+s
			clear(product)
			strips := parallel.Pieces(padded/side-first, shares)
			for i := range strips {
				// Every other step goes upwards, and so starts on the rows that the step before left in the cache.
				if k%2 == 1 {
					i = strips - 1 - i
				}
				top := (first + i*shares) * side
				kernel.Reflect(kernel.Matrix[float64](work.Slice(top, top+side, top, padded)), v[top:], w[top:], u[top:], product[top:])
			}
		})
		clear(w)
		for s := range shares {
			kernel.Axpy(1, products.Row(s)[k+1:], w[k+1:])
		}
		kernel.Axpy(-kernel.Dot(u, w)/2, u, w)
		u, v = v, u
	}
	return t, nil
}

// transformBack turns eigenvectors of T into those of the matrix, in place.
func (t tridiagonal) transformBack(vectors Matrix) Matrix {
	if n := len(t.d); n > 1 {
		reflectColumns(t.reflectors.Slice(0, n-1, 1, n), rowRange(vectors, 1, n), false)
	}
	return vectors
}
