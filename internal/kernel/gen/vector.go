package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const unroll = 4

// eachVector calls body on whole vectors, unrolled, and leaves in n the elements that remain.
func eachVector(p precision, n, offset reg.Register, body func(v int)) {
	for _, count := range []int{unroll, 1} {
		whileAtLeast(n, count*vectorBytes/p.size, func() {
			for v := range count {
				body(v)
			}
			ADDQ(U32(count*vectorBytes), offset)
		})
	}
}

func eachElement(p precision, n, offset reg.Register, body func()) {
	whileAtLeast(n, 1, func() {
		body()
		ADDQ(U8(p.size), offset)
	})
}

func cursor(name string, offset reg.Register) func(v int) Mem {
	base := argument(name)
	return func(v int) Mem { return indexed(base, offset, 1).Offset(v * vectorBytes) }
}

func clearSums() {
	for v := range unroll {
		VXORPS(y[v], y[v], y[v])
	}
}

// addUpSums leaves the total of the first unroll vectors in the lowest element of the first.
func addUpSums(p precision) {
	p.add(y[1], y[0], y[0])
	p.add(y[3], y[2], y[2])
	p.add(y[2], y[0], y[0])
	total, other := y[0].AsX(), y[1].AsX()
	VEXTRACTF128(U8(1), y[0], other)
	p.add(other, total, total)
	VUNPCKHPD(total, total, other)
	p.add(other, total, total)
	if p.bits == 32 {
		VMOVSHDUP(total, other)
		p.add(other, total, total)
	}
}

func returnSum(p precision) {
	total := y[0].AsX()
	if p.bits == 32 {
		VCVTSS2SD(total, total, total)
	}
	VZEROUPPER()
	Store(total, ReturnIndex(0))
	RET()
}

func dot(p precision) {
	function("func(x, y *byte, n int) float64", "dot%d", p.bits)
	n, offset := argument("n"), copyOf(U32(0))
	left, right := cursor("x", offset), cursor("y", offset)
	clearSums()
	eachVector(p, n, offset, func(v int) {
		VMOVUPS(left(v), y[4])
		p.fma(right(v), y[4], y[v])
	})
	addUpSums(p)
	eachElement(p, n, offset, func() {
		p.scalarMove(left(0), y[4].AsX())
		p.scalarFMA(right(0), y[4].AsX(), y[0].AsX())
	})
	returnSum(p)
}

func axpy(p precision) {
	function("func(alpha float64, x, y *byte, n int)", "axpy%d", p.bits)
	n, offset := argument("n"), copyOf(U32(0))
	in, out, alpha := cursor("x", offset), cursor("y", offset), y[15]
	p.splat(slot("alpha"), double, alpha)
	eachVector(p, n, offset, func(v int) {
		VMOVUPS(out(v), y[v])
		p.fma(in(v), alpha, y[v])
		VMOVUPS(y[v], out(v))
	})
	eachElement(p, n, offset, func() {
		p.scalarMove(out(0), y[0].AsX())
		p.scalarFMA(in(0), alpha.AsX(), y[0].AsX())
		p.scalarMove(y[0].AsX(), out(0))
	})
	finish()
}

func scale(p precision) {
	function("func(alpha float64, x *byte, n int)", "scale%d", p.bits)
	n, offset := argument("n"), copyOf(U32(0))
	x, alpha := cursor("x", offset), y[15]
	p.splat(slot("alpha"), double, alpha)
	eachVector(p, n, offset, func(v int) {
		p.mul(x(v), alpha, y[v])
		VMOVUPS(y[v], x(v))
	})
	eachElement(p, n, offset, func() {
		p.scalarMul(x(0), alpha.AsX(), y[0].AsX())
		p.scalarMove(y[0].AsX(), x(0))
	})
	finish()
}

// rotate is Rotate in package kernel. The row that passes from one rotation to the next stays in registers.
func rotate() {
	function("func(rows, turns *byte, count int)", "rotate64")
	const vectors = 4
	rows, turns := argument("rows"), argument("turns")
	cos, sin, next, out := y[12], y[13], y[14], y[15]
	for v := range vectors {
		VMOVUPS(at(rows, v*vectorBytes), y[v])
	}
	repeat(argument("count"), func() {
		VBROADCASTSD(at(turns, 0), cos)
		VBROADCASTSD(at(turns, 8), sin)
		for v := range vectors {
			VMOVUPS(at(rows, (vectors+v)*vectorBytes), next)
			VMULPD(next, sin, out)
			VFMADD231PD(y[v], cos, out)
			VMOVUPS(out, at(rows, v*vectorBytes))
			VMULPD(next, cos, next)
			VFNMADD213PD(next, sin, y[v])
		}
		ADDQ(U32(vectors*vectorBytes), rows)
		ADDQ(U8(16), turns)
	})
	for v := range vectors {
		VMOVUPS(y[v], at(rows, v*vectorBytes))
	}
	finish()
}
