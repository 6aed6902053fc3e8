package cluster

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/circa/circa/graph"
	"github.com/circa/circa/internal/parallel"
	"github.com/circa/circa/progress"
)

const (
	vertexGrain     = 4096
	maxRefineRounds = 50
	// A move must gain this share of the vertex's degree, so that rounding cannot drive one.
	leastGain = 1e-9
)

// Fit says how well a partition explains a graph, under the degree-corrected planted partition model:
// the weight between u and v is expected to be d_u·d_v/vol G times one rate inside clusters and another between.
type Fit struct {
	// Likelihood is the log-likelihood for each unit of weight, less that of a single cluster.
	// It is negative if the clusters hold less weight than chance would give them.
	Likelihood float64
	// Moves counts the moves that Refine made.
	Moves int
}

// Refine moves vertices between the clusters that labels gives them while that makes the graph more
// likely. No cluster falls below half its size, so none is lost. Unassigned vertices stay so.
// The result is the same at any thread count.
func Refine(ctx context.Context, g *graph.Graph, labels []int32) (Fit, error) {
	k, err := countLabels(g, labels)
	if err != nil || k < 2 || g.Edges() == 0 {
		return Fit{}, err
	}
	r := newRefinement(g, labels, k)
	for round := range maxRefineRounds {
		if err := progress.Report(ctx, "refining clusters", int64(round), 0); err != nil {
			return Fit{}, err
		}
		if r.round() == 0 {
			break
		}
	}
	return Fit{Likelihood: r.likelihood(), Moves: r.moves}, nil
}

// countLabels returns one more than the largest label.
func countLabels(g *graph.Graph, labels []int32) (k int, err error) {
	if len(labels) != g.Vertices() {
		return 0, fmt.Errorf("there are %d labels for %d vertices", len(labels), g.Vertices())
	}
	for v, label := range labels {
		if label < Unassigned || int(label) >= len(labels) {
			return 0, fmt.Errorf("vertex %d has label %d; labels must be from %d to %d", v, label, Unassigned, len(labels)-1)
		}
		k = max(k, int(label)+1)
	}
	return k, nil
}

type refinement struct {
	g      *graph.Graph
	labels []int32
	// share is each cluster's part of the volume, and spare the vertices that it may still lose.
	share []float64
	spare []int
	// inside is the part of all weight that lies within clusters.
	inside float64
	// restless marks the vertices that may have something to gain.
	restless []bool
	moves    int
}

func newRefinement(g *graph.Graph, labels []int32, k int) *refinement {
	r := &refinement{g: g, labels: labels, restless: slices.Repeat([]bool{true}, len(labels))}
	for _, part := range g.Parts(labels, k) {
		r.share, r.spare = append(r.share, part.Volume/g.TotalVolume()), append(r.spare, part.Size/2)
		r.inside += (part.Volume - part.Cut) / g.TotalVolume()
	}
	return r
}

// shares returns the part of all weight that lies within clusters, and the part that chance would put there.
func (r *refinement) shares() (inside, chance float64) {
	const margin = 1e-12
	for _, share := range r.share {
		chance += share * share
	}
	return min(max(r.inside, margin), 1-margin), min(max(chance, margin), 1-margin)
}

func (r *refinement) likelihood() float64 {
	inside, chance := r.shares()
	return math.Copysign(inside*math.Log(inside/chance)+(1-inside)*math.Log((1-inside)/(1-chance)), inside-chance)
}

// resolution returns the γ for which the likelihood, at the best rates, rises and falls with the
// modularity inside − γ·chance (Newman, 2016).
func (r *refinement) resolution() float64 {
	inside, chance := r.shares()
	within, between := inside/chance, (1-inside)/(1-chance)
	if within <= between*(1+1e-9) {
		return 1
	}
	return (within - between) / math.Log(within/between)
}

// round finds in parallel the vertices that want to move, then moves in order those that still do.
func (r *refinement) round() (moved int) {
	resolution, n := r.resolution(), len(r.labels)
	newTally := func() *tally { return &tally{weight: make([]float64, len(r.share))} }
	eager := make([][]int32, parallel.Pieces(n, vertexGrain))
	parallel.ForWith(len(eager), newTally, func(t *tally, piece int) {
		for v := piece * vertexGrain; v < min((piece+1)*vertexGrain, n); v++ {
			if r.restless[v] && r.labels[v] != Unassigned {
				if to, _ := r.bestMove(t, v, resolution); to != r.labels[v] {
					eager[piece] = append(eager[piece], int32(v))
				}
			}
			r.restless[v] = false
		}
	})
	t := newTally()
	for _, v := range slices.Concat(eager...) {
		if to, joined := r.bestMove(t, int(v), resolution); to != r.labels[v] && r.spare[r.labels[v]] > 0 {
			r.move(int(v), to, joined)
			moved++
		}
	}
	r.moves += moved
	return moved
}

// tally is scratch space for the weight between one vertex and each cluster.
type tally struct {
	weight  []float64
	touched []int32
}

// bestMove returns the cluster that suits v best, among its own and its neighbours', and how much more
// of v's weight would then lie inside.
func (r *refinement) bestMove(t *tally, v int, resolution float64) (to int32, joined float64) {
	neighbors, weights := r.g.Neighbors(v)
	own, degree := r.labels[v], r.g.Degrees()[v]
	t.touched = t.touched[:0]
	for i, u := range neighbors {
		if label := r.labels[u]; label != Unassigned {
			t.weight[label] += graph.WeightAt(weights, i)
			t.touched = append(t.touched, label)
		}
	}
	to = own
	kept, pull := t.weight[own], resolution*degree
	best := kept - pull*(r.share[own]-degree/r.g.TotalVolume())
	for _, label := range t.touched {
		weight := t.weight[label]
		if score := weight - pull*r.share[label]; score > best+leastGain*degree && weight > 0 {
			to, best, joined = label, score, weight-kept
		}
		t.weight[label] = 0
	}
	return to, joined
}

func (r *refinement) move(v int, to int32, joined float64) {
	from, share := r.labels[v], r.g.Degrees()[v]/r.g.TotalVolume()
	r.labels[v] = to
	r.share[from] -= share
	r.share[to] += share
	r.spare[from]--
	r.spare[to]++
	r.inside += 2 * joined / r.g.TotalVolume()
	neighbors, _ := r.g.Neighbors(v)
	for _, u := range neighbors {
		r.restless[u] = r.restless[u] || r.labels[u] != to
	}
}
