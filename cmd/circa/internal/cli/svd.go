package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/circa/circa/cmd/circa/internal/report"
	"github.com/circa/circa/matrix"
	"github.com/circa/circa/reduce"
)

// svdJob is circa svd or circa pca.
type svdJob struct {
	task    func(context.Context, []reduce.Input, reduce.Options) (reduce.Result, error)
	options reduce.Options
	method  powerFlags
	// share is the name of the flag that sets options.Energy.
	share                                           string
	scores, vectors, loadings, left, model, summary string
}

const standardizeHelp = "scale each column to mean 0 and standard deviation 1, dividing by n as scikit-learn does"

const svdInputHelp = `

Rows are points. FILE is delimited text, word vectors, JSON Lines, npy, npz, Matrix Market, LIBSVM,
Parquet or a 10x folder; several are stacked. Tall input streams, in memory that depends on the
columns alone. A FILE that ends in .circa is a summary from --save-summary, and stands for the
rows that made it. If a table has a list of numbers, that alone is used. Barcodes, words and users
name the rows of -o, and genes and items those of --loadings; --keep copies ids. The scores are the
columns sv1, sv2, … or, if centred, pc1, pc2, …; in Parquet they are one list column, sv or pc.
--save keeps --normalize and --log1p with the model, and circa apply repeats them.

--recall 0.9 keeps the fewest dimensions at which a search of -o finds 90% of each row's 10 nearest
neighbours among all the rows. Nearest is by cosine, unless --metric says otherwise. It chooses on
one sample of rows, and reports the recall from a fresh one. With -k, giving --neighbors or
--metric measures the recall. The true neighbours are those of the rows after any --normalize,
--log1p or --standardize.`

func svdCommand() *cobra.Command {
	job := svdJob{task: reduce.SVD, share: "energy"}
	cmd := &cobra.Command{
		Use:   "svd (-k K | --energy SHARE | --recall SHARE) [FILE…]",
		Short: "Find the largest singular values and their vectors",
		Long:  "Finds the k-dimensional subspace through the origin that best fits the rows." + svdInputHelp,
		Example: `  circa svd -k 3 examples/go-syntax.csv
  circa svd -k 100 tfidf.npz -o documents.npy --vectors topics.npy
  circa svd -k 20 ratings.csv --triples user,item,rating -o users.csv --loadings items.csv
  circa svd --recall 0.9 words.vec -o small.parquet
  zstd -dc rows.csv.zst | circa svd --energy 0.95 --save model.circa`,
	}
	job.addFlags(cmd, "in place of -k, the fewest values that hold this `share` of the sum of squares")
	return answering(cmd, job.run)
}

func pcaCommand() *cobra.Command {
	job := svdJob{task: reduce.PCA, share: "variance"}
	cmd := &cobra.Command{
		Use:   "pca (-k K | --variance SHARE | --recall SHARE) [FILE…]",
		Short: "Find principal components",
		Long: `Finds the k directions in which the rows vary most about their mean, and the columns that drive
each. Columns in different units need --standardize. Sparse data stays sparse.` + svdInputHelp + `

Centring changes cosines, so --recall centres only under --metric euclidean, --standardize or
--whiten, and otherwise gives what circa svd does.`,
		Example: `  circa pca -k 2 --standardize examples/go-syntax.csv --keep package -o scores.csv
  circa pca vectors.parquet --keep id --recall 0.9 -o small.parquet
  circa pca 10x-folder -k 30 --normalize total --log1p -o scores.csv --loadings genes.csv
  circa pca --variance 0.95 embeddings.npy --save model.circa
  circa pca monday.csv --save-summary monday.circa
  circa pca -k 10 monday.circa tuesday.circa`,
	}
	cmd.Flags().BoolVar(&job.options.Standardize, "standardize", false, standardizeHelp)
	cmd.Flags().BoolVar(&job.options.Whiten, "whiten", false, "scale each component's scores to variance 1, dividing by n − 1 as scikit-learn does; one with no variance gets scores of 0")
	job.addFlags(cmd, "in place of -k, the fewest components that hold this `share` of the variance")
	return answering(cmd, job.run)
}

