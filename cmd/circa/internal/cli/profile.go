package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/cmd/circa/internal/plot"
	"github.com/circa/circa/cmd/circa/internal/report"
	"github.com/circa/circa/frequency"
	"github.com/circa/circa/internal/escape"
	"github.com/circa/circa/stream"
)

func profileCommand() *cobra.Command {
	f := streamFlags{options: stream.Options{K: stream.DefaultProfileK}}
	cmd := &cobra.Command{
		Use:   "profile [TABLE…]",
		Short: "Describe each column: empty cells, distinct and commonest values, range and median",
		Long: `Describes each column of a table in one pass: its empty cells, its number of distinct values,
and its commonest values. A column of numbers also has its least, median and greatest.
Among numbers or times, words such as NA count as empty.
The columns of JSON Lines are its dotted paths. A file ending in .circa is a saved profile,
and stands for the data that it was made from.

` + rowsHelp,
		Example: `  circa profile events.parquet
  circa profile access.log --format combined -k 5
  circa profile events.jsonl -c user.country,status --save events.circa`,
	}
	cmd.Flags().StringSliceVarP(&f.options.Columns, "columns", "c", nil, "the `columns` to describe"+columnsHelp)
	positiveFlag(cmd, &f.options.K, "top", "k", "the number of values to list for each column")
	f.addFormatFlags(cmd)
	cmd.Flag("decimal").Hidden = false
	epsFlag(cmd, &f.options.Eps, "relative error of the distinct counts (default 0.025)")
	f.addOutputFlag(cmd, "a row for each column")
	f.addSaveFlags(cmd, "circa")
	return answering(cmd, f.action(stream.Profile))
}

func init() {
	streamKinds[stream.CommandProfile] = streamKind{describe: describeProfile, printedBytes: profileBytes}
}

func describeProfile(a *report.Answer, result stream.Result) listing {
	a.Headline = fmt.Sprintf("The table has %s rows and %d columns.", report.Words(report.Int(result.Items)), len(result.Columns))
	numeric := slices.ContainsFunc(result.Columns, func(c stream.Column) bool { return c.Numeric })
	columns := report.Table{Columns: []report.Column{
		{Key: "name", Label: "column"}, {Key: "empty", Label: "empty"}, {Key: "distinct", Label: "distinct"},
		{Key: "min", Label: labelIf(numeric, "least")}, {Key: "median", Label: labelIf(numeric, "median")}, {Key: "max", Label: labelIf(numeric, "greatest")},
		{Key: "top", Label: "commonest"}, {Key: "unlisted_max"},
	}}
	for _, c := range result.Columns {
		top := report.ListOf(c.Top, func(c frequency.KeyCount) report.Value {
			return report.Object{{Key: "key", Value: report.Text(c.Key)}, {Key: "count", Value: report.Count(c.Count)}}
		})
		name := report.ShownAs(report.Text(c.Name), report.Text(cmp.Or(c.Name, "(unnamed)")))
		least, median, greatest := report.Null(""), report.Null(""), report.Null("")
		if c.Numeric {
			least, median, greatest = columnExtreme(c.Min), report.Observed(c.Median), columnExtreme(c.Max)
		}
		columns.AddRow(name, report.Int(c.Empty), report.Count(c.Distinct), least, median, greatest, report.ShownAs(top, commonest(c.Top)), report.Int(c.UnlistedMax))
	}
	a.AddTable("columns", columns)
	a.Add("rows", "rows", report.Int(result.Items))
	a.Add("bad", labelIf(result.Bad > 0, "bad"), report.Int(result.Bad))
	a.Figures = func() []plot.Figure {
		const mostColumns = 8
		figures := barsFigure("Distinct values in each column", "distinct values", result.Columns, func(c stream.Column) (string, bound.Estimate) {
			return c.Name, c.Distinct
		})
		for _, c := range result.Columns[:min(len(result.Columns), mostColumns)] {
			figures = append(figures, barsFigure("The commonest values of "+c.Name, "rows", c.Top, keyCountBar)...)
		}
		return figures
	}
	names := slices.Concat([]string{"name", "empty", "distinct"}, intervalColumns, []string{"min", "median", "median_low", "median_high", "max"})
	return listing{names, len(result.Columns), func(w listWriter, lo, hi int) (err error) {
		for i := lo; i < hi && err == nil; i++ {
			err = writeColumn(w, result.Columns[i])
		}
		return err
	}}
}

// columnExtreme is a number for programs, as in the answer of quantiles.
func columnExtreme(e bound.Estimate) report.Value {
	if e.Basis != bound.Exact {
		return report.ShownAs(report.Number(e.Value), report.Text("about "+report.Words(report.InFull(e.Value))))
	}
	return report.InFull(e.Value)
}

func writeColumn(w listWriter, c stream.Column) error {
	w.Text(c.Name)
	w.Int(c.Empty)
	w.last = func() {
		for _, x := range [...]float64{c.Min.Value, c.Median.Value, c.Median.Low, c.Median.High, c.Max.Value} {
			if !c.Numeric {
				x = math.NaN() // an empty cell
			}
			w.Float(x, 64)
		}
	}
	return w.endWithEstimate(c.Distinct)
}

// commonest fits a column's top values on a line. It leaves out those that may occur only once.
func commonest(top []frequency.KeyCount) report.Value {
	var words report.List
	for _, c := range top {
		count := report.Words(report.Int(int64(c.Count.Low)))
		if c.Count.Width() > 0 {
			count += " to " + report.Words(report.Int(int64(c.Count.High)))
		}
		if c.Count.Low > 1 && c.Count.Low >= c.Count.Width() {
			words = append(words, report.Text(fmt.Sprintf("%s ×%s", escape.Quote(c.Key), count)))
		}
	}
	if words == nil {
		return report.Text("none stands out")
	}
	return words
}

func profileBytes(result stream.Result) (size int) {
	for _, column := range result.Columns {
		size += keyCountsBytes(column.Top)
	}
	return size
}
