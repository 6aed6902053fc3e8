package main

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/apache/datasketches-go/count"
	"github.com/apache/datasketches-go/theta"

	"github.com/circa/circa/distinct"
	"github.com/circa/circa/frequency"
	"github.com/circa/circa/generate"
)

func init() { addRow("streams/updates", updatesRow) }

const timedUpdates = 4_000_000

// updateCost is what one update takes, the hashing of its key included.
type updateCost struct{ nanoseconds, allocations float64 }

// timeUpdates gives the keys to new sketches, and returns the median run.
func (b *bench) timeUpdates(keys [][]byte, newSketch func() func(key []byte) error) updateCost {
	costs := make([]updateCost, b.runs)
	for i := range costs {
		add := newSketch()
		feed := func() {
			for _, key := range keys {
				b.check(add(key))
			}
		}
		runtime.GC()
		start := time.Now()
		feed()
		costs[i].nanoseconds = float64(time.Since(start).Nanoseconds()) / timedUpdates
		// A sketch allocates while it grows to its full size, so this counts a second helping.
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		feed()
		runtime.ReadMemStats(&after)
		costs[i].allocations = float64(after.Mallocs-before.Mallocs) / timedUpdates
	}
	slices.SortFunc(costs, func(a, b updateCost) int { return cmp.Compare(a.nanoseconds, b.nanoseconds) })
	return costs[len(costs)/2]
}

func (b *bench) cheaperUpdates(job string, ours, peer updateCost, target float64) {
	ratio := peer.nanoseconds / ours.nanoseconds
	b.figures = append(b.figures, figure{job, "speed", fmt.Sprintf("**%.2f×**: %.3g ns", ratio, ours.nanoseconds),
		fmt.Sprintf("datasketches-go: %.3g ns", peer.nanoseconds), fmt.Sprintf("≥ %g×", target), ratio >= target})
	b.atMost(job, "allocations per update", math.Round(1e5*ours.allocations)/1e5, 0, short(peer.allocations))
}

// updatesRow adds the first lines of keys one at a time, to sketches of the same accuracy.
func updatesRow(b *bench) {
	ranks, err := generate.Zipf{Items: timedUpdates, Keys: 100_000_000, Exponent: 1.05}.All()
	b.check(err)
	var keys [][]byte
	for rank := range ranks {
		keys = append(keys, appendKey(nil, rank))
	}
	countMinUpdates(b, keys)
	thetaUpdates(b, keys)
}

func countMinUpdates(b *bench, keys [][]byte) {
	var (
		ours *frequency.CountMin
		peer *count.CountMinSketch
		err  error
	)
	ourCost := b.timeUpdates(keys, func() func([]byte) error {
		ours, err = frequency.NewCountMin(frequency.Options{})
		b.check(err)
		return func(key []byte) error { return ours.Add(key, 1) }
	})
	peerCost := b.timeUpdates(keys, func() func([]byte) error {
		peer, err = count.NewCountMinSketch(int8(ours.Shape().Rows), int32(ours.Shape().Columns), int64(ours.Seed()))
		b.check(err)
		return func(key []byte) error { return peer.Update(key, 1) }
	})
	leader := appendKey(nil, 1)
	e, err := ours.Count(leader)
	b.check(err)
	b.require(percentOff(e.Value, float64(peer.GetEstimate(leader))) < 1, "the sketches disagree: %v and %v", e, peer.GetEstimate(leader))
	b.cheaperUpdates("Count-Min updates, in process", ourCost, peerCost, 5)
}

func thetaUpdates(b *bench, keys [][]byte) {
	var (
		ours *distinct.Theta
		peer *theta.QuickSelectUpdateSketch
		err  error
	)
	ourCost := b.timeUpdates(keys, func() func([]byte) error {
		ours, err = distinct.NewTheta(distinct.Options{})
		b.check(err)
		return func(key []byte) error { ours.Add(key); return nil }
	})
	peerCost := b.timeUpdates(keys, func() func([]byte) error {
		// 2¹⁶ hashes is the peer's nearest size to our 67,000.
		peer, err = theta.NewQuickSelectUpdateSketch(theta.WithUpdateSketchLgK(16))
		b.check(err)
		// Its error says only that the key was not kept.
		return func(key []byte) error { _ = peer.UpdateBytes(key); return nil }
	})
	b.require(percentOff(ours.Estimate().Value, peer.Estimate()) < 1, "the sketches disagree: %v and %v", ours.Estimate(), peer.Estimate())
	b.cheaperUpdates("Theta updates, in process", ourCost, peerCost, 2)
}
