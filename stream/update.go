package stream

// A reader parses on every thread, but hands over one batch at a time. So that updating is not left
// to one thread, the batches are kept and gathered into rounds. While one round is being added, on
// every thread, the next is read.

import (
	"cmp"
	"runtime/debug"
	"sync"

	"github.com/circa/circa/format/keys"
	"github.com/circa/circa/internal/parallel"
)

// updater adds batches to a summary, which must not be used between add and settle.
type updater struct {
	summary *Summary
	// direct adds each batch at once, for a summary that gains nothing from rounds.
	direct bool
	// roundRows, if not 0, is the number of rows in each round but the last.
	roundRows int

	// filling has the batches of the next round, with so many bytes and rows.
	filling    roundBatches
	size, rows int
	// adding is the round under way. Its outcome comes through done, which is nil if there is none.
	adding roundBatches
	done   chan func() error
	spare  []*keys.Batch

	// replicas are summaries of a part of the data each, for the threads to update side by side. The
	// summary itself is the first.
	replicas []*Summary
}

// roundBatches are the batches of one round, and those whose memory is free again once it is done.
type roundBatches struct{ batches, memory []*keys.Batch }

func newUpdater(s *Summary, o Options) *updater {
	p, u := s.parameters, &updater{summary: s}
	if !o.Weighted() {
		u.roundRows = p.roundRows()
	}
	u.direct = o.Trace != nil || !p.Grouped && u.roundRows == 0 && p.mostReplicas() == 1
	return u
}

// mostReplicas is one for each thread if merging gives the same bytes as one pass. A summary finer
// than the default is larger by about the square of that, and has fewer.
func (p Parameters) mostReplicas() int {
	if p.kind().orderMatters() || p.method().oneByOne {
		return 1
	}
	share := 1.0
	if usual := cmp.Or(p.method().eps, replicaEps); p.Eps != 0 {
		share = min(p.Eps/usual, 1)
	}
	return max(int(float64(parallel.Workers())*share*share), 1)
}

// add may return the failure of an earlier batch.
func (u *updater) add(b *keys.Batch) error {
	switch {
	case u.direct:
		return u.summary.add(b)
	case u.roundRows > 0:
		return u.addByRows(b)
	}
	held := u.newBatch()
	b.MoveTo(held, u.summary.parameters.kind().listsKeys)
	perThread := roundBytes
	if u.summary.parameters.Grouped {
		perThread = groupRoundBytes
	}
	if u.size += max(batchBytes(held), leastBatchBytes); u.size < perThread*parallel.Workers() {
		return nil
	}
	return u.start()
}

// newBatch adds an empty batch to the next round.
func (u *updater) newBatch() *keys.Batch {
	b := u.spareBatch()
	u.filling.batches, u.filling.memory = append(u.filling.batches, b), append(u.filling.memory, b)
	return b
}

func (u *updater) spareBatch() (b *keys.Batch) {
	last := len(u.spare) - 1
	if last < 0 {
		return new(keys.Batch)
	}
	b, u.spare = u.spare[last], u.spare[:last]
	clearRows(b)
	b.Empty, b.Bad, b.Filtered = 0, 0, 0
	return b
}

// start begins to add the batches that have been gathered, once the round before them is done.
func (u *updater) start() error {
	if err := u.wait(); err != nil || len(u.filling.batches) == 0 {
		return err
	}
	u.adding, u.filling, u.size, u.rows, u.done = u.filling, u.adding, 0, 0, make(chan func() error, 1)
	go func() { u.done <- capture(func() error { return u.addRound(u.adding.batches) }) }()
	return nil
}

// capture does a goroutine's work, and returns a function that has the same outcome, even if that is a panic.
func capture(work func() error) (outcome func() error) {
	debug.SetPanicOnFault(true)
	defer func() {
		if cause := recover(); cause != nil {
			outcome = func() error { panic(cause) }
		}
	}()
	err := work()
	return func() error { return err }
}

func (u *updater) wait() error {
	if u.done == nil {
		return nil
	}
	outcome := <-u.done
	u.spare, u.adding, u.done = append(u.spare, u.adding.memory...), roundBatches{}, nil
	return outcome()
}

// flush brings out the failure of any batch so far. A round of so many rows goes on, since it has none to bring out.
func (u *updater) flush() error {
	if u.roundRows > 0 {
		return u.wait()
	}
	return u.finish()
}

// finish adds every batch so far, though perhaps to a replica.
func (u *updater) finish() error {
	if err := u.start(); err != nil {
		return err
	}
	return u.wait()
}

// settle brings the summary up to date.
func (u *updater) settle() error {
	if err := u.finish(); err != nil {
		return err
	}
	all := u.replicas
	u.replicas = nil
	return mergeInPairs(all, (*Summary).mergeData)
}

// mergeInPairs merges the others into the first. The pairs of each step merge in parallel.
func mergeInPairs[S any](all []S, merge func(into, other S) error) error {
	for ; len(all) > 1; all = all[:(len(all)+1)/2] {
		errs := make([]error, len(all)/2)
		parallel.For(len(errs), func(i int) { errs[i] = merge(all[i], all[len(all)-1-i]) })
		if err := cmp.Or(errs...); err != nil {
			return err
		}
	}
	return nil
}

func (u *updater) addRound(round []*keys.Batch) error {
	if u.summary.parameters.Grouped || u.roundRows > 0 {
		return u.summary.add(round...)
	}
	if u.replicas == nil {
		u.replicas = []*Summary{u.summary}
	}
	for len(u.replicas) < min(len(round), u.summary.parameters.mostReplicas()) {
		replica, err := u.summary.emptyParts()
		if err != nil {
			return err
		}
		u.replicas = append(u.replicas, replica)
	}
	var lock sync.Mutex
	next := func() (b *keys.Batch) {
		lock.Lock()
		defer lock.Unlock()
		if len(round) > 0 {
			b, round = round[0], round[1:]
		}
		return b
	}
	errs := make([]error, len(u.replicas))
	parallel.For(len(errs), func(i int) {
		for b := next(); b != nil && errs[i] == nil; b = next() {
			errs[i] = u.replicas[i].add(b)
		}
	})
	return cmp.Or(errs...)
}
