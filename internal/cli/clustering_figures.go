package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/circa/circa/cluster"
	"github.com/circa/circa/format/graphs"
	"github.com/circa/circa/graph"
	"github.com/circa/circa/internal/report/plot"
)

const (
	mostDrawnVertices = 1200
	mostDrawnEdges    = 20000
	heatmapCells      = 300
	mostDividers      = 40
)

// networkFigures draws a small graph coloured by cluster, and then clusteringFigures.
func networkFigures(network *graphs.Network, c cluster.Clustering, clusterNames []string) []plot.Figure {
	g := network.Graph
	if g.Vertices() > mostDrawnVertices || g.Edges() > mostDrawnEdges {
		return clusteringFigures(g, c)
	}
	chart := plot.Scatter{SameScale: true, Group: c.Labels, GroupNames: clusterNames, Names: hubNames(network, c)}
	for edge := range g.All() {
		chart.Edges = append(chart.Edges, [2]int32{int32(edge.From), int32(edge.To)})
	}
	chart.Xs, chart.Ys = plot.Layout(c.Labels, chart.Edges)
	drawing := plot.Figure{
		Title:   "The graph, coloured by cluster",
		Caption: "Edges pull vertices together, those inside a cluster more strongly. The best-connected vertices of each cluster are named.",
		Chart:   chart,
	}
	return append([]plot.Figure{drawing}, clusteringFigures(g, c)...)
}

// hubNames names the vertices of highest degree in each cluster, and no others.
func hubNames(network *graphs.Network, c cluster.Clustering) []string {
	const named = 24
	names, taken := make([]string, len(c.Labels)), make([]int, c.K)
	for _, v := range byClusterThenDegree(network.Graph, c.Labels) {
		if label := c.Labels[v]; label != cluster.Unassigned && taken[label]*c.K < named {
			names[v] = network.Names.Name(int(v))
			taken[label]++
		}
	}
	return names
}

// byClusterThenDegree orders the vertices, with the unassigned last.
func byClusterThenDegree(g *graph.Graph, labels []int32) []int32 {
	order, degrees := make([]int32, len(labels)), g.Degrees()
	for v := range order {
		order[v] = int32(v)
	}
	slices.SortFunc(order, func(u, v int32) int {
		return cmp.Or(cmp.Compare(uint32(labels[u]), uint32(labels[v])), cmp.Compare(degrees[v], degrees[u]), cmp.Compare(u, v))
	})
	return order
}

// clusteringFigures shows the adjacency matrix ordered by cluster, and the spectrum with its gap.
func clusteringFigures(g *graph.Graph, c cluster.Clustering) []plot.Figure {
	return []plot.Figure{adjacencyFigure(g, c), gapFigure(c)}
}

func adjacencyFigure(g *graph.Graph, c cluster.Clustering) plot.Figure {
	n := g.Vertices()
	chart := plot.Heatmap{Label: "vertices, by cluster and then by degree", Size: min(n, heatmapCells)}
	cell := make([]int, n)
	for place, v := range byClusterThenDegree(g, c.Labels) {
		cell[v] = place * chart.Size / n
	}
	chart.Values = make([]float64, chart.Size*chart.Size)
	for edge := range g.All() {
		chart.Values[cell[edge.From]*chart.Size+cell[edge.To]] += edge.Weight
		chart.Values[cell[edge.To]*chart.Size+cell[edge.From]] += edge.Weight
	}
	// Cells hold unequal numbers of vertices, which would otherwise show as stripes.
	members := make([]float64, chart.Size)
	for _, i := range cell {
		members[i]++
	}
	for i := range chart.Values {
		chart.Values[i] /= members[i/chart.Size] * members[i%chart.Size]
	}
	placed := 0
	for _, part := range c.Clusters {
		if placed += part.Size; placed < n && c.K <= mostDividers {
			chart.Dividers = append(chart.Dividers, float64(placed)/float64(n))
		}
	}
	return plot.Figure{
		Title:   "The adjacency matrix, ordered by cluster",
		Caption: "Each square on the diagonal is a cluster. Whatever lies outside the squares is cut.",
		Chart:   chart,
	}
}

func gapFigure(c cluster.Clustering) plot.Figure {
	var values plot.Series
	for _, e := range c.Eigenvalues {
		values.Y, values.Low, values.High = append(values.Y, e.Value), append(values.Low, e.Low), append(values.High, e.High)
	}
	chart := plot.XY{
		X:      plot.Axis{Label: "position in the spectrum", Whole: true},
		Y:      plot.Axis{Label: "eigenvalue of the normalised Laplacian", FromZero: true},
		Series: []plot.Series{values},
	}
	if c.K < len(c.Eigenvalues) {
		chart.Bands = []plot.Band{{Label: fmt.Sprintf("gap after k = %d", c.K), Low: values.Y[c.K-1], High: values.Y[c.K]}}
	}
	return plot.Figure{
		Title:   "The spectrum",
		Caption: "A graph with k well-separated clusters has k small eigenvalues and then a gap.",
		Chart:   chart,
	}
}
