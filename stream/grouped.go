package stream

// Any sketch can be kept by group. The groups are divided among shards by a hash of their names, so
// that threads can update them side by side. The rows come in rounds of several batches.
//
//  1. In parallel over the batches, sort the rows by shard, and into runs of one group.
//  2. In parallel over the shards, find each run's group. A small group only writes the rows down, in
//     grouplog.go's flat form. A larger one has a sketch, which gets all its rows of the round at once.
//
// A sketch sees its rows in the input's order, or gives the same bytes in any, so no result depends on the shards.
// One group may have a whole round, as a day of a log does, and threads then share its rows: through clones of its
// sketch if those merge to the same bytes, or else in the sketch itself, whose rounds must then depend on the input alone.

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"sync"

	"github.com/circa/circa/format/keys"
	"github.com/circa/circa/internal/limit"
	"github.com/circa/circa/internal/parallel"
)

// grouped is a sketch for each group.
type grouped[S groupable[S]] struct {
	// prototype is an empty sketch, which each group's is cloned from.
	prototype S
	// feed gives a sketch some of its group's rows.
	feed func(S, *keys.Batch) error
	// feedRound, if not nil, takes the place of feed for a group that has much of a round without weights.
	feedRound func(S, []*keys.Batch) error
	// anyOrder says that merging gives the same bytes as one pass.
	anyOrder bool
	shards   [shardCount]shard[S]
	// layouts has one for each batch of a round.
	layouts []runLayout
	// checkedAt is the number of groups at which their memory was last checked.
	checkedAt int
}

// shard is some of the groups. Until one of them grows, nothing in it is for the collector to follow.
type shard[S any] struct {
	groupIndex
	// log has the rows of the small groups, and sketches the other groups' sketches.
	log      [][]byte
	sketches []S
}

// includeGroups is include for a sketch that is kept by group if the parameters say so. feed then gets
// batches of one group's rows. They have the keys' text only if the kind listsKeys. What a reader says of a whole
// batch, such as Times, is for another part to keep.
func includeGroups[O any, S groupable[S]](b *builder, create func(O) (S, error), options O, feed func(S, *keys.Batch) error) {
	if !b.grouped {
		include(b, create, options, feed)
		return
	}
	prototype, err := create(options)
	b.parts = append(b.parts, &groupedPart[S]{sketchPart[*grouped[S]]{sketch: &grouped[S]{prototype: prototype, feed: feed, anyOrder: b.anyOrder}}})
	b.err = cmp.Or(b.err, err)
}

// groupedPart is the part that holds the groups.
type groupedPart[S groupable[S]] struct{ sketchPart[*grouped[S]] }

func (p *groupedPart[S]) add(round ...*keys.Batch) error { return p.sketch.add(round) }

// len returns the number of groups.
func (g *grouped[S]) len() (count int) {
	for i := range g.shards {
		count += len(g.shards[i].groups)
	}
	return count
}

// add reorders the rows of the batches, which must be our own.
func (g *grouped[S]) add(round []*keys.Batch) error {
	for len(g.layouts) < len(round) {
		g.layouts = append(g.layouts, runLayout{})
	}
	parallel.For(len(round), func(i int) { g.layouts[i].sort(round[i]) })
	var errs [shardCount]error
	parallel.For(shardCount, func(i int) {
		w := workspaces.Get().(*workspace)
		defer workspaces.Put(w)
		errs[i] = g.addToShard(i, round, w)
	})
	return cmp.Or(cmp.Or(errs[:]...), g.addEmpty(round), g.checkGrowth())
}

