package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/circa/circa/cmd/circa/internal/report"
	"github.com/circa/circa/format/source"
	"github.com/circa/circa/internal/envelope"
	"github.com/circa/circa/internal/limit"
	"github.com/circa/circa/reduce"
	"github.com/circa/circa/stream"
	"github.com/circa/circa/svd"
)

func mergeCommand() *cobra.Command {
	var f streamFlags
	cmd := &cobra.Command{
		Use:   "merge SUMMARY…",
		Short: "Combine saved summaries and print their answer",
		Long: `Combines saved summaries into that of all their data, and prints its answer. Summaries that
differ in kind, seed, key type, shape, filter or time zone are refused, and so is a file named
twice. A folder stands for the summaries under it.

Summaries by group can be answered, and saved again, by fewer of their columns or by longer
periods with --by, or without groups with --in-all. --where keeps some of their groups.`,
		Example: `  circa merge monday.circa tuesday.circa --save week.circa
  circa merge wednesday.circa --append week.circa
  circa merge part-*.circa -k 20
  circa merge days/ --by time:week,path --save weeks.circa
  circa merge spark.theta ours.circa --save all.theta`,
	}
	f.addSummaryFlags(cmd, "the merged summary", "circa", "theta", "sk")
	positiveFlag(cmd, &f.options.K, "top", "k", "the number of keys to list, or of dimensions to keep")
	f.addQuantilesFlag(cmd)
	f.addGroupFlags(cmd)
	cmd.Flags().StringArrayVar(&f.options.Where, "where", nil, "keep only the groups that meet this `condition` on their columns, such as path=/a or 'time>=2026-03-01'; repeat the flag for several")
	f.addQueryFlags(cmd)
	f.addNonNegativeFlag(cmd)
	f.addOutputFlag(cmd, "the answer's groups, keys or columns")
	epsFlag(cmd, &f.options.Eps, "the relative error to keep Theta files to, since they do not record one")
	f.addKeyTypeFlag(cmd)
	return answering(cmd, func(r *run) (*report.Answer, error) {
		first, err := r.open(r.files()[0])
		if err != nil {
			return nil, err
		}
		// Anything else is for the stream reader, which says what is wrong with it.
		if head := first.Peek(envelope.HeadBytes); envelope.HasKind(head, svd.SummaryKind) || reduce.IsModel(head) {
			if len(f.options.Where) > 0 {
				return nil, usagef("--where chooses among groups, and the summary of a matrix has none")
			}
			content, err := limit.ReadAll(first, "loading "+first.Name)
			if err != nil {
				return nil, err
			}
			appended, err := r.lockAppended()
			if err != nil {
				return nil, err
			}
			r.args = slices.Concat(r.files(), appended)
			return mergeMatrices(r, content, f.options.K, f.save)
		}
		inputs := stream.Files(r.files()...)
		if first.IsPipe() || inputs[0].Name == source.Stdin {
			inputs[0].Reader = first
		}
		return f.run(r, stream.Merge, inputs)
	})
}
