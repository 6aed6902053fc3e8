package spectral

// Flow improvement of a cut. It extends MQI to both sides of the cut: K. Lang and S. Rao, "A flow-based method for
// improving the expansion or conductance of graph cuts", IPCO 2004.
//
//  1. Take a band of vertices around the cut, by breadth-first search. All others keep their sides.
//  2. With h the present conductance, build a network whose minimum cut is the T that minimises w(T, V∖T) − h·vol T.
//     The present set scores 0, so a negative minimum is a set with a lower ratio.
//  3. Find that cut by push–relabel, with global relabelling.

import (
	"context"
	"slices"

	"github.com/circa/circa/graph"
	"github.com/circa/circa/internal/linalg/multivec"
	"github.com/circa/circa/internal/parallel"
)

// band is the flow network on the vertices near a cut. The source and the sink are folded into each vertex's excess.
type band struct {
	vertices []int32
	start    []int32
	arcs     []arc
	excess   []float64 // supply, or demand if negative
	height   []int32
}

type arc struct {
	to, reverse int32
	residual    float64 // capacity
}

// boundary returns the vertices that have a neighbour on the other side.
func boundary(g *graph.Graph, set []bool) []int32 {
	pieces, rows := make([][]int32, parallel.Pieces(len(set), multivec.Grain)), g.Rows()
	parallel.Ranges(len(set), multivec.Grain, func(lo, hi int) {
		var found []int32
		for u := lo; u < hi; u++ {
			for _, v := range rows.Col[rows.Start[u]:rows.Start[u+1]] {
				if set[v] != set[u] {
					found = append(found, int32(u))
					break
				}
			}
		}
		pieces[lo/multivec.Grain] = found
	})
	return slices.Concat(pieces...)
}

// growBand returns vertices on one side of the cut, from the boundary inwards, that have no more than the given volume.
func growBand(g *graph.Graph, set []bool, rim []int32, side bool, volume float64) []int32 {
	vertices := slices.DeleteFunc(slices.Clone(rim), func(v int32) bool { return set[v] != side })
	seen, arcs := make([]bool, len(set)), 0
	for _, u := range vertices {
		neighbors, _ := g.Neighbors(int(u))
		seen[u], arcs = true, arcs+len(neighbors)
	}
	if arcs > mostBand {
		return nil
	}
	room := min(max(bandDepth*arcs, leastBand), mostBand)
	for head := 0; head < len(vertices); head++ {
		neighbors, _ := g.Neighbors(int(vertices[head]))
		room, volume = room-len(neighbors), volume-g.Degrees()[vertices[head]]
		if room < 0 || volume < 0 {
			return vertices[:head]
		}
		for _, v := range neighbors {
			if set[v] == side && !seen[v] {
				vertices, seen[v] = append(vertices, v), true
			}
		}
	}
	return vertices
}

func newBand(g *graph.Graph, set []bool, vertices []int32, h float64) *band {
	slices.Sort(vertices)
	count := len(vertices)
	b := &band{vertices: vertices, start: make([]int32, count+1), excess: make([]float64, count), height: make([]int32, count)}
	// place is one more than a vertex's number in the band.
	place := make([]int32, len(set))
	for i, v := range vertices {
		place[v] = int32(i + 1)
	}
	for i, u := range vertices {
		b.excess[i] = h * g.Degrees()[u]
		neighbors, weights := g.Neighbors(int(u))
		for at, v := range neighbors {
			switch w := graph.WeightAt(weights, at); {
			case place[v] > 0:
				b.arcs = append(b.arcs, arc{to: place[v] - 1, residual: w})
			case set[v]:
				b.excess[i] += w
			default:
				b.excess[i] -= w
			}
		}
		b.start[i+1] = int32(len(b.arcs))
	}
	// Pair each arc with its reverse. Rows are sorted, so the arcs into a vertex are met in the order of those out of it.
	next := slices.Clone(b.start)
	for at := range b.arcs {
		to := b.arcs[at].to
		b.arcs[at].reverse = next[to]
		next[to]++
	}
	return b
}

