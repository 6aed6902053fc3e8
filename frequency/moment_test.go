package frequency

import (
	"math"
	"strconv"
	"testing"

	"github.com/circa/circa/bound"
)

func TestMomentIntervalsHold(t *testing.T) {
	const trials = 60
	for _, options := range []Options{{Eps: 0.4, Confidence: 0.9}, {Eps: 0.5, Confidence: 0.999}, {Eps: 0.5, Confidence: 0.9, Method: AMS}} {
		misses := map[string]int{}
		for seed := range uint64(trials) {
			options.Seed = seed + 1
			a, b := must(NewSecondMoment(options)), must(NewSecondMoment(options))
			var f1, f2, join, squares float64
			for i := range 150 {
				x, y := float64(i%7-2), float64(i%3)
				add(t, strconv.Itoa(i), int64(x), a)
				add(t, strconv.Itoa(i), int64(y), b)
				f1, f2, join, squares = f1+math.Abs(x), f2+x*x, join+x*y, squares+(x-y)*(x-y)
			}
			for name, held := range map[string]bool{
				"F2": a.Estimate().Contains(f2), "join": must(a.Join(b)).Contains(join), "distance": must(a.Distance(b)).Contains(math.Sqrt(squares)),
			} {
				if !held {
					misses[name]++
				}
			}
			if e := a.Estimate(); !a.FirstMoment().Contains(f1) || e.High > e.Value/(1-options.Eps)+2 {
				t.Fatalf("%+v: F1 is %v, not %v; F2 is %v", options, f1, a.FirstMoment(), e)
			}
		}
		for name, count := range misses {
			if bound.BinomialTail(trials, count, 1-options.Confidence) < 0.001 {
				t.Errorf("%+v: %s missed %d times in %d", options, name, count, trials)
			}
		}
	}
}

func TestMomentShapesKeepChebyshevsBound(t *testing.T) {
	for _, method := range []Method{Buckets, AMS} {
		for _, confidence := range []float64{0.5, 0.99, 0.999999} {
			shape := must(SecondMomentSize(method, 0.1, confidence))
			failure := func(columns int) float64 {
				return bound.MedianFailure(shape.Rows, bound.Chebyshev(2/float64(columns), 0.1), 0)
			}
			if failure(shape.Cols) > 1-confidence || failure(shape.Cols-2) <= 1-confidence {
				t.Errorf("%s at %v: %v is not the least shape", method, confidence, shape)
			}
			if eps := shape.momentEps(confidence); eps > 0.1 || eps < 0.099 {
				t.Errorf("%s at %v: %v gives eps %v", method, confidence, shape, eps)
			}
		}
	}
}

func TestExactlyNeedsACounterForEachKey(t *testing.T) {
	a, b := must(NewSecondMoment(Options{Eps: 0.1})), must(NewSecondMoment(Options{Eps: 0.1}))
	add(t, "x", 3, a, b)
	add(t, "y", 2, a, b, b)
	add(t, "z", 1, b)
	if got, ok := a.CompareExactly(b, 3); !ok || got != (Comparison{bound.Exactly(17), bound.Exactly(math.Sqrt(5)), bound.Exactly(2)}) {
		t.Errorf("got %v, %v", got, ok)
	}
	for i := range 3000 {
		add(t, strconv.Itoa(i), 1, a)
	}
	if got, ok := a.CompareExactly(b, 3003); ok {
		t.Errorf("3,003 keys in 20,000 counters gave %v", got)
	}
}

func TestTracesShowTheCounters(t *testing.T) {
	var last Step
	options := Options{Eps: 0.5, Method: AMS}
	tug, sketch := must(NewSecondMoment(options)), must(NewCountMin(options))
	tug.SetTrace(func(s Step) { last = s })
	sketch.SetTrace(func(s Step) { last = s })
	y, table := int64(0), map[[2]uint64]int64{}
	for i := range int64(50) {
		add(t, strconv.Itoa(int(i%9)), i, tug)
		if y += i * (1 - 2*int64(tug.Hashes()[0].Hash(last.X)%2)); last.Counters[0] != y {
			t.Fatalf("tug of war: %+v, want y = %d", last, y)
		}
		add(t, strconv.Itoa(int(i%9)), i, sketch)
		for row, hash := range sketch.Hashes() {
			at := [2]uint64{uint64(row), hash.Hash(last.X)}
			if table[at] += i; last.Counters[row] != table[at] || last.Columns[row] != int(at[1]) {
				t.Fatalf("Count-Min: %+v, want %d at %v", last, table[at], at)
			}
		}
	}
}

func TestASumPastFloatPrecisionIsNotCalledExact(t *testing.T) {
	const count = 3_000_000_001
	s, _ := NewSecondMoment(Options{Eps: 0.5})
	if err := s.Add([]byte("a"), count); err != nil {
		t.Fatal(err)
	}
	got, ok := s.CompareExactly(s, 1)
	if e := got.Join; !ok || e.Basis != bound.Proof || uint64(e.Low) > count*count || uint64(e.High) < count*count {
		t.Errorf("got %v for %d", e, uint64(count*count))
	}
}
