package cluster

// The choice of scaling for points. Standardising rescues columns that another's unit drowns, and it does harm where
// the columns share a unit, since it magnifies those that hold only noise. So it is done only on evidence:
//  1. Measure each column's spread, on a sample and without its extremes.
//  2. Standardise if the widest spread is over drownedRatio times the median one.
//  3. If a small table's spreads differ less, cluster it both ways. Standardise if those clusters explain clearly more
//     of the average column's variance, a measure that no unit changes.
//  4. But leave principal components, whose spreads differ widely in one unit.

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/circa/circa/cluster/similarity"
	"github.com/circa/circa/internal/parallel"
	"github.com/circa/circa/internal/rng"
	"github.com/circa/circa/matrix"
)

// Scaling says how the columns were scaled before distances were measured.
type Scaling struct {
	// Standardized says that each column was given mean 0 and deviation 1. If not, the columns kept their units.
	Standardized bool
	// Chosen says that the columns' spreads decided that. It is false if the options or a sparse matrix did.
	Chosen bool
	// SpreadRatio is the widest column's spread over the median column's, if Chosen. A spread runs from the
	// 5th percentile to the 95th, and columns with none are left out.
	SpreadRatio float64
	// Components says that the columns kept their units, despite that ratio, because they are principal components.
	Components bool
	// Gain is set if the clusters themselves decided for standardising. It is the further share of the average
	// column's variance that lies between them.
	Gain float64

	// doubtful says that the clusters are to decide.
	doubtful bool
}

func chooseScaling(points matrix.Matrix, o PointsOptions) Scaling {
	// A bandwidth is in the columns' units, and both a cosine and a sparse matrix rest on the zero that centring moves.
	if !o.Standardize && !o.KeepUnits && o.Bandwidth == 0 && o.Metric != similarity.Cosine {
		switch m := points.(type) {
		case matrix.Dense[float32]:
			return scalingOf(m)
		case matrix.Dense[float64]:
			return scalingOf(m)
		}
	}
	return Scaling{Standardized: o.Standardize}
}

func scalingOf[T matrix.Float](m matrix.Dense[T]) Scaling {
	if m.ValidateShape() != nil || m.Rows == 0 {
		return Scaling{} // the search for neighbours reports it
	}
	s := Scaling{Chosen: true, SpreadRatio: 1}
	if spreads := columnSpreads(m); len(spreads) > 0 {
		// Between two middle columns, the median is their geometric mean.
		widest, last := slices.Max(spreads), len(spreads)-1
		s.SpreadRatio = min(math.Sqrt(widest/spreads[last/2])*math.Sqrt(widest/spreads[(last+1)/2]), math.MaxFloat64)
		s.doubtful = s.SpreadRatio <= drownedRatio && widest > unequalRatio*spreads[0] &&
			m.Rows <= mostRowsWithRivals && m.Cols > mostSpatialColumns && m.Cols <= mostDoubtfulColumns && !areComponents(m)
	}
	if s.SpreadRatio > drownedRatio {
		s.Components = areComponents(m)
		s.Standardized = !s.Components
	}
	return s
}

// orStandardized returns the clustering of the standardised columns in place of plain, if it is clearly better.
func orStandardized(ctx context.Context, points matrix.Matrix, options PointsOptions, plain *pointsJob) (*pointsJob, error) {
	scaling, same := plain.scaling, options
	scaling.Standardized, same.K = true, int(slices.Max(plain.labels))+1
	rival, err := pointsInScaling(ctx, points, same, scaling)
	if err != nil {
		return plain, ctx.Err() // columns that cannot be standardised keep their units
	}
	rows := matrix.AsDense(points)
	if scaling.Gain = explainedShare(rows, rival.labels, same.K) - explainedShare(rows, plain.labels, same.K); !(scaling.Gain > clearGain) {
		return plain, nil
	} else if options.K == 0 {
		return pointsInScaling(ctx, points, options, scaling)
	}
	rival.scaling = scaling
	return rival, nil
}

// explainedShare returns the mean over the columns of the share of their variance that lies between the k clusters.
func explainedShare(m matrix.Dense[float64], labels []int32, k int) (share float64) {
	column, sums, sizes := make([]float64, m.Rows), make([]float64, k), make([]float64, k)
	for _, label := range labels {
		sizes[label]++
	}
	for j := range m.Cols {
		for i := range column {
			column[i] = m.At(i, j) - m.At(0, j)
		}
		floats.AddConst(-floats.Sum(column)/float64(m.Rows), column)
		length := floats.Norm(column, 2)
		if length == 0 {
			continue
		}
		clear(sums)
		for i, label := range labels {
			sums[label] += column[i] / length
		}
		for c, sum := range sums {
			share += sum * sum / max(sizes[c], 1) / float64(m.Cols)
		}
	}
	return share
}

// columnSpreads returns half of each spread that is more than rounding, in ascending order.
func columnSpreads[T matrix.Float](m matrix.Dense[T]) []float64 {
	// One row comes from each equal stretch, so that neither sorted nor periodic rows mislead.
	rows, random := make([]int, min(m.Rows, spreadSample)), rng.New(0, "spread sample")
	for i := range rows {
		lo, hi := i*m.Rows/len(rows), (i+1)*m.Rows/len(rows)
		rows[i] = lo + random.IntN(hi-lo)
	}
	spreads, tail := make([]float64, m.Cols), int(spreadTail*float64(len(rows)))
	parallel.Ranges(m.Cols, columnGrain, func(lo, hi int) {
		column := make([]T, len(rows))
		for j := lo; j < hi; j++ {
			for i, row := range rows {
				column[i] = m.At(row, j)
			}
			slices.Sort(column)
			low, high := column[tail], column[len(column)-1-tail]
			if half := float64(high)/2 - float64(low)/2; 2*half > max(matrix.Tolerance(0, low), matrix.Tolerance(0, high)) {
				spreads[j] = half
			}
		}
	})
	spreads = slices.DeleteFunc(spreads, func(spread float64) bool { return spread == 0 })
	slices.Sort(spreads)
	return spreads
}

// areComponents reports whether the columns fall in length and are at right angles to the first, as an SVD's scores are.
func areComponents[T matrix.Float](m matrix.Dense[T]) bool {
	unit := 0.0 // keeps the squares in range
	for i := range m.Rows {
		unit = max(unit, math.Abs(float64(m.At(i, 0))))
	}
	squares, products := make([]float64, m.Cols), make([]float64, m.Cols)
	for i := range m.Rows {
		first := float64(m.At(i, 0)) / unit
		for j, x := range m.Row(i) {
			scaled := float64(x) / unit
			squares[j] += scaled * scaled
			products[j] += scaled * first
		}
	}
	for j := 1; j < m.Cols; j++ {
		if j > 1 && squares[j] < emptyComponent*squares[0] {
			continue
		}
		if !(0 < squares[j] && squares[j] <= (1+componentSlack)*squares[j-1] && math.Abs(products[j]) <= componentSlack*math.Sqrt(squares[0]*squares[j])) {
			return false
		}
	}
	return true
}
