package cluster_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/circa/circa/cluster"
	"github.com/circa/circa/generate"
	"github.com/circa/circa/internal/rng"
	"github.com/circa/circa/internal/testenv"
	"github.com/circa/circa/matrix"
)

// plane is labelled points in two dimensions.
type plane struct {
	xy    []float64
	truth []int32
}

func (p plane) points() matrix.Dense[float64] {
	return matrix.Dense[float64]{Rows: len(p.xy) / 2, Cols: 2, Stride: 2, Data: p.xy}
}

// with adds a normal blob.
func (p plane) with(label int32, count int, x, y, deviation float64) plane {
	random := rng.New(1, "blob", len(p.xy))
	p.xy, p.truth = slices.Clone(p.xy), slices.Concat(p.truth, slices.Repeat([]int32{label}, count))
	for range count {
		p.xy = append(p.xy, x+deviation*random.NormFloat64(), y+deviation*random.NormFloat64())
	}
	return p
}

// repeated has each point several times, jittered.
func (p plane) repeated(times int, jitter float64) (out plane) {
	for i, label := range p.truth {
		out = out.with(label, times, p.xy[2*i], p.xy[2*i+1], jitter)
	}
	return out
}

func shapes(shape generate.Shape, points, k int, noise float64) (p plane) {
	all, err := generate.Shapes{Shape: shape, Points: points, K: k, Noise: noise}.All()
	if err != nil {
		log.Fatal(err)
	}
	for xy, label := range all {
		p.xy, p.truth = append(p.xy, xy[:]...), append(p.truth, int32(label))
	}
	return p
}

func clusterPoints(t *testing.T, points matrix.Matrix, options cluster.PointsOptions) cluster.PointClustering {
	t.Helper()
	c, err := cluster.Points(t.Context(), points, options)
	if err != nil {
		t.Fatal(err)
	}
	for row, label := range c.Labels {
		if label < 0 || label != c.Labels[c.Neighbors.First(row)] {
			t.Fatalf("row %d is in cluster %d, and its first copy in %d", row, label, c.Labels[c.Neighbors.First(row)])
		}
	}
	if e := c.Expansion; !(0 <= e.Low && e.Low <= e.High && e.High <= 1) || (options.K != 0 && len(c.Clusters) != options.K) {
		t.Fatalf("there are %d clusters, with expansion %v", len(c.Clusters), e)
	}
	return c
}

func TestPointsFindsTheShapes(t *testing.T) {
	type options = cluster.PointsOptions
	touching := plane{}.with(0, 150, 0, 0, 1).with(1, 150, 6, 0, 1)
	apart := plane{}.with(0, 150, 0, 0, 1).with(1, 150, 30, 0, 1)
	for name, test := range map[string]struct {
		plane
		options
	}{
		"rings":                 {shapes(generate.Rings, 450, 3, 0.05), options{K: 3}},
		"spirals, k chosen":     {shapes(generate.Spirals, 400, 2, 0.05), options{}},
		"moons by knn":          {shapes(generate.Moons, 300, 2, 0.1), options{K: 2, Method: cluster.KNN}},
		"rings by a bandwidth":  {shapes(generate.Rings, 300, 2, 0.05), options{K: 2, Bandwidth: 0.2}},
		"blobs by gaussian":     {touching, options{K: 2, Method: cluster.Gaussian}},
		"nine blobs, k chosen":  {shapes(generate.Blobs, 360, 9, 0.14), options{}},
		"near and far, chosen":  {touching.with(2, 100, 90, 0, 1), options{}},
		"six points, k chosen":  {plane{}.with(0, 3, 0, 0, 1).with(1, 3, 20, 0, 1), options{}},
		"outliers":              {touching.with(0, 1, -1e6, 0, 0).with(0, 3, -9, 40, 0.1).with(1, 11, 50, 0, 0.1), options{K: 2}},
		"outliers, k chosen":    {touching.with(0, 3, -9, 40, 0.1).with(1, 11, 50, 0, 0.1), options{}},
		"clusters to spare":     {apart.with(2, 4, 0, 50, 0.1), options{K: 3}},
		"more groups than k":    {apart.with(0, 150, 0, 15, 1).with(1, 150, 30, 15, 1), options{K: 2}},
		"a point many times":    {touching.with(0, 200, 0, 0, 0), options{K: 2}},
		"a far point, repeated": {touching.with(2, 200, 0, 60, 0), options{K: 3}},
		"every row repeated":    {touching.repeated(3, 0), options{K: 2}},
		"three values, chosen":  {plane{}.with(0, 50, 0, 0, 0).with(1, 50, 1, 0, 0).with(2, 50, 0, 1, 0), options{}},
		"repeated measurements": {shapes(generate.Blobs, 50, 2, 0.12).repeated(12, 1e-4), options{K: 2}},
	} {
		t.Run(name, func(t *testing.T) {
			c := clusterPoints(t, test.points(), test.options)
			agreement, err := cluster.Compare(c.Labels, test.truth)
			if err != nil || agreement.ARI < 0.95 || c.K != int(slices.Max(test.truth))+1 {
				t.Errorf("%d clusters with ARI %v (%v); notices: %v", c.K, agreement.ARI, err, c.Notices)
			}
		})
	}
}

