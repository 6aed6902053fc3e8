package stream

import (
	"github.com/circa/circa/bound"
	"github.com/circa/circa/format/source"
	"github.com/circa/circa/frequency"
)

// Result is the answer of a command. Each field below Notices says which commands set it.
type Result struct {
	// Summary can be saved, merged, or asked again.
	Summary *Summary
	Tally
	// Filter says which rows the answer is about.
	Filter Filter
	// KeyColumns are the columns, or the positions of the fields, that the keys or values came from.
	// It is empty for whole rows, and for summaries of several that Options.SameKey merged.
	KeyColumns []string
	// Regrouped says that a saved summary among the inputs had more or finer groups than the answer.
	Regrouped bool
	// Partial says that cancellation ended the reading of a pipe. Since that cannot be read again,
	// the answer about the keys so far is given in place of the context's error.
	Partial bool
	// Notices list what was guessed, left out or assumed.
	Notices []string
	// Lines accounts for the text among the inputs. It is zero in a running answer.
	Lines source.Account

	// Distinct is F₀, from distinct without groups and from moments.
	Distinct bound.Estimate
	// Groups are from distinct, top and quantiles by group, and By names their columns. Buckets of time
	// are in time order. Otherwise the first has the most distinct keys, total weight or items.
	Groups []Group
	By     []string
	// Ranking is from top without groups.
	frequency.Ranking
	// Total is the sum of the weights, from top and count.
	Total int64
	// Weighted says that the rows had weights, so that a total is not a number of items.
	Weighted bool
	// Counts, from count, are in the order of the queries.
	Counts []frequency.KeyCount
	// F1 and F2 are from moments.
	F1, F2 bound.Estimate
	// Distribution is from quantiles without groups, and otherwise nil.
	*Distribution
	// Columns are from profile.
	Columns []Column
}

// Answer answers the summary's command. Of the options, it uses only K, Q, Queries and NonNegative, and
// KeyType if the summary does not record one.
func (s *Summary) Answer(options Options) (Result, error) {
	result := Result{Summary: s, Tally: s.tally, Filter: s.filter, By: s.By(), KeyColumns: s.origin.columns(), Weighted: s.origin.Weighted()}
	err := s.parameters.kind().answer(s, options, &result)
	return result, err
}
