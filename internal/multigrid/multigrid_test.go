package multigrid

import (
	"math"
	"slices"
	"testing"

	"github.com/circa/circa/graph"
	"github.com/circa/circa/internal/kernel"
	"github.com/circa/circa/internal/rng"
	"github.com/circa/circa/internal/tall"
	"github.com/circa/circa/matrix"
)

// Each step of steepest descent must take about half of the energy that is left, whatever the shape and the weights.
func TestFewCyclesSolveALaplacian(t *testing.T) {
	const side, n, steps = 60, 60 * 60, 25
	random := rng.New(1, "multigrid")
	var grid, graded, hubs graph.EdgeList
	hubs.Add(0, 1)
	for v := range n {
		for _, u := range []int{v - 1, v - side} {
			if u >= 0 && (u/side == v/side || u%side == v%side) {
				grid.Add(u, v)
				graded.AddWeighted(u, v, math.Pow(10, 8*random.Float64()-4))
			}
		}
		if at := random.IntN(len(hubs.From)); v > 1 {
			hubs.Add(v, int([]int32{hubs.From[at], hubs.To[at]}[random.IntN(2)]))
		}
	}
	for name, edges := range map[string]graph.EdgeList{"grid": grid, "graded grid": graded, "tree with hubs": hubs} {
		g, err := graph.New(n, edges)
		if err != nil {
			t.Fatal(err)
		}
		solver, err := New(t.Context(), g.Rows(), slices.Repeat([]float64{1}, n), 1e-13)
		if err != nil {
			t.Fatal(err)
		}
		fresh := func() matrix.Dense[float64] { return matrix.NewDense[float64](n, 1) }
		x, residual, step, image := fresh(), fresh(), fresh(), fresh()
		tall.Randomize(x, rng.New(1, name))
		energy := func() float64 {
			g.Laplacian().Apply(residual, x)
			return kernel.Dot(x.Data, residual.Data)
		}
		first := energy()
		for range steps {
			solver.Solve(step.Data, residual.Data)
			g.Laplacian().Apply(image, step)
			kernel.Axpy(-kernel.Dot(step.Data, residual.Data)/kernel.Dot(step.Data, image.Data), step.Data, x.Data)
			energy()
		}
		if left := energy() / first; !(left < 1e-6) {
			t.Errorf("%s: %v of the error's energy is left after %d steps", name, left, steps)
		}
	}
}