func TestPointsIgnoresScaleAndOffset(t *testing.T) {
	// Rounding makes ties and copies, and the blobs overlap, so the labels hang on every detail of the graph.
	p := shapes(generate.Blobs, 300, 4, 0.35).points()
	moved := func(scale, offset float64) matrix.Dense[float64] {
		m := p.Clone()
		for i, x := range m.Data {
			m.Data[i] = scale*math.Round(16*x) + offset
		}
		return m
	}
	options := cluster.PointsOptions{K: 4}
	want := clusterPoints(t, moved(1, 0), options).Labels
	for _, m := range []matrix.Matrix{moved(0.3, 0), moved(7e150, 0), moved(1e-150, 0), matrix.Convert[float32](moved(1, 1e7))} {
		if !slices.Equal(clusterPoints(t, m, options).Labels, want) {
			t.Errorf("the clusters changed when the first coordinate became %v", matrix.AsDense(m).At(0, 0))
		}
	}
}

func TestPointsGivesEveryKOnTinyTables(t *testing.T) {
	random := rng.New(1, "tiny tables")
	for trial := range 60 {
		m := matrix.NewDense[float64](1+random.IntN(12), 1+random.IntN(2))
		for i := range m.Data {
			m.Data[i] = float64(random.IntN(1 + trial%5))
		}
		options := cluster.PointsOptions{Method: []cluster.Method{cluster.Auto, cluster.KNN, cluster.Gaussian}[trial%3]}
		for k := range clusterPoints(t, m, options).Neighbors.Distinct() {
			options.K = k + 1
			clusterPoints(t, m, options)
		}
	}
}

func TestPointsSeesNoClustersInOneShape(t *testing.T) {
	for name, p := range map[string]plane{"a ring": shapes(generate.Rings, 300, 1, 0.05), "a blob": plane{}.with(0, 300, 0, 0, 1)} {
		if c := clusterPoints(t, p.points(), cluster.PointsOptions{MaxK: 12}); c.Choice.Clear() {
			t.Errorf("%s clearly has %d clusters", name, c.K)
		}
	}
}

func TestPointsIntervalsHoldTheTrueEigenvalues(t *testing.T) {
	p := shapes(generate.Blobs, 120, 3, 0.25).with(0, 20, 0, 0, 0).with(0, 3, 9, 9, 0.1)
	for _, method := range []cluster.Method{cluster.Auto, cluster.KNN, cluster.Gaussian} {
		c := clusterPoints(t, p.points(), cluster.PointsOptions{K: 4, Method: method})
		degrees, laplacian := c.Similarity.Degrees(), mat.NewSymDense(len(p.truth), nil)
		for v := range degrees {
			laplacian.SetSym(v, v, 1)
		}
		for e := range c.Similarity.All() {
			laplacian.SetSym(e.From, e.To, -e.Weight/math.Sqrt(degrees[e.From]*degrees[e.To]))
		}
		var dense mat.EigenSym
		if !dense.Factorize(laplacian, false) {
			t.Fatal("LAPACK failed")
		}
		for i, want := range dense.Values(nil)[:len(c.Eigenvalues)] {
			if e := c.Eigenvalues[i]; want < e.Low-1e-13 || want > e.High+1e-13 {
				t.Errorf("%s: eigenvalue %d is %v, outside %v", method, i+1, want, e)
			}
		}
	}
}

func TestPointsIsTheSameAtAnyThreadCount(t *testing.T) {
	m, random := matrix.NewDense[float32](400, 10), rng.New(1, "threads")
	for i := range m.Data {
		m.Data[i] = float32(random.NormFloat64())
	}
	testenv.SameAtAnyThreadCount(t, func() []byte {
		return fmt.Append(nil, clusterPoints(t, m, cluster.PointsOptions{K: 3}).Clustering)
	})
}

func TestPointsRefusals(t *testing.T) {
	same := plane{}.with(0, 30, 1, 2, 0).points()
	for want, options := range map[string]cluster.PointsOptions{
		"from 1 to 1, the number of distinct points": {K: 2},
		"unknown method":   {Method: cluster.Plain},
		"has no bandwidth": {Method: cluster.KNN, Bandwidth: 1},
		"positive number":  {Bandwidth: -1},
		"from 1 to 2000":   {Neighbors: -3},
	} {
		if _, err := cluster.Points(t.Context(), same, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
	}
}

func ExamplePoints() {
	// Two rings, one inside the other.
	points := matrix.NewDense[float64](200, 2)
	for i := range points.Rows {
		radius, angle := float64(1+i%2), 2*math.Pi*float64(i)/200
		points.Set(i, 0, radius*math.Cos(angle))
		points.Set(i, 1, radius*math.Sin(angle))
	}
	c, err := cluster.Points(context.Background(), points, cluster.PointsOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.K, c.Labels[:6])
	// Output: 2 [0 1 0 1 0 1]
}
