//go:build !purego

package kernel

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

var accelerated = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// Name says which kernels are in use.
func Name() string {
	if accelerated {
		return "avx2"
	}
	return "go"
}

func multiplyStrips[T Float](alpha T, a *strips[T], b []T, depth int, beta T, c Matrix[T]) {
	if !accelerated {
		multiplyStripsGo(alpha, a, b, depth, beta, c)
		return
	}
	size := sizeOf[T]()
	forType[T](strip32, strip64)(c.Rows, c.Cols, depth, float64(alpha), float64(beta),
		address(a.data), a.row*size, a.step*size, address(b), address(c.Data), c.Stride*size,
		a.next.address, a.next.row, a.next.step, a.next.rows)
}

var noShift [max(blockDepth, blockBytes/4)]float64

func pack[T, S Float](dst []T, dstRow, dstPanel int, src Matrix[S], shift []float64) {
	if !accelerated {
		packGo(dst, dstRow, dstPanel, src, shift)
		return
	}
	fromSingle := pack32from32
	if shift == nil {
		fromSingle, shift = copy32, noShift[:src.Cols]
	}
	routine := forType[T](forType[S](fromSingle, pack32from64), forType[S](pack64from32, pack64from64))
	routine(address(dst), dstRow*sizeOf[T](), dstPanel*sizeOf[T](),
		address(src.Data), src.Stride*sizeOf[S](), src.Rows, src.Cols, address(shift))
}

func transpose[T Float](panel, lines []T, depth int) {
	if !accelerated {
		transposeGo(panel, lines, depth)
		return
	}
	forType[T](transpose32, transpose64)(address(panel), address(lines), lineLength*sizeOf[T](), depth)
}

func gather[T, V Float](near Matrix[T], a Sparse[V], far Matrix[T]) {
	if !accelerated {
		gatherGo(near, a, far)
		return
	}
	inBands(forType[T](forType[V](gather32by32, gather32by64), forType[V](gather64by32, gather64by64)), near, a, far)
}

func scatter[T, V Float](near Matrix[T], a Sparse[V], far Matrix[T]) {
	if !accelerated {
		scatterGo(near, a, far)
		return
	}
	inBands(forType[T](forType[V](scatter32by32, scatter32by64), forType[V](scatter64by32, scatter64by64)), near, a, far)
}

func recur(near Matrix[float32], a Sparse[float32], far, own Matrix[float32], r Recurrence) {
	if !accelerated {
		recurGo(near, a, far, own, r)
		return
	}
	toOwn := int(uintptr(unsafe.Pointer(&own.Data[0])) - uintptr(unsafe.Pointer(&near.Data[0])))
	inBands(func(start *int, rows int, col *int32, stored int, val *byte, valStep int, near *byte, nearRow int, far *byte, farRow, farRows, width int) bool {
		return recur32(start, rows, col, stored, val, valStep, near, nearRow, far, farRow, farRows, width, toOwn, (*byte)(unsafe.Pointer(&r)))
	}, near, a, far)
}

type sparseRoutine = func(start *int, rows int, col *int32, stored int, val *byte, valStep int,
	near *byte, nearRow int, far *byte, farRow, farRows, width int) bool

var one32, one64 = []float32{1}, []float64{1}

// inBands runs a sparse product on as many columns at a time as fit in registers.
func inBands[T, V Float](routine sparseRoutine, near Matrix[T], a Sparse[V], far Matrix[T]) {
	const bandBytes = 128
	size := sizeOf[T]()
	val, valStep := forType[V](address(one32), address(one64)), 0
	if a.Val != nil {
		val, valStep = address(a.Val[:len(a.Col)]), sizeOf[V]()
	}
	for left := 0; left < near.Cols; left += bandBytes / size {
		width := min(bandBytes/size, near.Cols-left)
		if !routine(&a.Start[0], a.Rows, unsafe.SliceData(a.Col), len(a.Col), val, valStep,
			address(near.view(0, left, a.Rows, width).Data), near.Stride*size,
			address(far.view(0, left, far.Rows, width).Data), far.Stride*size, far.Rows, width) {
			panic("a sparse matrix has an index out of range")
		}
	}
}

// The vector routines are called by name, since an indirect call would move their arguments to the heap.

func dot[T Float](x, y []T) T {
	switch {
	case !accelerated:
		return dotGo(x, y)
	case sizeOf[T]() == 4:
		return T(dot32(address(x), address(y), len(x)))
	}
	return T(dot64(address(x), address(y), len(x)))
}

func axpy[T Float](alpha T, x, y []T) {
	switch {
	case !accelerated:
		axpyGo(alpha, x, y)
	case sizeOf[T]() == 4:
		axpy32(float64(alpha), address(x), address(y), len(x))
	default:
		axpy64(float64(alpha), address(x), address(y), len(x))
	}
}

func scale[T Float](alpha T, x []T) {
	switch {
	case !accelerated:
		scaleGo(alpha, x)
	case sizeOf[T]() == 4:
		scale32(float64(alpha), address(x), len(x))
	default:
		scale64(float64(alpha), address(x), len(x))
	}
}

func reflectRow(row, v, w, u, product []float64, byV, byW, byRow float64) float64 {
	if !accelerated {
		return reflectRowGo(row, v, w, u, product, byV, byW, byRow)
	}
	return reflectRow64(address(row), address(v), address(w), address(u), address(product), len(row), byV, byW, byRow)
}

func rotate(rows [][RotateWidth]float64, turns []Turn) {
	if !accelerated {
		rotateGo(rows, turns)
		return
	}
	rotate64(address(rows), address(turns), len(turns))
}
