package eigen

// The Cholesky certificate, which proves that no eigenvalue was missed. A floating-point Cholesky factorisation that
// runs to its end proves a slightly shifted matrix positive definite: S. M. Rump, "Verification of positive
// definiteness", BIT 46 (2006).
//
//  1. Measure the vectors' Rayleigh quotients Θ and residuals R, and bound the rounding in both.
//  2. Factorise A − τI with the vectors lifted above zero. Success shows that A exceeds τ on their complement.
//  3. Take the low ends from a matrix of order 2m that is made of Θ, RᵀR and τ.

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/internal/kernel"
	"github.com/circa/circa/internal/limit"
	"github.com/circa/circa/internal/linalg/dense"
	"github.com/circa/circa/internal/linalg/multivec"
	"github.com/circa/circa/matrix"
	"github.com/circa/circa/progress"
)

// ErrMissed means that the vectors given to Certify leave out an eigenvalue from their end of the spectrum.
var ErrMissed = errors.New("an eigenvalue was missed")

// ErrNotOrthonormal means that the vectors given to Certify are not orthonormal.
var ErrNotOrthonormal = errors.New("the vectors are not orthonormal")

// Certify proves intervals for as many eigenvalues of a, from one end, as there are vectors. These must
// be orthonormal, and should be Ritz vectors in order from that end. Of the options it reads Smallest
// and Uncertainty. The two triangles of a must be equal.
//
// Ritz values θᵢ bound the smallest eigenvalues from above. A Cholesky factorisation then shows that a is
// at least some τ on the complement of the vectors, so that λᵢ ≥ min(θᵢ, τ) − ‖R‖ for the residual R, and
// λᵢ ≥ θᵢ − ‖R‖²/(τ − θᵢ) below τ. As τ is about the last θ, a few spare vectors make the other intervals far narrower.
func Certify(ctx context.Context, a, vectors matrix.Dense[float64], options Options) ([]bound.Estimate, error) {
	if err := checkSquare(a); err != nil {
		return nil, err
	}
	if vectors.Cols < 1 || vectors.Cols > a.Rows {
		return nil, fmt.Errorf("there are %d vectors; there must be between 1 and %d", vectors.Cols, a.Rows)
	}
	if err := checkVectors("vectors", vectors, a.Rows); err != nil {
		return nil, err
	}
	if err := limit.Block(16*float64(a.Rows)*float64(a.Rows), "the proof"); err != nil {
		return nil, err
	}
	c := newCholeskyProof(a, vectors, options.Smallest)
	if !(c.orthogonalityError < mostOrthogonalityError) {
		return nil, ErrNotOrthonormal
	}
	lows, err := c.lowerBounds(ctx)
	if err != nil {
		return nil, err
	}
	out := make([]bound.Estimate, len(lows))
	for i, value := range c.sorted {
		low, high := (lows[i]-c.slack)/c.factor, (value+c.slack)/c.factor
		widen := options.Uncertainty + underflow(c.factor)
		out[i] = bound.Proved(value/c.factor+0, min(low, high)-widen, max(low, high)+widen)
	}
	return out, nil
}

func checkSquare(a block) error {
	if a.Rows != a.Cols {
		return fmt.Errorf("the matrix is %d × %d; it must be square", a.Rows, a.Cols)
	}
	return a.Validate()
}

// choleskyProof bounds the smallest eigenvalues of factor·a. In an orthonormal basis that starts with the
// span of x, that matrix is within slack of [Θ Sᵀ; S C], where Θ = diag(values) and SᵀS ⪯ gram.
type choleskyProof struct {
	a, x, work         block
	factor             float64
	values, sorted     []float64
	gram               block
	orthogonalityError float64 // bounds ‖xᵀx − I‖
	slack              float64
}

func newCholeskyProof(a, x block, smallest bool) *choleskyProof {
	largest := 0.0
	for i := range a.Rows {
		for _, cell := range a.Row(i) {
			if size := math.Abs(cell); size > largest || math.IsNaN(size) {
				largest = size
			}
		}
	}
	c := &choleskyProof{a: a, x: x, work: matrix.NewDense[float64](a.Rows, a.Rows), factor: scaleFactor(largest, smallest)}
	c.orthogonalityError = orthogonalityError(x)
	productError := c.productError()
	c.fillWork()
	residual := matrix.Product(c.work.AsIs(), x.AsIs())
	_, c.values = multivec.Residuals(residual, x, make([]float64, x.Cols))
	// A second pass corrects the quotients, whose long sums round more than the residuals do.
	_, correction := multivec.Residuals(residual.Clone(), x, c.values)
	floats.Add(c.values, correction)
	norms, _ := multivec.Residuals(residual, x, c.values)
	c.sorted = slices.Sorted(slices.Values(c.values))

	n, m := float64(a.Rows), float64(x.Cols)
	size, largestValue := floats.Norm(norms, 2), floats.Norm(c.values, math.Inf(1))
	c.gram = multivec.Inner(residual, residual)
	for j := range x.Cols {
		c.gram.Set(j, j, c.gram.At(j, j)+2*(n+m)*unit*size*size)
	}
	// With x = QP, Q orthonormal and ‖P − I‖ ≤ orthogonalityError: AQ = Q·PΘP⁻¹ + RP⁻¹.
	within := frobenius(multivec.Inner(x, residual)) + 2*n*unit*size*math.Sqrt(m)
	c.slack = 1.01 * (within + 2*productError + 2*c.orthogonalityError*(largestValue+2*size) + 8*unit*math.Sqrt(m)*(largestValue+size))
	return c
}

