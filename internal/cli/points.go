package cli

import (
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/circa/circa/cluster"
	"github.com/circa/circa/cluster/similarity"
	"github.com/circa/circa/format/graphs"
	"github.com/circa/circa/format/matrices"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/graph"
	"github.com/circa/circa/internal/report"
	"github.com/circa/circa/internal/report/plot"
)

// pointsRequest is what the flags of cluster points ask for.
type pointsRequest struct {
	input         matrices.Options
	options       cluster.PointsOptions
	output, graph string
	trace         bool
}

func clusterPointsCommand() *cobra.Command {
	p := pointsRequest{options: cluster.PointsOptions{Method: cluster.Auto, Metric: similarity.Euclidean, Eps: cluster.DefaultEps}}
	cmd := &cobra.Command{
		Use:   "points [FILE…]",
		Short: "Cluster the rows of a table",
		Long: `Joins each row to its nearest neighbours and partitions that similarity graph, so
clusters may have any shape. The conductances and the k-way expansion are those of the graph.

The default needs no bandwidth, and gives the same clusters when all columns are scaled
alike. If the columns have different units, use --standardize. Every row gets a cluster,
and equal rows get the same one. Without -k, the gaps between eigenvalues choose it.`,
		Example: `  circa cluster points examples/shapes.csv -o labels.csv
  circa cluster points -k 5 --standardize --keep name customers.csv -o labels.csv
  circa cluster points -k 20 --metric cosine embeddings.npy --report clusters.html
  circa cluster points -k 2 --bandwidth 0.3 points.csv --graph edges.csv`,
	}
	flags, options := cmd.Flags(), &p.options
	positiveFlag(cmd, &options.K, "clusters", "k", "number of clusters (default: chosen from the eigenvalues)")
	positiveFlag(cmd, &options.MaxK, "max-k", "", "the largest k to consider without -k (default: 40, or 20 above 10,000 rows)")
	cmd.MarkFlagsMutuallyExclusive("clusters", "max-k")
	outputFlag(cmd, &p.output, "output", "o", "write each row's cluster to this `file`", tableFormats...)
	outputFlag(cmd, &p.graph, "graph", "", "write the similarity graph to this `file`", slices.Concat(tableFormats, []string{"mtx"})...)
	choiceFlag(cmd, &options.Method, "method", "the graph", cluster.Auto, cluster.KNN, cluster.Gaussian)
	positiveFlag(cmd, &options.Neighbors, "neighbors", "", "how many neighbours to join each point to (default: 10 or 30; for gaussian, 100)")
	flags.Float64Var(&options.Bandwidth, "bandwidth", 0, "`σ` in the weight exp(−d²/2σ²); implies --method gaussian (default: from the points' spacing)")
	choiceFlag(cmd, &options.Metric, "metric", "the distance", similarity.Euclidean, similarity.Cosine)
	flags.BoolVar(&options.Standardize, "standardize", false, "give each column mean 0 and deviation 1")
	flags.BoolVar(&options.Exact, "exact", false, "find the true neighbours, however long that takes")
	epsFlag(cmd, &options.Eps, "relative error of the eigenvalue behind the certificate")
	flags.BoolVar(&p.trace, "trace", false, "print each graph that is tried to standard error")
	keepFlag(cmd, &p.input)
	matrixFlags(cmd, &p.input)
	return answering(cmd, p.answer)
}

func (p *pointsRequest) settle(r *run) error {
	o := &p.options
	if r.given("bandwidth") && !r.given("method") {
		o.Method = cluster.Gaussian
	}
	switch {
	case o.K > cluster.MaxK || o.MaxK > cluster.MaxK || o.MaxK == 1:
		return usagef("-k must be from 1 to %d, and --max-k from 2 to %[1]d", cluster.MaxK)
	case o.Neighbors > similarity.MaxNeighbors:
		return usagef("--neighbors must be from 1 to %d", similarity.MaxNeighbors)
	case r.given("bandwidth") && (!(o.Bandwidth > 0) || math.IsInf(o.Bandwidth, 0)):
		return usagef("--bandwidth must be a positive number")
	case r.given("bandwidth") && o.Method != cluster.Gaussian:
		return usagef("--method %s has no bandwidth; only gaussian does", o.Method)
	}
	if o.Seed = r.seed; p.trace {
		o.Trace = func(t cluster.Trial) {
			r.tracef("%s: %d edges, eigenvalue %d over eigenvalue %d is %.3g", describeSimilarity(t.Graph), t.Graph.Edges(), t.K+1, t.K, t.Ratio)
		}
	}
	return nil
}

