package spectral

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/eigen"
	"github.com/circa/circa/graph"
	"github.com/circa/circa/internal/linalg/multivec"
	"github.com/circa/circa/option"
	"github.com/circa/circa/progress"
)

// CutOptions configures [FindCut].
type CutOptions struct {
	// Method is Auto or Sweep. Auto is never worse than Sweep.
	Method Method
	// MinBalance, from 0 to ½, is the least share of the graph's volume that each side must have.
	// It only chooses among the cuts of one search, so a lower one never gives a cut of more conductance.
	MinBalance float64
	// Eps is the width of λ₂'s interval, relative to λ₂.
	Eps float64
	// Confidence is that of the intervals of a graph too large for a proof. Zero means 0.99.
	Confidence float64
	// Vector, if given, has a value for each vertex, and is swept in place of D^(−½)f₂. It implies Sweep.
	Vector []float64
	// Trace sees each prefix of the classical sweep.
	Trace func(SweepStep)
	// Seed selects the solver's random start. Zero means 9001.
	Seed uint64
}

// Cut is a division of a graph in two, and how far from the best one it can be.
type Cut struct {
	// Set marks the side of less volume, which has Size vertices.
	Set  []bool
	Size int
	// Volume is that of Set, and Conductance is CutWeight over Volume.
	Volume, CutWeight, Conductance float64
	// Balance is Volume as a share of the graph's.
	Balance float64
	// Lambda2 is the second smallest eigenvalue of the normalised Laplacian.
	Lambda2 bound.Estimate
	// Repeated says that λ₃ was found to equal λ₂, so that the eigenvector swept is one of many.
	// A large graph may have a repeat that goes unseen.
	Repeated bool
	// CheegerConstant is the least conductance of any set, balanced or not.
	// It is at least λ₂/2, and at most that of the best set seen. The prefixes along f₂ are seen even if a Vector is given.
	CheegerConstant bound.Estimate
	// Components counts the graph's connected components. With more than one, the Cheeger constant is 0.
	Components int
	// Prefix is the side that a classical sweep chose, in its order. It is Set, or the rest if that has more volume.
	// It is nil for Auto, and for a cut between components.
	Prefix []int
	// Profile has the cuts that a MinBalance of 0.01, 0.1, 0.3 and 0.45 would give, except where none was found.
	Profile []BalancedCut
}

// BalancedCut describes the best cut seen that has at least MinBalance of the volume on each side.
type BalancedCut struct {
	MinBalance float64
	// The rest are as in [Cut].
	Size                                    int
	Volume, CutWeight, Conductance, Balance float64
}

// FindCut returns a set of low conductance. Without MinBalance or Vector, that is at most √(2λ₂).
func FindCut(ctx context.Context, g *graph.Graph, options CutOptions) (Cut, error) {
	options.Eps = cmp.Or(options.Eps, DefaultEps)
	if err := options.check(g); err != nil {
		return Cut{}, err
	}
	l := newLaplacian(g, Normalized)
	out := Cut{Components: l.components.Count(), Lambda2: bound.Exactly(0), CheegerConstant: bound.Exactly(0)}
	seen, err := out.search(ctx, l, options)
	if err != nil {
		return Cut{}, err
	}
	for rung, balance := range balanceLadder {
		if slices.Contains(profileBalances[:], balance) {
			if c := seen.best(rung); c.set != nil {
				out.Profile = append(out.Profile, c.describe(g, balance))
			}
		}
	}
	found := seen.best(askedRung)
	if found.set == nil {
		return Cut{}, option.Invalidf("MinBalance", "no cut was found with %v of the volume on each side; ask for less balance", options.MinBalance)
	}
	d := found.describe(g, options.MinBalance)
	out.Set, out.Size, out.Volume, out.CutWeight, out.Conductance, out.Balance = found.set, d.Size, d.Volume, d.CutWeight, d.Conductance, d.Balance
	if !options.improves() && len(seen.sweeps) > 0 {
		classical := seen.sweeps[0]
		for _, v := range classical.order[:classical.best[askedRung].size] {
			out.Prefix = append(out.Prefix, int(v))
		}
	}
	return out, nil
}

