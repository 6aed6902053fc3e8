package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// growth is a job on two inputs, the second ten times as large.
type growth struct {
	name, sizes string
	args        []string
	input       func(b *bench, scale int) string
}

func init() {
	for _, g := range []growth{
		{"distinct", "2 and 20 million lines", []string{"distinct"}, zipfLines},
		{"top", "2 and 20 million lines", []string{"top", "-k", "100"}, zipfLines},
		{"pca", "20,000 and 200,000 rows of 500", []string{"pca", "-k", "50"}, func(b *bench, scale int) string {
			return b.generated(".npy", "gaussian", "--cols", "500", "--rows", strconv.Itoa(20_000*scale))
		}},
		{"svd", "tfidf at a tenth of its rows and columns, and whole", []string{"svd", "-k", "50"}, func(b *bench, scale int) string {
			return b.matrixWorkload(map[int]string{1: "tfidf-tenth", 10: "tfidf"}[scale], ".npz")
		}},
		{"cluster-graph", "blocks easy and large", []string{"cluster", "graph", "-k", "10"}, func(b *bench, scale int) string {
			edges, _ := map[int]blockModel{1: blocksEasy, 10: blocksLarge}[scale].files(b)
			return edges
		}},
		{"cut", "square grids of 1 and 10 million vertices", []string{"cut"}, func(b *bench, scale int) string {
			side := map[int]string{1: "1000", 10: "3162"}[scale]
			return b.generated(".tsv", "grid", "--rows", side, "--cols", side)
		}},
		{"cluster-points", "100,000 and a million points on two rings", []string{"cluster", "points", "-k", "2"}, func(b *bench, scale int) string {
			return b.generated(".csv", "shapes", "--points", strconv.Itoa(100_000*scale))
		}},
		{"segment", "1.2 and 12 megapixels", []string{"segment", "-k", timedSegments}, func(b *bench, scale int) string {
			return b.photograph(1_200_000 * scale)
		}},
	} {
		addRow("growth/"+g.name, g.run)
	}
}

func (g growth) run(b *bench) {
	on := func(scale int) command { return b.circa(append(g.args, g.input(b, scale))...) }
	runs := b.race(on(1), on(10))
	job := strings.Join(g.args, " ") + ": " + g.sizes
	show := func(measure string, small, large float64) {
		b.figures = append(b.figures, figure{job: job, measure: measure, ours: fmt.Sprintf("%s and %s: %.1f times", short(small), short(large), large/small)})
	}
	show("seconds", runs[0].Seconds, runs[1].Seconds)
	show("peak MB", runs[0].PeakMB, runs[1].PeakMB)
}

func zipfLines(b *bench, scale int) string {
	items := strconv.Itoa(2_000_000 * scale)
	return b.generated(".txt", "zipf", "--items", items, "--keys", items)
}

// generated returns the path of what circa generate writes for these arguments.
func (b *bench) generated(extension string, args ...string) string {
	return b.workload(strings.Join(args, "")+extension, func(path string) {
		b.once(b.circa(slices.Concat([]string{"generate"}, args, []string{"-o", path})...))
	})
}
