package cli

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/cmd/circa/internal/report"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/frequency"
	"github.com/circa/circa/internal/escape"
	"github.com/circa/circa/stream"
)

func topCommand() *cobra.Command {
	f := streamFlags{options: stream.Options{K: stream.DefaultTopK}}
	cmd := &cobra.Command{
		Use:   "top [FILE…]",
		Short: "List the most frequent keys, in all or by group",
		Long: `Lists the most frequent keys, in one pass and fixed memory, with bounds on each count and
on every key that is left out. Without deletions the bounds are proved, and the leaders' counts
are usually exact. With deletions the list is of the keys that remain, up to 1,024 bytes long.
With --by, each group has a list of its own, and no weight may be negative.

` + keysHelp,
		Example: `  circa top -k 20 access.log --format combined -c path
  circa top sales.parquet -c product --weight quantity -o best.csv
  circa top requests.csv -c ip --where 'status>=500' --by time:day
  circa top --signed changes.txt
  tail -f access.log | circa top -f 1 --every 10s`,
	}
	positiveFlag(cmd, &f.options.K, "top", "k", "the number of keys to list")
	f.addGroupFlags(cmd)
	f.addKeyFlags(cmd)
	f.addNonNegativeFlag(cmd)
	f.addMethodFlags(cmd, stream.CommandTop, "most error in a count, as a share of the total (default 0.0001; by group 0.001)", "misra-gries; with deletions prefixes")
	f.addOutputFlag(cmd, "the list")
	f.addSaveFlags(cmd, "circa")
	return answering(cmd, f.action(stream.Top))
}

func init() {
	streamKinds[stream.CommandTop] = streamKind{
		describe: describeTop, groups: topGroups, printedBytes: func(r stream.Result) int { return keyCountsBytes(r.Top) },
	}
}

func describeTop(a *report.Answer, result stream.Result) listing {
	a.Headline = fmt.Sprintf("No key has a count above %s.", report.Words(report.Int(result.UnlistedMax)))
	if len(result.Top) > 0 {
		a.Headline = fmt.Sprintf("The list is led by %s, with a count of %s.", escape.Quote(result.Top[0].Key), countWords(result.Top[0].Count))
	}
	list := addKeyCounts(a, "top", "The most frequent keys", result.Top)
	a.Add("unlisted_max", "any other key, at most", report.Int(result.UnlistedMax))
	addTally(a, result.Tally)
	addTotalWeight(a, result)
	return list
}

func addTotalWeight(a *report.Answer, result stream.Result) {
	a.Add("f1", labelIf(result.Total != result.Items, "total weight"), report.Int(result.Total))
}

func topGroups(result stream.Result) groupView {
	return groupView{
		headline: func() string {
			words, g := highestGroup(result.Groups, leadingCount)
			if len(g.Top) == 0 {
				return "No key stands out in any group."
			}
			return fmt.Sprintf("%s has the key with the highest count: %s, with %s.", words, escape.Quote(g.Top[0].Key), countWords(g.Top[0].Count))
		},
		fields: func(g *stream.Group) report.Object {
			top := report.ListOf(g.Top, func(c frequency.KeyCount) report.Value {
				return report.Object{{Key: "key", Value: report.Text(c.Key)}, {Key: "count", Value: report.Count(c.Count)}}
			})
			return report.Object{{Key: "top", Value: top}, {Key: "unlisted_max", Value: report.Int(g.UnlistedMax)}, {Key: "f1", Value: report.Int(g.Total)}}
		},
		header: []string{"key", "count", "any other, at most"},
		shown: func(g *stream.Group) (rows [][]report.Value) {
			rows = [][]report.Value{{report.Text("none stands out"), report.Text(""), report.Int(g.UnlistedMax)}}
			for i, c := range g.Top {
				if i > 0 {
					rows = append(rows, []report.Value{nil, nil, report.Text("")})
				}
				rows[i][0], rows[i][1] = report.Text(c.Key), report.Count(c.Count)
			}
			return rows
		},
		columns: []string{"unlisted_max", "top", "count"},
		listed: func(w *table.Writer, g *stream.Group, start func(), row func(bound.Estimate)) {
			top := g.Top
			if len(top) == 0 {
				// No key is empty, so this row says only that the group is there.
				top = []frequency.KeyCount{{Count: leadingCount(g)}}
			}
			for _, c := range top {
				start()
				w.Int(g.UnlistedMax)
				w.Text(c.Key)
				row(c.Count)
			}
		},
		title: "The most frequent keys", axis: "count", counts: true,
		measures: func() []groupMeasure {
			if leaders := leadersOverTime(result); leaders != nil {
				return leaders
			}
			return []groupMeasure{{"The count of the most frequent key", leadingCount}}
		},
		weight: func(g *stream.Group) int64 { return g.Total },
		totals: func(a *report.Answer) { addTotalWeight(a, result) },
	}
}

// leadingCount bounds the highest count in a group, whichever key has it.
func leadingCount(g *stream.Group) bound.Estimate {
	low, high := 0.0, float64(g.UnlistedMax)
	for _, c := range g.Top {
		low, high = max(low, c.Count.Low), max(high, c.Count.High)
	}
	return bound.Derive(low, low, high)
}

// leadersOverTime follows the keys that are listed with the most in all, if the groups are periods alone.
// In a period that does not list one, it has a bound and no value.
func leadersOverTime(result stream.Result) (measures []groupMeasure) {
	if !result.Period().Alone {
		return nil
	}
	listed := map[string]float64{}
	for _, g := range result.Groups {
		for _, c := range g.Top {
			listed[c.Key] += c.Count.Low
		}
	}
	const mostFollowed = 5
	leaders := slices.SortedFunc(maps.Keys(listed), func(a, b string) int { return cmp.Or(cmp.Compare(listed[b], listed[a]), cmp.Compare(a, b)) })
	for _, key := range leaders[:min(len(leaders), mostFollowed)] {
		measures = append(measures, groupMeasure{key, func(g *stream.Group) bound.Estimate {
			if i := slices.IndexFunc(g.Top, func(c frequency.KeyCount) bool { return c.Key == key }); i >= 0 {
				return g.Top[i].Count
			}
			if g.UnlistedMax == 0 {
				return bound.Exactly(0)
			}
			return bound.Estimate{Value: math.NaN(), High: float64(g.UnlistedMax), Confidence: 1, Basis: bound.Proof}
		}})
	}
	return measures
}
