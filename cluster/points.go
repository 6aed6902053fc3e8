package cluster

// Spectral clustering of points:
//  1. Choose the columns' scaling (points_scaling.go), find each row's nearest neighbours (package similarity),
//     and choose k unless it is given (points_choose.go).
//  2. Build a few similarity graphs, and keep the one with the clearest gap after λ_k (points_graphs.go).
//  3. Embed the rows by that graph's diffusion map, scale each to length 1, and run k-means.
//     If the graph has k components or more, join the nearest by single linkage instead.
//  4. Certify the partition on that graph (certify.go).

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/cluster/similarity"
	"github.com/circa/circa/graph"
	"github.com/circa/circa/internal/kernel"
	"github.com/circa/circa/internal/linalg/multivec"
	"github.com/circa/circa/matrix"
	"github.com/circa/circa/option"
	"github.com/circa/circa/spectral"
)

// The methods for points, besides Auto, which tries a few graphs and keeps the one with the clearest gap.
const (
	// KNN joins each point to its nearest neighbours by edges of weight 1.
	KNN Method = "knn"
	// Gaussian weighs the edges by a Gaussian of one bandwidth.
	Gaussian Method = "gaussian"
)

// PointsOptions configures Points. The zero value needs no bandwidth, and chooses the number of clusters.
type PointsOptions struct {
	// K is the number of clusters. Zero chooses it from the gaps between eigenvalues.
	K int
	// MaxK is the largest K that may be chosen. Zero means 40, or 20 above 10,000 rows, and one more
	// for each further component of the graph, up to five times as many.
	MaxK int
	// Method is Auto if empty. With a Bandwidth, Auto is Gaussian.
	Method Method
	// Neighbors is the number that each point is joined to. Zero means 10, or 100 for Gaussian.
	// Up to 10,000 rows, Auto starts with 16.
	Neighbors int
	// Bandwidth is σ in exp(−d²/2σ²). Zero means the median distance to the 7th neighbour.
	Bandwidth float64
	// Metric and Exact are as in [similarity.Options].
	Metric similarity.Metric
	Exact  bool
	// Standardize gives each column mean 0 and deviation 1. Failing that, KeepUnits leaves the columns as they are.
	// With neither, they are standardised if the widest spreads over seven times as far as the median one,
	// or if that gives a small table clearly better clusters: see [Scaling].
	// Principal components, a sparse matrix, a Bandwidth and the cosine keep their units unless Standardize is set.
	Standardize, KeepUnits bool
	// Eps is the width of the intervals of λ₁..λ_k, relative to each. Zero means DefaultEps.
	Eps float64
	// Confidence is that of the intervals of a graph too large for a proof. Zero means 0.99.
	Confidence float64
	// Seed drives the solver, k-means and any approximate search. Zero means 9001.
	Seed uint64
	// Trace, if not nil, sees each graph that is tried.
	Trace func(Trial)
}

// Trial is a similarity graph, and how well it suits K clusters.
type Trial struct {
	Similarity similarity.Graph
	K          int
	// Ratio is λ_(K+1)/λ_K. It is +Inf if there are K components, and 1 if there are more.
	Ratio float64

	spectrum spectral.Spectrum
}

// PointClustering is a partition of points. Its measures and certificate are those of the similarity graph.
type PointClustering struct {
	Clustering
	// Similarity is the graph that was partitioned. It has a vertex for each row.
	Similarity similarity.Graph
	// ChoiceGraph is the graph whose eigenvalues are in Choice. It is often another than Similarity, and has no edges kept.
	ChoiceGraph similarity.Graph
	// ClearRatio is the λ_(K+1)/λ_K at which the chosen K counts as clear in that graph. It is 0 if K was not chosen by a gap.
	ClearRatio float64
	// Neighbors are those that the graph was made from.
	Neighbors *similarity.Neighbors
	// Scaling is that of the columns, in which the neighbours' distances are measured.
	Scaling Scaling
}

