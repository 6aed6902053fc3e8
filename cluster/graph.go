package cluster

// Spectral clustering of a graph (Ng, Jordan and Weiss, "On spectral clustering: analysis and an algorithm", 2001):
//  1. Set aside the components that are too small to be a cluster (components.go).
//  2. Choose k, unless it is given (choose.go), and find the bottom k eigenvectors of the normalised Laplacian.
//  3. Run k-means on their rows, and refine the result on the graph itself (partition.go).
//  4. Bound how far that partition can be from the best (certify.go).

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/graph"
	"github.com/circa/circa/internal/limit"
	"github.com/circa/circa/option"
	"github.com/circa/circa/spectral"
)

// Method names a way to cluster a graph.
type Method string

const (
	// Auto, without K, seeks the communities of highest modularity by the Leiden algorithm, with Spectral as a rival.
	// With K it is Spectral, unless that many eigenvectors would cost too much.
	Auto Method = "auto"
	// Spectral runs k-means on the ordinary and on the regularised embedding, with rows of length 1,
	// refines both partitions, and keeps the likelier.
	Spectral Method = "spectral"
	// Plain is the classical algorithm: k-means on the rows of the bottom k eigenvectors of 𝓛,
	// each divided by the square root of its vertex's degree. Its clusters need not be connected.
	Plain Method = "plain"
)

const (
	// DefaultEps is the relative width of λ_k's interval that an Eps of zero stands for.
	DefaultEps = 0.01
	// MaxK is the most clusters that can be asked for. Auto may find more.
	MaxK = 2000
)

// GraphOptions configures Graph. The zero value chooses the number of clusters.
type GraphOptions struct {
	// K is the number of clusters. If it is zero, Auto finds it by modularity, and the others from the gaps between eigenvalues.
	K int
	// MaxK is the largest K that may be chosen. Zero means no limit for Auto. For the others it means 20,
	// or up to 100 if there is no clear gap before and the graph is small or seems to have more clusters.
	MaxK int
	// Resolution weighs the term for chance in modularity: above 1 it gives more and smaller communities,
	// and below 1 fewer. Zero means 1. It is only for Auto without K.
	Resolution float64
	// AllEigenvalues is as in [ScoreOptions].
	AllEigenvalues bool
	// Method is Auto if empty.
	Method Method
	// Eps is the width of λ_k's interval, relative to it. The intervals of λ₁..λ_(k−1) are no wider than that of λ_k.
	Eps float64
	// Confidence is that of the intervals of a graph too large for a proof. Zero means 0.99.
	Confidence float64
	// Seed drives the solver and k-means. Zero means 9001.
	Seed uint64
	// Trace, if not nil, sees each partition by k-means that is tried.
	Trace func(Attempt)
}

// Graph partitions the vertices of g into K clusters, numbered from the largest, and certifies the result.
//
// Unless the method is Plain, each cluster is connected, or is made of whole components where those outnumber K.
//
// An isolated vertex is Unassigned, and the certificate speaks of the rest. So is a component under a fifth
// the size that a cluster would otherwise have, unless Auto chooses K and MaxK does not bind.
func Graph(ctx context.Context, g *graph.Graph, options GraphOptions) (Clustering, error) {
	options.Method, options.Eps = cmp.Or(options.Method, Auto), cmp.Or(options.Eps, DefaultEps)
	if err := options.check(g); err != nil {
		return Clustering{}, err
	}
	if options.Method == Auto && options.K == 0 {
		options.Resolution = cmp.Or(options.Resolution, 1)
		return findCommunities(ctx, g, options)
	}
	j, err := newJob(ctx, g, options)
	if err != nil {
		return Clustering{}, err
	}
	finish := j.finish
	if j.hasTooManyClusters() {
		finish = j.finishMultilevel
	}
	c, err := finish(ctx)
	if err != nil {
		return Clustering{}, err
	}
	c.extendLabels(g.Vertices(), j.vertices)
	return c, nil
}

// finish partitions the kept graph by its eigenvectors, and certifies the result.
func (j *job) finish(ctx context.Context) (Clustering, error) {
	if err := j.findSpectrum(ctx); err != nil {
		return Clustering{}, err
	}
	labels, err := j.partition(ctx)
	if err != nil {
		return Clustering{}, err
	}
	if int(slices.Max(labels)) < j.K-1 {
		if fillClusters(labels, j.K); j.Method != Plain {
			connect(j.g, labels, j.K)
		}
	}
	if labels, err = j.withoutOutlier(ctx, labels); err != nil {
		return Clustering{}, err
	}
	numberBySize(labels, j.K)
	c, err := Certify(j.g, labels, j.spectrum.Values)
	if err != nil {
		return Clustering{}, err
	}
	j.tightenByOthers(&c)
	c.Choice, c.Notices = j.choice, j.notices()
	return c, nil
}

func (o GraphOptions) scoring() ScoreOptions {
	return ScoreOptions{Eps: o.Eps, Confidence: o.Confidence, Seed: o.Seed, AllEigenvalues: o.AllEigenvalues}
}

func (o GraphOptions) check(g *graph.Graph) error {
	linked := 0
	for _, degree := range g.Degrees() {
		if degree > 0 {
			linked++
		}
	}
	switch {
	case o.Method != Auto && o.Method != Spectral && o.Method != Plain:
		return option.Invalidf("Method", "unknown method %q; it must be %s, %s or %s", o.Method, Auto, Spectral, Plain)
	case !(o.Resolution >= 0 && o.Resolution <= mostResolution):
		return option.Invalidf("Resolution", "the resolution is %v; it must be above 0 and at most %v", o.Resolution, mostResolution)
	case o.Resolution != 0 && (o.K != 0 || o.Method != Auto):
		return option.Invalidf("Resolution", "a resolution is only for method %s, when it chooses k", Auto)
	case linked == 0:
		return ErrNoEdges
	case o.K < 0 || o.K > linked:
		return option.Invalidf("K", "k is %d; it must be from 1 to %d, the number of vertices that have an edge", o.K, linked)
	case o.K > MaxK:
		return option.Invalidf("K", "k is %d; the limit is %d", o.K, MaxK)
	}
	return checkShared(o.Eps, o.MaxK)
}

