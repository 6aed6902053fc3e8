package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func randomVector(r *rand.Rand, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = r.Float64()
	}
	return x
}

// entry is one off-diagonal weight of a symmetric matrix, from either side.
type entry struct {
	v      int
	weight float64
}

// randomTriangle also returns the whole rows of its graph.
func randomTriangle(r *rand.Rand, n int) (Triangle, [][]entry) {
	t, rows := Triangle{Start: []uint32{0}, Ground: randomVector(r, n)}, make([][]entry, n)
	for u := range n {
		for range r.IntN(min(u, 5) + 1) {
			v := r.IntN(u)
			e := Arc(math.Float64bits(r.Float64())>>32<<32 | uint64(v))
			t.Arcs, rows[u], rows[v] = append(t.Arcs, e), append(rows[u], entry{v, e.Weight()}), append(rows[v], entry{u, e.Weight()})
		}
		t.Start = append(t.Start, uint32(len(t.Arcs)))
	}
	for u, diagonal := range t.Ground {
		for _, e := range rows[u] {
			diagonal += e.weight
		}
		t.Inverse = append(t.Inverse, 1/diagonal)
	}
	return t, rows
}

func TestSweepsAreGaussSeidel(t *testing.T) {
	r := rand.New(rand.NewPCG(11, 12))
	for _, n := range []int{0, 1, 2, 37, sweepRows + 1} {
		triangle, rows := randomTriangle(r, n)
		rhs, want, parent := randomVector(r, n), make([]float64, n), make([]int32, n)
		lack := func(u int) float64 {
			sum := rhs[u] - want[u]/triangle.Inverse[u]
			for _, e := range rows[u] {
				sum += e.weight * want[e.v]
			}
			return sum
		}
		check := func(what string, got, want []float64) {
			if !floats.EqualApprox(got, want, 1e-11) {
				t.Errorf("%d vertices: the %s differs", n, what)
			}
		}
		for u := range n {
			want[u], parent[u] = lack(u)*triangle.Inverse[u], r.Int32N(3)
		}
		x, coarse, wantCoarse := randomVector(r, n), make([]float64, 3), make([]float64, 3)
		for u, p := range parent {
			wantCoarse[p] += lack(u)
		}
		triangle.SweepFromZero(x, rhs, coarse, parent)
		check("forward sweep", x, want)
		check("coarse residual", coarse, wantCoarse)

		for u := n - 1; u >= 0; u-- {
			want[u] += lack(u) * triangle.Inverse[u]
		}
		triangle.SweepBack(x, slices.Clone(rhs))
		check("backward sweep", x, want)

		product, wantProduct := randomVector(r, n), make([]float64, n)
		for u := range n {
			wantProduct[u] = rhs[u] - lack(u)
		}
		triangle.Multiply(product, x)
		check("product", product, wantProduct)
	}
}

func TestDifferences(t *testing.T) {
	r := rand.New(rand.NewPCG(13, 14))
	for n := 1; n < 40; n++ {
		a, scale, f := randomSparse[float64](r, n, n, n%2 == 0), randomVector(r, n), randomVector(r, n)
		dst, middle, whole := randomMatrix[float64](r, n, 1), r.IntN(n+1), a.dense()
		Differences(dst, a, 0, middle, scale, f)
		Differences(dst, a, middle, n, scale, f)
		checkCells(t, dst, n, func(u, _ int) (sum float64) {
			for v := range n {
				sum += scale[u] * whole.at(u, v) * (f[u] - f[v])
			}
			return sum
		})
	}
}