func (p *pointsRequest) answer(r *run) (*report.Answer, error) {
	if err := p.settle(r); err != nil {
		return nil, err
	}
	reader, err := r.openMatrix(r.args, p.input)
	if err != nil {
		return nil, err
	}
	rows, err := reader.All(r.ctx)
	if err != nil {
		return nil, err
	}
	c, err := cluster.Points(r.ctx, rows.Values, p.options)
	if err != nil {
		return nil, err
	}
	answer := new(report.Answer)
	answer.Notice(reader.Notices()...)
	answer.Add("rows", "rows", report.Int(rows.Rows()))
	answer.Add("cols", "columns", report.Int(reader.Cols()))
	addSimilarity(answer, c)
	addClustering(answer, c.Clustering, nil)
	answer.Headline = sizesHeadline("rows", "cluster", c.Clustering)
	answer.Figures = func() []plot.Figure {
		return append(pointsFigures(r, rows.Values, reader.Names(), p.options.Standardize, c.Labels), clusteringFigures(c.Graph.Graph, c.Clustering)...)
	}
	if err := r.writeRowLabels(p.output, rows, reader.KeptNames(), c.Labels); err != nil {
		return nil, err
	}
	return answer, r.writeSimilarity(p.graph, rows, c.Graph.Graph)
}

// sizesHeadline leads with the number of parts and their sizes. The first part is the largest.
func sizesHeadline(items, part string, c cluster.Clustering) string {
	most, least := report.Words(report.Int(c.Clusters[0].Size)), report.Words(report.Int(c.Clusters[c.K-1].Size))
	if c.K == 1 {
		return fmt.Sprintf("All %s %s are in one %s.", most, items, part)
	}
	sizes := most
	if least != most {
		sizes = least + " to " + most
	}
	count := fmt.Sprintf("There are %d %ss of %s %s", c.K, part, sizes, items)
	if c.Expansion.High == 0 {
		return count + ", with no edge between them."
	}
	return fmt.Sprintf("%s. Their worst conductance is %s; the best possible is %s.",
		count, report.Words(report.Number(c.Expansion.High)), possibleRange(c.Expansion))
}

func describeSimilarity(g similarity.Graph) string {
	text := fmt.Sprintf("%d neighbours, %s weights", g.K, g.Weights)
	switch g.Weights {
	case similarity.Gaussian:
		return fmt.Sprintf("%s of bandwidth %.4g", text, g.Bandwidth)
	case similarity.SelfTuning:
		return fmt.Sprintf("%s scaled by neighbour %d", text, g.Rank)
	}
	return text
}

func addSimilarity(answer *report.Answer, c cluster.PointClustering) {
	g, bandwidth := c.Graph, report.Null("")
	if g.Weights == similarity.Gaussian {
		bandwidth = report.Number(g.Bandwidth)
	}
	answer.Add("similarity", "graph", report.ShownAs(report.Object{
		{Key: "weights", Value: report.Text(string(g.Weights))},
		{Key: "neighbors", Value: report.Int(g.K)},
		{Key: "bandwidth", Value: bandwidth},
		{Key: "distinct_points", Value: report.Int(c.Neighbors.Distinct())},
		{Key: "approximate", Value: report.Bool(c.Neighbors.Approximate)},
		{Key: "recall", Value: report.Number(c.Neighbors.Recall)},
	}, report.Text(describeSimilarity(g))))
	addGraphSize(answer, g.Graph, g.Components().Count())
}

// writeRowLabels makes the output row,cluster and any kept columns, unless path is empty.
func (r *run) writeRowLabels(path string, rows matrices.Block, kept []string, labels []int32) error {
	if path == "" {
		return nil
	}
	columns := []string{"row", "cluster"}
	for _, name := range kept {
		for slices.Contains(columns, name) {
			name = "input_" + name
		}
		columns = append(columns, name)
	}
	return r.writeTable(path, columns, func(w *table.Writer) error {
		for i, label := range labels {
			w.Int(int64(rows.RowNumber(i)))
			w.Int(int64(label))
			for j := range kept {
				w.Text(rows.Kept[i][j])
			}
			if err := w.EndRow(); err != nil {
				return err
			}
		}
		return nil
	})
}

// writeSimilarity makes an output of the graph, unless path is empty. An edge list names the rows as the labels do.
func (r *run) writeSimilarity(path string, rows matrices.Block, g *graph.Graph) error {
	if path == "" {
		return nil
	}
	if outputFormat(path, "") == "mtx" {
		file, err := r.create(path)
		if err != nil {
			return err
		}
		return graphs.WriteMatrixMarket(file, g)
	}
	return r.writeTable(path, graphs.EdgeColumns, func(w *table.Writer) error {
		return graphs.WriteEdges(w, g, graphs.Numbered(g.Vertices(), rows.RowNumber))
	})
}
