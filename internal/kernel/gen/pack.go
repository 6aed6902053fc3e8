package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const packSignature = "func(dst *byte, dstRow, dstPanel int, src *byte, srcRow, rows, cols int, shift *byte)"

// eachPanel walks the source in columns that fill a panel of dst. It calls prepare with the
// number of columns in each, then line for every row.
func eachPanel(to, from precision, prepare func(width reg.Register), line func(dst, src reg.Register)) {
	dst, src, cols := argument("dst"), argument("src"), argument("cols")
	dstRow, srcRow := argument("dstRow"), argument("srcRow")
	width, panel := panelBytes/to.size, newLabel("panel")
	place(panel)
	prepare(atMost(cols, width))
	out, in := copyOf(dst), copyOf(src)
	repeat(argument("rows"), func() {
		line(out, in)
		ADDQ(dstRow, out)
		ADDQ(srcRow, in)
	})
	ADDQ(slot("dstPanel"), dst)
	ADDQ(U32(width*from.size), src)
	SUBQ(U8(width), cols)
	JG(panel)
	finish()
}

// packPlain copies into panels, and ignores shift.
func packPlain(p precision) {
	function(packSignature, "copy%d", p.bits)
	eachPanel(p, p, func(width reg.Register) {
		mask := maskFor(width, p.size)
		VMOVUPS(mask, y[2])
		VMOVUPS(mask.Offset(vectorBytes), y[3])
	}, func(dst, src reg.Register) {
		for v := range 2 {
			p.maskMove(at(src, v*vectorBytes), y[2+v], y[v])
			VMOVUPS(y[v], at(dst, v*vectorBytes))
		}
	})
}

// packShifted subtracts shift in float64, four elements at a time, and rounds into panels.
func packShifted(to, from precision) {
	function(packSignature, "pack%dfrom%d", to.bits, from.bits)
	quads, shift := panelBytes/to.size/4, argument("shift")
	shifts, valid := y[4:8], y[8:12]
	eachPanel(to, from, func(width reg.Register) {
		wide, own := maskFor(width, double.size), maskFor(width, from.size)
		for q := range quads {
			VMOVUPS(wide.Offset(q*vectorBytes), valid[q])
			VMASKMOVPD(at(shift, q*vectorBytes), valid[q], shifts[q])
			VMOVUPS(own.Offset(q*4*from.size), valid[q])
		}
		ADDQ(U32(quads*vectorBytes), shift)
	}, func(dst, src reg.Register) {
		for q := range quads {
			if source := at(src, q*4*from.size); from.bits == 32 {
				VMASKMOVPS(source, valid[q].AsX(), y[q].AsX())
				VCVTPS2PD(y[q].AsX(), y[q])
			} else {
				VMASKMOVPD(source, valid[q], y[q])
			}
			VSUBPD(shifts[q], y[q], y[q])
			if target := at(dst, q*4*to.size); to.bits == 32 {
				VCVTPD2PSY(y[q], y[q].AsX())
				VMOVUPS(y[q].AsX(), target)
			} else {
				VMOVUPS(y[q], target)
			}
		}
	})
}

// transpose turns the rows of src into the columns of one panel, half a vector of each at a time.
func transpose(p precision) {
	function("func(dst, src *byte, srcRow, depth int)", "transpose%d", p.bits)
	dst, src, srcRow, depth := argument("dst"), argument("src"), argument("srcRow"), argument("depth")
	half, loop := vectorBytes/2/p.size, newLabel("loop")
	place(loop)
	in := copyOf(src)
	for v := range 2 {
		for i := range half {
			VMOVUPS(at(in, 0), y[i].AsX())
			ADDQ(srcRow, in)
		}
		for i := range half {
			VINSERTF128(U8(1), at(in, 0), y[i], y[i])
			ADDQ(srcRow, in)
		}
		pairs := [][2]reg.VecPhysical{{y[0], y[1]}}
		if p.bits == 32 {
			VUNPCKLPS(y[1], y[0], y[4])
			VUNPCKLPS(y[3], y[2], y[5])
			VUNPCKHPS(y[1], y[0], y[6])
			VUNPCKHPS(y[3], y[2], y[7])
			pairs = [][2]reg.VecPhysical{{y[4], y[5]}, {y[6], y[7]}}
		}
		for i, pair := range pairs {
			VUNPCKLPD(pair[1], pair[0], y[8])
			VUNPCKHPD(pair[1], pair[0], y[9])
			VMOVUPS(y[8], at(dst, 2*i*panelBytes+v*vectorBytes))
			VMOVUPS(y[9], at(dst, (2*i+1)*panelBytes+v*vectorBytes))
		}
	}
	ADDQ(U8(vectorBytes/2), src)
	ADDQ(U32(half*panelBytes), dst)
	SUBQ(U8(half), depth)
	JG(loop)
	finish()
}
