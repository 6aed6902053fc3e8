package eigen_test

import (
	"math"
	"slices"
	"testing"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/eigen"
)

func TestPowerErrorIsTheBestOfTheClassicalBound(t *testing.T) {
	for _, n := range []int{1, 50, 1e6} {
		for _, steps := range []int{1, 7, 300} {
			best := 0.0
			for kept := 1e-5; kept < 1; kept *= 1.0001 {
				best = max(best, kept/(1+4*float64(n)*math.Pow(kept, 2*float64(steps))))
			}
			if got := 1 - eigen.PowerError(n, steps); got < best*(1-1e-12) || got > best*1.0001 {
				t.Errorf("n = %d, %d steps: %v, where a search finds %v", n, steps, got, best)
			}
		}
		steps, err := eigen.PowerSteps(n, 0.05)
		if err != nil || eigen.PowerError(n, steps) > 0.05 || eigen.PowerError(n, steps-1) <= 0.05 {
			t.Errorf("n = %d: %d steps are not the fewest (%v)", n, steps, err)
		}
	}
	if copies, _ := eigen.PowerCopies(0); copies != 23 {
		t.Errorf("(13/16)²³ is the first power below 0.01; got %d", copies)
	}
}

func TestPowerIntervalsHold(t *testing.T) {
	for _, n := range []int{3, 40} {
		for name, d := range spectra(n) {
			for _, options := range []eigen.PowerOptions{{}, {Steps: 1}, {Smallest: true}} {
				a, _ := d.hidden()
				options.K, options.Shift = 3, slices.Min(d)-1e-9*d.norm()
				if options.Smallest {
					options.Shift = slices.Max(d) + 1e-9*d.norm()
				}
				got, err := eigen.Power(t.Context(), a.Operator(), options)
				if err != nil {
					t.Fatal(name, err)
				}
				checkIntervals(t, got.Values, d.fromEnd(options.Smallest), bound.Probability, math.Inf(1))
				checkOrthonormal(t, got.Vectors)
				if first := got.Values[0]; options.Steps == 0 && first.Width() > 0.25*math.Abs(first.Value-options.Shift)+1e-12*d.norm() {
					t.Errorf("%s: %+v is wider than eps allows", name, first)
				}
			}
		}
	}
}

func TestPowerByHand(t *testing.T) {
	start := block{Rows: 2, Cols: 1, Stride: 1, Data: []float64{1, 1}}
	var quotients []float64
	got, err := eigen.Power(t.Context(), diagonal{2, 1}, eigen.PowerOptions{
		Start: start, Steps: 2, Trace: func(s eigen.PowerStep) { quotients = append(quotients, s.Quotient) },
	})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []float64{3. / 2, 9. / 5, 33. / 17} {
		if math.Abs(quotients[i]-want) > 1e-14 {
			t.Errorf("step %d has quotient %v, not %v", i, quotients[i], want)
		}
	}
	if e := got.Values[0]; e.Basis != bound.Proof || !math.IsInf(e.High, 1) {
		t.Errorf("a chosen start can only prove a low end; got %+v", e)
	}
}

func TestPowerRefusals(t *testing.T) {
	if _, err := eigen.Power(t.Context(), diagonal{1, -5}, eigen.PowerOptions{}); err == nil {
		t.Error("an indefinite matrix was accepted without a shift")
	}
	if _, err := eigen.Power(t.Context(), diagonal{2, 1}, eigen.PowerOptions{K: 2, Start: unitVectors(2, 0)}); err == nil {
		t.Error("a start with nothing orthogonal to the first vector was accepted")
	}
}
