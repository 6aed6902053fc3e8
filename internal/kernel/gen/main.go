// Command gen writes the assembly of package kernel. Run it with go generate in that package.
//
// Every routine takes addresses as *byte and strides in bytes, so that its float32 and
// float64 forms have one signature.
package main

import (
	. "github.com/mmcloughlin/avo/build"
)

func main() {
	ConstraintExpr("!purego")
	declareData()
	for _, p := range precisions {
		strip(p)
		transpose(p)
		dot(p)
		axpy(p)
		scale(p)
		hadamardHead(p)
		joinHalves(p)
		joinFour(p)
		for _, from := range precisions {
			packShifted(p, from)
			gather(p, from)
			scatter(p, from)
		}
	}
	packPlain(single)
	recur(single)
	fieldEnds(2)
	fieldEnds(8)
	murmur()
	skipMembers()
	rotate()
	reflectRow()
	sweepFromZero()
	sweepBack()
	multiplyTriangle()
	differences()
	Generate()
}