// Points partitions the rows of a matrix into K clusters, numbered from the largest, by the eigenvectors of a
// similarity graph. Every row gets a cluster, and equal rows get the same one.
//
// Unless a Bandwidth is given, scaling all coordinates changes nothing. A group of outliers with fewer
// than √(rows/K) rows gets no cluster of its own, unless the other rows plainly fall into fewer than K.
func Points(ctx context.Context, points matrix.Matrix, options PointsOptions) (PointClustering, error) {
	options.Method, options.Eps = cmp.Or(options.Method, Auto), cmp.Or(options.Eps, DefaultEps)
	if options.Method == Auto && options.Bandwidth != 0 {
		options.Method = Gaussian
	}
	if err := options.check(); err != nil {
		return PointClustering{}, err
	}
	scaling := chooseScaling(points, options)
	j, err := pointsInScaling(ctx, points, options, scaling)
	if err == nil && scaling.doubtful {
		j, err = orStandardized(ctx, points, options, j)
	}
	if err != nil {
		return PointClustering{}, err
	}
	c, err := j.certify(ctx)
	return PointClustering{Clustering: c, Similarity: j.best.Similarity, ChoiceGraph: j.choiceGraph, ClearRatio: j.clearRatio, Neighbors: j.neighbors, Scaling: j.scaling}, err
}

// pointsInScaling returns a job that has its labels. It has no certificate yet, since another scaling may win.
func pointsInScaling(ctx context.Context, points matrix.Matrix, options PointsOptions, scaling Scaling) (*pointsJob, error) {
	j, err := newPointsJob(ctx, points, options, scaling)
	if err != nil {
		return nil, err
	}
	if j.best, err = j.bestTrial(ctx); err != nil {
		return nil, err
	}
	g := j.best.Similarity.Graph
	j.whole = &job{GraphOptions: GraphOptions{K: j.K, Eps: j.Eps, Confidence: j.Confidence, Seed: j.Seed}, keptGraph: keptGraph{g: g, components: g.Components()}, spectrum: j.best.spectrum}
	if j.labels, err = j.partition(ctx, j.whole); err != nil {
		return nil, err
	}
	numberBySize(j.labels, j.K)
	return j, nil
}

func (o PointsOptions) check() error {
	switch {
	case o.Method != Auto && o.Method != KNN && o.Method != Gaussian:
		return option.Invalidf("Method", "unknown method %q; it must be %s, %s or %s", o.Method, Auto, KNN, Gaussian)
	case o.Bandwidth != 0 && o.Method != Gaussian:
		return option.Invalidf("Bandwidth", "method %s has no bandwidth; only %s does", o.Method, Gaussian)
	case o.K < 0 || o.K > MaxK:
		return option.Invalidf("K", "k is %d; it must be from 1 to %d", o.K, MaxK)
	case o.Neighbors < 0 || o.Neighbors > similarity.MaxNeighbors:
		return option.Invalidf("Neighbors", "the number of neighbours is %d; it must be from 1 to %d", o.Neighbors, similarity.MaxNeighbors)
	}
	return checkShared(o.Eps, o.MaxK)
}

// pointsJob is the clustering of points whose neighbours are known.
type pointsJob struct {
	PointsOptions
	rows, cols int
	scaling    Scaling
	// A separate group of fewer than leastGroup rows counts as outliers.
	leastGroup int
	// groups counts the larger ones in the usual graph, if they were counted.
	groups    int
	neighbors *similarity.Neighbors
	choice    *Choice
	// choiceGraph and clearRatio are as in PointClustering.
	choiceGraph similarity.Graph
	clearRatio  float64
	// best is the graph that was kept, whole is its clustering as a graph, and labels are the result.
	best   Trial
	whole  *job
	labels []int32
}

func newPointsJob(ctx context.Context, points matrix.Matrix, options PointsOptions, scaling Scaling) (_ *pointsJob, err error) {
	j := &pointsJob{PointsOptions: options, scaling: scaling}
	if points != nil {
		j.rows, j.cols = points.Dims()
	}
	j.leastGroup = int(math.Sqrt(float64(j.rows) / float64(cmp.Or(j.K, 2))))
	if err := j.findNeighbors(ctx, points); err != nil {
		return nil, err
	}
	if j.K > j.neighbors.Distinct() {
		return nil, option.Invalidf("K", "k is %d; it must be from 1 to %d, the number of distinct points", j.K, j.neighbors.Distinct())
	}
	if err := j.widenPastClumps(ctx, points); err != nil || j.K != 0 {
		return j, err
	}
	return j, j.chooseK(ctx)
}

