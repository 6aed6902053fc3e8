package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/circa/circa/cluster"
	"github.com/circa/circa/cmd/circa/internal/plot"
	"github.com/circa/circa/cmd/circa/internal/report"
	"github.com/circa/circa/format/graphs"
	"github.com/circa/circa/graph"
)

func clusterCommand() *cobra.Command {
	return parentOf(&cobra.Command{
		Use:     "cluster",
		Short:   "Find clusters, and say how far from the best they can be",
		Example: `  circa cluster graph -k 5 edges.csv -o labels.csv`,
	}, clusterGraphCommand(), clusterPointsCommand())
}

func clusterGraphCommand() *cobra.Command {
	var (
		input      graphs.Options
		options    = cluster.GraphOptions{Method: cluster.Auto, Eps: cluster.DefaultEps}
		output     string
		trace      bool
		resolution float64
	)
	cmd := &cobra.Command{
		Use:   "graph [FILE]",
		Short: "Cluster the vertices of a graph",
		Long: `Finds the communities of a graph, or with -k splits it into that many clusters. Each is
connected, and is shown with its best-connected members and its conductance: the share of
its edges' weight that leaves it. The k-way expansion is the least that the worst
conductance can be; its interval runs from what no partition can beat to the best that was
seen, in this partition or in another that was tried.

With -k it seeks the partition that best explains the edges: much weight inside clusters of
even volume. That need not have the lowest conductance, which often belongs to small
dangling sets. But if one cluster is far worse than the rest, it seeks one that spares it.

Without -k it seeks the highest modularity, by the Leiden algorithm and by eigenvectors, and
says if a random graph would do as well. --resolution asks for finer or coarser communities.
--method spectral uses eigenvectors alone, and chooses k by the gaps between eigenvalues.
--method plain is its textbook form, whose clusters may be in pieces.

Isolated vertices get cluster -1, and so do components too small to be one of k clusters
under -k or --max-k. Every measure is then of the graph without them.`,
		Example: `  circa cluster graph examples/go-imports.csv -o labels.csv
  circa cluster graph network.gml --resolution 2 -o network.graphml --report clusters.html
  circa cluster graph -k 4 --method plain --trace mesh.graph`,
	}
	clusterCountFlags(cmd, &options.K, &options.MaxK, "no limit for auto; else 20, or up to 100 where that is cheap or promising")
	cmd.Flag("clusters").Usage = "the number of clusters (default: as many as are found)"
	cmd.Flags().Float64Var(&resolution, "resolution", 1, "above 1 for more and smaller communities, below 1 for fewer")
	allEigenvaluesFlag(cmd, &options.AllEigenvalues)
	outputFlag(cmd, &output, "output", "o", "each vertex's cluster", clusterFormats()...)
	choiceFlag(cmd, &options.Method, "method", "the algorithm", cluster.Auto, cluster.Spectral, cluster.Plain)
	epsFlag(cmd, &options.Eps, certificateEpsHelp)
	cmd.Flags().BoolVar(&trace, "trace", false, "print the embedding and the k-means centres to standard error")
	graphFlags(cmd, &input)
	return answering(cmd, func(r *run) (*report.Answer, error) {
		if r.given("resolution") {
			if r.given("clusters") {
				return nil, usagef("-k and --resolution both set how many clusters there are; give one, or use --max-k with --resolution")
			}
			if options.Resolution = resolution; !(resolution > 0) || options.Method != cluster.Auto {
				return nil, usagef("--resolution must be above 0, and is only for --method auto")
			}
		}
		network, answer, err := r.readGraph(forOutput(input, output))
		if err != nil {
			return nil, err
		}
		if options.Seed, options.Confidence = r.seed, r.confidence; trace {
			options.Trace = func(a cluster.Attempt) { r.traceAttempt(a, network.Names) }
		}
		c, err := cluster.Graph(r.ctx, network.Graph, options)
		if err != nil {
			return nil, err
		}
		answer.Add("method", "", report.Text(string(options.Method)))
		if trace && c.Evidence != nil && !c.Evidence.Spectral {
			r.tracef("the Leiden algorithm found these clusters, with no embedding; --method spectral and plain make one")
		}
		if options.Method == cluster.Plain && c.Worst > 0 {
			noteTorn(answer, network.Graph, c)
		}
		addNetworkClustering(answer, network, c, nil)
		answer.Figures = func() []plot.Figure { return networkFigures(network, c, nil) }
		return answer, r.writeClusters(output, network, c.Labels)
	})
}

// noteTorn says how many clusters are not connected, if any.
func noteTorn(answer *report.Answer, g *graph.Graph, c cluster.Clustering) {
	pieces, _ := g.Pieces(c.Labels)
	first, torn := map[int32]int32{}, map[int32]bool{}
	for v, label := range c.Labels {
		if piece, seen := first[label]; !seen {
			first[label] = pieces[v]
		} else if piece != pieces[v] && label != cluster.Unassigned {
			torn[label] = true
		}
	}
	if len(torn) > 0 {
		answer.Notice(fmt.Sprintf("clusters that are in pieces: %d; the other methods keep them connected", len(torn)))
	}
}

// mostTracedVertices keeps a trace to the size of an exercise.
const mostTracedVertices = 100

func (r *run) traceAttempt(a cluster.Attempt, names graphs.Names) {
	kind := "normalised"
	if a.Regularized {
		kind = "regularised"
	}
	r.tracef("embedding by the %s Laplacian:", kind)
	shown := a.Vertices[:min(len(a.Vertices), mostTracedVertices)]
	for i, v := range shown {
		r.tracef("  vertex %s at %.4f, in group %d", names.Name(int(v)), a.Points.Row(i), a.KMeans.Labels[i])
	}
	if more := len(a.Vertices) - len(shown); more > 0 {
		r.tracef("  and %d more vertices", more)
	}
	r.tracef("k-means, seed %d, reached inertia %.6g:", r.seed, a.KMeans.Inertia)
	for group := range a.KMeans.Centers.Rows {
		r.tracef("  group %d has its centre at %.4f", group, a.KMeans.Centers.Row(group))
	}
	if a.Fit != (cluster.Fit{}) {
		r.tracef("refinement made %d moves and reached likelihood %.6g", a.Fit.Moves, a.Fit.Likelihood)
	}
}