func frobenius(a block) float64 { return floats.Norm(multivec.Norms(a), 2) }

// orthogonalityError bounds ‖xᵀx − I‖. Summing in two stages keeps the rounding to about 2√n units.
func orthogonalityError(x block) float64 {
	run := int(math.Sqrt(float64(x.Rows))) + 1
	gram := matrix.NewDense[float64](x.Cols, x.Cols)
	part := gram.Clone()
	for top := 0; top < x.Rows; top += run {
		matrix.Syrk(1, x.Slice(top, min(top+run, x.Rows), 0, x.Cols).T(), 0, part)
		floats.Add(gram.Data, part.Data)
	}
	floats.Sub(gram.Data, matrix.Identity[float64](x.Cols).Data)
	return frobenius(gram) + 2.02*float64(run)*unit*float64(x.Cols)
}

// productError bounds the rounding in a·x. Zeros add none, so a sparse matrix has far less.
func (c *choleskyProof) productError() float64 {
	for i := range c.a.Rows {
		row, terms := c.work.Row(i), 1.0
		for j, entry := range c.a.Row(i) {
			if row[j] = math.Abs(entry * c.factor); entry != 0 {
				terms++
			}
		}
		floats.Scale(terms, row)
	}
	sizes := c.x.Clone()
	for i, entry := range sizes.Data {
		sizes.Data[i] = math.Abs(entry)
	}
	return 1.01 * unit * frobenius(matrix.Product(c.work.AsIs(), sizes.AsIs()))
}

func (c *choleskyProof) fillWork() {
	for i := range c.a.Rows {
		floats.ScaleTo(c.work.Row(i), c.factor, c.a.Row(i))
	}
}

// lowerBounds returns a lower bound for each eigenvalue, from which the caller must still take the slack.
func (c *choleskyProof) lowerBounds(ctx context.Context) ([]float64, error) {
	m := c.x.Cols
	squares, axes, err := dense.Eigen(c.gram)
	if err != nil {
		return nil, err
	}
	size := math.Sqrt(max(squares[m-1], 0))
	lows := slices.Clone(c.sorted)
	if m == c.a.Rows {
		return lows, nil
	}
	floor, err := c.complementFloor(ctx, size)
	if err != nil {
		return nil, err
	}
	// The eigenvalues can only fall when C becomes τI and SᵀS becomes gram, and that matrix has order 2m.
	small := matrix.NewDense[float64](2*m, 2*m)
	for i := range m {
		small.Set(i, i, c.values[i])
		small.Set(m+i, m+i, floor)
		for j, square := range squares {
			small.Set(i, m+j, axes.At(i, j)*math.Sqrt(max(square, 0)+8*float64(m)*unit*size*size))
		}
	}
	values, _, err := dense.Eigen(small)
	if err != nil {
		return nil, err
	}
	rounding := 16 * float64(m) * unit * max(-values[0], values[2*m-1])
	for i := range lows {
		lows[i] = min(lows[i], values[i]) - rounding
	}
	return lows, nil
}

// complementFloor returns a τ with C ⪰ τI. It tries the last Ritz value first. That fails if the next eigenvalue is a
// copy of it, so it then tries a level two residuals lower.
func (c *choleskyProof) complementFloor(ctx context.Context, residual float64) (float64, error) {
	last := c.sorted[len(c.sorted)-1]
	_, rounding := c.lifts(last)
	for attempt, level := range []float64{last + rounding, last - 2*(residual+c.slack+rounding)} {
		if err := progress.Report(ctx, "proving intervals", int64(attempt), 0); err != nil {
			return 0, err
		}
		if rounding := c.shift(level); dense.Cholesky(c.work) {
			return level - rounding, nil
		}
	}
	return 0, ErrMissed
}

// shift sets the upper triangle of work to a − level·I + x·diag(lift)·xᵀ, which is C − level·I on the complement of x
// whatever the lift. It returns the rounding that lifts gives.
func (c *choleskyProof) shift(level float64) (rounding float64) {
	c.fillWork()
	for i := range c.a.Rows {
		c.work.Set(i, i, c.work.At(i, i)-level)
	}
	roots, rounding := c.lifts(level)
	lifted := c.x.Clone()
	multivec.ScaleColumns(lifted, roots)
	kernel.SyrkUpper(1, kernel.Operand[float64]{Matrix: kernel.Matrix[float64](lifted)}, 1, kernel.Matrix[float64](c.work))
	return rounding
}

// lifts returns the square root of each vector's lift. It also returns how far below zero an eigenvalue of the shifted matrix
// can be if its Cholesky factorisation succeeds: n + 1 roundings of the trace, and the rounding in forming the matrix.
func (c *choleskyProof) lifts(level float64) (roots []float64, rounding float64) {
	n, diagonal, total := c.a.Rows, 0.0, 0.0
	for i := range n {
		diagonal += math.Abs(c.factor*c.a.At(i, i)) + math.Abs(level)
	}
	// The vectors are lifted well clear of zero: to the mean size of the diagonal.
	for j, value := range c.values {
		lift := max(level-value, 0) + diagonal/float64(n) + math.Sqrt(c.gram.At(j, j))*float64(n)
		roots, total = append(roots, math.Sqrt(lift+0x1p-500)), total+(lift+0x1p-500)
	}
	return roots, 1.1 * float64(n+2*c.x.Cols+8) * unit * (diagonal + total)
}
