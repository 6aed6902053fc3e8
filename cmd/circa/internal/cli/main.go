// Package cli is the circa command. Each verb has a file that goes from flags to a reader,
// to one library call, to a report.Answer; the rest is the frame that they share.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"

	"github.com/circa/circa/internal/escape"
)

const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
	exitClosedPipe  = 141
)

// Main runs the command line in os.Args and returns the exit status.
func Main() int {
	// A closed pipe becomes an error from Write, so that unfinished files are still removed.
	signal.Ignore(syscall.SIGPIPE)
	cmd, err := Root().ExecuteC()
	_, started := errors.AsType[failure](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	case errors.Is(err, syscall.EPIPE):
		return exitClosedPipe
	case started:
		fmt.Fprintln(os.Stderr, "circa:", escape.Terminal(forCommand(cmd, err.Error())))
		return exitFailure
	}
	// Cobra's own messages run over several lines.
	message := strings.Replace(strings.Join(strings.Fields(withFlags(err.Error())), " "), ` for "circa" Did you mean this?`, "; try", 1)
	if set := regexp.MustCompile(`^if any flags in the group .*; \[(.*)\] were all set$`).FindStringSubmatch(message); set != nil {
		message = "--" + strings.ReplaceAll(set[1], " ", " and --") + " cannot be given together"
	}
	fmt.Fprintf(os.Stderr, "circa: %s\nRun '%s --help' for the flags and examples.\n", escape.Terminal(message), cmd.CommandPath())
	return exitUsage
}

// failure is an error in a command that was asked for correctly. Any other error is bad usage.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

type usageError struct{ error }

// usagef returns an error in the command line, as opposed to the data.
func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }
