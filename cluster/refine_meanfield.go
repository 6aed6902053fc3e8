package cluster

// Mean-field inference for the planted partition model. It is belief propagation in which a vertex sends the same
// message to all its neighbours. A doubtful neighbour counts for less than a sure one, unlike in a majority vote.
//  1. Start with each vertex certain of its cluster.
//  2. Give each vertex a log-likelihood for each cluster: the sum of its neighbours' messages, less a penalty for
//     the cluster's volume. Turn those into its new message, and repeat a few times.
//  3. Move each vertex to its likeliest cluster.

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/circa/circa/internal/parallel"
	"github.com/circa/circa/matrix"
	"github.com/circa/circa/progress"
)

// meanField returns false, having changed nothing, unless the clusters are large and noisy and keep their volumes.
func (r *refinement) meanField(ctx context.Context) (done bool, err error) {
	n, k := len(r.labels), len(r.share)
	within, between := r.rates()
	if r.inside >= noisyBelow || within <= between || n/k < leastNeighborhoods*2*r.g.Edges()/n || slices.Contains(r.labels, Unassigned) {
		return false, nil
	}
	likeliest, err := r.likeliestLabels(ctx, within, between)
	if err != nil || r.volumeChange(likeliest) > volumeTolerance {
		return false, err
	}
	for v, to := range likeliest {
		if to != r.labels[v] && r.spare[r.labels[v]] > 0 && r.g.Degrees()[v] > 0 {
			r.move(v, to)
		}
	}
	return true, nil
}

// volumeChange returns the most that other labels change a cluster's volume, as a share of it.
func (r *refinement) volumeChange(labels []int32) (most float64) {
	volumes := make([]float64, len(r.share))
	for v, degree := range r.g.Degrees() {
		volumes[labels[v]] += degree
	}
	for label, share := range r.share {
		if change := math.Abs(volumes[label]/r.g.TotalVolume() - share); change > most*share {
			most = change / share
		}
	}
	return most
}

// likeliestLabels stops early if the volumes drift too far to come back.
func (r *refinement) likeliestLabels(ctx context.Context, within, between float64) ([]int32, error) {
	n, k := len(r.labels), len(r.share)
	// Weights count as multiples of the mean one, so that their scale does not matter.
	unit, odds := r.g.TotalVolume()/float64(2*r.g.Edges()), within/between-1
	messages, scores := matrix.NewDense[float64](n, k), matrix.NewDense[float64](n, k)
	for v, label := range r.labels {
		messages.Row(v)[label] = math.Log1p(odds)
	}
	likeliest := make([]int32, n)
	for round := range meanFieldRounds {
		if err := progress.Report(ctx, refineStage, int64(round), 0); err != nil {
			return nil, err
		}
		matrix.MulSparse(scores, r.g.Rows(), messages)
		parallel.Ranges(n, vertexGrain, func(lo, hi int) {
			for v := lo; v < hi; v++ {
				own, penalty := scores.Row(v), r.g.Degrees()[v]*(within-between)
				for label, share := range r.share {
					own[label] = (own[label] - penalty*share) / unit
				}
				likeliest[v] = int32(floats.MaxIdx(own))
			}
		})
		if round == meanFieldRounds-1 || r.volumeChange(likeliest) > lostVolume {
			break
		}
		parallel.Ranges(n, vertexGrain, func(lo, hi int) {
			for v := lo; v < hi; v++ {
				toMessage(messages.Row(v), scores.Row(v), scores.At(v, int(likeliest[v])), odds)
			}
		})
	}
	return likeliest, nil
}

// toMessage turns a vertex's log-likelihoods, of which top is the highest, into what each edge to it adds to those of a neighbour.
func toMessage(messages, scores []float64, top, odds float64) {
	total := 0.0
	for label, score := range scores {
		messages[label] = math.Exp(score - top)
		total += messages[label]
	}
	for label, p := range messages {
		messages[label] = math.Log1p(odds * p / total)
	}
}
