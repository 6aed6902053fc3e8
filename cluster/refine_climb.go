package cluster

import (
	"context"
	"slices"

	"github.com/circa/circa/progress"
)

const (
	maxClimbs = 30
	// A climb gives up after as many moves without a new best as there were to choose from, within these limits.
	leastPatience, mostPatience = 200, 2000
	// A vertex with more neighbours than this is not looked at again each time that one of them moves.
	hubDegree = 200
)

// climb lowers the cut where single moves cannot, as along the ragged border between two regions of
// a mesh. It takes the best moves in turn, even at a loss, and goes back to the best state that it
// passed (Fiduccia and Mattheyses).
func (r *refinement) climb(ctx context.Context) error {
	for pass := range maxClimbs {
		if err := progress.Report(ctx, refineStage, int64(pass), 0); err != nil {
			return err
		}
		if !r.climbOnce() {
			break
		}
	}
	return nil
}

func (r *refinement) climbOnce() (improved bool) {
	resolution, t, locked := r.resolution(), r.newTally(), make([]bool, len(r.labels))
	var queue moveQueue
	for _, m := range r.promisingMoves(resolution) {
		queue.push(m)
	}
	offer := func(v int32) {
		if _, gain := r.bestMove(t, int(v), resolution); gain > -promisingLoss*r.meanEdge(int(v)) {
			queue.push(move{v, gain})
		}
	}
	type undo struct{ vertex, label int32 }
	var sinceBest []undo
	patience := min(max(len(queue), leastPatience), mostPatience)
	for total := 0.0; len(queue) > 0 && len(sinceBest) < patience; {
		next := queue.pop()
		v, from := int(next.vertex), r.labels[next.vertex]
		if locked[v] || r.spare[from] == 0 {
			continue
		}
		to, gain := r.bestMove(t, v, resolution)
		if gain < next.gain-r.meanEdge(v)/2 {
			offer(next.vertex)
			continue
		}
		r.move(v, to)
		locked[v], sinceBest = true, append(sinceBest, undo{next.vertex, from})
		if total += gain; total > leastGain*r.g.Degrees()[v] {
			total, sinceBest, improved = 0, sinceBest[:0], true
		}
		neighbors, _ := r.g.Neighbors(v)
		for _, u := range neighbors {
			if row, _ := r.g.Neighbors(int(u)); r.labels[u] != to && !locked[u] && len(row) <= hubDegree {
				offer(u)
			}
		}
	}
	for _, u := range slices.Backward(sinceBest) {
		r.move(int(u.vertex), u.label)
	}
	return improved
}

// moveQueue is a binary heap with the greatest gain first.
type moveQueue []move

func (q *moveQueue) push(m move) {
	h := append(*q, m)
	for i := len(h) - 1; i > 0 && h[(i-1)/2].gain <= h[i].gain; i = (i - 1) / 2 {
		h[i], h[(i-1)/2] = h[(i-1)/2], h[i]
	}
	*q = h
}

func (q *moveQueue) pop() move {
	h, top := *q, (*q)[0]
	h[0], h = h[len(h)-1], h[:len(h)-1]
	for i, child := 0, 1; child < len(h); i, child = child, 2*child+1 {
		if child+1 < len(h) && h[child+1].gain > h[child].gain {
			child++
		}
		if h[i].gain > h[child].gain {
			break
		}
		h[i], h[child] = h[child], h[i]
	}
	*q = h
	return top
}
