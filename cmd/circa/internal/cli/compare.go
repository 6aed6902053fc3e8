package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/circa/circa/cmd/circa/internal/plot"
	"github.com/circa/circa/cmd/circa/internal/report"
	"github.com/circa/circa/frequency"
	"github.com/circa/circa/stream"
)

func compareCommand() *cobra.Command {
	var f streamFlags
	cmd := &cobra.Command{
		Use:   "compare A B",
		Short: "Say how two inputs overlap and differ",
		Long: `Compares the keys of two inputs, each read once, in any order and fixed memory: their overlap,
the size of their join, and how many keys' counts differ. What they share cancels exactly, so a
small difference between large files is measured closely.

` + keysHelp,
		Example: `  circa compare yesterday.txt today.txt
  circa compare export.csv export.parquet
  circa compare orders.csv customers.jsonl -c customer_id
  circa compare flights.csv airports.csv -c dest --columns-b faa
  circa compare january.circa february.log`,
		Args: takes(2, 2),
	}
	f.addKeyFlags(cmd)
	cmd.Flags().StringSliceVar(&f.options.ColumnsB, "columns-b", nil, "the key's `columns` in B, if they are not those of A")
	epsFlag(cmd, &f.options.Eps, "relative error (default 0.01 for the union, 0.02 for the distance squared, 0.025 for changed keys)")
	return answering(cmd, func(r *run) (*report.Answer, error) {
		c, err := stream.Compare(r.ctx, stream.Input{Name: r.args[0]}, stream.Input{Name: r.args[1]}, f.resolved(r))
		if err != nil {
			return nil, asUsage(err)
		}
		r.lines = c.Lines
		return describeComparison(c, filepath.Base(r.args[0]), filepath.Base(r.args[1])), nil
	})
}

func describeComparison(c stream.Comparison, nameA, nameB string) *report.Answer {
	a := &report.Answer{Notices: c.Notices}
	a.Headline = fmt.Sprintf("The number of keys in both %s and %s is %s.", nameA, nameB, countWords(c.Intersection))
	a.Add("union", "keys in either", report.Count(c.Union))
	a.Add("intersection", "keys in both", report.Count(c.Intersection))
	a.Add("only_a", "only in A", report.Count(c.OnlyA))
	a.Add("only_b", "only in B", report.Count(c.OnlyB))
	a.Add("jaccard", "Jaccard similarity", report.Estimate(c.Jaccard))
	differences := []frequency.KeyCount{{Key: "only in A", Count: c.OnlyA}, {Key: "only in B", Count: c.OnlyB}}
	if c.ChangedKeys != nil {
		a.Add("changed_keys", "keys whose count changed", report.Count(*c.ChangedKeys))
		differences = append(differences, frequency.KeyCount{Key: "count changed", Count: *c.ChangedKeys})
	}
	if c.JoinSize != nil {
		a.Add("join_size", "rows in the join", report.Count(*c.JoinSize))
		a.Add("l2_distance", "L2 distance of the counts", report.Estimate(*c.L2Distance))
	}
	addFilter(a, c.Filter)
	a.Add("a", "", tallyFields(c.A))
	a.Add("b", "", tallyFields(c.B))
	a.Figures = func() []plot.Figure {
		overlap := plot.Figure{
			Title: "Overlap", Caption: "Areas are in proportion to the estimated numbers of distinct keys.",
			Chart: plot.Overlap{A: nameA, B: nameB, OnlyA: c.OnlyA.Value, Both: c.Intersection.Value, OnlyB: c.OnlyB.Value},
		}
		return append([]plot.Figure{overlap}, barsFigure("Differences", "keys", differences, keyCountBar)...)
	}
	return a
}
