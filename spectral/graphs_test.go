package spectral

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/circa/circa/graph"
	"github.com/circa/circa/internal/rng"
)

func build(n int, edges graph.EdgeList) *graph.Graph {
	g, err := graph.New(n, edges)
	if err != nil {
		panic(err)
	}
	return g
}

// where joins each pair u < v for which the condition holds.
func where(n int, joined func(u, v int) bool) *graph.Graph {
	var edges graph.EdgeList
	for v := range n {
		for u := range v {
			if joined(u, v) {
				edges.Add(u, v)
			}
		}
	}
	return build(n, edges)
}

func complete(n int) *graph.Graph { return where(n, func(_, _ int) bool { return true }) }
func path(n int) *graph.Graph     { return lattice(n, 1, false) }
func cycle(n int) *graph.Graph    { return lattice(n, 1, true) }

func bipartite(a, b int) *graph.Graph {
	return where(a+b, func(u, v int) bool { return u < a && v >= a })
}

func hypercube(d int) *graph.Graph {
	return where(1<<d, func(u, v int) bool { return bits.OnesCount(uint(u^v)) == 1 })
}

func petersen() *graph.Graph {
	pairs := []int{3, 5, 6, 9, 10, 12, 17, 18, 20, 24}
	return where(10, func(u, v int) bool { return pairs[u]&pairs[v] == 0 })
}

func lattice(width, height int, wrap bool) *graph.Graph {
	var edges graph.EdgeList
	for y := range height {
		for x := range width {
			if wrap || x+1 < width {
				edges.Add(y*width+x, y*width+(x+1)%width)
			}
			if wrap || y+1 < height {
				edges.Add(y*width+x, (y+1)%height*width+x)
			}
		}
	}
	return build(width*height, edges)
}

// blocks is a block model in which vertex v is in block v mod k, with the given mean degrees.
func blocks(n, k, inside, outside int) *graph.Graph {
	random := rng.New(1, "blocks")
	var edges graph.EdgeList
	for range n * inside / 2 {
		u := random.IntN(n)
		edges.Add(u, random.IntN(n/k)*k+u%k)
	}
	for range n * outside / 2 {
		u := random.IntN(n)
		edges.Add(u, random.IntN(n/k)*k+(u+1+random.IntN(k-1))%k)
	}
	return build(n, edges)
}

// reweigh gives the edges weights between 10^−decades and 10^decades.
func reweigh(g *graph.Graph, decades float64, random *rand.Rand) *graph.Graph {
	var edges graph.EdgeList
	for e := range g.All() {
		edges.AddWeighted(e.From, e.To, math.Pow(10, decades*(2*random.Float64()-1)))
	}
	return build(g.Vertices(), edges)
}

func copies(g *graph.Graph, count, isolated int) *graph.Graph {
	var edges graph.EdgeList
	for c := range count {
		for e := range g.All() {
			edges.AddWeighted(c*g.Vertices()+e.From, c*g.Vertices()+e.To, e.Weight)
		}
	}
	return build(count*g.Vertices()+isolated, edges)
}

// lapack returns all eigenvalues of a Laplacian, ascending, by a dense decomposition.
func lapack(t *testing.T, g *graph.Graph, kind Laplacian) []float64 {
	t.Helper()
	a, degrees := mat.NewSymDense(g.Vertices(), nil), g.Degrees()
	for e := range g.All() {
		u, v, w := e.From, e.To, e.Weight
		if kind == Combinatorial {
			a.SetSym(u, u, degrees[u])
			a.SetSym(v, v, degrees[v])
			a.SetSym(u, v, -w)
		} else {
			a.SetSym(u, u, 1)
			a.SetSym(v, v, 1)
			a.SetSym(u, v, -w/math.Sqrt(degrees[u]*degrees[v]))
		}
	}
	var decomposition mat.EigenSym
	if !decomposition.Factorize(a, false) {
		t.Fatal("the dense decomposition failed")
	}
	return decomposition.Values(nil)
}

func sortedValues(n int, value func(i int) float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = value(i)
	}
	slices.Sort(values)
	return values
}

// wave is 1 − cos(2πj/n), without cancellation.
func wave(j, n int) float64 {
	return 2 * math.Pow(math.Sin(math.Pi*float64(min(j, n-j))/float64(n)), 2)
}
