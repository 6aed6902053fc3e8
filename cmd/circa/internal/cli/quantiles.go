package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/cmd/circa/internal/plot"
	"github.com/circa/circa/cmd/circa/internal/report"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/format/times"
	"github.com/circa/circa/internal/escape"
	"github.com/circa/circa/stream"
)

func quantilesCommand() *cobra.Command {
	var f streamFlags
	cmd := &cobra.Command{
		Use:   "quantiles [FILE…]",
		Short: "Find the median and percentiles of numbers or times, in all or by group",
		Long: `Finds quantiles of a column of numbers or times, in one pass and fixed memory. The
q-quantile of n values is the ⌈q·n⌉-th smallest. It is exact up to 4,096 different values,
or 1,024 in a group. Beyond, it has a proved interval that is under 1% wide.

A value is a line, unless -c picks a column or -f a whitespace field. Empty cells, NA and
NaN are counted and left out; other text is a bad row. A FILE ending in .circa is a saved
summary, and can be asked for any quantiles. A folder stands for all the files under it.

` + rowsHelp,
		Example: `  circa quantiles requests.csv -c latency -q 0.5,0.95,0.99
  circa quantiles requests.csv -c latency -q 0.99 --by path -o p99.csv
  circa quantiles today.jsonl -c took --by time:day --append latency.circa
  circa quantiles latency.circa -q 0.999 --by time:week --report weeks.html
  circa quantiles histogram.csv -c size --weight count`,
	}
	flags := cmd.Flags()
	flags.StringSliceVarP(&f.options.Columns, "columns", "c", nil, "the `column` of numbers or times, by name, position from 1, or dotted path in JSON")
	flags.IntSliceVarP(&f.options.Fields, "fields", "f", nil, "the whitespace `field` of numbers or times, by position from 1; 1+2 joins a date and a time")
	fields := cmd.Flag("fields")
	fields.Value, fields.DefValue = joinedFields{fields.Value}, ""
	flags.StringVar(&f.options.Weight, "weight", "", "the `column` or field that says how many times each row counts, a whole number from 0")
	f.addQuantilesFlag(cmd)
	f.addGroupFlags(cmd)
	f.addFormatFlags(cmd)
	epsFlag(cmd, &f.options.Eps, "greatest width of an interval, as a share of its value; a smaller one is exact for more values (default 0.01)")
	f.addOutputFlag(cmd, "a row for each quantile")
	f.addSaveFlags(cmd, "circa")
	return answering(cmd, f.action(stream.Quantiles))
}

// joinedFields takes 1+2, which is how --by joins the parts of a time, for 1,2.
type joinedFields struct{ pflag.Value }

func (j joinedFields) Set(text string) error { return j.Value.Set(strings.ReplaceAll(text, "+", ",")) }

func (f *streamFlags) addQuantilesFlag(cmd *cobra.Command) {
	cmd.Flags().Float64SliceVarP(&f.options.Q, "quantiles", "q", nil, "the quantiles to find, as `shares` from 0 to 1 (default 0.5,0.9,0.95,0.99)")
	cmd.Flag("quantiles").DefValue = ""
}

func init() {
	streamKinds[stream.CommandQuantiles] = streamKind{describe: describeQuantiles, groups: quantilesGroups}
}

// valueStyle shows the values of an answer. Times are RFC 3339 for people; programs get that too, beside seconds since 1970.
type valueStyle struct {
	// zone is nil for numbers.
	zone *time.Location
	// column is where the values came from, or empty if they were whole lines.
	column string
}

// of names the column after a noun.
func (s valueStyle) of() string { return labelIf(s.column != "", " of "+escape.Quote(s.column)) }

func (s valueStyle) addColumn(a *report.Answer) {
	if s.column == "" {
		a.Add("column", "", noValue)
	} else {
		a.Add("column", "column", report.Text(s.column))
	}
}

func styleOf(result stream.Result) valueStyle {
	d := result.Distribution
	if len(result.Groups) > 0 {
		d = result.Groups[0].Distribution
	}
	style := valueStyle{column: strings.Join(result.KeyColumns, ",")}
	if d != nil && d.Times {
		zone, _ := times.Zone(result.Filter.Tz)
		style.zone = cmp.Or(zone, time.UTC)
	}
	return style
}

// number returns a value in the unit that programs get.
func (s valueStyle) number(x float64) float64 {
	if s.zone != nil {
		return x / 1e6
	}
	return x
}

func (s valueStyle) numbers(e bound.Estimate) bound.Estimate {
	e.Value, e.Low, e.High = s.number(e.Value), s.number(e.Low), s.number(e.High)
	return e
}

var noValue = report.Null("none")

func (s valueStyle) estimate(d *stream.Distribution, e bound.Estimate) report.Value {
	switch {
	case d.Weight == 0:
		return noValue
	case s.zone != nil:
		return report.ObservedTime(e, s.zone)
	}
	return report.Observed(e)
}

func (s valueStyle) extreme(d *stream.Distribution, x float64) report.Value {
	switch {
	case d.Weight == 0:
		return noValue
	case s.zone != nil:
		return report.Text(report.Instant(x, s.zone))
	}
	return report.InFull(x)
}

// fields are a distribution's in JSON.
func (s valueStyle) fields(d *stream.Distribution) report.Object {
	quantiles := report.ListOf(d.Quantiles, func(q stream.Quantile) report.Value {
		entry := report.Object{{Key: "q", Value: report.Number(q.Q)}, {Key: "value", Value: report.Estimate(s.numbers(q.Value))}}
		if s.zone != nil {
			entry = append(entry, report.Field{Key: "time", Value: s.estimate(d, q.Value)})
		}
		return entry
	})
	fields := report.Object{{Key: "quantiles", Value: quantiles}, {Key: "min", Value: report.Number(s.number(d.Min))}, {Key: "max", Value: report.Number(s.number(d.Max))}}
	if s.zone != nil {
		fields = append(fields, report.Field{Key: "min_time", Value: s.extreme(d, d.Min)}, report.Field{Key: "max_time", Value: s.extreme(d, d.Max)})
	}
	return fields
}

