package eigen

import (
	"context"
	"math"
	"slices"

	"github.com/circa/circa/internal/tall"
)

// lanczosWithRepeats runs block Lanczos, and then looks for what a block of its width can have missed.
func (p *problem) lanczosWithRepeats(ctx context.Context) (pairs, error) {
	var short float64
	// The recurrence only estimates residuals, and later finds add to them: hence a margin, and a second try.
	for _, margin := range []float64{1.25, 20} {
		found, err := p.firstSearch(ctx, margin)
		again := err == nil && (p.Start.Cols > 0 || p.clusterFillsBlock(found))
		for round := 1; again; round++ {
			found, again, err = p.searchBeside(ctx, found, margin*float64(3*round))
		}
		if err != nil {
			return pairs{}, err
		}
		// A long recurrence gathers more rounding than one product does.
		short = p.shortfall(found.values, found.residuals[:p.K])
		if short <= 1 || p.shortfall(found.values, less(found.residuals[:p.K], 32*p.rounding())) <= 1 {
			return found, nil
		}
	}
	return pairs{}, &ConvergenceError{p.products, short}
}

func less(residuals []float64, allowance float64) []float64 {
	out := make([]float64, len(residuals))
	for i, residual := range residuals {
		out[i] = max(residual-allowance, 0)
	}
	return out
}

func (p *problem) firstSearch(ctx context.Context, margin float64) (pairs, error) {
	count := p.K + p.Extra
	l := p.newLanczos(count, p.Start, block{Rows: p.n})
	r, err := l.run(ctx, count, func(r ritz) float64 { return margin * p.shortfall(r.values, r.residuals[:p.K]) })
	if err != nil {
		return pairs{}, err
	}
	return p.measure(r.values, l.vectors(r, count)), nil
}

// bar is the level that a missed eigenvalue must be below to change the answer.
func (p *problem) bar(found pairs) float64 {
	last := found.values[p.K-1]
	return last - max(p.tolerance(last)/4, p.rounding())
}

// clusterFillsBlock reports whether as many values as the block is wide are too close to be told apart.
// A Krylov space holds no more copies of an eigenvalue than that, so there may be others.
func (p *problem) clusterFillsBlock(found pairs) bool {
	for i := 0; i+p.Block <= p.K && found.values[i] < p.bar(found); i++ {
		blur := 30 * (slices.Max(found.residuals[i:i+p.Block]) + p.rounding())
		if found.values[i+p.Block-1]-found.values[i] <= blur {
			return true
		}
	}
	return false
}

// searchBeside starts afresh, orthogonally to the first K pairs, and merges in whatever it finds below the bar.
func (p *problem) searchBeside(ctx context.Context, found pairs, margin float64) (merged pairs, improved bool, err error) {
	known, bar := tall.Columns(found.vectors, 0, p.K), p.bar(found)
	most := min(p.K, p.Block)
	below := func(r ritz) int {
		count, _ := slices.BinarySearch(r.values[:most], bar)
		return count
	}
	l := p.newLanczos(most, block{}, known)
	r, err := l.run(ctx, most, func(r ritz) float64 {
		if count := below(r); count > 0 {
			return margin * p.shortfall(r.values, r.residuals[:count])
		}
		if l.wouldHaveShown(bar, r) {
			return 0
		}
		return p.shortfall(r.values, r.residuals[:1])
	})
	if err != nil || below(r) == 0 {
		return found, false, err
	}
	vectors := tall.Join(known, l.vectors(r, below(r)))
	values, err := p.rayleighRitz(vectors)
	if err != nil {
		return pairs{}, false, err
	}
	return p.measure(values, vectors), true, nil
}

// wouldHaveShown reports whether the steps so far have raised an eigenvector at the bar from its
// share of a random vector to far above all that has been seen. They do as well as a Chebyshev
// polynomial, and a restart is taken to cost half of that.
func (l *lanczos) wouldHaveShown(bar float64, r ritz) bool {
	gap := (r.values[0] - bar) / (l.Norm - r.values[0] + l.rounding())
	return float64(l.steps-1)/2*math.Acosh(1+2*gap) >= math.Log(1000*math.Sqrt(float64(l.n)))
}
