package stream

import (
	"cmp"
	"math"
	"unsafe"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/frequency"
	"github.com/circa/circa/internal/hugepage"
	"github.com/circa/circa/internal/parallel"
)

// Group is the answer about the rows that share a group's key.
type Group struct {
	// Key is the group's cell, or several as a row of CSV, which keys.SplitGroup undoes.
	Key   string
	Items int64
	// Distinct is from distinct.
	Distinct bound.Estimate
	// Leaders is from top, and otherwise nil.
	*Leaders
	// Distribution is from quantiles, and otherwise nil.
	*Distribution
}

// Leaders are a group's most frequent keys, and the sum of its weights.
type Leaders struct {
	frequency.Ranking
	Total int64
}

// listGroups answers for each group, in parallel. describe sets all but the key. The groups are in order
// of time if they have one, and then the largest come first, by a size that is not negative.
func listGroups[S groupable[S]](s *Summary, size func(*Group) float64, describe func(S, *Group) error) ([]Group, error) {
	g := find[*grouped[S]](s)
	ids := g.ids()
	list := hugepage.Make[Group](len(ids))
	grain := max(len(ids)/answerTasks, 1)
	errs := make([]error, parallel.Pieces(len(ids), grain))
	parallel.ForWith(len(errs), g.newViewer, func(v *viewer[S], task int) {
		at := task * grain
		errs[task] = v.each(ids[at:min(at+grain, len(ids))], func(name []byte, sketch S) error {
			// A name is never changed, and a shard's names only grow at their end.
			list[at].Key = unsafe.String(unsafe.SliceData(name), len(name))
			at++
			return describe(sketch, &list[at-1])
		})
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	ranks := append(newCalendar(s.origin.By, s.filter).ranks(list), func(i uint32) uint64 { return ^math.Float64bits(size(&list[i])) })
	permute(list, sortedOrder(len(ids), ranks, func(i uint32) []byte { return g.name(ids[i]) }))
	return list, nil
}
