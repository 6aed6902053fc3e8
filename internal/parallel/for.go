// Package parallel is the one way that circa runs work on several threads.
//
// The thread count is GOMAXPROCS. Callers cut work into pieces that depend on the input alone
// and combine them in piece order, so results are the same at any thread count.
package parallel

import (
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Workers returns the number of threads in use. It may size scratch space, never the pieces of work.
func Workers() int { return runtime.GOMAXPROCS(0) }

// For calls body(i) for each i in [0, n), in no fixed order.
func For(n int, body func(i int)) {
	ForWith(n, func() struct{} { return struct{}{} }, func(_ struct{}, i int) { body(i) })
}

// ForWith is For with scratch space: each thread calls newScratch once.
func ForWith[S any](n int, newScratch func() S, body func(scratch S, i int)) {
	if n <= 0 {
		return
	}
	var next atomic.Int64
	together(min(Workers(), n), func() {
		i := int(next.Add(1)) - 1
		if i >= n {
			return
		}
		for scratch := newScratch(); i < n; i = int(next.Add(1)) - 1 {
			body(scratch, i)
		}
	})
}

// Ranges cuts [0, n) into pieces of length grain, and calls body on each. A piece's number is lo/grain.
func Ranges(n, grain int, body func(lo, hi int)) {
	For(Pieces(n, grain), func(i int) { body(i*grain, min((i+1)*grain, n)) })
}

// Pieces returns how many pieces Ranges makes.
func Pieces(n, grain int) int { return (n + grain - 1) / grain }

// Sum adds up part over the pieces of Ranges, in order.
func Sum(n, grain int, part func(lo, hi int) float64) float64 {
	parts := make([]float64, Pieces(n, grain))
	Ranges(n, grain, func(lo, hi int) { parts[lo/grain] = part(lo, hi) })
	total := 0.0
	for _, p := range parts {
		total += p
	}
	return total
}

// together runs work on the caller's thread and threads − 1 others. A panic on any of them,
// such as the fault from a mapped file that shrank, reaches the caller, who can recover it.
func together(threads int, work func()) {
	if threads <= 1 {
		work()
		return
	}
	var (
		group   sync.WaitGroup
		once    sync.Once
		rethrow func()
	)
	guarded := func() {
		defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
		defer func() {
			if cause := recover(); cause != nil {
				once.Do(func() { rethrow = func() { panic(cause) } })
			}
		}()
		work()
	}
	for range threads - 1 {
		group.Go(guarded)
	}
	guarded()
	group.Wait()
	if rethrow != nil {
		rethrow()
	}
}