func (job *svdJob) addFlags(cmd *cobra.Command, shareUsage string) {
	positiveFlag(cmd, &job.options.K, "dims", "k", "the number of dimensions to keep")
	cmd.Flags().Func(job.share, shareUsage, shareParser(&job.options.Energy))
	cmd.Flags().Func("recall", "in place of -k, the fewest dimensions that keep this `share` of each row's nearest neighbours", shareParser(&job.options.Recall))
	cmd.MarkFlagsMutuallyExclusive("dims", job.share)
	cmd.MarkFlagsMutuallyExclusive("dims", "recall")
	cmd.MarkFlagsMutuallyExclusive(job.share, "recall")
	recallFlags(cmd, &job.options.RecallOptions)
	outputFlag(cmd, &job.scores, "output", "o", "each row's k scores", matrixFormats...)
	keepFlag(cmd, &job.options.Read)
	outputFlag(cmd, &job.vectors, "vectors", "", "the k × d basis", matrixFormats...)
	outputFlag(cmd, &job.loadings, "loadings", "", "the basis with a named row for each column, gene or item,", matrixFormats...)
	outputFlag(cmd, &job.left, "left", "", "the n × k left singular vectors", matrixFormats...)
	outputFlag(cmd, &job.model, "save", "", "the model, for circa apply,", "circa")
	summaryFlag(cmd, &job.summary, "save-summary", "the one-pass summary, which merges with others,", "circa")
	appendFlag(cmd, &job.summary, "save-summary")
	epsFlag(cmd, &job.options.Eps, "relative error of a singular value (default 1e-5; for power 0.2)")
	job.method.addFlags(cmd)
	matrixFlags(cmd, &job.options.Read)
}

func shareParser(share *float64) func(string) error {
	return func(text string) (err error) {
		if *share, err = strconv.ParseFloat(text, 64); err != nil || !(*share > 0 && *share <= 1) {
			return errors.New("it must be above 0 and at most 1, such as 0.95")
		}
		return nil
	}
}

func (job *svdJob) check(r *run, hasSaved bool) error {
	summarises := job.summary != "" || hasSaved
	switch {
	case job.options.K == 0 && job.options.Energy == 0 && job.options.Recall == 0 && !summarises:
		return usagef("give -k or --%s, or --recall", job.share)
	case summarises && job.method.isPower():
		return usagef("--method power needs the rows themselves, so neither reads nor saves a summary")
	case hasSaved && job.scores+job.left != "":
		return usagef("a summary holds no rows to write; --save the model, and give it and the rows to circa apply")
	}
	return cmp.Or(job.method.check(r), r.checkMatrixInput(job.options.Read))
}

func (job *svdJob) run(r *run) (*report.Answer, error) {
	appended, err := r.lockAppended()
	if err != nil {
		return nil, err
	}
	inputs := reduce.Files(append(appended, r.files()...)...)
	if err := job.check(r, slices.ContainsFunc(inputs, reduce.IsSummary)); err != nil {
		return nil, err
	}
	o := job.options
	o.Seed, o.Confidence, o.Unscaled, o.Preview = r.seed, r.confidence, r.given("standardize"), r.reporting()
	o.Layout = r.layout()
	o.Scores, o.Left, o.Vectors = r.matrixSink(job.scores), r.matrixSink(job.left), r.matrixSink(job.vectors)
	o.Loadings, o.SaveModel, o.SaveSummary = r.matrixSink(job.loadings), r.savedFile(job.model), r.savedFile(job.summary)
	if job.method.isPower() {
		o.Power = &reduce.PowerOptions{
			Steps: job.method.steps, Trace: job.method.tracer(r, "‖Ax‖²"),
			Start: func(cols int) (matrix.Dense[float64], error) { return job.method.startVectors(r, cols) },
		}
	}
	result, err := job.task(r.ctx, inputs, o)
	if err != nil {
		return nil, err
	}
	r.lines.Add(result.Lines)
	// Names such as v[0], v[1], … say no more than the order does.
	if outputFormat(job.vectors, "") == "npy" && result.Model.Names != nil && !strings.HasSuffix(result.Model.Names[0], "[0]") {
		r.noteNumbersAlone(job.vectors, "a header", "columns")
	}
	answer := svdAnswer(result, o)
	answer.Add("method", "", report.Text(job.method.name))
	return answer, nil
}

// mergeMatrices is circa merge for the summaries of matrices. first is the content of the first, which has been read.
func mergeMatrices(r *run, first []byte, k int, save string) (*report.Answer, error) {
	var unused error
	r.cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && !slices.Contains([]string{"save", "append", "top", "report"}, flag.Name) {
			unused = usagef("--%s does not apply to the summary of a matrix; circa svd and circa pca also take summaries", flag.Name)
		}
	})
	if unused != nil {
		return nil, unused
	}
	if format := outputFormat(save, "circa"); format != "circa" {
		return nil, usagef("the summary of a matrix is saved as .circa, not .%s", format)
	}
	inputs, options := reduce.Files(r.files()...), reduce.Options{K: k, Confidence: r.confidence, Seed: r.seed, SaveSummary: r.savedFile(save)}
	inputs[0].Reader = bytes.NewReader(first)
	result, err := reduce.Merge(r.ctx, inputs, options)
	if err != nil {
		return nil, err
	}
	return svdAnswer(result, options), nil
}
