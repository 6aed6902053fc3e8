package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/apache/datasketches-go/count"
	"github.com/apache/datasketches-go/theta"

	"github.com/circa/circa/distinct"
	"github.com/circa/circa/frequency"
	"github.com/circa/circa/internal/kernel"
)

func init() { addRow("streams/updates", updatesRow) }

// updateCost is what one update takes, the hashing of its key included.
type updateCost struct{ nanoseconds, allocations float64 }

// keyLinesInMemory are lines and the offsets of their ends.
type keyLinesInMemory struct {
	data []byte
	ends []uint32
}

func (k keyLinesInMemory) first(lines int) keyLinesInMemory {
	return keyLinesInMemory{k.data, k.ends[:lines]}
}

func (k keyLinesInMemory) feed(add func(key []byte)) {
	start := uint32(0)
	for _, end := range k.ends {
		add(k.data[start:end])
		start = end + 1
	}
}

// raceUpdates gives the keys to new sketches of each kind in turn, and returns each one's median run.
func (b *bench) raceUpdates(keys keyLinesInMemory, newSketches ...func() func(key []byte)) []updateCost {
	// A sketch allocates while it grows to its full size, so allocations are counted afterwards.
	const counted = 500_000
	runs := make([][]updateCost, len(newSketches))
	for range b.runs {
		for i, newSketch := range newSketches {
			add, start := newSketch(), time.Now()
			keys.feed(add)
			elapsed := time.Since(start)
			allocations := testing.AllocsPerRun(1, func() { keys.first(counted).feed(add) })
			runs[i] = append(runs[i], updateCost{float64(elapsed.Nanoseconds()) / float64(len(keys.ends)), allocations / counted})
		}
	}
	medians := make([]updateCost, len(runs))
	for i, costs := range runs {
		slices.SortFunc(costs, func(a, b updateCost) int { return cmp.Compare(a.nanoseconds, b.nanoseconds) })
		medians[i] = costs[len(costs)/2]
	}
	return medians
}

func (b *bench) cheaperUpdates(job string, costs []updateCost, target float64) {
	ours, peer := costs[0], costs[1]
	ratio := peer.nanoseconds / ours.nanoseconds
	b.figures = append(b.figures, figure{job, "speed", fmt.Sprintf("**%.2f×**: %.3g ns", ratio, ours.nanoseconds),
		fmt.Sprintf("datasketches-go: %.3g ns", peer.nanoseconds), fmt.Sprintf("≥ %g×", target), ratio >= target})
	b.atMost(job, "allocations per update", ours.allocations, 0, short(peer.allocations))
}

// updatesRow adds the lines of keys one at a time, to sketches of the same accuracy.
func updatesRow(b *bench) {
	data, err := os.ReadFile(b.keys())
	b.check(err)
	keys := keyLinesInMemory{data, kernel.AppendLineEnds(make([]uint32, 0, keyLines+1<<13), data)}
	thetaUpdates(b, keys)
	countMinUpdates(b, keys.first(keyLines/4))
}

func countMinUpdates(b *bench, keys keyLinesInMemory) {
	var (
		ours *frequency.CountMin
		peer *count.CountMinSketch
		err  error
	)
	costs := b.raceUpdates(keys, func() func([]byte) {
		ours, err = frequency.NewCountMin(frequency.Options{})
		b.check(err)
		return func(key []byte) { b.check(ours.Add(key, 1)) }
	}, func() func([]byte) {
		peer, err = count.NewCountMinSketch(int8(ours.Shape().Rows), int32(ours.Shape().Cols), int64(ours.Seed()))
		b.check(err)
		return func(key []byte) { b.check(peer.Update(key, 1)) }
	})
	leader := appendKey(nil, 1)
	e, err := ours.Count(leader)
	b.check(err)
	b.require(percentOff(e.Value, float64(peer.GetEstimate(leader))) < 1, "the sketches disagree: %v and %v", e, peer.GetEstimate(leader))
	b.cheaperUpdates("Count-Min updates, in process", costs, 5)
}

func thetaUpdates(b *bench, keys keyLinesInMemory) {
	var (
		ours *distinct.Theta
		peer *theta.QuickSelectUpdateSketch
		err  error
	)
	costs := b.raceUpdates(keys, func() func([]byte) {
		ours, err = distinct.NewTheta(distinct.Options{})
		b.check(err)
		return ours.Add
	}, func() func([]byte) {
		// 2¹⁶ hashes is the peer's nearest size to our 67,000.
		peer, err = theta.NewQuickSelectUpdateSketch(theta.WithUpdateSketchLgK(16))
		b.check(err)
		// Its error says only that the key was not kept.
		return func(key []byte) { _ = peer.UpdateBytes(key) }
	})
	b.require(percentOff(ours.Estimate().Value, peer.Estimate()) < 1, "the sketches disagree: %v and %v", ours.Estimate(), peer.Estimate())
	b.cheaperUpdates("Theta updates, in process", costs, 2)
}
