package cli

import (
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/circa/circa/cluster"
	"github.com/circa/circa/cluster/similarity"
	"github.com/circa/circa/cmd/circa/internal/plot"
	"github.com/circa/circa/cmd/circa/internal/report"
	"github.com/circa/circa/format/graphs"
	"github.com/circa/circa/format/matrices"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/graph"
	"github.com/circa/circa/internal/escape"
)

type pointsJob struct {
	input         matrices.Options
	options       cluster.PointsOptions
	output, graph string
	trace         bool
}

func clusterPointsCommand() *cobra.Command {
	job := pointsJob{options: cluster.PointsOptions{Method: cluster.Auto, Metric: similarity.Euclidean, Eps: cluster.DefaultEps}}
	cmd := &cobra.Command{
		Use:   "points [FILE…]",
		Short: "Cluster the rows of a table",
		Long: `Joins each row to its nearest neighbours and partitions that similarity graph, so
clusters may have any shape. The conductances and the k-way expansion are those of the graph.

The default needs no bandwidth. It standardises the columns if the widest spreads over
7 times as far as the median one, which points to different units, or if a small table
then has clearly better clusters. It says what it did.
--standardize and --standardize=false decide that yourself. Every row gets a cluster, and
equal rows get the same one. Without -k, the gaps between eigenvalues choose it. Of a file
that svd, pca or project wrote, only the scores are used, and the other columns are kept.`,
		Example: `  circa cluster points examples/shapes.csv -o labels.csv
  circa cluster points -k 5 --keep name customers.csv -o labels.csv
  circa cluster points -k 20 --metric cosine embeddings.npy --report clusters.html
  circa cluster points -k 2 --bandwidth 0.3 points.csv --graph edges.csv`,
	}
	flags, options := cmd.Flags(), &job.options
	clusterCountFlags(cmd, &options.K, &options.MaxK, "40, or 20 above 10,000 rows, plus 1 for each further component of the graph, up to 5 times as many")
	outputFlag(cmd, &job.output, "output", "o", "each row's cluster", tableFormats...)
	outputFlag(cmd, &job.graph, "graph", "", "the similarity graph", slices.Concat(tableFormats, []string{"mtx"})...)
	choiceFlag(cmd, &options.Method, "method", "the graph", cluster.Auto, cluster.KNN, cluster.Gaussian)
	flags.Var(&whole{&options.Neighbors, 1, similarity.MaxNeighbors}, "neighbors", "the number of neighbours to join each point to (default: 16 or 10; for knn, 10; for gaussian, 100)")
	flags.Float64Var(&options.Bandwidth, "bandwidth", 0, "`σ` in the weight exp(−d²/2σ²); implies --method gaussian (default: from the points' spacing)")
	choiceFlag(cmd, &options.Metric, "metric", "the distance", similarity.Euclidean, similarity.Cosine)
	flags.BoolVar(&options.Standardize, "standardize", false, standardizeHelp+"; =false keeps the units (default: chosen from the columns' spreads)")
	flags.BoolVar(&options.Exact, "exact", false, "find the true neighbours, however long that takes")
	epsFlag(cmd, &options.Eps, certificateEpsHelp)
	flags.BoolVar(&job.trace, "trace", false, "print each graph that is tried to standard error")
	keepFlag(cmd, &job.input)
	matrixFlags(cmd, &job.input)
	return answering(cmd, job.run)
}

func (job *pointsJob) settle(r *run) error {
	o := &job.options
	o.KeepUnits = r.given("standardize") && !o.Standardize
	if r.given("bandwidth") && o.Method == cluster.Auto {
		o.Method = cluster.Gaussian
	}
	switch {
	case r.given("bandwidth") && (!(o.Bandwidth > 0) || math.IsInf(o.Bandwidth, 0)):
		return usagef("--bandwidth must be a positive number")
	case r.given("bandwidth") && o.Method != cluster.Gaussian:
		return usagef("--method %s has no bandwidth; only gaussian does", o.Method)
	}
	if o.Seed, o.Confidence = r.seed, r.confidence; job.trace {
		o.Trace = func(t cluster.Trial) {
			r.tracef("%s: %d edges, eigenvalue %d over eigenvalue %d is %.3g", describeSimilarity(t.Similarity), t.Similarity.Edges(), t.K+1, t.K, t.Ratio)
		}
	}
	return nil
}

