package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	stripRows      = 6
	stripSignature = "func(rows, cols, depth int, alpha, beta float64, a *byte, aRow, aStep int, b, c *byte, cRow int, " +
		"next uintptr, nextRow, nextStep, nextRows int)"
)

// strip multiplies a, six rows at a time, by packed panels of b: one tile of c for each panel.
// Rows past the last repeat it and are not stored. Each of a strip's first nextRows tiles
// prefetches one row of what the caller will want next.
func strip(p precision) {
	function(stripSignature, "strip%d", p.bits)
	t := tile{precision: p, aStep: argument("aStep"), cols: AllocLocal(8), next: AllocLocal(8), nextRows: AllocLocal(8)}
	strip, panel := newLabel("strip"), newLabel("panel")
	place(strip)
	t.b, t.c, t.nextStep = argument("b"), argument("c"), argument("nextStep")
	MOVQ(argument("cols"), t.cols)
	MOVQ(argument("next"), t.next)
	MOVQ(argument("nextRows"), t.nextRows)
	for i := 1; i < stripRows; i++ {
		offset := atMost(slot("rows"), i+1)
		DECQ(offset)
		IMULQ(slot("aRow"), offset)
		t.offsets = append(t.offsets, offset)
	}
	place(panel)
	t.prefetch()
	CMPQ(t.cols, U8(vectorBytes/p.size))
	branch(JLE, func() { t.run(stripRows, 1) }, func() {
		CMPQ(slot("rows"), U8(4))
		branch(JLE, func() { t.run(4, 2) }, func() { t.run(stripRows, 2) })
	})
	DECQ(t.nextRows)
	branch(JG, func() { ADDQ(argument("nextRow"), t.next) }, func() { XORQ(t.nextStep, t.nextStep) })
	ADDQ(U8(panelBytes), t.c)
	SUBQ(U8(panelBytes/p.size), t.cols)
	JG(panel)
	for _, moved := range [][2]string{{"a", "aRow"}, {"next", "aRow"}, {"c", "cRow"}} {
		distance := GP64()
		IMUL3Q(U8(stripRows), argument(moved[1]), distance)
		ADDQ(distance, slot(moved[0]))
	}
	SUBQ(U8(stripRows), slot("rows"))
	JG(strip)
	finish()
}

type tile struct {
	precision
	b, c, aStep, nextStep reg.Register
	offsets               []reg.Register
	cols, next, nextRows  Mem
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
	a, depth, next := argument("a"), argument("depth"), copyOf(t.next)
	steps := func(count int) {
		for s := range count {
			PREFETCHT1(at(next, 0))
			ADDQ(t.nextStep, next)
			t.step(a, at(t.b, s*panelBytes), rows, vectors)
		}
		ADDQ(U32(count*panelBytes), t.b)
	}
	whileAtLeast(depth, 4, func() { steps(4) })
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
	CMPQ(t.cols, U8(vectors*vectorBytes/t.size))
	branch(JGE, func() { byBeta(false) }, func() {
		VMOVUPS(maskFor(copyOf(t.cols), t.size).Offset((vectors-1)*vectorBytes), mask)
		byBeta(true)
	})
}
