// Package progress lets a caller watch long work. The callback travels in the context that
// such work already takes, so it reaches readers and solvers alike.
package progress

import "context"

// Event says how far one stage of the work has come.
type Event struct {
	// Stage names the work in a few words, such as "reading keys.txt".
	Stage string
	// Done counts the stage's own units: bytes, rows or iterations.
	Done int64
	// Total is what Done will reach, or 0 if that is not known.
	Total int64
}

type contextKey struct{}

// With returns a context that sends events to watch, which must be quick and safe for concurrent use.
func With(ctx context.Context, watch func(Event)) context.Context {
	return context.WithValue(ctx, contextKey{}, watch)
}

// Report tells the context's watcher, if it has one, how far a stage has come. It returns the
// context's error, so that one call in a loop both reports and notices cancellation.
func Report(ctx context.Context, stage string, done, total int64) error {
	if watch, ok := ctx.Value(contextKey{}).(func(Event)); ok {
		watch(Event{Stage: stage, Done: done, Total: total})
	}
	return ctx.Err()
}
