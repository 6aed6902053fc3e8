package multigrid

import "github.com/circa/circa/internal/kernel"

// overshoot lengthens a coarse correction. Constant pieces overstate the energy of a smooth vector,
// so the best fit among them falls short. Any factor below 2 keeps the cycle positive definite.
const overshoot = 1.7

// workspace has the vectors of one cycle, level by level.
type workspace []struct{ rhs, solution, second, product, kept []float64 }

func (s *Solver) newWorkspace() workspace {
	w := make(workspace, len(s.levels))
	for i, l := range s.levels {
		fresh := func() []float64 { return make([]float64, len(l.ground)) }
		w[i].rhs, w[i].solution = fresh(), fresh()
		if i > 0 {
			w[i].second, w[i].product, w[i].kept = fresh(), fresh(), fresh()
		}
	}
	return w
}

// cycle sets x near the solution for the first level's right-hand side, which it spoils.
func cycle(levels []level, w workspace, x []float64) {
	l, rhs := &levels[0], w[0].rhs
	if len(levels) == 1 {
		clear(x)
		return
	}
	l.sweepFromZero(x, rhs, w[1].rhs)
	accelerate(levels[1:], w[1:])
	correction := w[1].solution
	for u, p := range l.parent {
		x[u] += overshoot * correction[p]
	}
	l.sweepBack(x, rhs)
}

// accelerate solves the first level by one or two steps of conjugate gradients on its cycle.
func accelerate(levels []level, w workspace) {
	l, v := &levels[0], w[0]
	copy(v.kept, v.rhs)
	cycle(levels, w, v.solution)
	energy := l.multiply(v.product, v.solution)
	if !(energy > 0) {
		return
	}
	step := kernel.Dot(v.solution, v.kept) / energy
	if !l.twice {
		kernel.Scale(step, v.solution)
		return
	}
	kernel.Axpy(-step, v.product, v.kept)
	copy(v.rhs, v.kept)
	cycle(levels, w, v.second)
	overlap := kernel.Dot(v.second, v.product)
	whole := l.multiply(v.product, v.second)
	secondStep := 0.0
	if fresh := whole - overlap*(overlap/energy); fresh > 1e-10*whole {
		secondStep = kernel.Dot(v.second, v.kept) / fresh
	}
	kernel.Scale(step-secondStep*overlap/energy, v.solution)
	kernel.Axpy(secondStep, v.second, v.solution)
}

// sweepFromZero is a forward Gauss–Seidel sweep from x = 0. What each vertex then lacks comes from
// its later neighbours, and that residual is summed over each aggregate into coarse.
func (l *level) sweepFromZero(x, rhs, coarse []float64) {
	clear(coarse)
	start, arcs, inverse, parent := l.start[:len(rhs)+1], l.arcs, l.inverse[:len(rhs)], l.parent[:len(rhs)]
	x = x[:len(rhs)]
	for u, sum := range rhs {
		row := arcs[start[u]:start[u+1]]
		for _, e := range row {
			sum += e.weight() * x[e.to()]
		}
		sum *= inverse[u]
		x[u] = sum
		for _, e := range row {
			coarse[parent[e.to()]] += e.weight() * sum
		}
	}
}

// sweepBack is a backward sweep, in which each vertex adds its part to the right-hand sides of those still to come.
func (l *level) sweepBack(x, rhs []float64) {
	start, arcs, inverse := l.start[:len(rhs)+1], l.arcs, l.inverse[:len(rhs)]
	x = x[:len(rhs)]
	for u := len(rhs) - 1; u >= 0; u-- {
		row, sum := arcs[start[u]:start[u+1]], 0.0
		for _, e := range row {
			sum += e.weight() * x[e.to()]
		}
		sum = (sum + rhs[u]) * inverse[u]
		x[u] = sum
		for _, e := range row {
			rhs[e.to()] += e.weight() * sum
		}
	}
}

// multiply sets dst to (L + G)·x, and returns x·dst. Taking differences first avoids cancellation.
func (l *level) multiply(dst, x []float64) (energy float64) {
	start, arcs, ground := l.start[:len(x)+1], l.arcs, l.ground[:len(x)]
	dst = dst[:len(x)]
	for u, own := range x {
		sum := ground[u] * own
		for _, e := range arcs[start[u]:start[u+1]] {
			flow := e.weight() * (own - x[e.to()])
			sum += flow
			dst[e.to()] -= flow
		}
		dst[u] = sum
	}
	return kernel.Dot(x, dst)
}
