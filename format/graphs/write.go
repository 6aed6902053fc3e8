package graphs

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/circa/circa/format/table"
	"github.com/circa/circa/graph"
)

// Columns returns the header for WriteRows: vertex, the given columns, and side if the graph is bipartite.
func (n Names) Columns(columns ...string) []string {
	if n.Bipartite() {
		return slices.Concat([]string{"vertex"}, columns, []string{"side"})
	}
	return slices.Concat([]string{"vertex"}, columns)
}

// WriteRows writes a row for each vertex: its name, whatever cells writes, and any side.
func (n Names) WriteRows(w *table.Writer, cells func(v int)) error {
	for v := range n.Len() {
		n.writeName(w, v)
		cells(v)
		if n.Bipartite() {
			w.Text(string(n.Side(v)))
		}
		if err := w.EndRow(); err != nil {
			return err
		}
	}
	return nil
}

// WriteLabels writes the rows under the header Columns("cluster").
func (n Names) WriteLabels(w *table.Writer, labels []int32) error {
	return n.WriteRows(w, func(v int) { w.Int(int64(labels[v])) })
}

// writeName gives all names one JSON type: numbers, unless some are text.
func (n Names) writeName(w *table.Writer, v int) {
	if len(n.texts) == 0 {
		w.Int(int64(n.codes[v]))
	} else {
		w.Text(n.Name(v))
	}
}

// EdgeColumns is the header for WriteEdges.
var EdgeColumns = []string{"source", "target", "weight"}

// WriteEdges writes each edge once. An isolated vertex is written as a self-loop of weight 0,
// so that reading the list back gives the same graph.
func WriteEdges(w *table.Writer, g *graph.Graph, names Names) error {
	write := func(edge graph.Edge) error {
		names.writeName(w, edge.From)
		names.writeName(w, edge.To)
		w.Float(edge.Weight, 64)
		return w.EndRow()
	}
	for edge := range g.All() {
		if err := write(edge); err != nil {
			return err
		}
	}
	for v, degree := range g.Degrees() {
		if degree > 0 {
			continue
		}
		if err := write(graph.Edge{From: v, To: v}); err != nil {
			return err
		}
	}
	return nil
}

// WriteMatrixMarket writes the adjacency matrix, in which vertex v is row v + 1.
func WriteMatrixMarket(w io.Writer, g *graph.Graph) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "%%%%MatrixMarket matrix coordinate real symmetric\n%d %[1]d %d\n", g.Vertices(), g.Edges())
	for edge := range g.All() {
		if _, err := fmt.Fprintln(out, edge.To+1, edge.From+1, edge.Weight); err != nil {
			return err
		}
	}
	return out.Flush()
}
