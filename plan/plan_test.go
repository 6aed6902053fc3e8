package plan

import (
	"fmt"
	"math"
	"testing"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/frequency"
)

func ExampleSample() {
	plans, _ := Sample(Goal{Eps: 0.03, Confidence: 0.95})
	for _, p := range plans {
		fmt.Println(p.Method, p.Size)
	}
	// Output:
	// markov 111112
	// chebyshev 5556
	// chernoff 2050
}

func TestSampleSizesSufficeForAFairCoin(t *testing.T) {
	plans, err := Sample(Goal{Eps: 0.05, Confidence: 0.9})
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range plans {
		n := int(p.Size)
		if miss := 2 * bound.BinomialTail(n, int(math.Ceil(0.55*float64(n))), 0.5); miss > 0.1 {
			t.Errorf("%s: %d tosses miss with probability %v", p.Method, n, miss)
		}
	}
}

func TestKnownSizes(t *testing.T) {
	if p, err := Project(20000, 0, Goal{Eps: 0.1}); p.Size != 2175 || err != nil {
		t.Errorf("%+v, %v", p, err)
	}
	if p, err := Project(20000, 4096, Goal{Eps: 0.1}); p.Size != 1421 || err != nil {
		t.Errorf("%+v, %v", p, err)
	}
	// ⌈ln 100⌉ rows of ⌈e/0.01⌉ counters.
	if p, err := CountMin(Goal{Eps: 0.01}); p.Size != 8*5*272 || err != nil {
		t.Errorf("%+v, %v", p, err)
	}
}

func TestASizeBuysBackItsError(t *testing.T) {
	for _, planner := range []func(Goal) (Plan, error){
		Theta, Linear, BJKST, CountMin,
		func(g Goal) (Plan, error) { return SecondMoment(frequency.Buckets, g) },
		func(g Goal) (Plan, error) { return Project(1000, 0, g) },
		func(g Goal) (Plan, error) { return Power(1000, g) },
	} {
		forward, err := planner(Goal{Eps: 0.05})
		if err != nil {
			t.Fatal(err)
		}
		back, err := planner(Goal{Size: forward.Size})
		if err != nil || back.Size > forward.Size || back.Eps > 0.050001 || back.Eps < 0.048 {
			t.Errorf("%+v came back as %+v, %v", forward, back, err)
		}
		if _, err := planner(Goal{Eps: 0.05, Size: 100}); err == nil {
			t.Errorf("%s took both an error and a size", forward.Method)
		}
	}
	if p, err := Theta(Goal{Size: 7}); err == nil {
		t.Errorf("7 bytes gave %+v", p)
	}
}
