package main

import (
	"os"
	"path/filepath"
	"strconv"
)

func init() {
	addRow("images/quality", imagesQuality)
	addRow("images/speed", imagesSpeed)
	addRow("images/large", imagesLarge)
}

const timedImage, timedSegments = "images/299086.jpg", "10"

func imagesQuality(b *bench) {
	const job = "segment, the 16 photographs"
	folder, labels := b.shared("images"), b.scratch("segments")
	b.check(os.MkdirAll(labels, 0o755))
	for name, k := range decodeAs[map[string]int](b, b.once(b.python("image_agreement.py", folder))) {
		b.once(b.circa("segment", "-k", strconv.Itoa(k), filepath.Join(folder, name+".jpg"), "--labels", filepath.Join(labels, name+".png")))
	}
	score := decodeAs[struct{ Rand, Bits float64 }](b, b.once(b.python("image_agreement.py", folder, labels)))
	b.atLeast(job, "Rand index", score.Rand, 0.79, "")
	b.atMost(job, "variation of information, bits", score.Bits, 2.1, "")
}

func imagesSpeed(b *bench) {
	const job, peer = "segment -k " + timedSegments + ", 481 × 321", "scikit-learn (pixel graph, amg)"
	photo, labels := b.shared(timedImage), b.scratch("labels.png")
	runs := b.race(
		b.circa("segment", "-k", timedSegments, photo, "-o", b.scratch("picture.png"), "--labels", labels),
		b.python("image_segment.py", photo, timedSegments, labels))
	b.faster(job, runs[0], peer, runs[1], 4)
}

func imagesLarge(b *bench) {
	const job = "segment -k " + timedSegments + ", 12 megapixels"
	photo := b.photograph(12_000_000)
	run := b.race(b.circa("segment", "-k", timedSegments, photo, "-o", b.scratch("picture.png"), "--labels", b.scratch("labels.png")))[0]
	b.atMost(job, "peak MB", run.PeakMB, 1000, "")
	b.figures = append(b.figures, figure{job: job, measure: "seconds", ours: short(run.Seconds), met: true})
}

func (b *bench) photograph(pixels int) string {
	size := strconv.Itoa(pixels)
	return b.workload("photograph-"+size+".jpg", func(path string) { b.once(b.python("image_large.py", b.shared(timedImage), size, path)) })
}
