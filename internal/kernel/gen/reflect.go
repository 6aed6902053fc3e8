package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// reflectRows is reflectRowsGo in package kernel. Each row has a sum for each cell of a cache line, whatever the width of
// a vector, so both sets give the same bits.
func reflectRows(s set) {
	function("func(a *byte, aRow, cols, own int, v, w, u, product *byte)", "reflectRows%s", s.name)
	const rows = 4
	parts, z := panelBytes/s.vectorBytes, s.vector
	sum := func(row, part int) reg.VecPhysical { return z[row*parts+part] }
	cell, spare, product := z[8], z[9], z[10]
	offset, own, cols := copyOf(U32(0)), argument("own"), argument("cols")
	lines, products := []reg.Register{argument("a")}, argument("product")
	for range rows - 1 {
		next := copyOf(lines[len(lines)-1])
		ADDQ(slot("aRow"), next)
		lines = append(lines, next)
	}
	const v, w, u = 0, 1, 2
	vectors, loaded := []reg.Register{argument("v"), argument("w"), argument("u")}, z[11:14]
	// factor returns a register filled with a row's own element of v, w or u. Only AVX-512 has room to keep them all.
	factor := func(vector, row int) reg.VecPhysical {
		VBROADCASTSD(indexed(vectors[vector], own, double.size).Offset(row*double.size), spare)
		return spare
	}
	if s.hasMaskRegisters() {
		for i := range len(vectors) * rows {
			VMOVUPS(factor(i/rows, i%rows), z[16+i])
		}
		factor = func(vector, row int) reg.VecPhysical { return z[16+vector*rows+row] }
	}
	line := func(summed bool) {
		for part := range parts {
			of := func(base reg.Register) Mem { return indexed(base, offset, 1).Offset(part * s.vectorBytes) }
			for i, base := range vectors {
				VMOVUPS(of(base), loaded[i])
			}
			VMOVUPS(of(products), product)
			for row, base := range lines {
				VMOVUPS(of(base), cell)
				VFNMADD231PD(loaded[v], factor(w, row), cell)
				VFNMADD231PD(loaded[w], factor(v, row), cell)
				VMOVUPS(cell, of(base))
				VFMADD231PD(cell, factor(u, row), product)
				if summed {
					VFMADD231PD(cell, loaded[u], sum(row, part))
				}
			}
			VMOVUPS(product, of(products))
		}
		ADDQ(U8(panelBytes), offset)
	}
	for i := range rows * parts {
		VXORPS(z[i], z[i], z[i])
	}
	line(false)
	SUBQ(U8(panelBytes/double.size), cols)
	whileAtLeast(cols, panelBytes/double.size, func() { line(true) })

	for row := range rows {
		if parts == 1 {
			VEXTRACTF64X4(U8(1), sum(row, 0), spare.AsY())
			VADDPD(spare.AsY(), y[row], y[row])
		} else {
			VADDPD(sum(row, 1), sum(row, 0), y[row])
		}
	}
	// The four totals end up side by side.
	VHADDPD(y[1], y[0], y[0])
	VHADDPD(y[3], y[2], y[2])
	VPERM2F128(U8(0x20), y[2], y[0], y[1])
	VPERM2F128(U8(0x31), y[2], y[0], y[3])
	VADDPD(y[3], y[1], y[1])
	VADDPD(indexed(products, own, double.size), y[1], y[1])
	VMOVUPS(y[1], indexed(products, own, double.size))
	finish()
}