func (job *pointsJob) run(r *run) (*report.Answer, error) {
	if err := job.settle(r); err != nil {
		return nil, err
	}
	reader, err := r.openMatrix(r.args, job.input)
	if err != nil {
		return nil, err
	}
	rows, err := reader.All(r.ctx)
	if err != nil {
		return nil, err
	}
	c, err := cluster.Points(r.ctx, rows.Values, job.options)
	if err != nil {
		return nil, err
	}
	answer := new(report.Answer)
	answer.Notice(reader.Notices()...)
	answer.Add("rows", "rows", report.Int(rows.Rows()))
	addColumns(answer, reader.Cols(), reader.Names())
	answer.Add("method", "", report.Text(string(job.options.Method)))
	addScaling(answer, c.Scaling)
	addSimilarity(answer, c)
	addClustering(answer, c.Clustering, nil)
	explainChoice(answer, c)
	answer.Headline = sizesHeadline("rows", "cluster", c.Clustering)
	answer.Figures = func() []plot.Figure {
		return append(pointsFigures(r, rows.Values, reader.Names(), c.Scaling.Standardized, c.Labels), clusteringFigures(c.Similarity.Graph, c.Clustering)...)
	}
	if job.output != "" {
		r.suggestKeep(job.output, reader.KeptNames(), reader.UnkeptNames())
	}
	if err := r.writeRowLabels(job.output, rows, reader.KeptNames(), c.Labels); err != nil {
		return nil, err
	}
	return answer, r.writeSimilarity(job.graph, rows, c.Similarity.Graph)
}

// addColumns names the columns that were used, so that one which is no measurement does not go unseen.
func addColumns(answer *report.Answer, count int, names []string) {
	const shownColumns = 8
	answer.Add("cols", "columns", report.Int(count))
	used := report.Null("")
	if names != nil {
		used = report.ShownAs(report.ListOf(names, report.Text), report.Text(escape.List(names, shownColumns, escape.Quote)))
	}
	answer.Add("column_names", labelIf(names != nil, "columns used"), used)
}

func addScaling(answer *report.Answer, s cluster.Scaling) {
	text, ratio := "none", report.Null("")
	if s.Standardized {
		text = "standardised"
	}
	if s.Chosen {
		ratio = report.Number(s.SpreadRatio)
	}
	switch {
	case s.Gain > 0:
		text += fmt.Sprintf(", as the clusters then explain %.0f%% more of the average column's variance", 100*s.Gain)
	case s.Components:
		text += ", as the columns are principal components"
	case s.Chosen:
		text += fmt.Sprintf(", as the widest column spreads %.3g times as far as the median one", s.SpreadRatio)
	}
	answer.Add("scaling", "scaling", report.ShownAs(report.Object{
		{Key: "standardized", Value: report.Bool(s.Standardized)},
		{Key: "chosen", Value: report.Bool(s.Chosen)},
		{Key: "spread_ratio", Value: ratio},
		{Key: "gain", Value: report.Number(s.Gain)},
	}, report.Text(text)))
}

// explainChoice follows the table of gaps, whose eigenvalues are not those of the graph that was partitioned.
func explainChoice(answer *report.Answer, c cluster.PointClustering) {
	if c.Choice == nil || len(c.Choice.Candidates) == 0 {
		return
	}
	g, best := c.ChoiceGraph, c.Choice.Candidates[0]
	answer.Add("candidates_graph", "", report.Object{{Key: "weights", Value: report.Text(string(g.Weights))}, {Key: "neighbors", Value: report.Int(g.K)}})
	if describeSimilarity(g) != describeSimilarity(c.Similarity) {
		answer.Say("This table is of the graph that chose k (%s). The figures above it are of the graph that was partitioned.", describeSimilarity(g))
	}
	if !best.Clear {
		answer.Say("Eigenvalue %d is %.3g times eigenvalue %d. Shapes with no clusters, such as a line or a ring, have such gaps too, so a clear one needs %.3g.",
			best.K+1, best.Above/best.Below, best.K, c.ClearRatio)
	}
}

func describeSimilarity(g similarity.Graph) string {
	text := fmt.Sprintf("%d neighbours, %s weights", g.K, g.Weights)
	switch g.Weights {
	case similarity.Gaussian:
		return fmt.Sprintf("%s of bandwidth %.4g", text, g.Bandwidth)
	case similarity.SelfTuning:
		return fmt.Sprintf("%s scaled by neighbour %d", text, g.Rank)
	case similarity.SharedNeighbor:
		return fmt.Sprintf("%d neighbours, weighted by those they share", g.K)
	}
	return text
}

func addSimilarity(answer *report.Answer, c cluster.PointClustering) {
	g, bandwidth := c.Similarity, report.Null("")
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
	addGraphSize(answer, "", g.Graph, g.Components().Count())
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
			rows.WriteKept(w, i)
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
