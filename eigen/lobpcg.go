package eigen

import (
	"context"
	"slices"

	"github.com/circa/circa/internal/dense"
	"github.com/circa/circa/internal/tall"
	"github.com/circa/circa/matrix"
)

// refreshEvery iterations, the basis is made orthonormal again and its projection computed anew.
const refreshEvery = 40

// descent is the state of LOBPCG (Knyazev) in the orthonormal form of Hetmaniuk and Lehoucq. Its block
// is wider than the number of pairs wanted, so it finds every copy of a repeated eigenvalue.
type descent struct {
	*problem
	storage    block // Deflate, x, the momentum and the new directions, side by side
	x          block // the Ritz vectors
	size       int   // of x and the momentum, which are orthonormal together
	projection block // of the matrix on those
	values     []float64
	residual   block
}

func (p *problem) lobpcg(ctx context.Context) (pairs, error) {
	width := p.K + max(p.Extra, 1+p.K/6)
	if err := p.fits(5 * width); err != nil {
		return pairs{}, err
	}
	d := &descent{problem: p, residual: matrix.NewDense[float64](p.n, width)}
	d.storage = matrix.NewDense[float64](p.n, p.Deflate.Cols+3*width)
	matrix.Copy(tall.Columns(d.storage, 0, p.Deflate.Cols), p.Deflate)
	d.x = tall.Columns(d.storage, p.Deflate.Cols, p.Deflate.Cols+width)
	d.begin()
	var previous []float64
	for iteration, polished := 0, 0; ; iteration++ {
		if err := p.report(ctx); err != nil {
			return pairs{}, err
		}
		if iteration%refreshEvery == 0 {
			if err := d.refresh(); err != nil {
				return pairs{}, err
			}
		}
		residuals := d.measureResiduals()
		short := p.shortfall(d.values, residuals[:p.K])
		switch {
		case short <= 1 && polished < refreshEvery && d.stillFalling(previous):
			polished++
		case short <= 1:
			slices.Sort(d.values)
			return pairs{d.values, residuals, d.x.Clone()}, nil
		case p.products >= p.MaxProducts:
			return pairs{}, &ConvergenceError{p.products, short}
		}
		previous = slices.Clone(d.values)
		if err := d.step(d.active(residuals)); err != nil {
			return pairs{}, err
		}
	}
}

// stillFalling reports whether the last step, if there was one, changed a value by much. Where rounding
// hides the residuals of tiny eigenvalues, their values can go on improving.
func (d *descent) stillFalling(previous []float64) bool {
	for j, before := range previous[:min(d.K, len(previous))] {
		if value := d.values[j]; d.beneathRounding(value) && before-value > d.asked(value)/100 {
			return true
		}
	}
	return previous == nil
}

func (d *descent) beneathRounding(value float64) bool { return d.asked(value) < d.tolerance(value) }

// begin fills x with preconditioned random vectors, and adds the start vectors at a far greater length.
// A guess that shared a symmetry of the matrix could never leave it without that noise.
func (d *descent) begin() {
	noise, smoother := d.residual, matrix.NewDense[float64](d.n, d.x.Cols)
	tall.Randomize(noise, d.random)
	tall.ProjectOut(noise, d.Deflate)
	// This early, the preconditioner alone does as much as a whole step.
	d.Preconditioner.Apply(smoother, noise)
	dense.Orthonormalize(smoother, d.random, d.Deflate)
	d.Preconditioner.Apply(d.x, smoother)
	given := min(d.Start.Cols, d.x.Cols)
	if given == 0 {
		return
	}
	lengths, noises := tall.Norms(d.Start), tall.Norms(d.x)
	for i := range d.n {
		row := d.x.Row(i)
		for j, guess := range d.Start.Row(i)[:given] {
			row[j] = guess + 0.01*lengths[j]*(row[j]/max(noises[j], 1e-300))
		}
	}
}

func (d *descent) refresh() error {
	dense.Orthonormalize(d.x, d.random, d.Deflate)
	d.apply(d.residual, d.x)
	values, rotation, err := d.decompose(tall.Inner(d.x, d.residual))
	if err != nil {
		return err
	}
	tall.Rotate(d.x, rotation)
	d.values, d.size = values, len(values)
	d.projection = matrix.NewDense[float64](len(values), len(values))
	return nil
}

// measureResiduals also sets the values to Rayleigh quotients, which do not drift as the recurrence does.
func (d *descent) measureResiduals() []float64 {
	d.apply(d.residual, d.x)
	residuals, along := tall.Residuals(d.residual, d.x, d.values)
	for j := range d.values {
		d.values[j] += along[j]
		d.projection.Set(j, j, d.values[j])
		residuals[j] = d.distance(d.values[j], residuals[j])
	}
	return residuals
}

// active lists the columns that are still worth improving, and at least one. A guard column only
// has to be told apart from those wanted.
func (d *descent) active(residuals []float64) (columns []int) {
	for j, radius := range tall.Radii(d.values, residuals[:d.K]) {
		if radius > d.tolerance(d.values[j])/2 || d.beneathRounding(d.values[j]) || j == d.K-1 {
			columns = append(columns, j)
		}
	}
	for j := d.K; j < len(residuals); j++ {
		if residuals[j] > max((d.values[j]-d.values[d.K-1])/10, d.tolerance(d.values[j])/2) {
			columns = append(columns, j)
		}
	}
	return columns
}
