package eigen

import (
	"context"
	"errors"

	"github.com/circa/circa/internal/tall"
	"github.com/circa/circa/matrix"
)

// SolveDense is [Solve] followed by [Certify], for a symmetric matrix that is written out: its intervals
// are proofs. It does not take vectors to deflate.
func SolveDense(ctx context.Context, a matrix.Dense[float64], options Options) (Result, error) {
	if err := checkSquare(a); err != nil {
		return Result{}, err
	}
	if options.Deflate.Cols > 0 {
		return Result{}, errors.New("a proof covers the whole matrix, so it cannot leave vectors out")
	}
	options, err := options.complete(a.Rows)
	if err != nil {
		return Result{}, err
	}
	// Spare pairs put a gap between those wanted and the rest of the spectrum.
	count := options.K + options.Extra
	options.K, options.Extra = min(count+2, a.Rows), 0
	p, err := newProblem(a.Operator(), options)
	if err != nil {
		return Result{}, err
	}
	var result Result
	for _, solve := range []func(context.Context) (pairs, error){p.solve, p.outright} {
		var found pairs
		if found, err = solve(ctx); err != nil {
			return Result{}, err
		}
		result = p.result(found)
		if result.Values, err = Certify(ctx, a, result.Vectors, options); !errors.Is(err, ErrMissed) {
			break
		}
	}
	if err != nil {
		return Result{}, err
	}
	result.Values, result.Vectors = result.Values[:count], tall.Columns(result.Vectors, 0, count).Clone()
	return result, nil
}
