package svd

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/circa/circa/internal/dense"
	"github.com/circa/circa/internal/tall"
	"github.com/circa/circa/matrix"
)

// solver works on the Gram matrix of the short side of Z.
type solver interface {
	// leading returns the largest singular values of Z less its part along the orthonormal known vectors, which is at
	// most about ceiling. Its high ends allow for every rounding after that subtraction.
	leading(ctx context.Context, known block, ceiling float64, options Options) (spectrum, error)
	// imageGram returns BᵀB for B = Z·vectors, and the number of roundings in each of its sums.
	imageGram(ctx context.Context, vectors block) (gram block, roundings int, err error)
	route() Route
}

// refine narrows the intervals that the largest values' rounding has left too wide.
//
// Subtracting any matrix of rank r from Z leaves an i-th singular value that is at least the (r + i)-th of Z
// (Weyl). So subtracting the part already resolved gives high ends whose rounding is relative to what is left.
// The low ends come from how much Z stretches the vectors found.
func refine(ctx context.Context, z solver, f frame, found spectrum, options Options) (spectrum, error) {
	k, side := len(found.values), found.vectors.Rows
	options.Energy = 0
	for done := 0; ; {
		r := found.resolved(options.Eps)
		// Each round resolves at least one value, unless the rest are lost in the rounding of Z itself.
		if r <= done || r == k || found.values[r].High <= 4*(f.productError(r, r)+root(f.meanError)) {
			return found, nil
		}
		done, options.K = r, k-r
		known := tall.Columns(found.vectors, 0, r).Clone()
		rest, err := z.leading(ctx, known, found.values[r].High, options)
		if err != nil {
			return found, err
		}
		found.vectors = tall.Join(known, rest.vectors)
		dense.QR(found.vectors)
		gram, roundings, err := z.imageGram(ctx, found.vectors)
		if err != nil {
			return found, err
		}
		stretch := 1 + skew(found.vectors)
		for i := r; i < k; i++ {
			e := rest.values[i-r]
			low := max(root(leastEigenvalue(gram, i+1, roundings, options.Eps))/stretch-f.productError(side, i+1), 0)
			found.values[i] = narrowed(found.values[i], e.Value, root(low*low*(1-8*unit)-f.meanError), e.High+f.productError(r, r)+root(f.underflow), e)
		}
	}
}

// skew bounds ‖xᵀx − I‖.
func skew(x block) float64 {
	gram := tall.Inner(x, x)
	floats.Sub(gram.Data, matrix.Identity[float64](x.Cols).Data)
	return floats.Norm(gram.Data, 2) + float64(x.Rows+2)*float64(x.Cols)*unit
}

// leastEigenvalue bounds from below the eigenvalues of the leading size × size part of a nearly diagonal Gram matrix,
// however graded. It finds a level that leaves the matrix diagonally dominant once that is scaled to a unit diagonal.
func leastEigenvalue(gram block, size, roundings int, eps float64) float64 {
	rounding := float64(roundings+size+8) * unit
	diagonal, scale := make([]float64, size), make([]float64, size)
	for j := range size {
		diagonal[j] = gram.At(j, j)
	}
	dominant := func(level float64) bool {
		spread := 0.0
		for j, entry := range diagonal {
			scale[j] = 1 / math.Sqrt(entry*(1-rounding)-level)
			spread += math.Sqrt(entry) * scale[j]
		}
		for j, entry := range diagonal {
			sum := rounding * math.Sqrt(entry) * (spread - math.Sqrt(entry)*scale[j])
			for l, other := range gram.Row(j)[:size] {
				if l != j {
					sum += math.Abs(other) * scale[l]
				}
			}
			if !(sum*scale[j] < 0.99) {
				return false
			}
		}
		return true
	}
	for margin := max(eps/64, 4*rounding); margin < 1; margin *= 4 {
		if level := slices.Min(diagonal) * (1 - margin); dominant(level) {
			return level
		}
	}
	return 0
}
