package stream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/circa/circa/format/keys"
	"github.com/circa/circa/frequency"
	"github.com/circa/circa/internal/limit"
	"github.com/circa/circa/internal/sketch"
)

// CommandTop is the command of Top.
const CommandTop Command = "top"

// DefaultTopK is the number of keys that Top lists.
const DefaultTopK = 10

// Top finds the Options.K most frequent keys: in all, or in each group if Options.By is set. Groups
// take no deletions. If it fails with frequency.ErrNegativeCount, which takes Options.NonNegative, the
// result still has its Summary, to be merged with the insertions that it lacks.
func Top(ctx context.Context, inputs []Input, options Options) (Result, error) {
	return run(ctx, CommandTop, inputs, options)
}

func init() {
	kinds[CommandTop] = kind{
		methods: []method{
			{name: MisraGries, eps: frequency.DefaultCountEps, groupEps: DefaultGroupTopEps, weights: positiveWeights, sketch: bare[frequency.MisraGries](sketch.MisraGriesKind)},
			{name: Prefixes, eps: frequency.DefaultCountEps, weights: signedWeights, sketch: bare[frequency.PrefixSketch](sketch.PrefixKind)},
		},
		maxDefaultEps: func(o Options) float64 { return 1 / float64(trackedPerListed*max(o.K, 1)) },
		listsKeys:     true,
		parts:         topParts,
		answer:        answerTop,
	}
}

// topParts keeps a Misra–Gries summary under either method. Beside a PrefixSketch it gives the
// sharper answer for as long as nothing is deleted, and is dropped at the first deletion.
func topParts(b *builder, p Parameters) {
	includeGroups(b, frequency.NewMisraGries, p.frequencyOptions(), func(m *frequency.MisraGries, batch *keys.Batch) error {
		err := m.AddAll(batch.Keys.Data, batch.Keys.Spans, batch.Keys.Fingerprints, batch.Weights)
		if p.Method == Prefixes && errors.Is(err, frequency.ErrDeletion) {
			return errDropPart
		}
		return err
	})
	if p.roundRows() > 0 {
		switch first := b.parts[0].(type) {
		case *sketchPart[*frequency.MisraGries]:
			first.feedRound = offerTopRound
		case *groupedPart[*frequency.MisraGries]:
			first.sketch.feedRound = feedTopRound
		}
	}
	if p.Method == Prefixes {
		b.parts[0].setOptional(1)
		include(b, frequency.NewPrefixSketch, p.frequencyOptions(), feedEach)
	}
}

// roundRows is the number of rows that make a round of top, whose bounds depend on where the rounds end.
// It is 0 for other summaries, and for one so fine that a round would bring it few keys to forget.
func (p Parameters) roundRows() int {
	if p.Method != MisraGries || p.Eps*frequency.RoundKeys < leastKeysPerTracked {
		return 0
	}
	return frequency.RoundKeys
}

// offerTopRound declines a few keys, and an input shorter than one round.
func offerTopRound(m *frequency.MisraGries, round []*keys.Batch) (taken bool, err error) {
	rows := 0
	for _, b := range round {
		rows += b.Keys.Len()
	}
	if rows < keysPerPiece || m.Items()+int64(rows) < frequency.RoundKeys || hasWeights(round) {
		return false, nil
	}
	return true, feedTopRound(m, round)
}

// feedTopRound takes keys without weights.
func feedTopRound(m *frequency.MisraGries, round []*keys.Batch) error {
	pieces := make([]frequency.Keys, 0, len(round)+frequency.RoundKeys/keysPerPiece)
	for _, b := range round {
		for lo := 0; lo < b.Keys.Len(); lo += keysPerPiece {
			hi := min(lo+keysPerPiece, b.Keys.Len())
			pieces = append(pieces, frequency.Keys{Data: b.Keys.Data, Spans: b.Keys.Spans[lo:hi], Fingerprints: b.Keys.Fingerprints[lo:hi]})
		}
	}
	return m.AddRound(pieces)
}

func answerTop(s *Summary, o Options, result *Result) (err error) {
	if s.parameters.Grouped {
		return answerTopByGroup(s, o, result)
	}
	k, frequent := cmp.Or(o.K, DefaultTopK), find[*frequency.MisraGries](s)
	if frequent != nil {
		if err := limit.Block(float64(frequent.TopBytes(k)), "ranking the keys"); err != nil {
			return err
		}
		result.Ranking, result.Total = frequent.Top(k), frequent.Total()
	} else {
		prefixes := find[*frequency.PrefixSketch](s)
		result.Total = prefixes.Total()
		top := prefixes.Top
		if o.NonNegative {
			top, result.Notices = prefixes.TopNonNegative, append(result.Notices, assumesNoNegative)
		}
		if result.Ranking, err = top(k); err != nil {
			return err
		}
	}
	spellKeys(result.Top, s.keyType(o))
	if len(result.Top) < k && result.UnlistedMax > 0 || frequent != nil && isUnsure(result.Ranking, k) {
		notice := fmt.Sprintf("fewer keys stand out than the %d asked for; ", k)
		if frequent == nil {
			notice += fmt.Sprintf("with deletions, a key is missed if negative counts that start alike cancel it, or if it is longer than %d bytes. Otherwise ", frequency.MaxPrefixKey)
		}
		result.Notices = append(result.Notices, notice+"a smaller eps finds rarer ones")
	}
	return nil
}

// isUnsure reports whether a key that is not listed may belong among the first k.
func isUnsure(r frequency.Ranking, k int) bool {
	return r.UnlistedMax > 0 && (len(r.Top) < k || r.Top[k-1].Count.Low < float64(r.UnlistedMax))
}

func spellKeys(top []frequency.KeyCount, keyType keys.Type) {
	for i := 0; i < len(top) && keyType == keys.Int; i++ {
		top[i].Key = keyType.Format([]byte(top[i].Key))
	}
}

func answerTopByGroup(s *Summary, o Options, result *Result) (err error) {
	k := cmp.Or(o.K, DefaultTopK)
	var listed atomic.Int64
	totalOf := func(g *Group) float64 { return float64(g.Total) }
	result.Groups, err = listGroups(s, totalOf, func(m *frequency.MisraGries, g *Group) error {
		// The memory is checked each time that the lists have grown by bytesPerCheck.
		if need := int64(m.TopBytes(k)); listed.Add(need)%bytesPerCheck < need {
			if err := limit.More(float64(need), "ranking the keys"); err != nil {
				return err
			}
		}
		g.Items, g.Leaders = m.Items(), &Leaders{m.Top(k), m.Total()}
		spellKeys(g.Top, s.keyType(o))
		return nil
	})
	var total sketch.Totals
	short := 0
	for _, g := range result.Groups {
		if err := total.Add(g.Total); err != nil {
			return err
		}
		if isUnsure(g.Ranking, k) {
			short++
		}
	}
	if result.Total = total.Net(); short > 0 {
		result.Notices = append(result.Notices, fmt.Sprintf("groups in which fewer keys stand out than the %d asked for: %d; a smaller eps finds rarer ones", k, short))
	}
	return err
}