// columns are those of --output that come before a quantile's interval.
func (s valueStyle) columns() []string {
	if s.zone != nil {
		return []string{"q", "time", "value"}
	}
	return []string{"q", "value"}
}

// write writes the cells before a quantile's estimate, and returns that.
func (s valueStyle) write(w *table.Writer, q stream.Quantile) bound.Estimate {
	if w.Float(q.Q, 64); s.zone != nil && math.IsNaN(q.Value.Value) {
		w.Text("")
	} else if s.zone != nil {
		w.Text(report.Instant(q.Value.Value, s.zone))
	}
	return s.numbers(q.Value)
}

func quantileName(q float64) string {
	if q == 0.5 {
		return "median"
	}
	return strconv.FormatFloat(q, 'f', -1, 64) + " quantile"
}

// extremeLabels do not let a rounded value pass for the one in the data.
func extremeLabels(rounded bool) (least, greatest string) {
	if rounded {
		return "least, rounded", "greatest, rounded"
	}
	return "least", "greatest"
}

func describeQuantiles(a *report.Answer, result stream.Result) listing {
	d, style := result.Distribution, styleOf(result)
	for _, field := range style.fields(d) {
		a.Add(field.Key, "", field.Value)
	}
	if first, last := d.Quantiles[0], d.Quantiles[len(d.Quantiles)-1]; d.Weight == 0 {
		a.Headline = "There are no values."
		a.Say("%s", a.Headline)
	} else {
		a.Headline = fmt.Sprintf("The %s%s is %s", quantileName(first.Q), style.of(), report.Words(style.estimate(d, first.Value)))
		if last.Q != first.Q && !d.Times {
			a.Headline += fmt.Sprintf(", and the %s is %s", quantileName(last.Q), report.Words(style.estimate(d, last.Value)))
		}
		a.Headline += "."
		t := report.Table{Columns: []report.Column{{Label: "q"}, {Label: "quantile"}}}
		for _, q := range d.Quantiles {
			t.AddRow(report.Text(report.Words(report.InFull(q.Q))), style.estimate(d, q.Value))
		}
		a.AddTable("", t)
		least, greatest := extremeLabels(d.Rounded)
		a.Add("", least, style.extreme(d, d.Min))
		a.Add("", greatest, style.extreme(d, d.Max))
		a.Figures = func() []plot.Figure { return distributionFigures(d, style) }
	}
	addTally(a, result.Tally)
	addTotalWeight(a, result)
	addValueKind(a, *d)
	style.addColumn(a)
	if d.Weight == 0 {
		return listOf(nil, style.columns(), style.write)
	}
	return listOf(d.Quantiles, style.columns(), style.write)
}

func addValueKind(a *report.Answer, d stream.Distribution) {
	a.Add("times", "", report.Bool(d.Times))
	a.Add("rounded", "", report.Bool(d.Rounded))
}

func quantilesGroups(result stream.Result) groupView {
	var first stream.Distribution
	if len(result.Groups) > 0 {
		first = *result.Groups[0].Distribution
	}
	style := styleOf(result)
	least, greatest := extremeLabels(first.Rounded)
	axis := groupsAxis(result.Groups, style)
	return groupView{
		headline: func() string {
			at := len(first.Quantiles) - 1
			words, g := highestGroup(result.Groups, func(g *stream.Group) bound.Estimate { return g.Quantiles[at].Value })
			if g.Weight == 0 {
				return "There are no values."
			}
			return fmt.Sprintf("%s has the highest %s%s: %s.", words, quantileName(g.Quantiles[at].Q), style.of(), report.Words(style.estimate(g.Distribution, g.Quantiles[at].Value)))
		},
		fields: func(g *stream.Group) report.Object {
			return append(style.fields(g.Distribution), report.Field{Key: "f1", Value: report.Int(g.Weight)})
		},
		header: []string{least, greatest, "q", "quantile"},
		shown: func(g *stream.Group) (rows [][]report.Value) {
			extremes := []report.Value{style.extreme(g.Distribution, g.Min), style.extreme(g.Distribution, g.Max)}
			for _, q := range g.Quantiles {
				rows = append(rows, append(extremes, report.Text(report.Words(report.InFull(q.Q))), style.estimate(g.Distribution, q.Value)))
				extremes = []report.Value{report.Text(""), report.Text("")}
			}
			return rows
		},
		columns: slices.Concat([]string{"min", "max"}, style.columns()),
		listed: func(w *table.Writer, g *stream.Group, start func(), row func(bound.Estimate)) {
			for _, q := range g.Quantiles {
				start()
				w.Float(style.number(g.Min), 64)
				w.Float(style.number(g.Max), 64)
				row(style.write(w, q))
			}
		},
		title: "Quantiles", axis: axis.label,
		measures: func() (measures []groupMeasure) {
			for i, q := range first.Quantiles {
				measures = append(measures, groupMeasure{"The " + quantileName(q.Q), func(g *stream.Group) bound.Estimate { return axis.estimate(g.Quantiles[i].Value) }})
			}
			return measures
		},
		weight: func(g *stream.Group) int64 { return g.Weight },
		totals: func(a *report.Answer) {
			addTotalWeight(a, result)
			addValueKind(a, first)
			style.addColumn(a)
		},
	}
}
