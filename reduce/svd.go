package reduce

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/eigen"
	"github.com/circa/circa/format/matrices"
	"github.com/circa/circa/format/source"
	"github.com/circa/circa/matrix"
	"github.com/circa/circa/option"
	"github.com/circa/circa/project"
	"github.com/circa/circa/svd"
)

// ErrNoRows is the error for Options.Scores or Options.Left when an input is a summary.
var ErrNoRows = errors.New("a summary holds no rows to write; apply the model to the rows")

// Options say what [SVD], [PCA] and [Merge] find, and what they write. The zero value asks for svd.DefaultK
// dimensions or, given summaries, for what the first of them was saved with.
type Options struct {
	// Read says how to read the rows. The task sets its Reread, Recenter and Model, and Match if there are summaries.
	// Rows that join a summary are read with its Normalize, Log1p, Transpose and Triples, unless Layout says otherwise.
	Read matrices.Options
	Layout
	// K is the number of dimensions. Energy, in its place, asks for the fewest that hold this share of the sum of squares.
	K      int
	Energy float64
	// Recall, in their place, asks for the fewest at which a search of the scores finds this share of each row's nearest neighbours.
	// See [project.RecallMeter.Fewest]. Those are the neighbours among the rows as read, or as standardised. Unless the metric is
	// Euclidean, PCA does not centre the rows for it, but for Standardize or Whiten.
	Recall float64
	// RecallOptions say which neighbours count. If any is set, the recall is measured for K or Energy too.
	project.RecallOptions
	// Standardize centres each column and divides it by its standard deviation.
	// PCA also does so if the first summary was saved that way, unless Unscaled is set.
	Standardize, Unscaled bool
	// Whiten gives the scores of principal components a variance of 1. See [svd.Result.Whiten].
	Whiten bool
	// Eps, Confidence and Seed are as in [svd.Options].
	Eps, Confidence float64
	Seed            uint64
	// Power, unless it is nil, asks for the power method, which holds all the rows.
	Power *PowerOptions

	// Scores gets each row's coordinates in the subspace, UΣ, and Left gets U. Each takes another pass over the rows.
	Scores, Left Sink
	// Vectors gets the k × d basis. Loadings gets its transpose: a row for each column of the input, with its name.
	Vectors, Loadings Sink
	// SaveModel gets the file that [OpenModel] reads, and SaveSummary one that can stand for all the inputs.
	SaveModel, SaveSummary io.Writer
	// Preview asks for Result.Preview, which takes another pass.
	Preview bool
}

// PowerOptions are those of [svd.PowerOptions].
type PowerOptions struct {
	Steps int
	// Start, unless it is nil, returns the start vectors once the number of columns is known.
	Start func(cols int) (matrix.Dense[float64], error)
	Trace func(eigen.PowerStep)
}

// Result is a decomposition of the inputs.
// It has no Values and no Model if only a summary was to be saved, and that has too few rows to answer from.
type Result struct {
	svd.Result
	// Centered and Standardized say what was done to the columns.
	Centered, Standardized bool
	// Variances has the explained variance of each component, σ²/(n − 1). It is nil unless Centered is set.
	Variances []bound.Estimate
	// Recall is nil unless it was asked for, and Search unless it chose the dimensions.
	Recall *project.Recall
	Search *project.Search
	// Preview is nil unless it was asked for, there are at least two dimensions, and no input is a summary.
	Preview *Preview
	// Lines accounts for the text that was read.
	Lines source.Account
}

// SVD finds the subspace through the origin that best fits the rows of the inputs.
func SVD(ctx context.Context, inputs []Input, options Options) (Result, error) {
	return newFit(options, false).run(ctx, inputs)
}

// PCA finds the directions in which the rows of the inputs vary most about their mean. Sparse data stays sparse.
func PCA(ctx context.Context, inputs []Input, options Options) (Result, error) {
	return newFit(options, true).run(ctx, inputs)
}

