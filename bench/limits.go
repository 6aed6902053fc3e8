package main

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"
)

// beside records a time as a multiple of what the machine needs for the bare work.
func (b *bench) beside(job string, ours result, work string, seconds float64) {
	b.figures = append(b.figures, figure{
		job: job, measure: "time over the limit", ours: short(ours.Seconds / seconds), peer: fmt.Sprintf("%s: %.3g s", work, seconds),
	})
}

// passSeconds returns the least time in which all threads read a file's bytes from memory.
func (b *bench) passSeconds(path string) float64 {
	content, err := os.ReadFile(path)
	b.check(err)
	least := math.Inf(1)
	for range 5 {
		var threads sync.WaitGroup
		start := time.Now()
		for share := range slices.Chunk(content, len(content)/runtime.GOMAXPROCS(0)+1) {
			threads.Go(func() { _ = bytes.Count(share, []byte{0}) })
		}
		threads.Wait()
		least = min(least, time.Since(start).Seconds())
	}
	return least
}

// besideScan records a time as a multiple of that of counting the file's lines.
func (b *bench) besideScan(job string, ours result, path string) {
	b.beside(job, ours, "wc -l", b.race(command{args: []string{"wc", "-l", path}})[0].Seconds)
}

// besidePass records a time as a multiple of that of reading the file's bytes from memory.
func (b *bench) besidePass(job string, ours result, path string) {
	b.beside(job, ours, "one pass over the input at memory speed", b.passSeconds(path))
}
