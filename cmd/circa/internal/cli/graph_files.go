package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/circa/circa/cmd/circa/internal/report"
	"github.com/circa/circa/format/graphs"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/graph"
)

// graphFlags adds the flags that say how to read a graph, and lets cmd take one file.
func graphFlags(cmd *cobra.Command, options *graphs.Options) {
	if cmd.Args == nil {
		cmd.Args = takes(0, 1)
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.LargestComponent, "largest-component", false, "keep only the component with the most vertices")
	flags.StringVar(&options.Source, "source", "", "the `column` of each edge's first end, by name or position")
	flags.StringVar(&options.Target, "target", "", "the `column` of each edge's second end")
	flags.StringVar(&options.Weight, "weight", "", "the `column` or attribute of each edge's weight")
	flags.BoolVar(&options.Unweighted, "unweighted", false, "ignore weights, and count a repeated edge once")
	cmd.MarkFlagsMutuallyExclusive("weight", "unweighted")
	options.Symmetrize = graph.Max
	choiceFlag(cmd, &options.Symmetrize, "symmetrize", "how to join the weights of an edge's two directions", graph.Max, graph.Sum)
	flags.BoolVar(&options.Bipartite, "bipartite", false, "keep the names of sources apart from those of targets")
	choiceFlag(cmd, &options.Names, "names", "what names a vertex in GML, GraphML, GEXF, Pajek or node-link JSON", graphs.ByID, graphs.ByLabel)
	cmd.Flag("names").Usage += " (default label, if each has its own)"
	tableFlags(cmd, &options.Table, graphs.Formats()...)
}

// readGraph reads the command's first file, and starts an answer with the graph's size and the reader's notices.
func (r *run) readGraph(options graphs.Options) (*graphs.Network, *report.Answer, error) {
	src, err := r.open(r.files()[0])
	if err != nil {
		return nil, nil, err
	}
	network, err := graphs.Read(r.ctx, src, options)
	if err != nil {
		return nil, nil, err
	}
	answer := new(report.Answer)
	answer.Notice(network.Notices...)
	addGraphSize(answer, "vertices", network.Graph, network.Components)
	answer.Add("merged", "", report.Object{
		{Key: "repeated", Value: report.Int(network.Merged.Repeated)},
		{Key: "reversed", Value: report.Int(network.Merged.Reversed)},
	})
	answer.Add("dropped", "", report.Object{
		{Key: "self_loops", Value: report.Int(network.Merged.SelfLoops)},
		{Key: "zero_weights", Value: report.Int(network.Merged.ZeroWeights)},
		{Key: "vertices", Value: report.Int(network.Dropped.Vertices)},
		{Key: "edges", Value: report.Int(network.Dropped.Edges)},
		{Key: "components", Value: report.Int(network.Dropped.Components)},
	})
	return network, answer, nil
}

// addGraphSize calls the vertices by the label given.
func addGraphSize(answer *report.Answer, vertices string, g *graph.Graph, components int) {
	answer.Add("vertices", vertices, report.Int(g.Vertices()))
	answer.Add("edges", "edges", report.Int(g.Edges()))
	answer.Add("components", "components", report.Int(components))
}

// writeVertexLabels makes the output vertex,cluster, unless path is empty.
func (r *run) writeVertexLabels(path string, names graphs.Names, labels []int32) error {
	if path == "" {
		return nil
	}
	return r.writeTable(path, names.Columns("cluster"), func(w *table.Writer) error { return names.WriteLabels(w, labels) })
}

const graphMLFormat = "graphml"

// clusterFormats are those of writeClusters.
func clusterFormats() []string { return append(slices.Clone(tableFormats), graphMLFormat) }

// forOutput has the nodes' attributes kept if writeClusters will copy them to path.
func forOutput(input graphs.Options, path string) graphs.Options {
	input.KeepAttributes = outputFormat(path, "") == graphMLFormat
	return input
}

// writeClusters is writeVertexLabels, or writes the whole graph with its clusters if the path ends in .graphml.
func (r *run) writeClusters(path string, network *graphs.Network, labels []int32) error {
	if outputFormat(path, "") != graphMLFormat {
		return r.writeVertexLabels(path, network.Names, labels)
	}
	file, err := r.create(path)
	if err != nil {
		return err
	}
	return graphs.WriteGraphML(file, network.Graph, network.Names, labels, network.Attributes...)
}

// readVertexValues reads a file of vertex,value, unless path is empty.
func (r *run) readVertexValues(answer *report.Answer, network *graphs.Network, path string) ([]float64, error) {
	if path == "" {
		return nil, nil
	}
	src, err := r.open(path)
	if err != nil {
		return nil, err
	}
	values, notices, err := network.ReadValues(src, graphs.VertexFileOptions{})
	answer.Notice(notices...)
	return values, err
}

// readLabels finds a label file's layout afresh, since the flags that describe one are about the graph's file.
func (r *run) readLabels(answer *report.Answer, network *graphs.Network, path, column string, flags table.Options) (graphs.Labels, error) {
	src, err := r.open(path)
	if err != nil {
		return graphs.Labels{}, err
	}
	labels, err := network.ReadLabels(src, graphs.VertexFileOptions{Column: column, Table: table.Options{SkipBad: flags.SkipBad}})
	answer.Notice(labels.Notices...)
	return labels, err
}
