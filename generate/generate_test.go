package generate

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestZipfFrequencies(t *testing.T) {
	counts := map[uint64]float64{}
	for key := range must(Zipf{Items: 100000, Keys: 3, Exponent: 2}.All()) {
		counts[key]++
	}
	for key, share := range map[uint64]float64{1: 36.0 / 49, 2: 9.0 / 49, 3: 4.0 / 49} {
		if len(counts) != 3 || math.Abs(counts[key]-1e5*share) > 700 {
			t.Errorf("counts %v", counts)
		}
	}
}

func TestLowRankHasItsSingularValuesAndIsCentred(t *testing.T) {
	var data []float64
	for row := range must(LowRank{Rows: 50, Cols: 5, SingularValues: []float64{7, 7, 1e-3}}.All()) {
		data = append(data, row...)
	}
	var svd mat.SVD
	a := mat.NewDense(50, 5, data)
	svd.Factorize(a, mat.SVDNone)
	if got := svd.Values(nil); !floats.EqualApprox(got, []float64{7, 7, 1e-3, 0, 0}, 1e-13) || math.Abs(mat.Sum(a.ColView(2))) > 1e-13 {
		t.Errorf("singular values %v, column sum %v", got, mat.Sum(a.ColView(2)))
	}
}

func TestGaussianMoments(t *testing.T) {
	var data []float64
	for row := range must(Gaussian{Rows: 400, Cols: 100}.All()) {
		data = append(data, row...)
	}
	if mean, deviation := stat.MeanStdDev(data, nil); len(data) != 40000 || math.Abs(mean) > 0.025 || math.Abs(deviation-1) > 0.02 {
		t.Errorf("%d entries with mean %v and deviation %v", len(data), mean, deviation)
	}
}

func TestBlockDegrees(t *testing.T) {
	for _, b := range []Blocks{{Vertices: 5003, K: 7, Inside: 16, Outside: 4}, {Vertices: 12, K: 3, Inside: 3}, {Vertices: 6, K: 1, Inside: 5}} {
		edges, groups, err := b.All()
		if err != nil {
			t.Fatal(err)
		}
		seen, degree := map[[2]int]bool{}, map[bool]float64{}
		for u, v := range edges {
			if u == v || seen[[2]int{min(u, v), max(u, v)}] {
				t.Fatalf("edge %d %d is a loop or a repeat", u, v)
			}
			seen[[2]int{min(u, v), max(u, v)}] = true
			degree[groups[u] == groups[v]] += 2 / float64(b.Vertices)
		}
		if math.Abs(degree[true]-b.Inside) > 0.02*b.Inside || math.Abs(degree[false]-b.Outside) > 0.05*b.Outside {
			t.Errorf("%+v has degrees %v", b, degree)
		}
	}
}

func TestShapesKeepTheirClustersApart(t *testing.T) {
	for shape := range curves {
		var points [][2]float64
		for point := range must(Shapes{Shape: shape, Points: 600, K: 4}.All()) {
			points = append(points, point)
		}
		for i, p := range points {
			for j, q := range points[:i] {
				if d := math.Hypot(p[0]-q[0], p[1]-q[1]); i%4 != j%4 && d < 0.85 {
					t.Fatalf("%s: clusters %d and %d are %v apart", shape, i%4, j%4, d)
				}
			}
		}
	}
}

func ExampleGrid() {
	edges, _ := Grid{Rows: 2, Cols: 3}.All()
	for u, v := range edges {
		fmt.Printf("%d-%d ", u, v)
	}
	// Output: 0-1 0-3 1-2 1-4 2-5 3-4 4-5
}

func ExampleCycle() {
	edges, _ := Cycle{Vertices: 3}.All()
	for u, v := range edges {
		fmt.Printf("%d-%d ", u, v)
	}
	// Output: 0-1 1-2 2-0
}
