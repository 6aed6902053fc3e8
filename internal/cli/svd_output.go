package cli

import (
	"fmt"

	"github.com/circa/circa/format/matrices"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/internal/report"
	"github.com/circa/circa/internal/report/plot"
	"github.com/circa/circa/matrix"
	"github.com/circa/circa/svd"
)

func describeSVD(result svd.Result, options svd.Options) *report.Answer {
	answer := &report.Answer{Notices: result.Notices}
	answer.Add("rows", "rows", report.Int(result.Rows))
	answer.Add("cols", "columns", report.Int(result.Cols))
	if result.Model == nil {
		answer.Headline = fmt.Sprintf("The summary has %d rows.", result.Rows)
		return answer
	}
	k, kept := len(result.Values), keptWord(options)
	answer.Headline = fmt.Sprintf("%d of %s dimensions hold %s of the %s. The largest singular value is %s.", k,
		report.Words(report.Int(result.Cols)), report.Words(report.Share(result.Energy)), kept, report.Words(report.Estimate(result.Values[0])))
	answer.Add("dims", "dimensions kept", report.Int(k))
	answer.Add("energy", kept+" kept", report.Share(result.Energy))
	answer.Add("route", "", report.Text(string(result.Route)))
	answer.Add("singular_values", "", report.ListOf(result.Values, report.Estimate))
	values := report.Table{Columns: []report.Column{{Label: "i"}, {Label: "singular value"}, {Label: kept}, {Label: "so far"}}, Show: mostValuesShown}
	var variances report.List
	sum := 0.0
	for i, e := range result.Values {
		sum = min(sum+result.Shares[i], 1)
		values.AddRow(report.Int(i+1), report.Estimate(e), report.Share(result.Shares[i]), report.Share(sum))
		variances = append(variances, report.Number(e.Value*e.Value/float64(result.Rows-1)))
	}
	if options.Center {
		answer.Add("explained_variance", "", variances)
		answer.Add("explained_variance_ratio", "", report.ListOf(result.Shares, report.Number))
	}
	answer.AddTable("", values)
	answer.Figures = func() []plot.Figure { return screeFigures(result, kept) }
	return answer
}

func keptWord(options svd.Options) string {
	if options.Center {
		return "variance"
	}
	return "energy"
}

// writeOutputs takes a nil reader if the rows are not at hand.
func (job *svdJob) writeOutputs(r *run, answer *report.Answer, result svd.Result, reader *matrices.Reader) (err error) {
	model := result.Model
	if job.model != "" {
		err = r.writeSaved(job.model, model)
	}
	if err == nil && job.vectors != "" {
		err = r.writeWhole(job.vectors, columnNames(model.Names, result.Cols), model.Vectors())
	}
	if err == nil && job.scores != "" {
		_, err = r.writeMapped(job.scores, reader, scoreMap(model), result.Rows)
	}
	if err == nil && job.left != "" {
		err = r.writeLeft(job.left, reader, model)
	}
	if err == nil && r.reporting() && reader != nil && len(result.Values) > 1 {
		err = r.addScoreFigure(answer, reader, result)
	}
	return err
}

func (r *run) writeLeft(path string, reader *matrices.Reader, model *svd.Model) error {
	var all matrix.Stack
	err := reader.Each(r.ctx, func(b matrices.Block) error {
		scores, err := model.Transform(r.ctx, b.Values)
		if err != nil {
			return err
		}
		return all.Add(scores)
	})
	if err != nil {
		return err
	}
	left, err := svd.Left(all.Matrix())
	if err != nil {
		return err
	}
	return r.writeWhole(path, table.NumberedColumns("u", 1, left.Cols), left)
}

func columnNames(names []string, cols int) []string {
	if names == nil {
		return table.NumberedColumns("x", 1, cols)
	}
	return names
}
