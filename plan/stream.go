package plan

import (
	"fmt"

	"github.com/circa/circa/distinct"
	"github.com/circa/circa/frequency"
	"github.com/circa/circa/internal/sketch"
)

// wordSize is the bytes of a hash or a counter. Sizes are of a summary's contents, as in a saved file;
// a hash table in memory takes a few times that.
const wordSize = 8

// Theta plans a count of distinct keys, within a factor 1 ± Eps.
func Theta(goal Goal) (Plan, error) {
	return sizing{
		method: "theta", bound: "binomial tails, for an ideal hash", unit: Bytes, defaultEps: distinct.DefaultThetaEps,
		size: func(eps, confidence float64) (int64, string, error) {
			hashes, err := distinct.ThetaSize(eps, confidence)
			return wordSize * int64(hashes), fmt.Sprintf("%d hashes; exact up to that many keys", hashes), err
		},
	}.plan(goal)
}

// Linear plans a count of distinct keys under deletions. The size is that of one level; the summary
// has about log₂(keys/buckets) + 3 of them.
func Linear(goal Goal) (Plan, error) {
	return sizing{
		method: "linear", bound: "Bennett's inequality, for an ideal hash", unit: Bytes, defaultEps: distinct.DefaultLinearEps,
		size: func(eps, confidence float64) (int64, string, error) {
			buckets, err := distinct.LinearSize(eps, confidence)
			return wordSize * int64(buckets), fmt.Sprintf("%d buckets on one level; about log₂(keys/buckets) + 3 levels", buckets), err
		},
	}.plan(goal)
}

// BJKST plans a count of distinct keys by that reference method.
func BJKST(goal Goal) (Plan, error) {
	return sizing{
		method: "bjkst", bound: "Chebyshev's inequality, then the median of copies", unit: Bytes, defaultEps: sketch.ReferenceEps,
		size: func(eps, confidence float64) (int64, string, error) {
			capacity, copies, err := distinct.BJKSTSize(eps, confidence)
			return wordSize * int64(capacity) * int64(copies), fmt.Sprintf("%d copies of %d keys", copies, capacity), err
		},
	}.plan(goal)
}

func counters(shape frequency.Shape, err error) (int64, string, error) {
	return wordSize * int64(shape.Counters()), fmt.Sprintf("%d rows of %d counters", shape.Rows, shape.Cols), err
}

// CountMin plans counts of keys, each at most Eps times the stream's total too high.
func CountMin(goal Goal) (Plan, error) {
	return sizing{
		method: "count-min", bound: "Markov's inequality, then the least of independent rows", unit: Bytes, defaultEps: frequency.DefaultCountEps,
		size: func(eps, confidence float64) (int64, string, error) {
			return counters(frequency.CountMinSize(eps, confidence))
		},
	}.plan(goal)
}

// SecondMoment plans F₂, within a factor 1 ± Eps.
func SecondMoment(method frequency.Method, goal Goal) (Plan, error) {
	s := sizing{
		method: string(frequency.Buckets), bound: "Chebyshev's inequality, then the median of rows", unit: Bytes, defaultEps: frequency.DefaultMomentEps,
		size: func(eps, confidence float64) (int64, string, error) {
			return counters(frequency.SecondMomentSize(method, eps, confidence))
		},
	}
	if method == frequency.AMS {
		s.method, s.defaultEps = string(method), sketch.ReferenceEps
	}
	return s.plan(goal)
}
