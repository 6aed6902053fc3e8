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
		transpose(p)
		dot(p)
		axpy(p)
		scale(p)
		hadamardHead(p)
		joinHalves(p)
		joinFour(p)
		for _, from := range precisions {
			packShifted(p, from)
		}
	}
	packPlain(single)
	for _, s := range []set{avx2, avx512} {
		for _, p := range precisions {
			strip(vectors{s, p})
			for _, from := range precisions {
				gather(vectors{s, p}, from)
				scatter(vectors{s, p}, from)
			}
		}
		recur(vectors{s, single})
		reflectRows(s)
	}
	fieldEnds(2)
	fieldEnds(8)
	fieldEndsWide()
	murmur()
	murmurWide()
	skipMembers()
	rotate()
	sweepFromZero()
	sweepBack()
	multiplyTriangle()
	differences()
	Generate()
}
