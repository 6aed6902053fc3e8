package eigen

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/circa/circa/internal/kernel"
	"github.com/circa/circa/internal/parallel"
	"github.com/circa/circa/internal/tall"
	"github.com/circa/circa/matrix"
)

// single finds one eigenpair by the three-term Lanczos recurrence. One value needs neither a block nor
// an orthogonal basis, so thousands of steps are affordable. A second run of them assembles the vector.
func (p *problem) single(ctx context.Context) (pairs, error) {
	start := matrix.NewDense[float64](p.n, 1)
	tall.Randomize(start, p.random)
	tall.ProjectOut(start, p.Deflate)
	kernel.Scale(1/tall.Norms(start)[0], start.Data)
	value, weights, err := p.converge(ctx, p.newRecurrence(start))
	if err != nil {
		return pairs{}, err
	}
	vector, again := matrix.NewDense[float64](p.n, 1), p.newRecurrence(start)
	for i, weight := range weights {
		if err := p.report(ctx); err != nil {
			return pairs{}, err
		}
		if i > 0 {
			again.step()
		}
		kernel.Axpy(weight, again.current.Data, vector.Data)
	}
	kernel.Scale(1/tall.Norms(vector)[0], vector.Data)
	found := p.measure([]float64{value}, vector)
	if found.residuals[0] = p.distance(found.values[0], found.residuals[0]); p.shortfall(found.values, found.residuals) <= 1 {
		found.doubt = p.distance(value, p.reach(value))
		return found, nil
	}
	// Near the limit of rounding, lost orthogonality can spoil the vector.
	return p.lanczosWithRepeats(ctx)
}

// converge runs the recurrence until its least Ritz value is good enough, and returns that with its vector's coefficients.
func (p *problem) converge(ctx context.Context, r *recurrence) (value float64, weights []float64, err error) {
	for look := leastSteps; ; {
		if err := p.report(ctx); err != nil {
			return 0, nil, err
		}
		r.step()
		steps := len(r.diagonal)
		coupling := r.beside[steps-1]
		if math.IsNaN(coupling) || math.IsInf(coupling, 0) {
			return 0, nil, errNotFinite
		}
		p.Norm = max(p.Norm, math.Hypot(r.diagonal[steps-1], coupling))
		if steps < look && coupling > p.rounding() {
			continue
		}
		look = steps + 1 + steps/32
		value, weights = r.lowest(3 * p.Norm)
		reach := p.reach(value)
		residual := coupling * math.Abs(weights[steps-1])
		// One vector can settle on a mixture of close eigenvalues, so a small residual is not enough.
		shown := value-reach <= p.least || residual <= p.rounding()/16 || r.wouldHaveShown(value-reach)
		switch short := p.distance(value, residual) / reach; {
		case short <= 1 && shown || coupling <= p.rounding():
			return value, weights, nil
		case p.products >= p.MaxProducts:
			return 0, nil, &ConvergenceError{p.products, max(short, 1)}
		}
	}
}

// recurrence builds the tridiagonal matrix of the Lanczos process.
type recurrence struct {
	*problem
	previous, current, next block
	diagonal, beside        []float64
}

func (p *problem) newRecurrence(start block) *recurrence {
	return &recurrence{problem: p, current: start.Clone(), previous: matrix.NewDense[float64](p.n, 1), next: matrix.NewDense[float64](p.n, 1)}
}

func (r *recurrence) step() {
	const grain = 16 << 10
	r.apply(r.next, r.current)
	coupling := 0.0
	if len(r.beside) > 0 {
		coupling = r.beside[len(r.beside)-1]
	}
	previous, current, next := r.previous.Data, r.current.Data, r.next.Data
	quotient := parallel.Sum(r.n, grain, func(lo, hi int) float64 {
		kernel.Axpy(-coupling, previous[lo:hi], next[lo:hi])
		return kernel.Dot(current[lo:hi], next[lo:hi])
	})
	parallel.Ranges(r.n, grain, func(lo, hi int) { kernel.Axpy(-quotient, current[lo:hi], next[lo:hi]) })
	tall.ProjectOut(r.next, r.Deflate)
	coupling = math.Sqrt(parallel.Sum(r.n, grain, func(lo, hi int) float64 { return kernel.Dot(next[lo:hi], next[lo:hi]) }))
	if coupling > 0 {
		kernel.Scale(1/coupling, next)
	}
	r.diagonal, r.beside = append(r.diagonal, quotient), append(r.beside, coupling)
	r.previous, r.current, r.next = r.current, r.next, r.previous
}

// wouldHaveShown reports whether the steps rule out an eigenvalue at level or below, which is under the least Ritz value.
// With pₖ the polynomials of the recurrence, its vector's squared share of the start is at most 1/Σpₖ(level)²,
// and a random start has a share under chance/√n with about that chance.
func (r *recurrence) wouldHaveShown(level float64) bool {
	const chance = 1e-3
	pivots := make([]float64, len(r.diagonal))
	if !r.factorize(pivots, level) {
		return false
	}
	p, squares := 1.0, 1.0
	for k, pivot := range pivots {
		p *= pivot / r.beside[k]
		squares += p * p
	}
	return squares >= float64(r.n)/(chance*chance)
}

// lowest returns the least eigenpair of the tridiagonal matrix, whose norm is at most reach. Bisection finds
// the last shift that leaves it positive definite, and inverse iteration with that shift finds the vector.
func (r *recurrence) lowest(reach float64) (float64, []float64) {
	pivots := make([]float64, len(r.diagonal))
	low, high := -reach-0x1p-200, reach
	for range 56 {
		if middle := (low + high) / 2; r.factorize(pivots, middle) {
			low = middle
		} else {
			high = middle
		}
	}
	r.factorize(pivots, low)
	x := make([]float64, len(pivots))
	x[0] = 1
	for range 3 {
		for i := 1; i < len(x); i++ {
			x[i] -= r.beside[i-1] / pivots[i-1] * x[i-1]
		}
		x[len(x)-1] /= pivots[len(x)-1]
		for i := len(x) - 2; i >= 0; i-- {
			x[i] = (x[i] - r.beside[i]*x[i+1]) / pivots[i]
		}
		floats.Scale(1/floats.Norm(x, 2), x)
	}
	return low, x
}

// factorize finds the pivots of the tridiagonal matrix less shift, and reports whether all are positive.
func (r *recurrence) factorize(pivots []float64, shift float64) bool {
	carried := 0.0
	for i, entry := range r.diagonal {
		if pivots[i] = entry - shift - carried; !(pivots[i] > 0) {
			return false
		}
		carried = r.beside[i] * r.beside[i] / pivots[i]
	}
	return true
}
