package cli

import (
	"bytes"
	"os"

	"github.com/spf13/cobra"

	"github.com/circa/circa/internal/report"
)

// answering makes cmd an analysis command: running, with --report.
func answering(cmd *cobra.Command, act action) *cobra.Command {
	outputFlag(cmd, new(string), "report", "", "write the answer, with figures, as one web page", "html", "htm")
	return running(cmd, act)
}

// reporting is true when the answer's figures will be drawn, for a command that must keep data for them.
func (r *run) reporting() bool { return r.given("report") }

func (r *run) writeReport(answer *report.Answer) error {
	if !r.reporting() {
		return nil
	}
	var page bytes.Buffer
	from := report.Provenance{Title: r.cmd.CommandPath(), Command: append([]string{"circa"}, os.Args[1:]...), Version: version()}
	if err := answer.WriteHTML(&page, from); err != nil {
		return err
	}
	return r.writeBytes(r.cmd.Flag("report").Value.String(), page.Bytes())
}
