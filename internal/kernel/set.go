package kernel

import "unsafe"

// set is the table of routines for one instruction set. Each starts as a copy of the set below it, and replaces
// the routines that it does better. Every routine has the contract of its Go twin in [portable].
type set struct {
	name   string
	single routines[float32]
	double routines[float64]

	recur       func(near Matrix[float32], a Sparse[float32], far, own Matrix[float32], r Recurrence)
	reflectRows func(rows Matrix[float64], own int, v, w, u, product []float64)
	rotate      func(rows [][RotateWidth]float64, turns []Turn)

	sweepFromZero    func(t *Triangle, lo, hi int, x, rhs, coarse []float64, parent []int32)
	sweepBack        func(t *Triangle, lo, hi int, x, rhs []float64)
	multiplyTriangle func(t *Triangle, lo, hi int, dst, x []float64)
	differences      func(dst Matrix[float64], a Sparse[float64], scale, own, f []float64)

	appendFieldEnds func(ends []uint32, data []byte, from int, delimiter byte) []uint32
	murmur          func(hashes []uint64, data []byte, spans []Span, seed uint64)
	skipMembers     func(members []Member, line []byte, i int) int
}

// routines are those that compute in one precision.
type routines[T Float] struct {
	multiplyStrips func(alpha T, a strips[T], b []T, depth int, beta T, c Matrix[T])
	transpose      func(panel, lines []T, depth int)
	dot            func(x, y []T) T
	axpy           func(alpha T, x, y []T)
	scale          func(alpha T, x []T)
	hadamard       func(x, signs []T)

	fromSingle mixedRoutines[T, float32]
	fromDouble mixedRoutines[T, float64]
}

// mixedRoutines compute in T, on data that is stored as S.
type mixedRoutines[T, S Float] struct {
	pack            func(dst []T, dstRow, dstPanel int, src Matrix[S], shift []float64)
	gather, scatter func(near Matrix[T], a Sparse[S], far Matrix[T])
}

// portable is the set of Go twins, which runs anywhere.
func portable() set {
	return set{
		name: "go", single: portableRoutines[float32](), double: portableRoutines[float64](),
		recur: recurGo, reflectRows: reflectRowsGo, rotate: rotateGo,
		sweepFromZero: sweepFromZeroGo, sweepBack: sweepBackGo, multiplyTriangle: multiplyTriangleGo, differences: differencesGo,
		appendFieldEnds: appendFieldEndsGo, murmur: murmurGo, skipMembers: func([]Member, []byte, int) int { return 0 },
	}
}

func portableRoutines[T Float]() routines[T] {
	return routines[T]{
		multiplyStrips: multiplyStripsGo[T], transpose: transposeGo[T], dot: dotGo[T], axpy: axpyGo[T], scale: scaleGo[T], hadamard: hadamardGo[T],
		fromSingle: mixedRoutines[T, float32]{packGo[T, float32], gatherGo[T, float32], scatterGo[T, float32]},
		fromDouble: mixedRoutines[T, float64]{packGo[T, float64], gatherGo[T, float64], scatterGo[T, float64]},
	}
}

// chosen is the fastest set that this processor has.
var chosen = func() set {
	sets := available()
	return sets[len(sets)-1]
}()

// Name says which kernels are in use: go, neon, avx2 or avx512.
func Name() string { return chosen.name }

// chosenFor returns the routines for a precision. Only the branch that suits T is compiled, so the conversion changes nothing.
func chosenFor[T Float]() *routines[T] {
	if sizeOf[T]() == 4 {
		return (*routines[T])(unsafe.Pointer(&chosen.single))
	}
	return (*routines[T])(unsafe.Pointer(&chosen.double))
}

func chosenMixed[T, S Float]() *mixedRoutines[T, S] {
	if sizeOf[S]() == 4 {
		return (*mixedRoutines[T, S])(unsafe.Pointer(&chosenFor[T]().fromSingle))
	}
	return (*mixedRoutines[T, S])(unsafe.Pointer(&chosenFor[T]().fromDouble))
}
