package spectral

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/circa/circa/graph"
	"github.com/circa/circa/internal/parallel"
)

// plane is the span of two functions on the vertices. Within a repeated eigenspace the solver's basis is
// arbitrary, and the directions differ in their cuts: on a square grid only the axes give a straight one.
type plane struct {
	g           *graph.Graph
	x, y        []float64
	leastVolume float64
}

// turn rotates x and y in place, so that x has the best sweep found.
func (p plane) turn(ctx context.Context) error {
	const firstAngles, halvings = 6, 5
	reachX, reachY := floats.Norm(p.x, math.Inf(1)), floats.Norm(p.y, math.Inf(1))
	best, bestAngle := math.Inf(1), 0.0
	try := func(angles ...float64) {
		scores := make([]float64, len(angles))
		parallel.For(len(angles), func(i int) {
			sin, cos := math.Sincos(angles[i])
			scores[i] = p.roughSweep(cos, sin, math.Abs(cos)*reachX+math.Abs(sin)*reachY)
		})
		if i := floats.MinIdx(scores); scores[i] < best {
			best, bestAngle = scores[i], angles[i]
		}
	}
	step := math.Pi / firstAngles
	try(floats.Span(make([]float64, firstAngles), 0, math.Pi-step)...)
	for range halvings {
		if err := ctx.Err(); err != nil {
			return err
		}
		step /= 2
		try(bestAngle-step, bestAngle+step)
	}
	sin, cos := math.Sincos(bestAngle)
	for v, x := range p.x {
		p.x[v], p.y[v] = cos*x+sin*p.y[v], cos*p.y[v]-sin*x
	}
	return nil
}

// roughSweep returns the least conductance at evenly spaced thresholds of a·x + b·y, which lies within
// reach of 0. It needs no sorting.
func (p plane) roughSweep(a, b, reach float64) float64 {
	count := min(8*len(p.x), 1<<12)
	scale := float64(count-1) / 2 / reach
	level := make([]uint16, len(p.x))
	for v, x := range p.x {
		level[v] = uint16(int32((a*x + b*p.y[v] + reach) * scale))
	}
	change, volumes := make([]float64, count), make([]float64, count)
	rows := p.g.Rows()
	start, col, weights := rows.Start, rows.Col, rows.Val
	for u, degree := range p.g.Degrees() {
		own, net := level[u], 0.0
		if weights == nil {
			count := int32(0)
			for _, v := range col[start[u]:start[u+1]] {
				count += sign(int32(level[v]) - int32(own))
			}
			net = float64(count)
		} else {
			for at := start[u]; at < start[u+1]; at++ {
				net += weights[at] * float64(sign(int32(level[col[at]])-int32(own)))
			}
		}
		change[own] += net
		volumes[own] += degree
	}
	best, cut, volume := math.Inf(1), 0.0, 0.0
	for i := range count {
		cut, volume = cut+change[i], volume+volumes[i]
		if side := min(volume, p.g.TotalVolume()-volume); side >= max(p.leastVolume, 1e-9*p.g.TotalVolume()) {
			best = min(best, cut/side)
		}
	}
	return best
}

// sign has no branch, since the processor could not predict one here.
func sign(x int32) int32 { return x>>31 | int32(uint32(-x)>>31) }
