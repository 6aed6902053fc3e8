package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/circa/circa/cmd/circa/internal/report"
	"github.com/circa/circa/format/source"
	"github.com/circa/circa/internal/atomicfile"
	"github.com/circa/circa/internal/escape"
	"github.com/circa/circa/internal/limit"
	"github.com/circa/circa/progress"
)

// run is one execution of a command.
type run struct {
	// ctx ends at Ctrl-C and carries the progress display.
	ctx  context.Context
	cmd  *cobra.Command
	args []string

	seed       uint64
	confidence float64

	// answersInterrupt is set by a command that returns a partial answer at Ctrl-C, and so needs time.
	answersInterrupt atomic.Bool

	json     bool
	meter    *meter
	notices  []string
	sources  []io.Closer
	mappings *source.Mappings
	// lines accounts for the text that the library opened by itself.
	lines source.Account
	// bulkOnStdout moves the answer to standard error.
	bulkOnStdout bool

	outputsLock sync.Mutex
	outputs     []*atomicfile.File
	// unlock, if not nil, releases the lock on the summary among the outputs.
	unlock func()
	// rewritten, if not nil, is the summary that must not change before it is replaced.
	rewritten *watchedFile
}

// action computes a command's answer, which may be nil. The files that it creates appear only if it succeeds.
type action func(r *run) (*report.Answer, error)

// running makes cmd do act.
func running(cmd *cobra.Command, act action) *cobra.Command {
	cmd.Flags().SortFlags = false
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := newRun(cmd, args).supervise(act)
		if _, isUsage := errors.AsType[usageError](err); err == nil || isUsage {
			return err
		}
		return failure{err}
	}
	return cmd
}

func newRun(cmd *cobra.Command, args []string) *run {
	// The root defines these flags, so the lookups cannot fail.
	flags := cmd.Flags()
	r := &run{cmd: cmd, args: args}
	r.json, _ = flags.GetBool("json")
	r.seed, _ = flags.GetUint64("seed")
	r.confidence, _ = flags.GetFloat64("confidence")
	if threads, _ := flags.GetInt("threads"); threads > 0 {
		runtime.GOMAXPROCS(threads)
	}
	limit.TellCollector()
	quiet, _ := flags.GetBool("quiet")
	r.meter = newMeter(quiet)
	return r
}

// interruptGrace is how long work may take to notice Ctrl-C before it is abandoned.
const interruptGrace = 200 * time.Millisecond

func (r *run) supervise(act action) error {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	ctx, cancel := context.WithCancel(progress.With(context.Background(), r.meter.update))
	defer cancel()
	r.ctx, r.mappings = source.WatchMappings(ctx)
	defer r.meter.close()
	defer r.discardOutputs()

	done := make(chan error, 1)
	go func() { done <- r.execute(act) }()
	select {
	case err := <-done:
		return err
	case <-signals:
		cancel()
	}
	var patience <-chan time.Time
	if !r.answersInterrupt.Load() {
		patience = time.After(interruptGrace)
	}
	select {
	case err := <-done:
		return err
	case <-signals:
	case <-patience:
	}
	return context.Canceled
}

func (r *run) execute(act action) (err error) {
	debug.SetPanicOnFault(true)
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
		// A mapped file that changed explains any other failure.
		if err != nil {
			err = cmp.Or(r.mappings.Err(), err)
		}
	}()
	defer r.closeSources()
	if err := cmp.Or(r.checkRepeats(), r.checkOutputs()); err != nil {
		return err
	}
	answer, err := act(r)
	if err != nil {
		return err
	}
	if interrupted := r.ctx.Err(); interrupted != nil && (answer == nil || !answer.Partial) {
		return interrupted
	}
	if err := r.deliver(answer); err != nil {
		return err
	}
	if answer != nil && answer.Partial {
		return context.Canceled
	}
	return nil
}

// deliver puts the files created so far in place and prints an answer, unless it is nil.
// The frame calls it at the end; a command with running answers calls it for each of those.
func (r *run) deliver(answer *report.Answer) error {
	if answer != nil {
		answer.Notice(r.notices...)
		r.addLines(answer)
		for i, notice := range answer.Notices {
			answer.Notices[i] = forCommand(r.cmd, notice)
		}
		if err := r.writeReport(answer); err != nil {
			return err
		}
	}
	r.notices = nil
	if err := cmp.Or(r.mappings.Err(), r.finishOutputs()); err != nil {
		return err
	}
	if answer == nil {
		return r.commitOutputs()
	}
	out := os.Stdout
	if r.bulkOnStdout {
		out = os.Stderr
	}
	// An answer that cannot be printed must leave the files as they were. But a pipe is never full
	// for good, and its reader may keep a lock waiting, or look at the files as soon as it can.
	if info, err := out.Stat(); err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		if err := r.commitOutputs(); err != nil {
			return err
		}
		return r.print(out, answer)
	}
	if err := r.print(out, answer); err != nil {
		return err
	}
	return r.commitOutputs()
}

func (r *run) print(out io.Writer, answer *report.Answer) error {
	r.meter.clear()
	if r.json {
		_, err := out.Write(answer.JSON())
		return err
	}
	for _, notice := range answer.Notices {
		fmt.Fprintln(os.Stderr, "notice:", escape.Terminal(notice))
	}
	_, err := out.Write(answer.Text())
	return err
}

// tracef prints one line of --trace.
func (r *run) tracef(format string, args ...any) {
	r.meter.clear()
	fmt.Fprintln(os.Stderr, escape.Terminal(fmt.Sprintf(format, args...)))
}

// given reports whether the user set a flag.
func (r *run) given(flag string) bool { return r.cmd.Flags().Changed(flag) }

// answering makes cmd an analysis command: running, with --report.
func answering(cmd *cobra.Command, act action) *cobra.Command {
	outputFlag(cmd, new(string), "report", "", "a web page of the answer, with figures,", "html", "htm")
	return running(cmd, act)
}

// reporting is true when the answer's figures will be drawn, for a command that must keep data for them.
func (r *run) reporting() bool { return r.given("report") }

// labelIf shows a field to people only when it has something to say. Programs always get it.
func labelIf(shown bool, label string) string {
	if shown {
		return label
	}
	return ""
}
