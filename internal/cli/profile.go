package cli

import (
	"github.com/spf13/cobra"

	"github.com/circa/circa/stream"
)

func profileCommand() *cobra.Command {
	f := streamFlags{options: stream.Options{K: stream.DefaultProfileK}}
	cmd := &cobra.Command{
		Use:   "profile [TABLE…]",
		Short: "Describe each column: empty cells, distinct values, commonest values",
		Long: `Describes each column of a table in one pass: its empty cells, its number of distinct values,
and its commonest values. The columns of JSON Lines are its dotted paths. A file ending in
.circa is a saved profile, and stands for the data that it was made from.`,
		Example: `  circa profile events.parquet
  circa profile access.log --format combined -k 5
  circa profile events.jsonl -c user.country,status --save events.circa`,
	}
	cmd.Flags().StringSliceVarP(&f.options.Columns, "columns", "c", nil, "the `columns` to describe"+columnsHelp)
	positiveFlag(cmd, &f.options.K, "top", "k", "the number of values to list for each column")
	f.addFormatFlags(cmd)
	epsFlag(cmd, &f.options.Eps, "relative error of the distinct counts (default 0.025)")
	f.addOutputFlag(cmd, "a row for each column")
	f.addSaveFlags(cmd, "circa")
	return answering(cmd, f.action(stream.Profile))
}
