package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These loops are scalar. They are here because the rows of a mesh are so short that
// Go spends most of its instructions on checking bounds.

const triangleSignature = "func(start, arcs *byte, lo, hi int, diagonal, x, y"

var rowSum, rowOwn, rowTerm = y[0].AsX(), y[1].AsX(), y[2].AsX()

func element(base, index reg.Register) Mem { return indexed(base, index, 8) }

// triangle walks the rows of a kernel.Triangle. Row u has the arcs [begin, end).
type triangle struct {
	start, arcs, diagonal, x, y, u reg.Register
	begin, end                     reg.GPVirtual
}

func newTriangle(first string) triangle {
	return triangle{argument("start"), argument("arcs"), argument("diagonal"), argument("x"), argument("y"), argument(first), GP64(), GP64()}
}

// eachRow runs body on the rows from lo to hi − 1, or in the other direction.
func (t triangle) eachRow(backward bool, body func()) {
	loop := newLabel("row")
	place(loop)
	if backward {
		DECQ(t.u)
	}
	MOVL(indexed(t.start, t.u, 4), t.begin.As32())
	MOVL(indexed(t.start, t.u, 4).Offset(4), t.end.As32())
	body()
	if backward {
		CMPQ(t.u, slot("lo"))
	} else {
		INCQ(t.u)
		CMPQ(t.u, slot("hi"))
	}
	JNE(loop)
	RET()
}

// eachIndex runs body with position at each value from its own up to end.
func eachIndex(position, end reg.Register, body func()) {
	loop, done := newLabel("arc"), newLabel("done")
	CMPQ(position, end)
	JE(done)
	place(loop)
	body()
	INCQ(position)
	CMPQ(position, end)
	JNE(loop)
	place(done)
}

func (t triangle) eachArc(body func(weight Mem, to reg.GPVirtual)) {
	position, to := copyOf(t.begin), GP64()
	eachIndex(position, t.end, func() {
		MOVL(element(t.arcs, position), to.As32())
		body(element(t.arcs, position), to)
	})
}

// gather adds the row's product with x to rowSum.
func (t triangle) gather() {
	t.eachArc(func(weight Mem, to reg.GPVirtual) {
		VMOVSD(weight, rowTerm)
		VFMADD231SD(element(t.x, to), rowTerm, rowSum)
	})
}

// solve divides rowSum by the diagonal, stores it in x, and adds its multiple to the cell that each arc names.
func (t triangle) solve(cell func(to reg.GPVirtual) Mem) {
	VMULSD(element(t.diagonal, t.u), rowSum, rowSum)
	VMOVSD(rowSum, element(t.x, t.u))
	t.eachArc(func(weight Mem, to reg.GPVirtual) {
		target := cell(to)
		VMOVSD(target, rowTerm)
		VFMADD231SD(weight, rowSum, rowTerm)
		VMOVSD(rowTerm, target)
	})
}

// sweepFromZero is Triangle.SweepFromZero, with y the right-hand side.
func sweepFromZero() {
	function(triangleSignature+", coarse, parent *byte)", "sweepFromZero64")
	t, coarse, parent := newTriangle("lo"), argument("coarse"), argument("parent")
	t.eachRow(false, func() {
		VMOVSD(element(t.y, t.u), rowSum)
		t.gather()
		t.solve(func(to reg.GPVirtual) Mem {
			MOVL(indexed(parent, to, 4), to.As32())
			return element(coarse, to)
		})
	})
}

// sweepBack is Triangle.SweepBack, with y the right-hand side.
func sweepBack() {
	function(triangleSignature+" *byte)", "sweepBack64")
	t := newTriangle("hi")
	t.eachRow(true, func() {
		// The right-hand side comes last, since the row before may just have changed it.
		VXORPS(rowSum, rowSum, rowSum)
		t.gather()
		VADDSD(element(t.y, t.u), rowSum, rowSum)
		t.solve(func(to reg.GPVirtual) Mem { return element(t.y, to) })
	})
}

// multiplyTriangle is Triangle.Multiply, with y the product.
func multiplyTriangle() {
	function(triangleSignature+" *byte)", "multiplyTriangle64")
	t := newTriangle("lo")
	t.eachRow(false, func() {
		VMOVSD(element(t.x, t.u), rowOwn)
		VMULSD(element(t.diagonal, t.u), rowOwn, rowSum)
		t.eachArc(func(weight Mem, to reg.GPVirtual) {
			other := y[3].AsX()
			VSUBSD(element(t.x, to), rowOwn, rowTerm)
			VMULSD(weight, rowTerm, rowTerm)
			VADDSD(rowTerm, rowSum, rowSum)
			VMOVSD(element(t.y, to), other)
			VSUBSD(rowTerm, other, other)
			VMOVSD(other, element(t.y, to))
		})
		VMOVSD(rowSum, element(t.y, t.u))
	})
}

// differences is Differences in package kernel. A nil val stands for ones.
func differences() {
	function("func(start, col, val *byte, rows int, scale, own, f, dst *byte, dstRow int)", "differences64")
	start, col, val, f := argument("start"), argument("col"), argument("val"), argument("f")
	scale, own, dst, i := argument("scale"), argument("own"), argument("dst"), copyOf(U32(0))
	position := copyOf(at(start, 0))
	rows := func(add func()) {
		loop, to := newLabel("row"), GP64()
		place(loop)
		VMOVSD(element(own, i), rowOwn)
		VXORPS(rowSum, rowSum, rowSum)
		eachIndex(position, copyOf(element(start, i).Offset(8)), func() {
			MOVL(indexed(col, position, 4), to.As32())
			VSUBSD(element(f, to), rowOwn, rowTerm)
			add()
		})
		VMULSD(element(scale, i), rowSum, rowSum)
		VMOVSD(rowSum, at(dst, 0))
		ADDQ(slot("dstRow"), dst)
		INCQ(i)
		CMPQ(i, slot("rows"))
		JNE(loop)
	}
	TESTQ(val, val)
	branch(JZ, func() { rows(func() { VADDSD(rowTerm, rowSum, rowSum) }) },
		func() { rows(func() { VFMADD231SD(element(val, position), rowTerm, rowSum) }) })
	RET()
}