// Merge combines saved summaries, whatever their names. It answers as SVD or as PCA, whichever saved the first.
func Merge(ctx context.Context, summaries []Input, options Options) (Result, error) {
	if len(summaries) == 0 {
		summaries = Files(source.Stdin)
	}
	f := newFit(options, false)
	if err := f.load(ctx, summaries); err != nil {
		return Result{}, err
	}
	f.question.Center = f.question.Center || f.summary.Question.Center
	return f.answer(ctx)
}

// fit is one call of SVD, PCA or Merge.
type fit struct {
	Options
	question svd.Options
	// summary has the rows of the saved inputs, of which there are some if hasSaved is set.
	summary  svd.Summary
	hasSaved bool
	// reader has the other inputs, and is nil if there are none.
	reader *matrices.Reader
	// meter is nil unless the recall is measured.
	meter   *project.RecallMeter
	notices []string
}

func newFit(o Options, center bool) *fit {
	return &fit{Options: o, question: svd.Options{
		K: o.K, Energy: o.Energy, Center: center || o.Standardize, Standardize: o.Standardize, Eps: o.Eps, Confidence: o.Confidence, Seed: o.Seed,
	}}
}

func (f *fit) usesSummary() bool { return f.hasSaved || f.SaveSummary != nil }

func (f *fit) writesRows() bool { return f.Scores != nil || f.Left != nil }

func (f *fit) writesBasis() bool { return f.Vectors != nil || f.Loadings != nil || f.SaveModel != nil }

func (f *fit) run(ctx context.Context, inputs []Input) (Result, error) {
	var saved, raw []Input
	for _, in := range inputs {
		if IsSummary(in) {
			saved = append(saved, in)
		} else {
			raw = append(raw, in)
		}
	}
	if err := f.load(ctx, saved); err != nil {
		return Result{}, err
	}
	var err error
	switch {
	case !f.hasSaved:
		f.summary.Recipe = recipeOf(f.Read)
		f.reader, err = matrices.OpenInputs(ctx, raw, f.readOptions())
	case len(raw) > 0:
		f.reader, f.notices, err = openFollowing(ctx, raw, f.summary.Recipe, "summary", f.readOptions(), f.Layout)
	default:
		if _, _, err = follow(f.summary.Recipe, "summary", f.Read, f.Layout); err == nil {
			return f.answer(ctx)
		}
	}
	if err != nil {
		return Result{}, err
	}
	defer f.reader.Close()
	f.question.Reading = f.reader.Reading()
	if err := f.checkRoomToSave(min(f.K, f.reader.Cols()), f.reader.Cols()); err != nil {
		return Result{}, err
	}
	return f.answer(ctx)
}

// load merges the saved inputs, and keeps the question of the first.
func (f *fit) load(ctx context.Context, saved []Input) error {
	switch f.hasSaved = len(saved) > 0; {
	case f.usesSummary() && f.Power != nil:
		return option.Invalidf("Power", "the power method needs the rows themselves, so neither reads nor saves a summary")
	case f.hasSaved && f.writesRows():
		return ErrNoRows
	}
	for i, in := range saved {
		err := readSaved(ctx, in, func(data []byte) error {
			if IsModel(data) {
				return option.Errorf("is a model, which maps new rows and does not merge: make a summary, with Options.SaveSummary of svd or pca")
			}
			var part svd.Summary
			if err := part.UnmarshalBinary(data); err != nil {
				return err
			}
			if i == 0 {
				f.summary.Question = part.Question
			}
			return f.summary.Merge(&part)
		})
		if err != nil {
			return err
		}
	}
	return f.startRecall()
}