func (options CutOptions) improves() bool { return options.Method != Sweep && options.Vector == nil }

// search returns the cuts to choose from. For a connected graph it also sets λ₂ and the Cheeger constant.
func (c *Cut) search(ctx context.Context, l *laplacian, options CutOptions) (*pool, error) {
	switch {
	case l.components.Count() == 1:
		return c.searchConnected(ctx, l, options)
	case options.Vector != nil:
		seen := newPool(l.g, options.MinBalance)
		seen.sweep([][]float64{options.Vector}, options.Trace)
		return seen, nil
	}
	return l.searchComponents(ctx, options)
}

func (options CutOptions) check(g *graph.Graph) error {
	_, err := bound.Confidence(options.Confidence)
	if err := cmp.Or(err, options.Method.check(Sweep), checkRequest(g, 1, options.Eps, block{})); err != nil {
		return err
	}
	switch {
	case g.Vertices() < 2:
		return ErrOneVertex
	case !(options.MinBalance >= 0 && options.MinBalance <= 0.5):
		return option.Invalidf("MinBalance", "the balance is %v; it must lie between 0 and 0.5", options.MinBalance)
	case options.Vector == nil:
		return nil
	case options.Method == Auto:
		return option.Invalidf("Vector", "a given vector serves only the sweep method")
	case len(options.Vector) != g.Vertices():
		return option.Invalidf("Vector", "the vector has %d values; the graph has %d vertices", len(options.Vector), g.Vertices())
	}
	return multivec.Column(options.Vector).Validate()
}

// SweepVector returns the best set of the classical sweep along D^(−½)f, for an eigenvector f of the normalised
// Laplacian of a connected graph. It overwrites f.
func SweepVector(g *graph.Graph, f []float64) []bool {
	floats.Mul(f, inverseRoots(g.Degrees(), 0))
	return sweep(g, f, []float64{0}, nil).set(0)
}

func (c *Cut) searchConnected(ctx context.Context, l *laplacian, options CutOptions) (*pool, error) {
	// Sweep asks for the same vectors as Auto, so that both start from one f₂ where λ₂ is repeated.
	extra := 1
	if l.g.Edges() <= thoroughEdges {
		extra = thoroughVectors
	}
	var (
		seen    *pool
		cutErr  error
		request = SpectrumOptions{
			K: 2, Extra: extra, Eps: options.Eps, Confidence: options.Confidence, RoughVectors: true, Seed: options.Seed, roughExtra: true,
		}
	)
	// The cut is sought while the certificate runs, and again if that revises the vectors. A trace must see only one sweep.
	if options.Trace == nil {
		request.meanwhile = func(proposal eigen.Result) {
			seen, cutErr = l.cutAlong(progress.With(ctx, func(progress.Event) {}), proposal, options)
		}
	}
	pairs, err := l.auto(ctx, l.nullVectors(1), min(1+extra, l.Size()-1), request)
	if err != nil {
		return nil, err
	}
	if seen == nil || pairs.Revised {
		seen, cutErr = l.cutAlong(ctx, pairs, options)
	}
	if cutErr != nil {
		return nil, cutErr
	}
	c.Lambda2 = l.clamp(pairs.Values[0])
	c.Repeated = len(pairs.Values) > 1 && pairs.Values[1].Value <= sameRatio*c.Lambda2.Value
	least := seen.best(0).conductance
	if options.Vector != nil {
		// All prefixes of a given vector may lie above √(2λ₂). One along f₂ does not, so the value is always a real set's.
		least = min(least, measure(l.g, SweepVector(l.g, multivec.Columns(pairs.Vectors, 0, 1).Clone().Data)).conductance)
	}
	// The last term covers a conductance too small for a float64.
	high := min(least*(1+2*sumError(l.g))+math.SmallestNonzeroFloat64, math.Sqrt(2*c.Lambda2.High)*(1+2*unit))
	c.CheegerConstant = bound.Derive(least, c.Lambda2.Low/2, high, c.Lambda2)
	return seen, nil
}