// addEmpty makes the groups of the rows that have no value.
func (g *grouped[S]) addEmpty(round []*keys.Batch) error {
	for _, b := range round {
		for row := range b.EmptyGroups.Len() {
			if _, _, err := g.find(b.EmptyGroups.At(row)); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkGrowth refuses more groups than the limit, or than the memory can hold until they are answered.
func (g *grouped[S]) checkGrowth() error {
	count := g.len()
	if count > maxGroups {
		return fmt.Errorf("there are more groups than the limit of %d", maxGroups)
	}
	if count > g.checkedAt {
		g.checkedAt = count
		if err := limit.Memory(groupBytes*float64(count), fmt.Sprintf("counting more than %d groups", count-1)); err != nil {
			return err
		}
	}
	return limit.More(0, growing)
}

// workspace is the memory that one thread works in.
type workspace struct {
	// rows are those that a sketch is about to get, or else view shows them.
	rows, view keys.Batch
	// waiting lists a shard's runs for sketches, and sorted is the same in order of sketch.
	waiting, sorted []rowRun
	order, records  []uint32
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func (g *grouped[S]) addToShard(index int, round []*keys.Batch, w *workspace) error {
	s := &g.shards[index]
	w.waiting = w.waiting[:0]
	runs := 0
	for i := range round {
		runs += int(g.layouts[i].shards[index+1] - g.layouts[i].shards[index])
	}
	warm := s.warmAll(runs)
	for i, b := range round {
		layout := &g.layouts[i]
		first, end := int(layout.shards[index]), int(layout.shards[index+1])
		if !warm {
			s.warm(b.Groups.Fingerprints[first:end])
		}
		for run := first; run < end; run++ {
			member, err := s.find(b.Groups.At(run), b.Groups.Fingerprints[run])
			if err != nil {
				return err
			}
			from, to := layout.runs[run], layout.runs[run+1]
			if !member.grown {
				for from < to && s.logRow(member, b, int(from)) {
					from++
				}
				if from == to {
					continue
				}
				if err := g.grow(s, member, w); err != nil {
					return err
				}
			}
			w.waiting = append(w.waiting, rowRun{member.at, uint32(i), from, to})
		}
	}
	return g.feedWaiting(s, round, w)
}

// feedWaiting gives each sketch its runs.
func (g *grouped[S]) feedWaiting(s *shard[S], round []*keys.Batch, w *workspace) error {
	for runs := w.sortWaiting(len(s.sketches)); len(runs) > 0; {
		count, rows := 0, 0
		for ; count < len(runs) && runs[count].sketch == runs[0].sketch; count++ {
			rows += runs[count].len()
		}
		feed := g.feedRuns
		if g.anyOrder && rows >= 2*rowsPerClone {
			feed = g.feedClones
		} else if g.feedRound != nil && rows >= leastSharedRows && !hasWeights(round) {
			feed = g.feedTogether
		}
		if err := feed(s.sketches[runs[0].sketch], round, runs[:count], w); err != nil {
			return err
		}
		runs = runs[count:]
	}
	return nil
}

// feedRuns gives a sketch a long run where it lies, and short ones together.
func (g *grouped[S]) feedRuns(sketch S, round []*keys.Batch, runs []rowRun, w *workspace) (err error) {
	for count := 0; len(runs) > 0 && err == nil; runs = runs[count:] {
		if count = 1; runs[0].len() >= longRun {
			viewRows(&w.view, round, runs[0])
			err = g.feed(sketch, &w.view)
			continue
		}
		for count < len(runs) && runs[count].len() < longRun {
			count++
		}
		gatherRows(&w.rows, round, runs[:count])
		err = g.feed(sketch, &w.rows)
	}
	return err
}

// feedTogether gives a sketch all its runs at once, in any order.
func (g *grouped[S]) feedTogether(sketch S, round []*keys.Batch, runs []rowRun, w *workspace) error {
	all := []*keys.Batch{&w.rows}
	gatherRows(&w.rows, round, slices.DeleteFunc(slices.Clone(runs), func(r rowRun) bool { return r.len() >= longRun }))
	for _, r := range runs {
		if r.len() >= longRun {
			all = append(all, new(keys.Batch))
			viewRows(all[len(all)-1], round, r)
		}
	}
	return g.feedRound(sketch, all)
}

// feedClones shares a group's rows among threads, each with a sketch of its own.
func (g *grouped[S]) feedClones(sketch S, round []*keys.Batch, runs []rowRun, _ *workspace) error {
	starts, rows := []int{0}, 0
	for i, r := range runs[:len(runs)-1] {
		if rows += r.len(); rows >= rowsPerClone {
			starts, rows = append(starts, i+1), 0
		}
	}
	clones, errs := make([]S, len(starts)), make([]error, len(starts))
	starts = append(starts, len(runs))
	parallel.For(len(clones), func(i int) {
		w := workspaces.Get().(*workspace)
		defer workspaces.Put(w)
		if clones[i] = sketch; i > 0 {
			clones[i] = g.prototype.CloneEmpty()
		}
		errs[i] = g.feedRuns(clones[i], round, runs[starts[i]:starts[i+1]], w)
	})
	return cmp.Or(cmp.Or(errs...), mergeInPairs(clones, S.Merge))
}

// sortWaiting is a stable radix sort by sketch, whose cost does not grow with the sketches that get no rows.
func (w *workspace) sortWaiting(sketches int) []rowRun {
	const digitBits = 8
	for shift := 0; shift < bits.Len(uint(max(sketches, 1)-1)); shift += digitBits {
		var next [1<<digitBits + 1]uint32
		for _, r := range w.waiting {
			next[int(uint8(r.sketch>>shift))+1]++
		}
		for digit := range 1 << digitBits {
			next[digit+1] += next[digit]
		}
		w.sorted = resize(w.sorted, len(w.waiting))
		for _, r := range w.waiting {
			w.sorted[next[uint8(r.sketch>>shift)]] = r
			next[uint8(r.sketch>>shift)]++
		}
		w.waiting, w.sorted = w.sorted, w.waiting
	}
	return w.waiting
}

// grow gives a small group a sketch of its own.
func (g *grouped[S]) grow(s *shard[S], member *group, w *workspace) error {
	sketch := g.prototype.CloneEmpty()
	if err := g.replay(sketch, s, member, w); err != nil {
		return err
	}
	member.grown, member.at, s.sketches = true, uint32(len(s.sketches)), append(s.sketches, sketch)
	return nil
}

// viewer shows any group as a sketch. That of a small group is valid until the next is asked for.
type viewer[S groupable[S]] struct {
	*grouped[S]
	workspace
	spare S
}

func (g *grouped[S]) newViewer() *viewer[S] {
	return &viewer[S]{grouped: g, spare: g.prototype.CloneEmpty()}
}

// resetter is a sketch that can be emptied, which spares an allocation for each small group.
type resetter interface{ Reset() }

func (v *viewer[S]) sketch(id groupID) (S, error) {
	s := &v.shards[id.shard()]
	member := &s.groups[id.index()]
	if member.grown {
		return s.sketches[member.at], nil
	}
	if spare, ok := savable(v.spare).(resetter); ok {
		spare.Reset()
	} else {
		v.spare = v.prototype.CloneEmpty()
	}
	return v.spare, v.replay(v.spare, s, member, &v.workspace)
}

// groupID is a group's index in its shard, times the number of shards, plus the shard.
type groupID uint32

func (id groupID) shard() int { return int(id % shardCount) }
func (id groupID) index() int { return int(id / shardCount) }

func (g *grouped[S]) name(id groupID) []byte { return g.shards[id.shard()].name(id.index()) }

// ids lists the groups, shard after shard.
func (g *grouped[S]) ids() []groupID {
	ids := make([]groupID, 0, g.len())
	for i := range g.shards {
		for index := range g.shards[i].groups {
			ids = append(ids, groupID(index*shardCount+i))
		}
	}
	return ids
}
