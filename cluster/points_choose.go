package cluster

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/spectral"
)

// Smooth shapes have gaps of their own, which say nothing of clusters. The widest are a ring's, with
// λ₄/λ₃ = 4, and from the fifth eigenvalue on that of a sphere in four dimensions, 8/3.
const (
	ringRatio, ringEigenvalues = 4, 4
	sphereRatio                = 8.0 / 3
	// clearMargin allows for the sample's noise.
	clearMargin = 1.125
)

// chooseK sets K and the choice: the finest grouping that any graph shows clearly, or else the likeliest.
func (j *pointsJob) chooseK(ctx context.Context) error {
	const guessedSize = 20
	distinct := j.neighbors.Distinct()
	if distinct <= 2 {
		j.K = distinct
		return nil
	}
	j.choice = new(Choice)
	candidates := j.candidates(min(max(distinct/guessedSize, 2), guessedSize))
	// The tight graph is left out, since it makes gaps of chance holes in the sample.
	for _, options := range candidates[:min(len(candidates), 2)] {
		g, err := j.neighbors.Graph(ctx, options)
		if err != nil {
			return err
		}
		most := j.mostClusters(g.Components().Count())
		request := spectral.SpectrumOptions{K: most + 1, Eps: trialEps, SkipProof: true, Seed: j.Seed}
		spectrum, err := eigenvalues(ctx, g.Graph, request)
		if err != nil {
			return err
		}
		j.choice.Gaps, j.choice.MaxK = append(j.choice.Gaps, ratioGaps(spectrum.Values)...), max(j.choice.MaxK, most)
	}
	j.choice.Gaps = rankFinestFirst(j.choice.Gaps)
	if j.K = j.choice.MaxK; len(j.choice.Gaps) > 0 {
		j.K, j.choice.Clear = j.choice.Gaps[0].K, j.choice.Gaps[0].Clear
	}
	return nil
}

// mostClusters returns the largest k to consider.
func (j *pointsJob) mostClusters(components int) int {
	most := 20
	if j.rows <= mostRowsWithRivals {
		most = 40
	}
	most = cmp.Or(j.MaxK, min(most+components-1, 5*most))
	return min(most, j.neighbors.Distinct(), max(j.rows/3, 2))
}

// ratioGaps scores each k by λ_(k+1)/λ_k over the most that smooth shapes reach, given the coarser grouping.
func ratioGaps(values []bound.Estimate) (gaps []spectral.Gap) {
	shapes := 1
	for k := 2; k < len(values); k++ {
		gap, usual := spectral.Gap{K: k, Below: values[k-1], Above: values[k]}, sphereRatio
		if gap.Above.Low <= 0 {
			continue
		}
		if k <= ringEigenvalues*shapes {
			usual = ringRatio
		}
		gap.Score = gap.Above.Value / math.Abs(gap.Below.Value) / usual
		if gap.Clear = gap.Score >= clearMargin; gap.Clear {
			shapes = k
		}
		gaps = append(gaps, gap)
	}
	return gaps
}

// rankFinestFirst keeps the best gap for each k. The clear ones come first, from the largest k.
func rankFinestFirst(gaps []spectral.Gap) []spectral.Gap {
	slices.SortStableFunc(gaps, func(a, b spectral.Gap) int { return cmp.Or(cmp.Compare(b.K, a.K), cmp.Compare(b.Score, a.Score)) })
	gaps = slices.CompactFunc(gaps, func(a, b spectral.Gap) bool { return a.K == b.K })
	slices.SortStableFunc(gaps, func(a, b spectral.Gap) int { return cmp.Compare(promise(b), promise(a)) })
	return gaps
}

// promise ranks the gaps that are not clear. The same ratio is rarer at a larger k.
func promise(gap spectral.Gap) float64 {
	if gap.Clear {
		return infinity
	}
	return math.Sqrt(float64(gap.K-1)) * math.Log(gap.Above.Value/gap.Below.Value)
}
