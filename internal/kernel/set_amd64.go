//go:build !purego

package kernel

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// available lists the sets that this processor has, the fastest last. GODEBUG=cpu.avx512f=off hides the widest.
func available() []set {
	sets, has := []set{portable()}, &cpu.X86
	if !has.HasAVX2 || !has.HasFMA || !has.HasBMI1 || !has.HasBMI2 {
		return sets
	}
	if sets = append(sets, avx2()); has.HasAVX512F && has.HasAVX512BW && has.HasAVX512DQ && has.HasAVX512VL {
		sets = append(sets, avx512(has.HasAVX512VBMI2))
	}
	return sets
}

func avx2() set {
	return set{
		name: "avx2",
		single: routines[float32]{
			multiplyStrips: stripsBy[float32](strip32AVX2), transpose: transposeBy[float32](transpose32), hadamard: hadamard[float32],
			dot:   func(x, y []float32) float32 { return float32(dot32(address(x), address(y), len(x))) },
			axpy:  func(alpha float32, x, y []float32) { axpy32(float64(alpha), address(x), address(y), len(x)) },
			scale: func(alpha float32, x []float32) { scale32(float64(alpha), address(x), len(x)) },
			fromSingle: mixedRoutines[float32, float32]{
				packBy[float32, float32](pack32from32, copy32), inBands[float32, float32](gather32by32AVX2, nil), inBands[float32, float32](scatter32by32AVX2, nil),
			},
			fromDouble: mixedRoutines[float32, float64]{
				packBy[float32, float64](pack32from64, pack32from64), inBands[float32, float64](gather32by64AVX2, nil), inBands[float32, float64](scatter32by64AVX2, nil),
			},
		},
		double: routines[float64]{
			multiplyStrips: stripsBy[float64](strip64AVX2), transpose: transposeBy[float64](transpose64), hadamard: hadamard[float64],
			dot:   func(x, y []float64) float64 { return dot64(address(x), address(y), len(x)) },
			axpy:  func(alpha float64, x, y []float64) { axpy64(alpha, address(x), address(y), len(x)) },
			scale: func(alpha float64, x []float64) { scale64(alpha, address(x), len(x)) },
			fromSingle: mixedRoutines[float64, float32]{
				packBy[float64, float32](pack64from32, pack64from32), inBands[float64, float32](gather64by32AVX2, nil), inBands[float64, float32](scatter64by32AVX2, nil),
			},
			fromDouble: mixedRoutines[float64, float64]{
				packBy[float64, float64](pack64from64, pack64from64), inBands[float64, float64](gather64by64AVX2, nil), inBands[float64, float64](scatter64by64AVX2, nil),
			},
		},
		recur:       recurBy(recur32AVX2, nil),
		reflectRows: reflectRowsBy(reflectRowsAVX2),
		rotate:      func(rows [][RotateWidth]float64, turns []Turn) { rotate64(address(rows), address(turns), len(turns)) },

		sweepFromZero: func(t *Triangle, lo, hi int, x, rhs, coarse []float64, parent []int32) {
			sweepFromZero64(address(t.Start[:hi+1]), address(t.Arcs), lo, hi, address(t.Inverse[:hi]), address(x), address(rhs), address(coarse), address(parent))
		},
		sweepBack: func(t *Triangle, lo, hi int, x, rhs []float64) {
			sweepBack64(address(t.Start[:hi+1]), address(t.Arcs), lo, hi, address(t.Inverse[:hi]), address(x), address(rhs))
		},
		multiplyTriangle: func(t *Triangle, lo, hi int, dst, x []float64) {
			multiplyTriangle64(address(t.Start[:hi+1]), address(t.Arcs), lo, hi, address(t.Ground), address(x), address(dst))
		},
		differences: func(dst Matrix[float64], a Sparse[float64], scale, own, f []float64) {
			differences64(address(a.Start), address(a.Col), address(a.Val), a.Rows, address(scale), address(own), address(f), address(dst.Data), 8*dst.Stride)
		},

		appendFieldEnds: fieldEndsBy(fieldEndsBy2, fieldEndsBy8), murmur: murmurBy(murmurX4, 4),
		skipMembers: func(members []Member, line []byte, i int) int {
			return skipMembers32(address(members), len(members), address(line), i, len(line))
		},
	}
}

// avx512 widens only the routines in which each lane is a sum of its own, so its results have the same bits as those of avx2.
// packsBytes is false on the first processors that had it.
func avx512(packsBytes bool) set {
	s := avx2()
	s.name, s.murmur, s.recur = "avx512", murmurBy(murmurX8, 8), recurBy(recur32AVX2, recur32AVX512)
	s.reflectRows = reflectRowsBy(reflectRowsAVX512)
	s.single.multiplyStrips, s.double.multiplyStrips = stripsBy[float32](strip32AVX512), stripsBy[float64](strip64AVX512)
	s.single.fromSingle.gather = inBands[float32, float32](gather32by32AVX2, gather32by32AVX512)
	s.single.fromDouble.gather = inBands[float32, float64](gather32by64AVX2, gather32by64AVX512)
	s.double.fromSingle.gather = inBands[float64, float32](gather64by32AVX2, gather64by32AVX512)
	s.double.fromDouble.gather = inBands[float64, float64](gather64by64AVX2, gather64by64AVX512)
	s.single.fromSingle.scatter = inBands[float32, float32](scatter32by32AVX2, scatter32by32AVX512)
	s.single.fromDouble.scatter = inBands[float32, float64](scatter32by64AVX2, scatter32by64AVX512)
	s.double.fromSingle.scatter = inBands[float64, float32](scatter64by32AVX2, scatter64by32AVX512)
	s.double.fromDouble.scatter = inBands[float64, float64](scatter64by64AVX2, scatter64by64AVX512)
	if packsBytes {
		s.appendFieldEnds = fieldEndsBy(fieldEndsBy16, fieldEndsBy16)
	}
	return s
}

