package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/cmd/circa/internal/report"
	"github.com/circa/circa/format/keys"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/internal/escape"
	"github.com/circa/circa/stream"
)

// groupView is how one kind of answer shows a group, after its key and items.
type groupView struct {
	// headline is the answer in a sentence. There is at least one group.
	headline func() string
	// fields are the group's in JSON.
	fields func(*stream.Group) report.Object
	// People see a table with these further columns, and the rows that shown gives each group.
	header []string
	shown  func(*stream.Group) [][]report.Value
	// --output has these further columns, then those of an interval. listed calls row for each of a
	// group's rows, after it has called start and written the cells before the estimate.
	columns []string
	listed  func(w *table.Writer, g *stream.Group, start func(), row func(bound.Estimate))
	// The report draws the measures under this title, against an axis of this name, with whole numbers on it if they are counts.
	title, axis string
	counts      bool
	measures    func() []groupMeasure
	// weight, if not nil, gives a group's total weight, which is shown and written if the rows had weights.
	weight func(*stream.Group) int64
	// totals, if not nil, adds the fields about all the groups that follow the tally.
	totals func(*report.Answer)
}

// groupMeasure is an estimate that each group has.
type groupMeasure struct {
	name string
	of   func(*stream.Group) bound.Estimate
}

// shownRows is about how many rows of groups people see.
const shownRows = 1000

// describeGroups leaves the groups out of the JSON unless that will be printed, since they may be millions.
// For the same reason it finds the headline only for a report.
func describeGroups(a *report.Answer, result stream.Result, view groupView, asJSON, reporting bool) listing {
	groups := result.Groups
	if !result.Weighted && result.Total == result.Items {
		view.weight = nil
	}
	if a.Headline = "There are no groups."; len(groups) > 0 && reporting {
		a.Headline = view.headline()
	}
	if asJSON {
		list := make(report.List, len(groups))
		for i := range groups {
			g := &groups[i]
			list[i] = slices.Concat(report.Object{{Key: "key", Value: report.Text(g.Key)}, {Key: "cells", Value: groupCells(g, result.By)}, {Key: "items", Value: report.Int(g.Items)}}, view.fields(g))
		}
		a.Add("groups", "", list)
		a.Add("by", "", report.ListOf(result.By, report.Text))
	}
	showGroups(a, result, view)
	if addTally(a, result.Tally); view.totals != nil {
		view.totals(a)
	}
	a.Figures = groupFigures(result, view)
	columns := slices.Concat([]string{"key", "items"}, view.columns, intervalColumns)
	// A single column is the key itself. Several also come one by one, and last, so that the others keep their places.
	several := len(result.By) > 1
	if several {
		columns = appendUnique(columns, result.By)
	}
	if view.weight != nil {
		columns = appendUnique(columns, []string{"total_weight"})
	}
	return listing{columns, len(groups), func(w listWriter, lo, hi int) (err error) {
		var g *stream.Group
		if cells := make([]string, len(result.By)); several || view.weight != nil {
			w.last = func() {
				if several {
					clear(cells)
					copy(cells, keys.SplitGroup(g.Key, len(cells)))
					for _, cell := range cells {
						w.Text(cell)
					}
				}
				if view.weight != nil {
					w.Int(view.weight(g))
				}
			}
		}
		start := func() {
			w.Text(g.Key)
			w.Int(g.Items)
		}
		row := func(e bound.Estimate) { err = w.endWithEstimate(e) }
		for i := lo; i < hi && err == nil; i++ {
			if (i-lo)%warmGroups == 0 {
				warm(groups[i:min(i+warmGroups, hi)])
			}
			g = &groups[i]
			view.listed(w.Writer, g, start, row)
		}
		return err
	}}
}

// appendUnique puts by_ before a name that is taken. Case does not tell names apart, since it does not in SQL.
func appendUnique(columns, names []string) []string {
	for _, name := range names {
		for slices.ContainsFunc(columns, func(taken string) bool { return strings.EqualFold(taken, name) }) {
			name = "by_" + name
		}
		columns = append(columns, name)
	}
	return columns
}

// emptyLabel stands for a group with no name, whose row would look like part of the one above.
const emptyLabel = "(empty)"

func groupLabel(g *stream.Group) string { return cmp.Or(g.Key, emptyLabel) }

// groupCells gives each of a group's columns under its entry of --by. It has none if summaries by different columns were merged.
func groupCells(g *stream.Group, by []string) report.Object {
	cells := make(report.Object, 0, len(by))
	for i, cell := range keys.SplitGroup(g.Key, len(by)) {
		if !slices.Contains(by[:i], by[i]) {
			cells = append(cells, report.Field{Key: by[i], Value: report.Text(cell)})
		}
	}
	return cells
}

// warmGroups is how many groups are fetched into the cache together.
const warmGroups = 64

// warm reads what some groups point to, which lies scattered, so that their cache misses overlap.
func warm(groups []stream.Group) {
	sum := 0.0
	for i := range groups {
		g := &groups[i]
		if g.Key != "" {
			sum += float64(g.Key[0])
		}
		if g.Distribution != nil {
			for j := range g.Quantiles {
				sum += g.Quantiles[j].Q
			}
		}
		if g.Leaders != nil {
			for j := range g.Top {
				sum += g.Top[j].Count.Low
			}
		}
	}
	runtime.KeepAlive(sum)
}

// showGroups adds the table for people. A group's key and items stand on its first row.
func showGroups(a *report.Answer, result stream.Result, view groupView) {
	var t report.Table
	labels := []string{"group", "items"}
	if view.weight != nil {
		labels = append(labels, "total weight")
	}
	for _, label := range slices.Concat(labels, view.header) {
		t.Columns = append(t.Columns, report.Column{Label: label})
	}
	shown := 0
	for ; shown < len(result.Groups) && len(t.Rows) < shownRows; shown++ {
		g := &result.Groups[shown]
		lead := []report.Value{report.Text(groupLabel(g)), report.Int(g.Items)}
		if view.weight != nil {
			lead = append(lead, report.Int(view.weight(g)))
		}
		for _, cells := range view.shown(g) {
			t.AddRow(slices.Concat(lead, cells)...)
			lead = slices.Repeat([]report.Value{report.Text("")}, len(lead))
		}
	}
	if a.AddTable("", t); shown < len(result.Groups) {
		a.Say("… and %s more groups; -o and --json have them all", report.Words(report.Int(len(result.Groups)-shown)))
	}
}

// highestGroup returns the first group with the highest value of a measure, in words that can start a headline.
func highestGroup(groups []stream.Group, of func(*stream.Group) bound.Estimate) (words string, highest *stream.Group) {
	highest = &groups[0]
	most := of(highest).Value
	for i := range groups {
		if value := of(&groups[i]).Value; value > most {
			highest, most = &groups[i], value
		}
	}
	return fmt.Sprintf("Of %s groups, %s", report.Words(report.Int(len(groups))), escape.Quote(highest.Key)), highest
}

// groupsBytes is about the memory that printing the groups as JSON takes.
func groupsBytes(groups []stream.Group) (size int) {
	const groupBytes = 550
	for i := range groups {
		if size += groupBytes + 2*keyCopies*escapedSize(groups[i].Key); groups[i].Leaders != nil {
			size += keyCountsBytes(groups[i].Top)
		}
	}
	return size
}
