package stream

import (
	"cmp"
	"context"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/distinct"
	"github.com/circa/circa/format/keys"
	"github.com/circa/circa/frequency"
	"github.com/circa/circa/internal/limit"
	"github.com/circa/circa/internal/parallel"
)

// CommandProfile is the command of Profile.
const CommandProfile Command = "profile"

// DefaultProfileK is the number of values that Profile lists for each column.
const DefaultProfileK = 3

// Profile gives the empty cells, distinct values and commonest values of each column of a table, and
// the least, median and greatest of each column of numbers.
func Profile(ctx context.Context, inputs []Input, options Options) (Result, error) {
	return run(ctx, CommandProfile, inputs, options)
}

// Column describes one column of a table.
type Column struct {
	Name string
	// Empty counts the rows in which it is empty, null or absent. Among numbers, times and codes that start with
	// a digit, so are words such as NA, which are then in no other field.
	Empty    int64
	Distinct bound.Estimate
	frequency.Ranking
	Spread
}

func init() {
	kinds[CommandProfile] = kind{
		methods:    []method{{name: Theta, eps: DefaultGroupEps}},
		eachColumn: true,
		parts:      profileParts,
		answer:     answerProfile,
	}
}

// profileParts makes two sketches for each column: one counts its values, and one describes them.
func profileParts(b *builder, p Parameters) {
	include(b, newGroups(distinct.NewTheta), p.distinctOptions(), feedColumns(func(t *distinct.Theta, column *keys.Column) error {
		t.AddFingerprints(column.Keys.Fingerprints)
		return nil
	}))
	options := p.frequencyOptions()
	options.Eps = profileTopEps
	include(b, newGroups(newColumnValues), options, feedColumns((*columnValues).add))
	b.parts[1] = columnValuesPart{b.parts[1]}
}

func feedColumns[S groupable[S]](add func(S, *keys.Column) error) func(*groups[S], *keys.Batch) error {
	return func(g *groups[S], b *keys.Batch) (err error) {
		sketches, errs := make([]S, len(b.Columns)), make([]error, len(b.Columns))
		for i, column := range b.Columns {
			if sketches[i], err = g.get([]byte(column.Name)); err != nil {
				return err
			}
		}
		if len(g.members) > keys.MaxColumns {
			return keys.ErrTooManyColumns
		}
		if err := limit.More(0, growing); err != nil {
			return err
		}
		parallel.For(len(sketches), func(i int) { errs[i] = add(sketches[i], &b.Columns[i]) })
		return cmp.Or(errs...)
	}
}

func answerProfile(s *Summary, o Options, result *Result) error {
	k := cmp.Or(o.K, DefaultProfileK)
	thetas, described := find[*groups[*distinct.Theta]](s), find[*groups[*columnValues]](s).byName()
	need := 0
	for _, values := range described {
		need += values.frequent.TopBytes(k)
	}
	if err := limit.Block(float64(need), "ranking the values"); err != nil {
		return err
	}
	columns, errs := make([]Column, len(thetas.members)), make([]error, len(thetas.members))
	parallel.For(len(columns), func(i int) {
		m := thetas.members[i]
		filled, _ := m.sketch.Items()
		columns[i] = Column{Name: m.name, Empty: s.tally.Items - filled, Distinct: m.sketch.Estimate()}
		if values, ok := described[m.name]; ok {
			errs[i] = values.describe(&columns[i], k)
		}
	})
	result.Columns = columns
	return cmp.Or(errs...)
}
