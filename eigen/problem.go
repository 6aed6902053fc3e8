package eigen

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/internal/dense"
	"github.com/circa/circa/internal/rng"
	"github.com/circa/circa/internal/tall"
	"github.com/circa/circa/matrix"
	"github.com/circa/circa/progress"
)

// unit is the relative error of one rounding.
const unit = 0x1p-53

// problem is the search for the smallest eigenvalues of factor·A. The factor turns the largest into
// the smallest, and by a power of two keeps squares from overflow. Norm and Floor are in its scale.
type problem struct {
	Options
	op       matrix.Operator
	n        int
	factor   float64
	least    float64 // no eigenvalue is below it
	random   *rand.Rand
	products int
}

// pairs are approximate eigenpairs of a problem, ascending, with the lengths of their residuals.
type pairs struct {
	values, residuals []float64
	vectors           block
	// doubt is how far below the K-th value there may be another that the search could not tell from it.
	doubt float64
}

func newProblem(op matrix.Operator, options Options) (*problem, error) {
	n := op.Size()
	options, err := options.complete(n)
	if err != nil {
		return nil, err
	}
	p := &problem{Options: options, op: op, n: n, factor: 1, random: rng.New(options.Seed, "eigen")}
	p.Deflate.Rows, p.Start.Rows = n, n
	if p.Norm == 0 {
		if p.Norm, err = p.probeNorm(); err != nil {
			return nil, err
		}
	}
	p.factor = orientation(p.Norm, p.Smallest)
	p.Norm *= math.Abs(p.factor)
	p.Floor *= math.Abs(p.factor)
	switch {
	case options.Preconditioner != nil:
		p.least = 0
	case options.Norm > 0:
		p.least = -p.Norm
	default:
		p.least = math.Inf(-1)
	}
	return p, nil
}

// orientation returns the factor of a problem whose matrix has about the given norm.
func orientation(norm float64, smallest bool) float64 {
	factor := 1.0
	if _, exponent := math.Frexp(norm); exponent < -100 || exponent > 100 {
		factor = math.Ldexp(1, min(-exponent, 1000))
	}
	if smallest {
		return factor
	}
	return -factor
}

// probeNorm returns a first guess at ‖A‖, which Ritz values later raise. The search never meets
// the deflated eigenvalues, but they count in its rounding.
func (p *problem) probeNorm() (float64, error) {
	probe := matrix.NewDense[float64](p.n, 1)
	tall.Randomize(probe, p.random)
	tall.ScaleColumns(probe, []float64{1 / tall.Norms(probe)[0]})
	product := p.times(tall.Join(probe, p.Deflate))
	if product.Validate() != nil {
		return 0, errNotFinite
	}
	norm := 0.0
	for j := range product.Cols {
		norm = max(norm, mat.Norm(product.Gonum().ColView(j), 2))
	}
	return norm, nil
}

func (p *problem) apply(dst, x block) {
	p.op.Apply(dst, x)
	p.products += x.Cols
	if p.factor != 1 {
		tall.ScaleColumns(dst, slices.Repeat([]float64{p.factor}, dst.Cols))
	}
}

func (p *problem) times(x block) block {
	product := matrix.NewDense[float64](x.Rows, x.Cols)
	p.apply(product, x)
	return product
}

func (p *problem) report(ctx context.Context) error {
	return progress.Report(ctx, "finding eigenvalues", int64(p.products), 0)
}

// decompose returns the eigenpairs of a projection of the matrix.
func (p *problem) decompose(projection block) ([]float64, block, error) {
	if projection.Validate() != nil {
		return nil, block{}, errNotFinite
	}
	values, vectors, err := dense.Eigen(projection)
	if err != nil {
		return nil, block{}, err
	}
	p.Norm = max(p.Norm, -values[0], values[len(values)-1])
	return values, vectors, nil
}

// rayleighRitz turns orthonormal columns into the Ritz vectors of their span, and returns the Ritz values.
func (p *problem) rayleighRitz(x block) ([]float64, error) {
	values, rotation, err := p.decompose(tall.Inner(x, p.times(x)))
	if err == nil {
		tall.Rotate(x, rotation)
	}
	return values, err
}

// measure finds the residuals of approximate pairs by a fresh product.
func (p *problem) measure(values []float64, x block) pairs {
	product := p.times(x)
	tall.ProjectOut(product, p.Deflate)
	residuals, quotients := tall.Residuals(product, x, values)
	// Rayleigh quotients are the more accurate values, and differ by too little to matter to the order of the vectors.
	floats.Add(quotients, values[:x.Cols])
	slices.Sort(quotients)
	return pairs{values: quotients, residuals: residuals, vectors: x}
}

// distance bounds how far a Ritz value is from an eigenvalue. One that has come down to the least
// that there can be needs no small residual, which in a crowded end of the spectrum might never come.
func (p *problem) distance(value, residual float64) float64 {
	return min(residual, math.Abs(value-p.least))
}

// rounding allows for the error in a computed residual.
func (p *problem) rounding() float64 { return 64 * unit * p.Norm }

func (p *problem) asked(value float64) float64 { return max(p.Eps*math.Abs(value), p.Floor) }

// tolerance is the radius that is good enough for an eigenvalue.
func (p *problem) tolerance(value float64) float64 {
	return max(p.asked(value)-p.rounding(), p.rounding()*math.Sqrt(float64(p.K)))
}

// reach is the most doubt that an interval takes in. It leaves room for rounding in the estimates of a recurrence.
func (p *problem) reach(value float64) float64 { return 0.8 * p.tolerance(value) }

// shortfall returns the largest ratio of radius to tolerance among the pairs.
func (p *problem) shortfall(values, residuals []float64) (worst float64) {
	for i, radius := range tall.Radii(values, residuals) {
		if radius != 0 {
			worst = max(worst, radius/p.tolerance(values[i]))
		}
	}
	return worst
}

// result returns the pairs in the caller's scale.
func (p *problem) result(found pairs) Result {
	count := min(len(found.values), p.K+p.Extra)
	// The rough extra pairs must not widen the intervals of the first K.
	radius := tall.Radii(found.values, found.residuals[:count])
	copy(radius, tall.Radii(found.values, found.residuals[:p.K]))
	out := Result{Vectors: found.vectors, Products: p.products}
	if count < out.Vectors.Cols {
		out.Vectors = tall.Columns(out.Vectors, 0, count).Clone()
	}
	tall.FixSigns(out.Vectors)
	for i, r := range radius {
		r = max(r, found.doubt-max(found.values[p.K-1]-found.values[i], 0))
		value := found.values[i]/p.factor + 0 // Adding 0 turns −0 into 0.
		r = (r+p.rounding())/math.Abs(p.factor) + p.Uncertainty
		out.Values = append(out.Values, bound.FromResidual(value, value-r, value+r))
	}
	return out
}
