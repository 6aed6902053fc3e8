package cluster_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/circa/circa/cluster"
	"github.com/circa/circa/matrix"
)

func ari(t testing.TB, a, b []int32) float64 {
	t.Helper()
	agreement, err := cluster.Compare(a, b)
	if err != nil {
		t.Fatal(err)
	}
	return agreement.ARI
}

// blobs scatters points about k random centres.
func blobs(n, dims, k int, noise float64) (matrix.Dense[float64], []int32) {
	r := rand.New(rand.NewPCG(5, 6))
	centers, points, truth := matrix.NewDense[float64](k, dims), matrix.NewDense[float64](n, dims), make([]int32, n)
	for i := range centers.Data {
		centers.Data[i] = r.NormFloat64()
	}
	for i := range truth {
		truth[i] = int32(i % k)
		for j, x := range centers.Row(i % k) {
			points.Row(i)[j] = x + noise*r.NormFloat64()
		}
	}
	return points, truth
}

func kMeans[T matrix.Float](t testing.TB, points matrix.Dense[T], options cluster.KMeansOptions) cluster.KMeansResult {
	t.Helper()
	result, err := cluster.KMeans(t.Context(), points, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestKMeansFindsAHundredBlobs(t *testing.T) {
	points, truth := blobs(1500, 16, 100, 0.25)
	if got := ari(t, kMeans(t, points, cluster.KMeansOptions{K: 100, Starts: 1}).Labels, truth); got != 1 {
		t.Errorf("ARI %v", got)
	}
}

func TestKMeansFindsAGroupThatItsSampleMissed(t *testing.T) {
	points, truth := blobs(30000, 3, 2, 0.01)
	points.Row(777)[0], truth[777] = 1000, 2
	if got := ari(t, kMeans(t, points, cluster.KMeansOptions{K: 3}).Labels, truth); got != 1 {
		t.Errorf("ARI %v", got)
	}
}

func TestKMeansIgnoresOffsetAndScale(t *testing.T) {
	for _, change := range [][2]float64{{1, 1e10}, {1e200, 0}, {1e-200, 0}} {
		points, truth := blobs(300, 4, 5, 0.05)
		floats.Scale(change[0], points.Data)
		floats.AddConst(change[1], points.Data)
		if got := ari(t, kMeans(t, points, cluster.KMeansOptions{K: 5}).Labels, truth); got != 1 {
			t.Errorf("scale and offset %v: ARI %v", change, got)
		}
	}
}

func inertiaOf(points matrix.Dense[float64], weights []float64, labels []int32, k int) (inertia float64) {
	sums, mass := matrix.NewDense[float64](k, points.Cols), make([]float64, k)
	for i, label := range labels {
		floats.AddScaled(sums.Row(int(label)), weights[i], points.Row(i))
		mass[label] += weights[i]
	}
	for i, label := range labels {
		for j, x := range points.Row(i) {
			inertia += weights[i] * math.Pow(x-sums.Row(int(label))[j]/mass[label], 2)
		}
	}
	return inertia
}

// forLabellings visits every way to give n items labels below k.
func forLabellings(n, k int, visit func([]int32)) {
	labels := make([]int32, n)
	for i := 0; i < n; {
		visit(labels)
		for i = 0; i < n; i++ {
			if labels[i] = (labels[i] + 1) % int32(k); labels[i] != 0 {
				break
			}
		}
	}
}

func TestKMeansIsNearTheBruteForceOptimum(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for range 20 {
		points, weights := matrix.NewDense[float64](7, 2), make([]float64, 7)
		for i := range points.Data {
			points.Data[i], weights[i/2] = r.NormFloat64(), 0.1+r.Float64()
		}
		best := math.Inf(1)
		forLabellings(7, 3, func(labels []int32) { best = min(best, inertiaOf(points, weights, labels, 3)) })
		got := kMeans(t, points, cluster.KMeansOptions{K: 3, Weights: weights})
		if own := inertiaOf(points, weights, got.Labels, 3); math.Abs(own-got.Inertia) > 1e-12 || own > 1.05*best {
			t.Errorf("inertia %v, reported as %v; the best is %v", own, got.Inertia, best)
		}
	}
}

func TestKMeansKeepsCopiesTogether(t *testing.T) {
	points := matrix.Dense[float32]{Rows: 6, Cols: 1, Stride: 1, Data: []float32{0.1, 7, 0.1, 7, 0.1, 0.1}}
	got := kMeans(t, points, cluster.KMeansOptions{K: 4})
	if !slices.Equal(got.Labels, []int32{0, 1, 0, 1, 0, 0}) || got.Centers.Rows != 2 || math.Abs(got.Centers.Data[1]-7) > 1e-12 {
		t.Errorf("got %+v", got)
	}
}

func TestKMeansRefusals(t *testing.T) {
	points, _ := blobs(4, 2, 2, 1)
	for want, options := range map[string]cluster.KMeansOptions{
		"from 1 to 4":     {K: 5},
		"1 weights for 4": {K: 2, Weights: []float64{1}},
		"weight 0":        {K: 2, Weights: []float64{1, 0, 1, 1}},
	} {
		if _, err := cluster.KMeans(t.Context(), points, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := cluster.KMeans(ctx, points, cluster.KMeansOptions{K: 2}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
	for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
		points.Data[3] = bad
		if _, err := cluster.KMeans(t.Context(), points, cluster.KMeansOptions{K: 2}); err == nil {
			t.Errorf("a coordinate of %v was accepted", bad)
		}
	}
}

func BenchmarkKMeans(b *testing.B) {
	for name, size := range map[string][3]int{"million": {1e6, 10, 10}, "k=100": {1e5, 100, 100}} {
		b.Run(name, func(b *testing.B) {
			points, _ := blobs(size[0], size[1], size[2], 0.3)
			for b.Loop() {
				kMeans(b, points, cluster.KMeansOptions{K: size[2]})
			}
		})
	}
}
