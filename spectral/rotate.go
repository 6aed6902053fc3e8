package spectral

import (
	"cmp"
	"context"
	"math"
	"slices"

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

// threshold is the set of the vertices up to some level of the function at some angle.
type threshold struct {
	angle, conductance float64
	level              int
}

// turn rotates x and y in place, so that x has the best rough sweep found, and returns the set of that sweep.
func (p plane) turn(ctx context.Context) ([]bool, error) {
	const firstAngles, halvings = 6, 5
	reachX, reachY := floats.Norm(p.x, math.Inf(1)), floats.Norm(p.y, math.Inf(1))
	best := threshold{conductance: math.Inf(1)}
	try := func(angles ...float64) {
		found := make([]threshold, len(angles))
		parallel.ForWith(len(angles), func() []uint16 { return make([]uint16, len(p.x)) }, func(levels []uint16, i int) {
			p.setLevels(levels, angles[i], reachX, reachY)
			found[i].level, found[i].conductance = p.roughSweep(levels)
			found[i].angle = angles[i]
		})
		best = slices.MinFunc(append([]threshold{best}, found...), func(a, b threshold) int { return cmp.Compare(a.conductance, b.conductance) })
	}
	step := math.Pi / firstAngles
	try(floats.Span(make([]float64, firstAngles), 0, math.Pi-step)...)
	for range halvings {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		step /= 2
		try(best.angle-step, best.angle+step)
	}
	set, levels := make([]bool, len(p.x)), make([]uint16, len(p.x))
	p.setLevels(levels, best.angle, reachX, reachY)
	sin, cos := math.Sincos(best.angle)
	for v, x := range p.x {
		set[v], p.x[v], p.y[v] = int(levels[v]) <= best.level, cos*x+sin*p.y[v], cos*p.y[v]-sin*x
	}
	return set, nil
}

// levelCount thresholds are tried in a rough sweep.
const levelCount = 1 << 12

// setLevels spreads the function at an angle over the levels, given the largest sizes of x and y.
func (p plane) setLevels(levels []uint16, angle, reachX, reachY float64) {
	const middle = (levelCount - 1) / 2.0
	sin, cos := math.Sincos(angle)
	scale := middle / (math.Abs(cos)*reachX + math.Abs(sin)*reachY)
	a, b, y := scale*cos, scale*sin, p.y[:len(levels)]
	for v, x := range p.x[:len(levels)] {
		levels[v] = uint16(int32(a*x + b*y[v] + middle))
	}
}

// roughSweep returns the level up to which the vertices make the set of least conductance. It needs no sorting.
func (p plane) roughSweep(levels []uint16) (best int, least float64) {
	var tally [levelCount]struct{ change, volume float64 }
	rows := p.g.Rows()
	for u, degree := range p.g.Degrees() {
		first, end := rows.Start[u], rows.Start[u+1]
		own, count, net := int32(levels[u]), int32(0), 0.0
		if rows.Val == nil {
			for _, v := range rows.Col[first:end] {
				count += sign(int32(levels[v]) - own)
			}
		} else {
			for i, v := range rows.Col[first:end] {
				net += rows.Val[first+i] * float64(sign(int32(levels[v])-own))
			}
		}
		t := &tally[own&(levelCount-1)]
		t.change, t.volume = t.change+(net+float64(count)), t.volume+degree
	}
	least, cut, volume := math.Inf(1), 0.0, 0.0
	for level := range tally {
		cut, volume = cut+tally[level].change, volume+tally[level].volume
		if side := min(volume, p.g.TotalVolume()-volume); side >= max(p.leastVolume, 1e-9*p.g.TotalVolume()) && cut/side < least {
			best, least = level, cut/side
		}
	}
	return best, least
}

// sign has no branch, since the processor could not predict one here.
func sign(x int32) int32 { return x>>31 | int32(uint32(-x)>>31) }
