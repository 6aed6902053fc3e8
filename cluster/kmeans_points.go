package cluster

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/circa/circa/graph"
	"github.com/circa/circa/internal/kernel"
	"github.com/circa/circa/internal/parallel"
	"github.com/circa/circa/matrix"
	"github.com/circa/circa/option"
)

// weightedPoints are the input of k-means. They are centred and scaled to about 1 as they are read, so that
// distances taken from inner products neither lose their digits to an offset nor overflow.
type weightedPoints[T matrix.Float] struct {
	matrix.Dense[T]
	weights []float64
	mean    []float64
	scale   float64
}

func newWeightedPoints[T matrix.Float](points matrix.Dense[T], weights []float64) (*weightedPoints[T], error) {
	if points.Cols == 0 {
		return nil, ErrNoCoordinates
	}
	if weights != nil && len(weights) != points.Rows {
		return nil, option.Invalidf("Weights", "there are %d weights for %d points", len(weights), points.Rows)
	}
	for i, w := range weights {
		if !(w > 0 && w < infinity) {
			return nil, option.Invalidf("Weights", "point %d has weight %v; weights must be positive and finite", i, w)
		}
	}
	c := &weightedPoints[T]{Dense: points, weights: weights, mean: make([]float64, points.Cols)}
	largest := c.findMean()
	if !(largest < infinity) {
		return nil, points.Validate()
	}
	const largestExponent = 1000 // the scale of subnormal points must stay finite
	_, exponent := math.Frexp(largest)
	c.scale = math.Ldexp(1, min(-exponent, largestExponent))
	return c, nil
}

// findMean sets the mean, and returns the largest magnitude of a coordinate, or +Inf if one is not finite.
func (c *weightedPoints[T]) findMean() (largest float64) {
	sums, share := matrix.NewDense[float64](parallel.Pieces(c.Rows, meanGrain), c.Cols), 1/float64(c.Rows)
	peaks := make([]float64, sums.Rows)
	parallel.Ranges(c.Rows, meanGrain, func(lo, hi int) {
		sum, peak := make([]float64, c.Cols), 0.0
		for i := lo; i < hi; i++ {
			for j, x := range c.Row(i) {
				sum[j] += share * float64(x)
				if size := math.Abs(float64(x)); size > peak {
					peak = size
				}
			}
		}
		copy(sums.Row(lo/meanGrain), sum)
		peaks[lo/meanGrain] = peak
	})
	for piece := range sums.Rows {
		kernel.Axpy(1, sums.Row(piece), c.mean)
	}
	if slices.ContainsFunc(c.mean, math.IsNaN) {
		return infinity
	}
	return slices.Max(peaks)
}

func (c *weightedPoints[T]) weight(i int) float64 { return graph.WeightAt(c.weights, i) }

// load writes point i into dst, centred and scaled.
func (c *weightedPoints[T]) load(dst []float64, i int) {
	row := c.Row(i)
	dst, mean, scale := dst[:len(row)], c.mean[:len(row)], c.scale
	for j, x := range row {
		dst[j] = (float64(x) - mean[j]) * scale
	}
}

// sample returns one random point from each of size equal ranges of rows, or c itself if that saves little.
func (c *weightedPoints[T]) sample(size int, random *rand.Rand) *weightedPoints[T] {
	if c.Rows <= 2*size {
		return c
	}
	s := &weightedPoints[T]{Dense: matrix.NewDense[T](size, c.Cols), weights: make([]float64, size), mean: c.mean, scale: c.scale}
	for i := range size {
		lo, hi := i*c.Rows/size, (i+1)*c.Rows/size
		chosen := lo + random.IntN(hi-lo)
		copy(s.Row(i), c.Row(chosen))
		s.weights[i] = c.weight(chosen)
	}
	return s
}

// seedCenters is greedy k-means++ (Arthur and Vassilvitskii, "k-means++: the advantages of careful seeding", 2007).
// For each centre it draws 2 + ln k points, in proportion to their squared distances from the centres so far,
// and keeps the one that lowers the inertia most. It stops early if the context ends.
func (c *weightedPoints[T]) seedCenters(ctx context.Context, k int, random *rand.Rand) matrix.Dense[float64] {
	points, norms, cost := matrix.NewDense[float64](c.Rows, c.Cols), make([]float64, c.Rows), make([]float64, c.Rows)
	for i := range c.Rows {
		c.load(points.Row(i), i)
		norms[i], cost[i] = kernel.Dot(points.Row(i), points.Row(i)), c.weight(i)
	}
	trials := 2 + int(math.Log(float64(k)))
	centers, drawn := matrix.NewDense[float64](k, c.Cols), matrix.NewDense[float64](trials, c.Cols)
	costs, cumulative := matrix.NewDense[float64](c.Rows, trials), make([]float64, c.Rows)
	for center := 0; center < k && ctx.Err() == nil; center++ {
		accumulate(cumulative, cost)
		for trial := range trials {
			copy(drawn.Row(trial), points.Row(draw(cumulative, random)))
		}
		// As the left factor the points are read in place. As the right one they would be copied for each centre.
		matrix.GemmSerial(-2, points.AsIs(), drawn.T(), 0, costs)
		if center == 0 {
			cost, trials = slices.Repeat([]float64{infinity}, c.Rows), 1
		}
		best, least := 0, infinity
		for trial := range trials {
			if total := c.costWith(costs, trial, drawn.Row(trial), norms, cost); total < least {
				best, least = trial, total
			}
		}
		copy(centers.Row(center), drawn.Row(best))
		for i := range cost {
			cost[i] = costs.At(i, best)
		}
		trials = drawn.Rows
	}
	return centers
}

// costWith turns a column of products, which holds −2·x·center for each point x, into what each point
// would cost if center were added, and returns the total.
func (c *weightedPoints[T]) costWith(products matrix.Dense[float64], column int, center, norms, cost []float64) (total float64) {
	own := kernel.Dot(center, center)
	for i, norm := range norms {
		cell := &products.Data[i*products.Stride+column]
		*cell = min(cost[i], c.weight(i)*math.Abs(norm+own+*cell))
		total += *cell
	}
	return total
}

func accumulate(cumulative, terms []float64) {
	total := 0.0
	for i, term := range terms {
		total += term
		cumulative[i] = total
	}
}

// draw picks an index in proportion to the terms whose running sums are given.
func draw(cumulative []float64, random *rand.Rand) int {
	last := len(cumulative) - 1
	target := random.Float64() * cumulative[last]
	return sort.Search(last, func(i int) bool { return cumulative[i] > target })
}

func squaredDistance(x, y []float64) (sum float64) {
	y = y[:len(x)]
	for j := range x {
		d := x[j] - y[j]
		sum += d * d
	}
	return sum
}
