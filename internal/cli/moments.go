package cli

import (
	"github.com/spf13/cobra"

	"github.com/circa/circa/stream"
)

func momentsCommand() *cobra.Command {
	var f streamFlags
	cmd := &cobra.Command{
		Use:   "moments [FILE…]",
		Short: "Estimate the frequency moments F0, F1 and F2",
		Long: `Estimates F0, the number of different keys; F1, the sum of their counts; and F2, the sum of
the squared counts, which measures skew and is the size of a self-join.

` + keysHelp,
		Example: `  circa moments orders.csv -c customer
  circa moments --signed changes.txt --save changes.circa
  circa moments words.txt --method ams --trace`,
	}
	f.addKeyFlags(cmd)
	f.addMethodFlags(cmd, stream.CommandMoments, "relative error (default 0.02; ams 0.2)", "buckets")
	f.addSaveFlags(cmd, "circa")
	return answering(cmd, f.action(stream.Moments))
}
