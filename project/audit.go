package project

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/matrix"
)

// Audit is distortion as measured. Pairs of identical rows are left out of it.
type Audit struct {
	// AllPairs is false if the pairs were a uniform sample.
	AllPairs bool
	// Pairs counts those measured, and Identical those left out.
	Pairs, Identical int64
	// Typical is the mean of |ratio − 1| over the pairs measured, and Worst its greatest value.
	Typical, Worst float64
	// WorstPair is the rows with that distortion, from 0.
	WorstPair [2]int
	// Least and Greatest are the extreme ratios.
	Least, Greatest float64
	// Outside is the share of all pairs whose distortion exceeds Eps, which is the one asked for, or else Worst.
	Eps     float64
	Outside bound.Estimate
	// Histogram[i] counts the ratios from i·BinWidth up to the next bin. The last bin has no upper end.
	Histogram []int64

	// rounded is set if the worst pair is too close for the precision of the points.
	rounded bool
}

// BinWidth is that of the bins of Audit.Histogram.
const BinWidth = 1.0 / binsPerUnit

const (
	binsPerUnit = 1000
	bins        = 3 * binsPerUnit
)

// AuditOptions say what to measure.
type AuditOptions struct {
	// Eps, if not 0, is the distortion beyond which a pair counts as outside.
	Eps float64
	// Confidence is 0.99 if it is 0.
	Confidence float64
	Seed       uint64
}

// Measure audits any map, given each row before and after it: on all pairs if that takes
// no more than some seconds, and otherwise on a sample.
func Measure(ctx context.Context, before, after matrix.Matrix, options AuditOptions) (audit Audit, err error) {
	if options.Confidence, err = bound.Confidence(options.Confidence); err != nil {
		return audit, err
	}
	if before == nil || after == nil {
		return audit, errors.New("a matrix is nil")
	}
	if err := errors.Join(before.Validate(), after.Validate()); err != nil {
		return audit, err
	}
	n, cols := before.Dims()
	if m, dims := after.Dims(); m != n || min(n, cols, dims) == 0 {
		return audit, fmt.Errorf("cannot compare %d × %d rows with %d × %d", n, cols, m, dims)
	}
	if !(options.Eps >= 0) {
		return audit, fmt.Errorf("eps is %v; it cannot be negative", options.Eps)
	}
	return measure(ctx, before, after, options, thorough)
}

func measure(ctx context.Context, before, after matrix.Matrix, options AuditOptions, spend effort) (audit Audit, err error) {
	a := auditor{AuditOptions: options, effort: spend}
	a.expected, _ = before.Dims()
	if err := a.add(before, after); err != nil {
		return audit, err
	}
	return a.result(ctx)
}

// effort is what an audit may spend.
type effort struct {
	// work limits all pairs, in multiplications of a dense product.
	work float64
	// allBytes and sampleBytes limit the rows held for all pairs and for a sample.
	allBytes, sampleBytes float64
	samplePairs           int
}

var (
	spotCheck = effort{work: 2.5e9, allBytes: 32e6, sampleBytes: 32e6, samplePairs: 500}
	comparing = effort{work: 5e10, allBytes: 500e6, sampleBytes: 250e6, samplePairs: 50_000}
	thorough  = effort{work: 5e11, allBytes: 500e6, sampleBytes: 250e6, samplePairs: 50_000}
)

// auditor holds every row for as long as all pairs are affordable, and a sample in case they stop being so.
type auditor struct {
	AuditOptions
	effort
	// expected is the number of rows to come, or 0 if that is not known.
	expected, rows int

	rowBytes, pairWork float64
	before, after      matrix.Stack
	sample             *sample
}

func (a *auditor) add(before, after matrix.Matrix) error {
	n, _ := before.Dims()
	if a.sample == nil {
		a.start(before, after)
	}
	a.sample.add(before, after, a.rows)
	if a.rows += n; a.affordable() {
		return errors.Join(a.before.Add(before), a.after.Add(after))
	}
	a.before.Drain()
	a.after.Drain()
	return nil
}

