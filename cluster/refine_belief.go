package cluster

import (
	"context"
	"math"
	"slices"

	"github.com/circa/circa/internal/parallel"
	"github.com/circa/circa/matrix"
	"github.com/circa/circa/progress"
)

const (
	beliefRounds = 6
	// Clusters are noisy if they hold less than this share of the weight.
	noisyBelow = 0.7
	// Neighbours are independent witnesses only in clusters this many times larger than a neighbourhood.
	roomyAbove = 20
	// The rounds take each cluster's volume as fixed, and are void if one changes by more than this share.
	volumeTolerance = 0.1
)

// weighEvidence gives each vertex a probability for each cluster, updates these from its neighbours'
// a few times, and moves it to its likeliest. A doubtful neighbour then counts for less than a sure
// one, which puts right many vertices that counting neighbours cannot. It returns false, having
// changed nothing, unless the clusters are large and noisy and keep their volumes.
func (r *refinement) weighEvidence(ctx context.Context) (done bool, err error) {
	n, k := len(r.labels), len(r.share)
	within, between := r.rates()
	if r.inside >= noisyBelow || within <= between || n/k < roomyAbove*2*r.g.Edges()/n || slices.Contains(r.labels, Unassigned) {
		return false, nil
	}
	likeliest, err := r.likeliestLabels(ctx, within, between)
	if err != nil {
		return false, err
	}
	for label, part := range r.g.Parts(likeliest, k) {
		if math.Abs(part.Volume/r.g.TotalVolume()-r.share[label]) > volumeTolerance*r.share[label] {
			return false, nil
		}
	}
	for v, to := range likeliest {
		if to != r.labels[v] && r.spare[r.labels[v]] > 0 && r.g.Degrees()[v] > 0 {
			r.move(v, to)
		}
	}
	return true, nil
}

func (r *refinement) likeliestLabels(ctx context.Context, within, between float64) ([]int32, error) {
	n, k := len(r.labels), len(r.share)
	// Weights count as multiples of the mean one, so that their scale does not matter.
	unit, odds := r.g.TotalVolume()/float64(2*r.g.Edges()), within/between-1
	support, scores := matrix.NewDense[float64](n, k), matrix.NewDense[float64](n, k)
	for v, label := range r.labels {
		support.Row(v)[label] = math.Log1p(odds)
	}
	likeliest := make([]int32, n)
	for round := range beliefRounds {
		if err := progress.Report(ctx, refineStage, int64(round), 0); err != nil {
			return nil, err
		}
		matrix.MulSparse(scores, r.g.Rows(), support)
		parallel.Ranges(n, vertexGrain, func(lo, hi int) {
			for v := lo; v < hi; v++ {
				own, pull := scores.Row(v), r.g.Degrees()[v]*(within-between)
				for label, share := range r.share {
					own[label] = (own[label] - pull*share) / unit
				}
				likeliest[v] = toSupport(support.Row(v), own, odds)
			}
		})
	}
	return likeliest, nil
}

// toSupport turns a vertex's log-likelihoods into what an edge to it adds to a neighbour's, and returns its likeliest cluster.
func toSupport(support, scores []float64, odds float64) (likeliest int32) {
	top, total := slices.Max(scores), 0.0
	for label, score := range scores {
		support[label] = math.Exp(score - top)
		total += support[label]
	}
	for label, p := range support {
		support[label] = math.Log1p(odds * p / total)
	}
	return int32(max(slices.Index(scores, top), 0))
}
