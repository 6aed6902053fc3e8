package svd

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/circa/circa/internal/escape"
	"github.com/circa/circa/internal/kernel"
	"github.com/circa/circa/matrix"
)

// moved returns the summary of the same rows about another origin and shift. Its column j is column order[j] of s.
// With δ the change of shift, Σ(x + δ)(x + δ)ᵀ = Σxxᵀ + δ(Σx)ᵀ + (Σx)δᵀ + nδδᵀ.
func (s *Summary) moved(origin, shift []float64, order []int) *Summary {
	n, cols := float64(s.rows), len(shift)
	out := &Summary{Names: s.Names, upper: matrix.NewDense[float64](cols, cols)}
	out.moments = moments{rows: s.rows, origin: slices.Clone(origin), shift: slices.Clone(shift), roundings: s.roundings + 10}
	step := make([]float64, cols)
	for j, from := range order {
		step[j] = roundedSum(at(s.origin, from), s.shift[from], -at(origin, j), -shift[j])
		norm := math.Sqrt(s.sumSq[from]) + math.Sqrt(n)*math.Abs(step[j])
		out.sum, out.sumSq = append(out.sum, s.sum[from]+n*step[j]), append(out.sumSq, norm*norm)
		out.parseError, out.ranges = append(out.parseError, at(s.parseError, from)), append(out.ranges, s.ranges[from].moved(step[j]))
	}
	for i, a := range order {
		for j := i; j < cols; j++ {
			b := order[j]
			out.upper.Set(i, j, s.upper.At(min(a, b), max(a, b))+step[i]*s.sum[b]+s.sum[a]*step[j]+n*step[i]*step[j])
		}
	}
	return out
}

// roundedSum rounds only once, however much the terms cancel.
func roundedSum(terms ...float64) float64 {
	// The bits from the largest float64 to the smallest, with some to carry into.
	const allBits = 2200
	if rowOf(terms).Validate() != nil {
		return math.NaN()
	}
	sum := new(big.Float).SetPrec(allBits)
	for _, term := range terms {
		sum.Add(sum, big.NewFloat(term))
	}
	rounded, _ := sum.Float64()
	return rounded
}

// adopt replaces the sums by those of a moved copy. The new shift may have fractions, which ends exact integer sums.
func (s *Summary) adopt(moved *Summary) {
	s.moments, s.upper, s.integers = moved.moments, moved.upper, integerSums{}
}

// reordered returns nil for a nil row.
func reordered(row []float64, order []int) (out []float64) {
	for j := 0; j < len(order) && row != nil; j++ {
		out = append(out, row[order[j]])
	}
	return out
}

func inOrder(n int) []int {
	order := make([]int, n)
	for j := range order {
		order[j] = j
	}
	return order
}

// Merge includes the rows of other. If both have names, the columns are matched by them.
func (s *Summary) Merge(other *Summary) error {
	if other.rows == 0 {
		return nil
	}
	if err := s.Recipe.checkSame(other.Recipe); err != nil && s.rows > 0 {
		return err
	}
	order, err := s.matchColumns(other)
	if err != nil {
		return err
	}
	if s.rows > math.MaxInt/2-other.rows {
		return errors.New("the summaries have too many rows to count")
	}
	if s.Names == nil {
		s.Names = slices.Clone(other.Names)
	}
	// Moving a summary adds to its rounding, so the larger one keeps its shift.
	origin, shift := s.origin, s.shift
	if other.rows > s.rows {
		origin, shift = reordered(other.origin, order), reordered(other.shift, order)
	}
	added := other.moved(origin, shift, order)
	if s.rows == 0 {
		s.adopt(added)
		s.Recipe = other.Recipe
		return nil
	}
	if other.rows > s.rows {
		s.adopt(s.moved(origin, shift, inOrder(len(order))))
	}
	kernel.AddUpper(kernel.Matrix[float64](s.upper), kernel.Matrix[float64](added.upper))
	floats.Add(s.sum, added.sum)
	floats.Add(s.sumSq, added.sumSq)
	for j := range order {
		added.parseError[j] = math.Hypot(added.parseError[j], at(s.parseError, j)) * (1 + 4*roundoff)
		s.ranges[j].join(added.ranges[j])
	}
	s.parseError = added.parseError
	s.rows, s.roundings = s.rows+added.rows, max(s.roundings, added.roundings)+1
	return nil
}

// matchColumns returns the column of other that goes with each of s.
func (s *Summary) matchColumns(other *Summary) ([]int, error) {
	cols := len(s.shift)
	if s.rows == 0 && s.Names == nil {
		cols = len(other.shift)
	} else if s.rows == 0 {
		cols = len(s.Names)
	}
	if err := errors.Join(checkNames(s.Names, cols), checkNames(other.Names, len(other.shift))); err != nil {
		return nil, err
	}
	if cols != len(other.shift) {
		return nil, fmt.Errorf("cannot merge a summary of %d columns into one of %d", len(other.shift), cols)
	}
	order := inOrder(cols)
	if s.Names == nil || other.Names == nil {
		return order, nil
	}
	free := map[string][]int{}
	for j, name := range other.Names {
		free[strings.ToLower(name)] = append(free[strings.ToLower(name)], j)
	}
	for j, name := range s.Names {
		queue := free[strings.ToLower(name)]
		if len(queue) == 0 {
			return nil, fmt.Errorf("one summary lacks the column %s, and columns are matched by name", escape.Quote(name))
		}
		at := max(slices.IndexFunc(queue, func(from int) bool { return other.Names[from] == name }), 0)
		order[j] = queue[at]
		free[strings.ToLower(name)] = slices.Delete(queue, at, at+1)
	}
	return order, nil
}

func checkNames(names []string, cols int) error {
	if names != nil && len(names) != cols {
		return fmt.Errorf("there are %d names for %d columns", len(names), cols)
	}
	return nil
}
