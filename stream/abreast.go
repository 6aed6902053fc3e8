package stream

// A compressed file can only be unpacked from its start, by one thread. Several are therefore read
// side by side, each by a reader of its own. Where the order of the rows matters, a file's batches are
// held back until the files before it are done.

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/circa/circa/format"
	"github.com/circa/circa/format/keys"
	"github.com/circa/circa/format/source"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/internal/limit"
	"github.com/circa/circa/internal/parallel"
)

// readsAbreast reports whether the inputs gain from being read side by side, and can be.
func (r *reading) readsAbreast(inputs []Input) bool {
	o, p := r.options, r.summary.parameters
	if parallel.Workers() == 1 || o.Running != nil || o.Trace != nil || p.kind().eachColumn || p.method().oneByOne {
		return false
	}
	compressed := 0
	plainLines := o.Table.Format == "" && o.LogFormat == "" && len(o.By)+len(o.Where) == 0 && o.Weight == ""
	for _, in := range inputs {
		if info, err := os.Stat(in.Name); err != nil || !info.Mode().IsRegular() || in.Reader != nil {
			return false
		}
		// The first table sets the order of a whole row's columns, which the others must wait for.
		if f := format.ByPath(in.Name); !o.namesKey() && (!plainLines || f != nil && f != format.Text) {
			return false
		}
		last := strings.ToLower(strings.TrimPrefix(filepath.Ext(in.Name), "."))
		if slices.ContainsFunc(format.Codecs, func(codec *format.Format) bool { return slices.Contains(codec.Extensions, last) }) {
			compressed++
		}
	}
	return compressed > 1
}

// lane is one of the files that are read side by side.
type lane struct {
	ctx    context.Context
	cancel context.CancelFunc
	// notices and lines are its reader's, which is not kept.
	notices []string
	lines   source.Account
	// turn is closed once the files before this one are done.
	turn chan struct{}
	// held has the batches that wait for that, and size their bytes.
	held []*keys.Batch
	size int
	// times is Batch.Times of its values, if it has any.
	times, hasValues bool
	outcome          func() error
}

// scanAbreast gives the same summary, notices and failure as reading the inputs in turn.
func (r *reading) scanAbreast(ctx context.Context, inputs []Input) error {
	// Each file leaves its buffers behind, and beside a small summary the collector would run after every few.
	const garbagePerFile, mostGarbage = 128 << 10, 32 << 20
	defer runtime.KeepAlive(limit.Ballast(min(len(inputs)*garbagePerFile, mostGarbage)))
	lanes := make([]lane, len(inputs)+1)
	for i := range lanes {
		lanes[i].ctx, lanes[i].cancel = context.WithCancel(ctx)
		defer lanes[i].cancel()
		lanes[i].turn = make(chan struct{})
	}
	// Each lane hands the latest header to the next, and the last to the reader of any further input.
	latest := make(chan *table.Heading, 1)
	latest <- r.reader.Heading()
	close(lanes[0].turn)
	var running sync.WaitGroup
	free := make(chan struct{}, min(parallel.Workers(), mostAbreast))
	for i := range inputs {
		free <- struct{}{}
		before, after := latest, make(chan *table.Heading, 1)
		latest = after
		running.Go(func() {
			defer func() { <-free }()
			defer close(lanes[i+1].turn)
			defer close(after)
			lanes[i].outcome = capture(func() error {
				failed := true
				defer func() {
					for later := i + 1; failed && later < len(lanes); later++ {
						lanes[later].cancel()
					}
				}()
				err := r.scanLane(&lanes[i], inputs[i], before, after)
				failed = err != nil
				return err
			})
		})
	}
	running.Wait()
	r.reader.Follow(latest, nil)
	flushed := r.flush()
	first := slices.IndexFunc(lanes, func(l lane) bool { return l.hasValues })
	for i, l := range lanes[:len(inputs)] {
		if err := l.outcome(); err != nil {
			return r.explain(err)
		}
		if l.hasValues && l.times != lanes[first].times {
			return fmt.Errorf("of %s and %s, one has times and the other numbers", inputs[first].Name, inputs[i].Name)
		}
		r.notices = append(r.notices, l.notices...)
		r.reader.Lines.Add(l.lines)
	}
	return flushed
}

func (r *reading) scanLane(l *lane, in Input, before <-chan *table.Heading, after chan<- *table.Heading) error {
	reader, err := keys.NewReader(r.readerOptions)
	if err != nil {
		return err
	}
	reader.Follow(before, after)
	src, err := in.open(l.ctx)
	if err != nil {
		return err
	}
	defer src.Close()
	inOrder := r.summary.parameters.kind().orderMatters()
	// release waits for the lane's turn, and then adds what was held.
	release := func() (err error) {
		if inOrder {
			select {
			case <-l.turn:
			case <-l.ctx.Done():
			}
		}
		err = l.ctx.Err()
		for i := 0; i < len(l.held) && err == nil; i++ {
			err = r.take(src, l.held[i])
		}
		l.held, inOrder = nil, false
		return err
	}
	err = reader.Scan(src, func(b *keys.Batch) error {
		if len(b.Values) > 0 {
			l.times, l.hasValues = b.Times, true
		}
		if inOrder && l.size < mostHeldBytes && !isClosed(l.turn) {
			held := new(keys.Batch)
			b.MoveTo(held, true)
			l.held, l.size = append(l.held, held), l.size+max(batchBytes(held), leastBatchBytes)
			return nil
		}
		if inOrder {
			if err := release(); err != nil {
				return err
			}
		}
		return r.take(src, b)
	})
	if err != nil {
		return err
	}
	l.notices, l.lines = reader.Notices, reader.Lines
	return release()
}

func isClosed(c chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
