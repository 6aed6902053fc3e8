package spectral

import (
	"cmp"
	"math"
	"slices"

	"github.com/circa/circa/bound"
)

// Gap is the step from λ_k to λ_(k+1), as evidence for k clusters.
type Gap struct {
	K int
	// Below and Above are λ_k and λ_(k+1).
	Below, Above bound.Estimate
	// Score is the step over the usual step near it. It is +Inf where k is the number of components.
	Score float64
	// Clear says that the step stands out from those that a graph with no clusters shows.
	Clear bool
}

const (
	// A clear gap is clearScore times the usual step, and raises the eigenvalue by a factor of clearRatio.
	clearScore = 3
	clearRatio = 1.05
	// neighborhood is how many steps on each side say what is usual.
	neighborhood = 4
)

// RankGaps ranks each k ≥ 2 that ascending eigenvalues, from λ₁ on, can speak for: clear gaps first, and
// then by score. It goes by the values, so these should have converged, and reach some way past any k of interest.
//
// Steps are measured between square roots, which are evenly spaced on a path and draw closer together on any
// other shape without clusters. Repeated eigenvalues, as symmetry makes them, count as one.
func RankGaps(values []bound.Estimate) []Gap {
	steps := make([]float64, max(len(values)-1, 0))
	for i := range steps {
		steps[i] = math.Sqrt(max(values[i+1].Value, 0)) - math.Sqrt(max(values[i].Value, 0))
	}
	var gaps []Gap
	for k := 2; k < len(values); k++ {
		gap := Gap{K: k, Below: values[k-1], Above: values[k]}
		switch {
		case gap.Above.High == 0:
			continue
		case gap.Below.High == 0:
			gap.Score = math.Inf(1)
		case steps[k-1] > 0:
			gap.Score = steps[k-1] / usualStep(values, steps, k)
		}
		gap.Clear = gap.Score >= clearScore && gap.Above.Value >= clearRatio*gap.Below.Value
		gaps = append(gaps, gap)
	}
	slices.SortStableFunc(gaps, func(a, b Gap) int {
		if a.Clear != b.Clear {
			if a.Clear {
				return -1
			}
			return 1
		}
		return cmp.Compare(b.Score, a.Score)
	})
	return gaps
}

// usualStep is the largest of the steps that follow the k-th. With too few of those, it is the mean of all before.
func usualStep(values []bound.Estimate, steps []float64, k int) float64 {
	usual := 0.0
	after := steps[k:min(k+neighborhood, len(steps))]
	if len(after) > 0 {
		usual = slices.Max(after)
	}
	mean := math.Sqrt(max(values[k-1].Value, 0)) / float64(k-1)
	if len(after) == neighborhood {
		mean /= 4
	}
	return max(usual, mean, 1e-8*steps[k-1])
}

// SuggestK returns the k at which RankGaps finds a clear gap, the clearest first. Often there is none.
func SuggestK(values []bound.Estimate) []int {
	ks := []int{}
	for _, gap := range RankGaps(values) {
		if gap.Clear {
			ks = append(ks, gap.K)
		}
	}
	return ks
}
