package multigrid

import "github.com/circa/circa/internal/kernel"

// workspace has the vectors of one cycle, level by level.
type workspace []struct{ rhs, solution, second, product []float64 }

func (s *Solver) newWorkspace() workspace {
	w := make(workspace, len(s.levels))
	for i, l := range s.levels {
		fresh := func() []float64 { return make([]float64, l.size()) }
		w[i].rhs, w[i].solution = fresh(), fresh()
		if i > 0 {
			w[i].second, w[i].product = fresh(), fresh()
		}
	}
	return w
}

// cycle sets x near the solution for the first level's right-hand side.
func cycle(levels []level, w workspace, x []float64) {
	l, rhs := &levels[0], w[0].rhs
	l.sweepFromZero(x, rhs)
	if len(levels) == 1 {
		return
	}
	l.restrictResidual(w[1].rhs, x)
	accelerate(levels[1:], w[1:])
	correction := w[1].solution
	for u, p := range l.parent {
		x[u] += correction[p]
	}
	l.sweepBack(x, rhs)
}

// accelerate solves the first level by one or two steps of conjugate gradients on its cycle. Constant
// pieces overstate the energy of a smooth vector, and the step lengths make up for that.
func accelerate(levels []level, w workspace) {
	l, v := &levels[0], w[0]
	cycle(levels, w, v.solution)
	energy := l.multiply(v.product, v.solution)
	if !(energy > 0) {
		return
	}
	step := kernel.Dot(v.solution, v.rhs) / energy
	if !l.twice {
		kernel.Scale(step, v.solution)
		return
	}
	kernel.Axpy(-step, v.product, v.rhs)
	cycle(levels, w, v.second)
	overlap := kernel.Dot(v.second, v.product)
	whole := l.multiply(v.product, v.second)
	secondStep := 0.0
	if fresh := whole - overlap*(overlap/energy); fresh > 1e-10*whole {
		secondStep = kernel.Dot(v.second, v.rhs) / fresh
	}
	kernel.Scale(step-secondStep*overlap/energy, v.solution)
	kernel.Axpy(secondStep, v.second, v.solution)
}

// sweepFromZero is a forward Gauss–Seidel sweep from x = 0, which needs only the lower triangle.
func (l *level) sweepFromZero(x, rhs []float64) {
	start, col, weight, lower, inverse := l.start, l.col, l.weight, l.lower, l.inverse
	for u, sum := range rhs {
		for p, end := start[u], start[u]+int(lower[u]); p < end; p++ {
			sum += weight[p] * x[col[p]]
		}
		x[u] = sum * inverse[u]
	}
}

// restrictResidual sums over each aggregate what sweepFromZero left, which is the upper triangle's part.
func (l *level) restrictResidual(coarse, x []float64) {
	clear(coarse)
	start, col, weight, lower := l.start, l.col, l.weight, l.lower
	for u, parent := range l.parent {
		sum := 0.0
		for p, end := start[u]+int(lower[u]), start[u+1]; p < end; p++ {
			sum += weight[p] * x[col[p]]
		}
		coarse[parent] += sum
	}
}

func (l *level) sweepBack(x, rhs []float64) {
	start, col, weight, inverse := l.start, l.col, l.weight, l.inverse
	for u := len(rhs) - 1; u >= 0; u-- {
		sum := rhs[u]
		for p, end := start[u], start[u+1]; p < end; p++ {
			sum += weight[p] * x[col[p]]
		}
		x[u] = sum * inverse[u]
	}
}

// multiply sets dst to (L + G)·x, and returns x·dst. Taking differences first avoids cancellation.
func (l *level) multiply(dst, x []float64) (energy float64) {
	start, col, weight, ground := l.start, l.col, l.weight, l.ground
	for u, own := range x {
		sum := ground[u] * own
		for p, end := start[u], start[u+1]; p < end; p++ {
			sum += weight[p] * (own - x[col[p]])
		}
		dst[u] = sum
		energy += own * sum
	}
	return energy
}
