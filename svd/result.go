package svd

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/internal/tall"
)

// Result is a truncated decomposition.
type Result struct {
	Rows, Cols int
	// Values are the singular values, descending.
	Values []bound.Estimate
	// Shares has each value's square over the sum of all squares: after centring, its share of the variance.
	Shares []float64
	// Energy is the sum of the shares, or 1 for a matrix of zeros.
	Energy float64
	// Model holds the right singular vectors, and maps rows to their scores.
	Model *Model
	Route Route
	// Notices list what was left as it is, or could not be resolved.
	Notices []string
}

// Route names the way in which a result was found.
type Route string

// The routes.
const (
	RouteGram    Route = "gram"
	RouteLanczos Route = "lanczos"
	RoutePower   Route = "power"
)

// result takes right singular vectors, and the energy that each captures.
func (f frame) result(found spectrum, captured []float64, route Route) Result {
	r := Result{Rows: f.rows, Cols: f.cols, Route: route, Energy: 1, Shares: make([]float64, len(captured))}
	for _, e := range found.values {
		r.Values = append(r.Values, bound.Derive(e.Value, e.Low*(1-f.scaleError), e.High*(1+f.scaleError), e))
	}
	if f.total > 0 {
		for i, square := range captured {
			r.Shares[i] = min(square/f.total, 1)
		}
		r.Energy = min(floats.Sum(r.Shares), 1)
	}
	tall.FixSigns(found.vectors)
	r.Model = newModel(found.vectors, f.mean(), f.factor)
	if f.constant > 0 {
		r.Notices = append(r.Notices, fmt.Sprintf("constant columns, which are centred and not scaled: %d", f.constant))
	}
	return r
}

// converged is result for Ritz values, whose squares are the energy captured. once says that the data could be read only once.
func (f frame) converged(found spectrum, route Route, eps float64, once bool) Result {
	squares, previous := make([]float64, len(found.values)), found.values[0].Value
	for i, e := range found.values {
		// Values that only rounding tells apart must still descend.
		if previous = min(e.Value, previous); e.Low == 0 && !once {
			previous = 0 // what was computed is only rounding
		}
		found.values[i], squares[i] = bound.Derive(previous, min(e.Low, previous), e.High, e), previous*previous
	}
	r := f.result(found, squares, route)
	if resolved := (spectrum{values: r.Values}).resolved(eps); resolved < len(r.Values) {
		r.Notices = append(r.Notices, unresolvedNotice(r.Values, resolved, once))
	}
	return r
}

func unresolvedNotice(values []bound.Estimate, first int, once bool) string {
	which := fmt.Sprintf("singular values %d to %d are", first+1, len(values))
	if first+1 == len(values) {
		which = fmt.Sprintf("singular value %d is", first+1)
	}
	switch {
	case once:
		return which + " too small to resolve in one pass, as the intervals show; a file, which can be read again, may do better"
	case values[first].Low == 0:
		return fmt.Sprintf("%s too small to tell from 0: to rounding, the matrix has rank %d", which, first)
	}
	return which + " too small to resolve to the precision asked, as the intervals show"
}

// mean returns nil if the data is not centred.
func (f frame) mean() []float64 {
	if f.shift == nil {
		return nil
	}
	mean := slices.Clone(f.shift)
	floats.Add(mean, f.offset)
	return mean
}
