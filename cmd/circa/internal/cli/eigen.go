package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/circa/circa/cmd/circa/internal/plot"
	"github.com/circa/circa/cmd/circa/internal/report"
	"github.com/circa/circa/eigen"
	"github.com/circa/circa/format/matrices"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/matrix"
	"github.com/circa/circa/reduce"
)

type eigenJob struct {
	input   matrices.Options
	options eigen.Options
	method  powerFlags
	output  string
}

func eigenCommand() *cobra.Command {
	job := eigenJob{options: eigen.Options{K: 1}}
	cmd := &cobra.Command{
		Use:   "eigen [FILE]",
		Short: "Find the largest or smallest eigenvalues of a symmetric matrix",
		Long: `Finds eigenvalues from one end of the spectrum of a symmetric matrix, dense or sparse,
with every repeat. Sign counts: -5 is smaller than 1. Up to a few thousand rows the
intervals are proved; beyond that they hold with the --confidence asked. If the rows or columns
have names, those name the rows of -o. Under --triples the rows are in the order of their names.`,
		Example: `  circa eigen -k 3 examples/path-laplacian.csv
  circa eigen -k 10 --smallest stiffness.mtx -o modes.npy
  circa eigen --method power --start x0.txt --steps 3 --trace matrix.txt`,
	}
	positiveFlag(cmd, &job.options.K, "values", "k", "the number of eigenvalues")
	cmd.Flags().BoolVar(&job.options.Smallest, "smallest", false, "find the smallest, not the largest")
	outputFlag(cmd, &job.output, "output", "o", "the k eigenvectors, one in each column,", matrixFormats...)
	epsFlag(cmd, &job.options.Eps, "relative error of an eigenvalue (default 1e-6; for power 0.2)")
	job.method.addFlags(cmd)
	matrixFlags(cmd, &job.input)
	return answering(cmd, job.run)
}

func (job *eigenJob) run(r *run) (*report.Answer, error) {
	if err := job.method.check(r); err != nil {
		return nil, err
	}
	reader, err := r.openMatrix(r.args, job.input)
	if err != nil {
		return nil, err
	}
	all, err := reader.All(r.ctx)
	if err != nil {
		return nil, err
	}
	answer := &report.Answer{Notices: reader.Notices()}
	a, err := eigen.NewSymmetric(all.Values)
	if err != nil {
		return nil, r.aboutInput(err, answer.Notices...)
	}
	a.Allow(*reader.Reading())
	if a.Asymmetry > 0 {
		answer.Notice(fmt.Sprintf("mirrored cells differ by up to %.2g, which was put down to rounding; their means were used", a.Asymmetry))
	}
	answer.Add("rows", "rows", report.Int(all.Rows()))
	answer.Add("method", "", report.Text(job.method.name))
	result, err := job.solve(r, a, all.Rows(), answer)
	if err != nil {
		return nil, err
	}
	eps := cmp.Or(job.options.Eps, eigen.DefaultEps)
	if a.Single && !job.method.isPower() && a.Uncertainty > eps*math.Abs(result.Values[len(result.Values)-1].Value) {
		answer.Notice(fmt.Sprintf("float32 cells leave each eigenvalue uncertain by %.2g, which is in the intervals; a float64 file is taken as more precise", a.Uncertainty))
	}
	job.describe(answer, result)
	if job.output != "" {
		err = job.writeVectors(r, reader, all, result.Vectors)
	}
	return answer, err
}

// writeVectors names each row as the input does. Row i of a symmetric matrix is also its column i, so may take that name.
func (job *eigenJob) writeVectors(r *run, reader *matrices.Reader, rows matrices.Block, vectors matrix.Dense[float64]) error {
	output := matrices.Output{Names: table.NumberedColumns("v", 1, vectors.Cols), Kept: reader.KeptNames(), Rows: vectors.Rows}
	if names := reader.Names(); len(output.Kept) == 0 && !onlyCount(names) && outputFormat(job.output, "") != "npy" {
		output.Kept, rows.Kept = []string{"name"}, slices.Collect(slices.Chunk(names, 1))
	}
	rows.Values = vectors
	return r.writeByRow(job.output, reduce.Rows{Output: output, Each: func(visit func(matrices.Block) error) error { return visit(rows) }})
}

// onlyCount reports whether names say no more than their places do, as 0, 1, … or V1, V2, … or v[0], v[1], ….
func onlyCount(names []string) bool {
	for first := range 2 {
		counts := true
		for i, name := range names {
			counts = counts && name == strings.Replace(names[0], strconv.Itoa(first), strconv.Itoa(first+i), 1)
		}
		if counts {
			return true
		}
	}
	return false
}

func (job *eigenJob) solve(r *run, a *eigen.Symmetric, n int, answer *report.Answer) (eigen.Result, error) {
	job.options.Seed, job.options.Confidence = r.seed, r.confidence
	if !job.method.isPower() {
		return a.Solve(r.ctx, job.options)
	}
	start, err := job.method.startVectors(r, n)
	if err != nil {
		return eigen.Result{}, err
	}
	result, shift, err := a.Power(r.ctx, eigen.PowerOptions{
		K: job.options.K, Smallest: job.options.Smallest, Eps: job.options.Eps, Confidence: r.confidence, Seed: r.seed,
		Steps: job.method.steps, Start: start, Trace: job.method.tracer(r, "Rayleigh quotient"),
	})
	answer.Add("steps", "steps", report.Int(result.Steps))
	answer.Add("copies", "copies", report.Int(result.Copies))
	answer.Add("shift", "", report.Number(shift))
	if job.options.Smallest {
		answer.Notice(fmt.Sprintf("the steps multiply by %.6g·I − A, whose largest eigenvalues are the smallest of A", shift))
	} else if shift != 0 {
		answer.Notice(fmt.Sprintf("the steps multiply by A + %.6g·I, which has no negative eigenvalue", -shift))
	}
	return result.Result, err
}

func (job *eigenJob) describe(answer *report.Answer, result eigen.Result) {
	end := "largest"
	if job.options.Smallest {
		end = "smallest"
	}
	answer.Headline = fmt.Sprintf("The %s eigenvalue is %s.", end, report.Words(report.Estimate(result.Values[0])))
	addEigenvalues(answer, "eigenvalue, "+end+" first", result.Values, job.method.isPower())
	answer.Figures = func() []plot.Figure {
		return []plot.Figure{{
			Title: "The " + end + " eigenvalues", Caption: "Each has an error bar, which may be too short to see.",
			Chart: plot.XY{X: plot.Axis{Label: "place from that end", Whole: true}, Y: plot.Axis{Label: "eigenvalue"}, Series: []plot.Series{valueSeries(result.Values)}},
		}}
	}
}