func (f *fit) readOptions() matrices.Options {
	read := f.Read
	read.Reread, read.Recenter, read.Model = f.writesRows() || f.meter != nil || (f.Preview && !f.hasSaved), matrices.RecenterNothing, nil
	// Any summary may be asked for principal components later.
	if f.question.Center || f.usesSummary() {
		read.Recenter = matrices.RecenterColumns
	}
	if _, cols := f.summary.Dims(); cols > 0 {
		read.Match = matrices.Schema{Cols: cols, Names: f.summary.Names}
	}
	return read
}

func (f *fit) answer(ctx context.Context) (r Result, err error) {
	switch {
	case f.Recall > 0:
		r.Result, r.Search, err = f.forRecall(ctx)
	case f.usesSummary():
		r.Result, err = f.fromSummary(ctx)
	default:
		r.Result, err = f.fromRows(ctx)
	}
	if err == nil && r.Model != nil && !f.hasSaved {
		r.Model.Names, r.Model.Recipe = f.reader.Names(), recipeOf(f.Read)
	}
	if err == nil && f.Whiten && r.Model != nil {
		r.Result, err = r.Whiten()
	}
	if err != nil {
		return Result{}, err
	}
	if r.Centered, r.Standardized = f.question.Center, f.question.Standardize; r.Centered {
		r.Variances = explainedVariances(r.Result)
	}
	if r.Model != nil {
		if err := f.writeOutputs(ctx, &r); err != nil {
			return Result{}, err
		}
	}
	if f.reader != nil {
		r.Notices, r.Lines = slices.Concat(f.reader.Notices(), f.notices, r.Notices), f.reader.Lines()
	}
	return r, nil
}

// fromRows streams the rows, unless they are sparse, the method needs them all, or they are in memory and better used there.
func (f *fit) fromRows(ctx context.Context) (svd.Result, error) {
	reader := f.reader
	whole := f.Power != nil || reader.Sparse() || (reader.InMemory() && !svd.PreferSource(reader.Rows(), reader.Cols()))
	if !whole {
		return svd.DecomposeSource(ctx, rowSource(reader), f.question)
	}
	all, err := reader.All(ctx)
	if err != nil {
		return svd.Result{}, err
	}
	if f.Power == nil {
		return svd.Decompose(ctx, all.Values, f.question)
	}
	power := svd.PowerOptions{Options: f.question, Steps: f.Power.Steps, Trace: f.Power.Trace}
	if f.Power.Start != nil {
		if power.Start, err = f.Power.Start(reader.Cols()); err != nil {
			return svd.Result{}, err
		}
	}
	return svd.Power(ctx, all.Values, power)
}

// fromSummary adds the reader's rows to the summary, saves it if that is asked for, and answers from it.
func (f *fit) fromSummary(ctx context.Context) (svd.Result, error) {
	// A second pass narrows the smallest values, but only if it can see every row.
	again := svd.Source{Once: true}
	if f.reader != nil {
		if err := f.summary.Read(ctx, rowSource(f.reader), f.reader.Names(), f.reader.Reading()); err != nil {
			return svd.Result{}, err
		}
		if !f.hasSaved {
			again = rowSource(f.reader)
		}
	}
	q, saved := &f.question, f.summary.Question
	if q.K == 0 && q.Energy == 0 {
		q.K, q.Energy = saved.K, saved.Energy
	}
	q.Standardize = q.Standardize || (q.Center && saved.Standardize && !f.Unscaled)
	f.summary.Question = *q
	if err := save(f.SaveSummary, &f.summary); err != nil {
		return svd.Result{}, err
	}
	// A part may be too small to answer for itself, and is still worth saving.
	onlySaves := f.SaveSummary != nil && !f.writesRows() && !f.writesBasis() && f.meter == nil
	if rows, cols := f.summary.Dims(); onlySaves && q.K <= cols && rows < max(q.K, 2) {
		return svd.Result{Rows: rows, Cols: cols, Notices: []string{"the summary was saved, but has too few rows to answer from"}}, nil
	}
	return f.summary.Refine(ctx, again, *q)
}