func stripsBy[T Float](routine func(rows, cols, depth int, alpha, beta float64, a *byte, aRow, aStep, aSplit, aJump int, b, c *byte, cRow int,
	next uintptr, nextRow, nextStep, nextRows int),
) func(T, strips[T], []T, int, T, Matrix[T]) {
	return func(alpha T, a strips[T], b []T, depth int, beta T, c Matrix[T]) {
		size := sizeOf[T]()
		routine(c.Rows, c.Cols, depth, float64(alpha), float64(beta), address(a.data), a.row*size, a.step*size, a.split, a.jump*size,
			address(b), address(c.Data), c.Stride*size, a.next.address, a.next.row, a.next.step, a.next.rows)
	}
}

func transposeBy[T Float](routine func(dst, src *byte, srcRow, depth int)) func(panel, lines []T, depth int) {
	return func(panel, lines []T, depth int) {
		routine(address(panel), address(lines), lineLength*sizeOf[T](), depth)
	}
}

func reflectRowsBy(routine func(a *byte, aRow, cols, own int, v, w, u, product *byte)) func(rows Matrix[float64], own int, v, w, u, product []float64) {
	return func(rows Matrix[float64], own int, v, w, u, product []float64) {
		routine(address(rows.Data), 8*rows.Stride, rows.Cols, own, address(v), address(w), address(u), address(product))
	}
}

var noShift [max(blockDepth, blockBytes/4)]float64

// packBy takes the routines for data with a shift and without.
func packBy[T, S Float](shifted, plain func(dst *byte, dstRow, dstPanel int, src *byte, srcRow, rows, cols int, shift *byte)) func([]T, int, int, Matrix[S], []float64) {
	return func(dst []T, dstRow, dstPanel int, src Matrix[S], shift []float64) {
		routine := shifted
		if shift == nil {
			routine, shift = plain, noShift[:src.Cols]
		}
		routine(address(dst), dstRow*sizeOf[T](), dstPanel*sizeOf[T](), address(src.Data), src.Stride*sizeOf[S](), src.Rows, src.Cols, address(shift))
	}
}

type (
	sparseRoutine = func(start *int, rows int, col *int32, stored int, val *byte, valStep int, near *byte, nearRow int, far *byte, farRow, farRows, width int) bool
	recurRoutine  = func(start *int, rows int, col *int32, stored int, val *byte, valStep int, near *byte, nearRow int, far *byte, farRow, farRows, width int,
		toOwn int, weights *byte) bool
)

func recurBy(narrow, wide recurRoutine) func(Matrix[float32], Sparse[float32], Matrix[float32], Matrix[float32], Recurrence) {
	return func(near Matrix[float32], a Sparse[float32], far, own Matrix[float32], r Recurrence) {
		toOwn := int(uintptr(unsafe.Pointer(&own.Data[0])) - uintptr(unsafe.Pointer(&near.Data[0])))
		bind := func(routine recurRoutine) sparseRoutine {
			if routine == nil {
				return nil
			}
			return func(start *int, rows int, col *int32, stored int, val *byte, valStep int, near *byte, nearRow int, far *byte, farRow, farRows, width int) bool {
				return routine(start, rows, col, stored, val, valStep, near, nearRow, far, farRow, farRows, width, toOwn, (*byte)(unsafe.Pointer(&r)))
			}
		}
		inBands[float32, float32](bind(narrow), bind(wide))(near, a, far)
	}
}

var one32, one64 = []float32{1}, []float64{1}

// inBands runs a sparse product on as many columns at a time as fit in four registers. wide is nil without AVX-512.
func inBands[T, V Float](narrow, wide sparseRoutine) func(near Matrix[T], a Sparse[V], far Matrix[T]) {
	const narrowVector, wideVector = 32, 64
	return func(near Matrix[T], a Sparse[V], far Matrix[T]) {
		size := sizeOf[T]()
		val, valStep := forType[V](address(one32), address(one64)), 0
		if a.Val != nil {
			val, valStep = address(a.Val[:len(a.Col)]), sizeOf[V]()
		}
		for left, width := 0, 0; left < near.Cols; left += width {
			routine, vector := narrow, narrowVector
			if wide != nil && (near.Cols-left)*size > narrowVector {
				routine, vector = wide, wideVector
			}
			width = min(4*vector/size, near.Cols-left)
			if !routine(&a.Start[0], a.Rows, unsafe.SliceData(a.Col), len(a.Col), val, valStep,
				address(near.view(0, left, a.Rows, width).Data), near.Stride*size,
				address(far.view(0, left, far.Rows, width).Data), far.Stride*size, far.Rows, width) {
				panic("a sparse matrix has an index out of range")
			}
		}
	}
}