func (j *pointsJob) findNeighbors(ctx context.Context, points matrix.Matrix) (err error) {
	j.neighbors, err = similarity.Find(ctx, points, similarity.Options{
		K: j.mostNeighbors(), Metric: j.Metric, Standardize: j.scaling.Standardized, Exact: j.Exact, Seed: j.Seed,
	})
	return err
}

// certify measures the labels on the graph that they came from.
func (j *pointsJob) certify(ctx context.Context) (c Clustering, err error) {
	t, whole := j.best, j.whole
	tooWide := func(e bound.Estimate) bool { return e.Width() > j.Eps*e.Value }
	// A small table's trial left its eigenvalues unchecked, and a large table's may have left them too wide.
	if j.rows <= mostRowsWithRivals || slices.ContainsFunc(t.spectrum.Values[:j.K], tooWide) {
		if err := whole.findSpectrum(ctx); err != nil {
			return Clustering{}, err
		}
	}
	if c, err = Certify(whole.g, j.labels, whole.spectrum.Values); err != nil {
		return Clustering{}, err
	}
	c.Choice, c.Notices = j.choice, slices.Concat(j.neighbors.Notices, t.Similarity.Notices)
	if count := whole.components.Count(); count > j.K && j.K > 1 {
		c.Notices = append(c.Notices, fmt.Sprintf("the points fall into %d separate groups; the nearest were joined to make %d clusters", count, j.K))
	}
	c.Notices = append(c.Notices, j.choice.notices(j.K)...)
	return c, nil
}

func (j *pointsJob) partition(ctx context.Context, whole *job) ([]int32, error) {
	if whole.components.Count() >= j.K {
		return j.neighbors.Merge(ctx, whole.components.Of, j.K)
	}
	embedding := whole.directions(diffusionMap(whole.spectrum, whole.components, j.K))
	for row := range j.rows {
		copy(embedding.Row(row), embedding.Row(j.neighbors.First(row)))
	}
	means, err := KMeans(ctx, embedding, KMeansOptions{K: j.K, Seed: j.Seed})
	if err != nil {
		return nil, err
	}
	j.keepCopiesTogether(means.Labels)
	return means.Labels, nil
}

// diffusionMap scales each eigenvector by exp(−λ/λ_k). Vectors past a gap vanish, which leaves the classical k.
// Where there is no gap, the k-th vector is no better than the next, and they fade out gradually.
func diffusionMap(spectrum spectral.Spectrum, components graph.Components, k int) matrix.Dense[float64] {
	vectors, weights := spectrum.Vectors.Clone(), make([]float64, len(spectrum.Values))
	for i, e := range spectrum.Values {
		weights[i] = math.Exp(-e.Value / max(spectrum.Values[k-1].Value, leastEigenvalue))
	}
	// owned counts the first k eigenvectors that lie in each component. A component with only one, that of
	// its eigenvalue 0, is a single cluster. Its other coordinates are cleared, so that k-means cannot split it.
	owned := make([]float64, components.Count())
	for v, component := range components.Of {
		owned[component] += kernel.Dot(vectors.Row(v)[:k], vectors.Row(v))
	}
	for v, component := range components.Of {
		if math.Round(owned[component]) <= 1 {
			clear(vectors.Row(v)[components.Count():])
		}
	}
	multivec.ScaleColumns(vectors, weights)
	return vectors
}

// keepCopiesTogether fills any empty cluster with a distinct point, and gives equal rows the label of the first.
func (j *pointsJob) keepCopiesTogether(labels []int32) {
	distinct := make([]int32, 0, j.neighbors.Distinct())
	for row, label := range labels {
		if j.neighbors.First(row) == row {
			distinct = append(distinct, label)
		}
	}
	fillClusters(distinct, j.K)
	for row := range labels {
		if first := j.neighbors.First(row); first != row {
			labels[row] = labels[first]
		} else {
			labels[row], distinct = distinct[0], distinct[1:]
		}
	}
}
