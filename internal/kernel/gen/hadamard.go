package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const headVectors = 8

// hadamardHead multiplies x by signs and transforms each run of headVectors vectors.
func hadamardHead(p precision) {
	function("func(x, signs *byte, bytes int)", "hadamardHead%d", p.bits)
	x, signs := argument("x"), argument("signs")
	swaps := laneSwaps(p)
	whileAtLeast(argument("bytes"), headVectors*vectorBytes, func() {
		for v := range headVectors {
			VMOVUPS(at(x, v*vectorBytes), y[v])
			p.mul(at(signs, v*vectorBytes), y[v], y[v])
		}
		for stage, swap := range swaps {
			for v := range headVectors {
				swap(y[v], y[12])
				p.fmaInPlace(y[12], y[13+stage], y[v])
			}
		}
		for v, r := range acrossVectors(p, headVectors) {
			VMOVUPS(r, at(x, v*vectorBytes))
		}
		ADDQ(U32(headVectors*vectorBytes), x)
		ADDQ(U32(headVectors*vectorBytes), signs)
	})
	finish()
}

// laneSwaps returns, for each stage within a vector, the shuffle that brings every element its partner.
// It loads the stage's pattern of ±1 too: partner ± element is then one exact multiply-add.
func laneSwaps(p precision) []func(from, to Op) {
	swaps := []func(from, to Op){
		func(from, to Op) { VPERMILPS(U8(0xb1), from, to) },
		func(from, to Op) { VPERMILPS(U8(0x4e), from, to) },
		func(from, to Op) { VPERM2F128(U8(1), from, from, to) },
	}
	negative := []uint8{0xaa, 0xcc, 0xf0}
	if p.bits == 64 {
		swaps, negative = swaps[1:], negative[1:]
	}
	for i := range 2 {
		p.splat(units.Offset(8*i), double, y[i])
	}
	for stage, lanes := range negative {
		VBLENDPS(U8(lanes), y[1], y[0], y[13+stage])
	}
	return swaps
}

// acrossVectors transforms the first count vector registers, and returns where the results are.
func acrossVectors(p precision, count int) []reg.VecPhysical {
	held, spare := append([]reg.VecPhysical(nil), y[:count]...), y[count]
	for gap := 1; gap < count; gap *= 2 {
		for i := range count {
			if i&gap == 0 {
				p.sub(held[i+gap], held[i], spare)
				p.add(held[i+gap], held[i], held[i])
				held[i+gap], spare = spare, held[i+gap]
			}
		}
	}
	return held
}

// joinFour does the two stages that join each four runs of gap bytes.
func joinFour(p precision) {
	function("func(x *byte, bytes, gap int)", "joinFour%d", p.bits)
	x, bytes, gap := argument("x"), argument("bytes"), argument("gap")
	span, third, group := GP64(), GP64(), newLabel("group")
	IMUL3Q(U8(4), gap, span)
	IMUL3Q(U8(3), gap, third)
	place(group)
	line := copyOf(x)
	join(p, line, gap, at(line, 0), indexed(line, gap, 1), indexed(line, gap, 2), indexed(line, third, 1))
	ADDQ(span, x)
	SUBQ(span, bytes)
	JG(group)
	finish()
}

// joinHalves does the last stage.
func joinHalves(p precision) {
	function("func(x *byte, gap int)", "joinHalves%d", p.bits)
	x, gap := argument("x"), argument("gap")
	join(p, x, gap, at(x, 0), indexed(x, gap, 1))
	finish()
}

// join transforms across the runs, whose addresses move with line.
func join(p precision, line, gap reg.Register, runs ...Mem) {
	whileAtLeast(copyOf(gap), vectorBytes, func() {
		for i, run := range runs {
			VMOVUPS(run, y[i])
		}
		for i, r := range acrossVectors(p, len(runs)) {
			VMOVUPS(r, runs[i])
		}
		ADDQ(U8(vectorBytes), line)
	})
}