// cutAlong cuts by the eigenpairs from λ₂ on.
func (l *laplacian) cutAlong(ctx context.Context, pairs eigen.Result, options CutOptions) (*pool, error) {
	seen := newPool(l.g, options.MinBalance)
	vectors, repeats := l.sweepVectors(pairs)
	if options.Vector != nil {
		vectors[0] = options.Vector
	} else if !options.improves() {
		restoreTies(vectors[0])
	}
	if !options.improves() {
		seen.sweep(vectors[:1], options.Trace)
		return seen, nil
	}
	seen.sweep(slices.Concat(vectors[:1], vectors[repeats:]), options.Trace)
	if err := seen.improve(ctx, vectors, repeats); err != nil {
		return nil, err
	}
	seen.tryAllSets()
	return seen, nil
}

// sweepVectors returns D^(−½)f for each eigenvector f, and how many of their eigenvalues are nearly copies of the
// first.
func (l *laplacian) sweepVectors(s eigen.Result) (vectors [][]float64, repeats int) {
	for j := range s.Vectors.Cols {
		f := make([]float64, l.Size())
		for v, scale := range l.scale {
			f[v] = scale * s.Vectors.Data[v*s.Vectors.Stride+j]
		}
		vectors = append(vectors, f)
		repeats += index(s.Values[j].Value <= repeatRatio*max(s.Values[0].Value, 0))
	}
	return vectors, repeats
}

// searchComponents puts whole components, heaviest first, on the lighter side. If that leaves some balance unmet, it
// also starts from each of the heaviest component's best cuts.
func (l *laplacian) searchComponents(ctx context.Context, options CutOptions) (*pool, error) {
	g, components, seen := l.g, l.components, newPool(l.g, options.MinBalance)
	volumes := make([]float64, components.Count())
	for v, c := range components.Of {
		volumes[c] += g.Degrees()[v]
	}
	order := ascending(volumes)
	slices.Reverse(order)
	deal := func(set []bool) {
		inside := g.Volume(set)
		sides, chosen := [2]float64{volumes[order[0]] - inside, inside}, make([]bool, len(volumes))
		for i, c := range order[1:] {
			// The second heaviest starts the set, even if it is an isolated vertex.
			chosen[c] = sides[1] < sides[0] || i == 0 && inside == 0
			sides[index(chosen[c])] += volumes[c]
		}
		for v, c := range components.Of {
			set[v] = set[v] || chosen[c]
		}
		seen.cuts = append(seen.cuts, measure(g, set))
	}
	deal(make([]bool, g.Vertices()))
	// No cut is better than one between components, so the rest can be skipped if nothing that is reported needs it.
	if seen.cuts[0].volume >= leastVolume(g, max(options.MinBalance, slices.Max(profileBalances[:]))) {
		return seen, nil
	}
	sub, original := g.Subgraph(components.Set(int(order[0])))
	options.Trace = nil
	within, err := new(Cut).searchConnected(ctx, newLaplacian(sub, Normalized), options)
	if _, slow := errors.AsType[*eigen.ConvergenceError](err); slow && seen.best(askedRung).set != nil {
		// Only the profile needed the eigenvectors, and the answer stands without it.
		return seen, nil
	} else if err != nil {
		return nil, err
	}
	for rung := range balanceLadder {
		if c := within.best(rung); c.set != nil {
			set := make([]bool, g.Vertices())
			for v, inside := range c.set {
				set[original[v]] = inside
			}
			deal(set)
		}
	}
	if options.improves() {
		seen.tryAllSets()
	}
	return seen, nil
}
