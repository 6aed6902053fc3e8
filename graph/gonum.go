package graph

import (
	"slices"

	gonum "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"
)

// FromGonum copies a gonum graph, and returns the node ID of each vertex, ascending.
// Weights are kept if it has them. The two directions of a directed graph are joined by Max,
// and self-loops are dropped.
func FromGonum(from gonum.Graph) (g *Graph, ids []int64, err error) {
	for nodes := from.Nodes(); nodes.Next(); {
		ids = append(ids, nodes.Node().ID())
	}
	slices.Sort(ids)
	weighted, hasWeights := from.(gonum.Weighted)
	var edges EdgeList
	for u, id := range ids {
		for targets := from.From(id); targets.Next(); {
			target := targets.Node().ID()
			v, _ := slices.BinarySearch(ids, target)
			if hasWeights {
				weight, _ := weighted.Weight(id, target)
				edges.AddWeighted(u, v, weight)
			} else {
				edges.Add(u, v)
			}
		}
	}
	if g, err = New(len(ids), edges); err != nil {
		return nil, nil, err
	}
	return g, ids, nil
}

// Gonum copies the graph into one of gonum's, in which vertex v is the node with ID v.
func (g *Graph) Gonum() *simple.WeightedUndirectedGraph {
	to := simple.NewWeightedUndirectedGraph(0, 0)
	for v := range g.Vertices() {
		to.AddNode(simple.Node(v))
	}
	for edge := range g.All() {
		to.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(edge.From), T: simple.Node(edge.To), W: edge.Weight})
	}
	return to
}
