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
		fresh := func() []float64 { return make([]float64, len(l.Ground)) }
		if w[i].rhs = fresh(); i > 0 {
			w[i].solution, w[i].second, w[i].product, w[i].kept = fresh(), fresh(), fresh(), fresh()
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
	clear(w[1].rhs)
	l.SweepFromZero(x, rhs, w[1].rhs, l.parent)
	accelerate(levels[1:], w[1:])
	correction := w[1].solution
	for u, p := range l.parent {
		x[u] += overshoot * correction[p]
	}
	l.SweepBack(x, rhs)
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

// multiply sets dst to (L + G)·x, and returns x·dst.
func (l *level) multiply(dst, x []float64) (energy float64) {
	l.Multiply(dst, x)
	return kernel.Dot(x, dst)
}
