package cluster

import (
	"context"
	"slices"

	"github.com/circa/circa/spectral"
)

// Choice is the evidence for a number of clusters.
type Choice struct {
	// Gaps ranks the candidates. The first was chosen.
	Gaps []spectral.Gap
	// Clear is false if no gap stands out, so that the choice is a guess.
	Clear bool
	// MaxK is the largest k that was considered.
	MaxK int
}

const (
	// lookAhead eigenvalues past a gap show whether it stands out.
	lookAhead = 5
	// searchEps is enough to see a gap, and spares converging into the dense part of a spectrum.
	searchEps = 0.1
	// The search widens only while vertices × k² stays below this.
	searchWork = 3e8
)

// chooseK sets K, the choice, and the spectrum that it rests on.
func (j *job) chooseK(ctx context.Context) (err error) {
	n := j.g.Vertices()
	for _, most := range j.searchLimits() {
		request := spectral.SpectrumOptions{K: min(most+lookAhead, n), Eps: max(searchEps, j.Eps), Start: j.spectrum.Vectors, Seed: j.Seed}
		if j.spectrum, err = eigenvalues(ctx, j.g, request); err != nil {
			return err
		}
		// Clusters of one vertex say nothing.
		most = min(most, max(2, n/2))
		gaps := slices.DeleteFunc(spectral.RankGaps(j.spectrum.Values), func(gap spectral.Gap) bool { return gap.K > most })
		if clear := len(gaps) > 0 && gaps[0].Clear; clear || j.choice == nil {
			j.choice = &Choice{Gaps: gaps, Clear: clear}
		}
		if j.choice.MaxK = most; j.choice.Clear || request.K == n {
			break
		}
	}
	j.K = j.choice.MaxK
	if len(j.choice.Gaps) > 0 {
		j.K = j.choice.Gaps[0].K
	}
	return nil
}

// searchLimits returns the largest k of each search in turn.
func (j *job) searchLimits() []int {
	if j.MaxK != 0 {
		return []int{j.MaxK}
	}
	limits := []int{min(19+j.components.Count(), MaxK)}
	for _, most := range []int{50, 100} {
		if most > limits[0] && float64(j.g.Vertices())*float64(most*most) <= searchWork {
			limits = append(limits, most)
		}
	}
	return limits
}