// job is the clustering of the components that are large enough, with K settled.
type job struct {
	GraphOptions
	keptGraph
	choice   *Choice
	spectrum spectral.Spectrum
	// seen are the partitions that were tried, before and after refinement.
	seen [][]int32
}

func newJob(ctx context.Context, g *graph.Graph, options GraphOptions) (*job, error) {
	components := g.Components()
	j := &job{GraphOptions: options, keptGraph: largeComponents(g, components, cmp.Or(options.K, 2))}
	if options.K != 0 {
		return j, nil
	}
	if err := j.chooseK(ctx); err != nil {
		return nil, err
	}
	// With more clusters each is smaller, and further components may be large enough.
	if wider := largeComponents(g, components, j.K); wider.leftOut < j.leftOut {
		widened := &job{GraphOptions: options, keptGraph: wider}
		// The gap after the components is always the clearest, and must not hide the one that was found.
		if err := widened.chooseK(ctx); err != nil || widened.K > wider.components.Count() || j.K <= j.components.Count() {
			return widened, err
		}
	}
	return j, nil
}

// findSpectrum finds λ_k within Eps, and λ_(k+1) as accurately as it can at no extra cost.
// It keeps any later eigenvalues that were found in choosing k.
func (j *job) findSpectrum(ctx context.Context) (err error) {
	if count := j.components.Count(); count > j.K || (count == j.K && !j.affords(count)) {
		j.spectrum.Values = slices.Repeat([]bound.Estimate{bound.Exactly(0)}, min(count, j.K+1))
		return nil
	}
	known := j.spectrum.Values
	request := spectral.SpectrumOptions{
		K: j.K, Extra: 1, Eps: j.Eps, Confidence: j.Confidence, EvenWidths: true, RoughVectors: true, Start: j.spectrum.Vectors, Seed: j.Seed,
	}
	if j.spectrum, err = eigenvalues(ctx, j.g, request); err != nil || len(known) <= j.K {
		return err
	}
	// Ritz values are upper bounds, so the lower high end of the two solves holds. The solve that chose k
	// was unchecked, so every low end comes from this one.
	values := j.spectrum.Values
	if next, other := &values[j.K], known[j.K]; other.High < next.High {
		*next = bound.Derive(max(other.Value, values[j.K-1].Value), next.Low, max(other.High, next.Low, values[j.K-1].Value), *next)
	}
	for _, e := range known[j.K+1:] {
		before := values[len(values)-1]
		values = append(values, bound.Derive(max(e.Value, before.Value), before.Low, max(e.High, before.Value), before))
	}
	j.spectrum.Values = values
	// The evidence for k must show the same values as the certificate does.
	for i := 0; j.choice != nil && !j.choice.Regularized && i < len(j.choice.Candidates); i++ {
		c := &j.choice.Candidates[i]
		c.Below, c.Above = values[c.K-1].Value, values[c.K].Value
	}
	return nil
}

// eigenvalues is spectral.Eigenvalues, after a check that the vectors fit in memory.
func eigenvalues(ctx context.Context, g *graph.Graph, options spectral.SpectrumOptions) (spectral.Spectrum, error) {
	need := bytesPerCoordinate * float64(g.Vertices()) * float64(options.K+options.Extra)
	if err := limit.Block(need, fmt.Sprintf("finding %d eigenvectors of %d vertices", options.K, g.Vertices())); err != nil {
		return spectral.Spectrum{}, err
	}
	return spectral.Eigenvalues(ctx, g, options)
}

func (j *job) notices() (notices []string) {
	if j.leftOut > 0 {
		notices = append(notices, leftOutNotice(j.K, j.leftOut))
	}
	if count := j.components.Count(); count > j.K {
		notices = append(notices, fmt.Sprintf("there are %d components for %d clusters, so some that have no edge between them share one", count, j.K))
	}
	return append(notices, j.choice.notices(j.K)...)
}

// fillClusters gives each empty cluster a vertex that another can spare. K-means leaves one empty
// only where weights are so far apart that rounding makes points coincide.
func fillClusters(labels []int32, k int) {
	sizes := make([]int, k)
	for _, label := range labels {
		sizes[label]++
	}
	for v, empty := 0, slices.Index(sizes, 0); empty >= 0; v++ {
		if sizes[labels[v]] > 1 {
			sizes[labels[v]]--
			labels[v], sizes[empty] = int32(empty), 1
			empty = slices.Index(sizes, 0)
		}
	}
}

// numberBySize renames the labels 0..k − 1 from the largest cluster down, and on a tie by first vertex.
func numberBySize(labels []int32, k int) {
	sizes := make([]int, len(renumber(labels, k)))
	for _, label := range labels {
		sizes[label]++
	}
	renamed := make([]int32, len(sizes))
	for rank, label := range largestFirst(sizes) {
		renamed[label] = int32(rank)
	}
	for v, label := range labels {
		labels[v] = renamed[label]
	}
}

// largestFirst returns the indexes of sizes, ordered by descending size.
func largestFirst(sizes []int) []int {
	order := make([]int, len(sizes))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	return order
}
