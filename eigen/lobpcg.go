package eigen

import (
	"context"
	"math"
	"slices"

	"github.com/circa/circa/internal/dense"
	"github.com/circa/circa/internal/parallel"
	"github.com/circa/circa/internal/tall"
	"github.com/circa/circa/matrix"
)

// refreshEvery iterations, the basis is made orthonormal again and its projection computed anew.
const refreshEvery = 40

// descent is the state of LOBPCG (Knyazev) in the orthonormal form of Hetmaniuk and Lehoucq. Its block
// is wider than the number of pairs wanted, so it finds every copy of a repeated eigenvalue.
type descent struct {
	*problem
	x          block // the Ritz vectors
	momentum   block // the last step, orthonormal and orthogonal to x
	projection block // of the matrix on x and momentum
	values     []float64
	// Storage as wide as x.
	momenta, residual, search block
}

func (p *problem) lobpcg(ctx context.Context) (pairs, error) {
	width := p.K + max(p.Extra, 1+p.K/6)
	fresh := func() block { return matrix.NewDense[float64](p.n, width) }
	d := &descent{problem: p, x: fresh(), momenta: fresh(), residual: fresh(), search: fresh()}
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
			return pairs{d.values, residuals, d.x}, nil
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

// begin fills x with the start vectors and preconditioned random ones. The start gets a little
// noise, since a guess that shares a symmetry of the matrix could never leave it.
func (d *descent) begin() {
	tall.Randomize(d.x, d.random)
	given := min(d.Start.Cols, d.x.Cols)
	if rest := d.x.Cols - given; rest > 0 {
		noise, smooth := tall.Narrow(d.residual, rest), tall.Narrow(d.search, rest)
		tall.Randomize(noise, d.random)
		tall.ProjectOut(noise, d.Deflate)
		d.Preconditioner.Apply(smooth, noise)
		matrix.Copy(tall.Columns(d.x, given, d.x.Cols), smooth)
	}
	if given == 0 {
		return
	}
	lengths := tall.Norms(d.Start)
	level := 1e-3 / math.Sqrt(float64(d.n))
	for i := range d.n {
		row := d.x.Row(i)
		for j, guess := range d.Start.Row(i)[:given] {
			row[j] = guess + level*lengths[j]*row[j]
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
	d.values, d.momentum = values, block{Rows: d.n}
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

// directions returns the preconditioned residuals of the active columns, orthonormal to all else.
func (d *descent) directions(active []int) block {
	residual := d.residual
	if len(active) < residual.Cols {
		residual = tall.Narrow(d.search, len(active))
		parallel.Ranges(d.n, tall.Grain, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				from, to := d.residual.Row(i), residual.Row(i)
				for at, j := range active {
					to[at] = from[j]
				}
			}
		})
		d.search, d.residual = d.residual, d.search
	}
	search := tall.Narrow(d.search, len(active))
	d.Preconditioner.Apply(search, residual)
	dense.Orthonormalize(search, d.random, d.Deflate, d.x, d.momentum)
	return search
}

// step moves x to the best vectors in the span of x, the momentum and the new directions.
func (d *descent) step(active []int) error {
	search := d.directions(active)
	basis := []block{d.x, d.momentum, search}
	projection := d.extendProjection(basis)
	values, weights, err := d.decompose(projection)
	if err != nil {
		return err
	}
	width := d.x.Cols
	best := tall.Columns(weights, 0, width)
	change := matrix.NewDense[float64](weights.Rows, len(active))
	for i := width; i < change.Rows; i++ {
		for at, j := range active {
			change.Set(i, at, best.At(i, j))
		}
	}
	dense.Orthonormalize(change, d.random, best)
	both := tall.Join(best, change)
	d.momentum = tall.Columns(d.momenta, 0, len(active))
	tall.Combine([]block{d.x, d.momentum}, basis, both)
	d.values = values[:width]
	d.projection = tall.Inner(both, matrix.Product(projection.AsIs(), both.AsIs()))
	return nil
}

// extendProjection returns the projection of the matrix on the basis, of which only the last block is new.
func (d *descent) extendProjection(basis []block) block {
	search := basis[len(basis)-1]
	product := tall.Narrow(d.residual, search.Cols)
	d.apply(product, search)
	old := d.projection.Rows
	size := old + search.Cols
	projection := matrix.NewDense[float64](size, size)
	matrix.Copy(projection.Slice(0, old, 0, old), d.projection)
	top := 0
	for _, part := range basis {
		if part.Cols > 0 {
			matrix.Gemm(1, part.T(), product.AsIs(), 0, projection.Slice(top, top+part.Cols, old, size))
		}
		top += part.Cols
	}
	for i := range size {
		for j := range i {
			projection.Set(i, j, projection.At(j, i))
		}
	}
	return projection
}
