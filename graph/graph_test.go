package graph_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
	"gonum.org/v1/gonum/mat"

	"github.com/circa/circa/graph"
	"github.com/circa/circa/matrix"
)

// forRandomGraphs calls check on small graphs, often disconnected, each beside its dense matrix.
func forRandomGraphs(t *testing.T, check func(r *rand.Rand, g *graph.Graph, a *mat.Dense)) {
	t.Helper()
	r := rand.New(rand.NewPCG(3, 4))
	for trial := range 200 {
		n := 1 + r.IntN(14)
		edges := randomEdges(r, n, r.IntN(3*n), trial%2 == 0)
		g, err := graph.New(n, edges)
		if err != nil {
			t.Fatal(err)
		}
		a := mat.NewDense(n, n, nil)
		entries, _ := mergeByMap(edges, graph.Max)
		for arc, w := range entries {
			a.Set(int(arc[0]), int(arc[1]), w)
		}
		check(r, g, a)
	}
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-12*(1+math.Abs(b)) }

func TestOperatorsMatchDenseMatrices(t *testing.T) {
	forRandomGraphs(t, func(r *rand.Rand, g *graph.Graph, a *mat.Dense) {
		n := g.Vertices()
		d, scale := mat.NewDense(n, n, nil), mat.NewDense(n, n, nil)
		for v := range n {
			if degree := floats.Sum(a.RawRowView(v)); degree > 0 {
				d.Set(v, v, degree)
				scale.Set(v, v, 1/math.Sqrt(degree))
			}
		}
		var l, normalized mat.Dense
		l.Sub(d, a)
		normalized.Product(scale, &l, scale)
		wide := matrix.NewDense[float64](n, 5)
		for i := range wide.Data {
			wide.Data[i] = r.NormFloat64()
		}
		x := wide.Slice(0, n, 1, 4)
		for dense, op := range map[*mat.Dense]matrix.Operator{
			a: g.Adjacency(), d: g.Degree(), &l: g.Laplacian(), &normalized: g.NormalizedLaplacian(),
		} {
			var want mat.Dense
			want.Mul(dense, x.Gonum())
			got := x.Clone()
			op.Apply(got, x)
			if op.Size() != n || !mat.EqualApprox(got.Gonum(), &want, 1e-12) {
				t.Fatalf("wrong product with\n%v", mat.Formatted(dense))
			}
		}
	})
}

func TestCutsMatchQuadraticForms(t *testing.T) {
	forRandomGraphs(t, func(r *rand.Rand, g *graph.Graph, a *mat.Dense) {
		n, k := g.Vertices(), 3
		labels := make([]int32, n)
		for v := range labels {
			labels[v] = r.Int32N(4) - 1
		}
		for label, part := range g.Parts(labels, k) {
			set, in, out := make([]bool, n), mat.NewVecDense(n, nil), mat.NewVecDense(n, nil)
			for v := range set {
				if set[v] = int(labels[v]) == label; set[v] {
					in.SetVec(v, 1)
				} else {
					out.SetVec(v, 1)
				}
			}
			cut, inner := mat.Inner(in, a, out), mat.Inner(in, a, in)
			h := 0.0
			if cut > 0 {
				h = cut / (cut + min(inner, mat.Inner(out, a, out)))
			}
			got := []float64{g.CutWeight(set), part.CutWeight, g.Volume(set), part.Volume, g.Conductance(set), part.Conductance, g.WeightBetween(set, set), float64(part.Size)}
			want := []float64{cut, cut, cut + inner, cut + inner, h, h, inner, mat.Sum(in)}
			if !slices.EqualFunc(got, want, near) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}

func TestConductanceSurvivesUnequalWeights(t *testing.T) {
	g, _ := graph.New(4, graph.EdgeList{From: []int32{0, 1, 2}, To: []int32{1, 2, 3}, Weight: []float64{1e20, 1, 2}})
	if h := g.Conductance([]bool{true, true, false, false}); h != 0.2 {
		t.Errorf("conductance %v, want 0.2", h)
	}
	if h := g.Parts([]int32{0, 0, 1, 1}, 2)[0].Conductance; h != 0.2 {
		t.Errorf("part's conductance %v, want 0.2", h)
	}
}

func TestComponentsMatchGonum(t *testing.T) {
	forRandomGraphs(t, func(_ *rand.Rand, g *graph.Graph, _ *mat.Dense) {
		c, want := g.Components(), topo.ConnectedComponents(g.Gonum())
		if c.Count() != len(want) {
			t.Fatalf("%d components, want %d", c.Count(), len(want))
		}
		most := 0
		for _, nodes := range want {
			most = max(most, len(nodes))
			for _, node := range nodes {
				if of := c.Of[node.ID()]; of != c.Of[nodes[0].ID()] || c.Sizes[of] != len(nodes) {
					t.Fatalf("vertex %d is in the wrong one of %v", node.ID(), c)
				}
			}
		}
		if largest, _ := g.LargestComponent(); largest.Vertices() != most || largest.Components().Count() != 1 {
			t.Fatalf("largest component has %d vertices, want %d", largest.Vertices(), most)
		}
	})
}

func TestSubgraphsAreSubmatrices(t *testing.T) {
	forRandomGraphs(t, func(r *rand.Rand, g *graph.Graph, a *mat.Dense) {
		labels, first := make([]int32, g.Vertices()), make([]bool, g.Vertices())
		for v := range labels {
			labels[v] = r.Int32N(3) - 1
			first[v] = labels[v] == 0
		}
		subs, originals := g.Split(labels, 2)
		sub, original := g.Subgraph(first)
		if !slices.Equal(original, originals[0]) {
			t.Fatalf("Subgraph kept %v, Split %v", original, originals[0])
		}
		subs, originals = append(subs, sub), append(originals, original)
		for part, sub := range subs {
			got := sub.Gonum()
			for i, u := range originals[part] {
				for j, v := range originals[part] {
					if w, _ := got.Weight(int64(i), int64(j)); w != a.At(int(u), int(v)) {
						t.Fatalf("edge %d-%d weighs %v, want %v", u, v, w, a.At(int(u), int(v)))
					}
				}
			}
		}
	})
}

func TestFromGonumKeepsIDsAndJoinsDirections(t *testing.T) {
	from := simple.NewWeightedDirectedGraph(0, 0)
	from.AddNode(simple.Node(99))
	from.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(7), T: simple.Node(-3), W: 2})
	from.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(-3), T: simple.Node(7), W: 5})
	g, ids, err := graph.FromGonum(from)
	if err != nil || !slices.Equal(ids, []int64{-3, 7, 99}) || !slices.Equal(g.Degrees(), []float64{5, 5, 0}) {
		t.Fatalf("ids %v, degrees %v, error %v", ids, g.Degrees(), err)
	}
}
