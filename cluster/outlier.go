package cluster

// The likeliest partition counts the edges that are cut, and not whose they are. So it may leave a hub in a small cluster
// that loses most of its weight, while the others lose almost none. If k was given and one cluster is that far behind:
//  1. Find some times k pieces, by the Leiden algorithm at a higher resolution.
//  2. Merge the piece of highest conductance into the neighbour that is most tied to it, until k are left.
//  3. Take that partition if its worst conductance is far lower.

import (
	"context"

	"github.com/circa/circa/graph"
	"github.com/circa/circa/internal/gainqueue"
	"github.com/circa/circa/internal/modularity"
	"github.com/circa/circa/internal/rng"
	"github.com/circa/circa/internal/unionfind"
)

// withoutOutlier returns the labels, or others that spare their worst cluster.
func (j *job) withoutOutlier(ctx context.Context, labels []int32) ([]int32, error) {
	worst, mean := conductances(j.g.Parts(labels, j.K))
	if j.Method == Plain || j.choice != nil || worst <= outlierRatio*mean {
		return labels, nil
	}
	search := leiden{j.g, finerResolution * newRefinement(j.g, labels, j.K).resolution(), j.Seed}
	pieces, err := search.run(ctx, modularity.Identity(j.g.Vertices()), leastIterations, rng.New(j.Seed, "outlier"))
	if err != nil || pieces.k < j.K {
		return labels, err
	}
	count := min(pieces.k, piecesPerCluster*j.K)
	modularity.MergeDown(j.g, pieces.labels, pieces.k, count, search.resolution)
	mergeWorstFirst(j.g, pieces.labels, count, j.K)
	if other, _ := conductances(j.g.Parts(pieces.labels, j.K)); outlierGain*other < worst {
		return pieces.labels, nil
	}
	return labels, nil
}

// mergeWorstFirst merges the pieces 0..count − 1 of a labelling in place, until k are left. The graph has at most k components.
func mergeWorstFirst(g *graph.Graph, labels []int32, count, k int) {
	level, parts, forest := modularity.Of(g).Coarsen(labels, count), g.Parts(labels, count), unionfind.New(count)
	members, ties := make([][]int32, count), make([]float64, count)
	var queue gainqueue.Queue
	// An entry's stamp is the piece's number of members, which tells if it has grown since.
	push := func(piece int32) {
		queue.Push(gainqueue.Move{Gain: parts[piece].CutWeight / parts[piece].Volume, Vertex: piece, Stamp: int32(len(members[piece]))})
	}
	for piece := range int32(count) {
		members[piece] = []int32{piece}
		push(piece)
	}
	for count > k && len(queue) > 0 {
		next := queue.Pop()
		piece, to, closest := next.Vertex, next.Vertex, 0.0
		if int(next.Stamp) != len(members[piece]) {
			continue
		}
		clear(ties)
		for _, member := range members[piece] {
			neighbors, weights := level.Row(member)
			for i, u := range neighbors {
				other := forest.Find(u)
				if ties[other] += weights[i]; other != piece && ties[other]/parts[other].Volume > closest {
					to, closest = other, ties[other]/parts[other].Volume
				}
			}
		}
		if to != piece {
			forest.Link(to, piece)
			parts[to].Volume += parts[piece].Volume
			parts[to].CutWeight += parts[piece].CutWeight - 2*ties[to]
			members[to], members[piece] = append(members[to], members[piece]...), nil
			push(to)
			count--
		}
	}
	merged, _ := forest.Labels()
	for v, piece := range labels {
		labels[v] = merged[piece]
	}
}