// minimize returns T, by push–relabel. It is the vertices from which no demand can be reached.
func (b *band) minimize(ctx context.Context, set []bool) ([]bool, error) {
	for round, active := 1, b.relabelAll(); len(active) > 0; round, active = round+1, b.relabelAll() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		// Heights go stale as arcs fill, so they are measured again after as much work as that takes.
		for head := 0; head < len(active) && head < 2*len(b.vertices); head++ {
			active = b.discharge(active[head], active)
		}
		if round == slowFlowRounds {
			b.gather()
		}
	}
	set = slices.Clone(set)
	for i, v := range b.vertices {
		set[v] = b.height[i] == b.unreachable()
	}
	return set, nil
}

// gather passes supply and demand alike from the leaves of a spanning forest to its roots, as far as the arcs allow.
// That keeps the minimum cut, and solves a tree outright. Pushes alone take quadratic time on a path of small demands.
func (b *band) gather() {
	seen, down := make([]bool, len(b.vertices)), make([]int32, 0, len(b.vertices))
	branch := func(u int32) {
		seen[u] = true
		for at := b.start[u]; at < b.start[u+1]; at++ {
			if to := b.arcs[at].to; !seen[to] {
				seen[to], down = true, append(down, at)
			}
		}
	}
	for root, head := int32(0), 0; int(root) < len(seen); root++ {
		for branch(root); head < len(down); head++ {
			branch(b.arcs[down[head]].to)
		}
	}
	for _, at := range slices.Backward(down) {
		toChild := &b.arcs[at]
		toParent := &b.arcs[toChild.reverse]
		flow := min(max(b.excess[toChild.to], -toChild.residual), toParent.residual)
		toParent.residual, toChild.residual = toParent.residual-flow, toChild.residual+flow
		b.excess[toChild.to] -= flow
		b.excess[toParent.to] += flow
	}
}

func (b *band) unreachable() int32 { return int32(len(b.vertices)) }

// relabelAll sets each height to the distance from demand, and returns the vertices that can push, furthest first.
func (b *band) relabelAll() []int32 {
	queue := make([]int32, 0, len(b.vertices))
	for v, excess := range b.excess {
		if b.height[v] = b.unreachable(); excess < 0 {
			b.height[v], queue = 0, append(queue, int32(v))
		}
	}
	for head := 0; head < len(queue); head++ {
		u := queue[head]
		for _, a := range b.arcs[b.start[u]:b.start[u+1]] {
			if b.height[a.to] == b.unreachable() && b.arcs[a.reverse].residual > 0 {
				b.height[a.to], queue = b.height[u]+1, append(queue, a.to)
			}
		}
	}
	slices.Reverse(queue)
	return slices.DeleteFunc(queue, func(v int32) bool { return b.excess[v] <= 0 })
}

// discharge pushes a vertex's excess downhill, raises it if some is left, and queues those that now have excess.
func (b *band) discharge(u int32, active []int32) []int32 {
	lowest := b.unreachable()
	for at := b.start[u]; at < b.start[u+1]; at++ {
		a := &b.arcs[at]
		if a.residual <= 0 {
			continue
		}
		if b.height[a.to] >= b.height[u] {
			lowest = min(lowest, b.height[a.to])
			continue
		}
		flow := min(b.excess[u], a.residual)
		a.residual -= flow
		b.arcs[a.reverse].residual += flow
		if before := b.excess[a.to]; before <= 0 && before+flow > 0 {
			active = append(active, a.to)
		}
		b.excess[a.to] += flow
		if b.excess[u] -= flow; b.excess[u] <= 0 {
			return active
		}
	}
	if b.height[u] = min(lowest+1, b.unreachable()); b.height[u] < b.unreachable() {
		active = append(active, u)
	}
	return active
}
