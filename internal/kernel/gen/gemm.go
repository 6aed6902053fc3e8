package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	stripRows      = 6
	stripSignature = "func(rows, cols, depth int, alpha, beta float64, a *byte, aRow, aStep, ahead int, b, c *byte, cRow int)"
)

// strip multiplies up to six rows of a by packed panels of b, one tile of c for each panel.
// Rows past the last repeat it and are not stored.
func strip(p precision) {
	function(stripSignature, "strip%d", p.bits)
	t := tile{precision: p, b: argument("b"), c: argument("c"), aStep: argument("aStep")}
	for i := 1; i < stripRows; i++ {
		offset := atMost(slot("rows"), i+1)
		DECQ(offset)
		IMULQ(slot("aRow"), offset)
		t.offsets = append(t.offsets, offset)
	}
	panel := newLabel("panel")
	place(panel)
	t.prefetch()
	CMPQ(slot("cols"), U8(vectorBytes/p.size))
	branch(JLE, func() { t.run(stripRows, 1) }, func() {
		CMPQ(slot("rows"), U8(4))
		branch(JLE, func() { t.run(4, 2) }, func() { t.run(stripRows, 2) })
	})
	ADDQ(U8(panelBytes), t.c)
	SUBQ(U8(panelBytes/p.size), slot("cols"))
	JG(panel)
	finish()
}

type tile struct {
	precision
	b, c, aStep reg.Register
	offsets     []reg.Register
}

func sum(row, vector int) reg.VecPhysical { return y[2*row+vector] }

func (t tile) prefetch() {
	line := copyOf(t.c)
	for range stripRows {
		PREFETCHT0(at(line, panelBytes-1))
		ADDQ(slot("cRow"), line)
	}
}

func (t tile) run(rows, vectors int) {
	for i := range rows {
		for v := range vectors {
			VXORPS(sum(i, v), sum(i, v), sum(i, v))
		}
	}
	a, depth, ahead := argument("a"), argument("depth"), argument("ahead")
	steps := func(count int) {
		for s := range count {
			PREFETCHT0(indexed(a, ahead, 1))
			t.step(a, at(t.b, s*panelBytes), rows, vectors)
		}
		ADDQ(U32(count*panelBytes), t.b)
	}
	whileAtLeast(depth, 2, func() { steps(2) })
	whileAtLeast(depth, 1, func() { steps(1) })
	t.store(rows, vectors)
}

func (t tile) step(a reg.Register, b Mem, rows, vectors int) {
	for v := range vectors {
		VMOVUPS(b.Offset(v*vectorBytes), y[12+v])
	}
	for i := range rows {
		element := at(a, 0)
		if i > 0 {
			element = indexed(a, t.offsets[i-1], 1)
		}
		t.broadcast(element, y[14+i%2])
		for v := range vectors {
			t.fma(y[12+v], y[14+i%2], sum(i, v))
		}
	}
	ADDQ(t.aStep, a)
}

func (t tile) store(rows, vectors int) {
	alpha, beta, old, mask := y[12], y[13], y[14], y[15]
	t.splat(slot("alpha"), double, alpha)
	t.splat(slot("beta"), double, beta)
	write := func(masked, accumulate bool) {
		line, done := copyOf(t.c), newLabel("stored")
		for i := range rows {
			for v := range vectors {
				load, store := VMOVUPS, VMOVUPS
				if masked && v == vectors-1 {
					load = func(ops ...Op) { t.maskMove(ops[0], mask, ops[1]) }
					store = load
				}
				t.mul(alpha, sum(i, v), sum(i, v))
				if accumulate {
					load(at(line, v*vectorBytes), old)
					t.fma(beta, old, sum(i, v))
				}
				store(sum(i, v), at(line, v*vectorBytes))
			}
			if i < rows-1 {
				CMPQ(slot("rows"), U8(i+1))
				JE(done)
				ADDQ(slot("cRow"), line)
			}
		}
		place(done)
	}
	byBeta := func(masked bool) {
		bits := copyOf(slot("beta"))
		ADDQ(bits, bits) // drops the sign
		branch(JZ, func() { write(masked, false) }, func() { write(masked, true) })
	}
	CMPQ(slot("cols"), U8(vectors*vectorBytes/t.size))
	branch(JGE, func() { byBeta(false) }, func() {
		VMOVUPS(maskFor(argument("cols"), t.size).Offset((vectors-1)*vectorBytes), mask)
		byBeta(true)
	})
}
