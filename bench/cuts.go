package main

import (
	"bufio"
	"fmt"
	"math"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/generate"
)

// mdual is a mesh of 258,569 vertices in Debian's libmetis-doc.
const mdual = "/usr/share/doc/libmetis-dev/examples/graphs/mdual.graph"

func init() {
	addRow("graphs/cut-mdual", func(b *bench) { cutRace(b, "cut, mdual", mdual, 2, 0.0051) })
	addRow("graphs/cut-grid", func(b *bench) { cutRace(b, "cut, grid", squareGrid(b), 1.5, 0.00051) })
}

func squareGrid(b *bench) string {
	edges, err := generate.Grid{Rows: 1000, Cols: 1000}.All()
	b.check(err)
	return b.writtenWorkload("grid.txt", func(w *bufio.Writer) {
		for u, v := range edges {
			fmt.Fprintln(w, u, v)
		}
	})
}

func cutRace(b *bench, job, path string, speed, conductance float64) {
	runs := b.race(b.circa("cut", path), b.python("graph_cut.py", path))
	ours := decodeAs[struct {
		Lambda2     bound.Estimate
		Conductance float64
	}](b, runs[0])
	peer := decodeAs[struct{ Lambda2, Conductance float64 }](b, runs[1])
	b.require(math.Abs(ours.Lambda2.Value/peer.Lambda2-1) <= 1e-6, "λ₂ is %v, and the peer's is %v", ours.Lambda2.Value, peer.Lambda2)
	b.faster(job, runs[0], "SciPy lobpcg with pyamg", runs[1], speed)
	b.fasterThanCompute(job, runs[0], "SciPy lobpcg with pyamg", runs[1], 2)
	b.besidePass(job, runs[0], path)
	b.atMost(job, "conductance", ours.Conductance, conductance, short(peer.Conductance))
}