// start judges the costs by the first block.
func (a *auditor) start(before, after matrix.Matrix) {
	const pairOverhead, sparseSlowdown, leastPairs = 400, 8, 30
	a.pairWork = pairOverhead
	for _, m := range []matrix.Matrix{before, after} {
		in := inputOf(m)
		switch cells := float64(stored(m)) / float64(in.Rows); {
		case in.Sparse:
			a.rowBytes, a.pairWork = a.rowBytes+12*cells, a.pairWork+sparseSlowdown*cells
		case in.Single:
			a.rowBytes, a.pairWork = a.rowBytes+4*cells, a.pairWork+cells
		default:
			a.rowBytes, a.pairWork = a.rowBytes+8*cells, a.pairWork+cells
		}
	}
	pairs := max(min(a.samplePairs, int(a.sampleBytes/(2*a.rowBytes+1))), leastPairs)
	if a.expected > 0 && a.affordable() {
		pairs = 0
	}
	a.sample = newSample(pairs, a.expected, a.Seed)
}

func (a *auditor) affordable() bool {
	n := float64(max(a.rows, a.expected))
	return n <= 2 || (n*n/2*a.pairWork <= a.work && n*a.rowBytes <= a.allBytes)
}

func (a *auditor) result(ctx context.Context) (Audit, error) {
	t := newTally(a.Eps)
	if !a.affordable() {
		a.sample.measure(t)
		return t.audit(false, a.Confidence), ctx.Err()
	}
	err := measureAll(ctx, a.before.Matrix(), a.after.Matrix(), t)
	return t.audit(true, a.Confidence), err
}

// tally sums up ratios.
type tally struct {
	Audit
	sum     float64
	outside int64
}

func newTally(eps float64) *tally {
	return &tally{Audit: Audit{Eps: eps, Worst: -1, Least: math.Inf(1), Histogram: make([]int64, bins)}}
}

// add reports whether the pair is the worst so far.
func (t *tally) add(i, j int, ratio float64) bool {
	distortion := math.Abs(ratio - 1)
	t.Pairs++
	t.sum += distortion
	if distortion > t.Eps {
		t.outside++
	}
	if ratio < bins*BinWidth-BinWidth {
		t.Histogram[int(ratio*binsPerUnit)]++
	} else {
		t.Histogram[bins-1]++
	}
	if ratio < t.Least {
		t.Least = ratio
	}
	if ratio > t.Greatest {
		t.Greatest = ratio
	}
	if distortion > t.Worst {
		t.Worst, t.WorstPair, t.rounded = distortion, [2]int{min(i, j), max(i, j)}, false
		return true
	}
	return false
}

// located is a row of the input, and where to find it before and after the map.
type located struct {
	number        int
	before, after matrix.Matrix
	index         int
}

// addExactly measures a pair from its differences.
func (t *tally) addExactly(a, b located) {
	original := distance(a.before, a.index, b.before, b.index)
	if original == 0 {
		t.Identical++
		return
	}
	if t.add(a.number, b.number, distance(a.after, a.index, b.after, b.index)/original) {
		resolution := 0x1p-46
		if matrix.IsSingle(a.after) {
			resolution = 0x1p-17
		}
		t.rounded = original < resolution*norm(a.after, a.index)
	}
}

func (t *tally) merge(other *tally) {
	t.Pairs, t.Identical = t.Pairs+other.Pairs, t.Identical+other.Identical
	t.sum, t.outside = t.sum+other.sum, t.outside+other.outside
	t.Least, t.Greatest = min(t.Least, other.Least), max(t.Greatest, other.Greatest)
	for bin, count := range other.Histogram {
		t.Histogram[bin] += count
	}
	if other.Worst > t.Worst {
		t.Worst, t.WorstPair, t.rounded = other.Worst, other.WorstPair, other.rounded
	}
}

func (t *tally) audit(allPairs bool, confidence float64) Audit {
	a, pairs := t.Audit, float64(max(t.Pairs, 1))
	a.AllPairs, a.Typical = allPairs, t.sum/pairs
	if t.Pairs == 0 {
		a.Worst, a.Least, a.Greatest = 0, 1, 1
	}
	outside := t.outside
	if t.Eps == 0 {
		a.Eps, outside = a.Worst, 0
	}
	switch {
	case allPairs:
		a.Outside = bound.Exactly(float64(outside) / pairs)
	case t.Eps > 0 || t.Pairs == 0:
		a.Outside = bound.BinomialInterval(int(t.Pairs), int(outside), confidence)
	default:
		// A share p lies beyond the worst of m independent pairs with probability at most (1 − p)^m.
		a.Outside = bound.Probable(0, 0, -math.Expm1(math.Log1p(-confidence)/pairs), confidence)
	}
	return a
}
