package project

import (
	"math"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/matrix"
)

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
	if ratio < float64(bins-1)*BinWidth {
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
