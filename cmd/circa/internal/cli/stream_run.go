package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"

	"golang.org/x/term"

	"github.com/circa/circa/cmd/circa/internal/report"
	"github.com/circa/circa/format/source"
	"github.com/circa/circa/frequency"
	"github.com/circa/circa/internal/limit"
	"github.com/circa/circa/stream"
)

// streamCall is one of the library's stream commands.
type streamCall func(context.Context, []stream.Input, stream.Options) (stream.Result, error)

// action returns the action that gives the command's files to call.
func (f *streamFlags) action(call streamCall) action {
	return func(r *run) (*report.Answer, error) {
		if err := refuseTerminal(r.args); err != nil {
			return nil, err
		}
		return f.run(r, call, stream.Files(r.files()...))
	}
}

// groupGCPercent has the collector run sooner. Nearly all the heap of a count by group is live, and
// by default as much again would be left to fill with garbage.
const groupGCPercent = 30

// groupBallast spares a small heap dozens of such runs as it grows.
const groupBallast = 32 << 20

func (f *streamFlags) run(r *run, call streamCall, inputs []stream.Input) (*report.Answer, error) {
	if f.keysFile == source.Stdin && slices.Contains(r.files(), source.Stdin) {
		return nil, usagef("--keys and the data cannot both be standard input")
	}
	if f.save != "" && len(f.options.Hash) > 0 {
		return nil, usageError{stream.ErrChosenHash}
	}
	if err := f.readQueries(r); err != nil {
		return nil, err
	}
	options, saved := f.resolved(r), ""
	if options.Every > 0 {
		// Away from a terminal, a program is reading the answers, and needs to tell them apart.
		r.json = r.json || !term.IsTerminal(int(os.Stdout.Fd()))
		options.Running = func(result stream.Result, unanswered error) error {
			err := f.deliverRunning(r, options, result, unanswered)
			if err == nil && result.Summary != nil && f.save != "" {
				saved = fmt.Sprintf(" (%s keeps what earlier periods saved, and now holds %d items)", f.save, result.Items)
			}
			return err
		}
	}
	if len(options.By) > 0 || hasSavedInput(r) {
		debug.SetGCPercent(groupGCPercent)
		defer runtime.KeepAlive(limit.Ballast(groupBallast))
	}
	r.answersInterrupt.Store(true)
	result, err := call(r.ctx, inputs, options)
	if err != nil && (f.save == "" || !lacksInsertions(result, err)) {
		return nil, asUsage(fmt.Errorf("%w%s", err, saved))
	}
	r.lines = result.Lines
	return f.answer(r, options, result, err)
}

// lacksInsertions recognises a part of a stream that deletes keys which another part added. It cannot
// be ranked by itself, but it can be saved and merged.
func lacksInsertions(result stream.Result, err error) bool {
	return errors.Is(err, frequency.ErrNegativeCount) && result.Summary != nil && result.Summary.Parameters().Command == stream.CommandTop
}

func asUsage(err error) error {
	if _, ok := errors.AsType[stream.OptionError](err); ok {
		return usageError{err}
	}
	return err
}

// deliverRunning goes on after a negative count, which a later insertion may cancel.
func (f *streamFlags) deliverRunning(r *run, options stream.Options, result stream.Result, unanswered error) error {
	if unanswered != nil && !errors.Is(unanswered, frequency.ErrNegativeCount) {
		return unanswered
	}
	answer, err := f.answer(r, options, result, unanswered)
	if err != nil {
		return err
	}
	answer.Add("running", "", report.Bool(true))
	if !r.json {
		answer.Say("still reading…")
	}
	return r.deliver(answer)
}

// answer writes the outputs and describes the result, or only its rows if it is unanswered.
func (f *streamFlags) answer(r *run, options stream.Options, result stream.Result, unanswered error) (*report.Answer, error) {
	a := &report.Answer{Partial: result.Partial, Notices: result.Notices}
	// Unless files are meant to follow the stream, an interrupt leaves them as they were.
	writing := !result.Partial || options.Every > 0
	if !writing && (f.save != "" || f.output != "") {
		a.Notice("no file was written, since the input was interrupted; --every keeps them up to date")
	}
	if result.Regrouped && slices.ContainsFunc(r.files(), func(path string) bool { return f.save != "" && samePlace(path, f.save) }) {
		return nil, usagef("--save %s would replace an input by a summary with fewer or coarser groups, and lose the rest; save to another file", f.save)
	}
	if writing && f.save != "" {
		if err := saveSummary(r, f.save, result.Summary, options.DataSketches); err != nil {
			return nil, err
		}
	}
	parameters := result.Summary.Parameters()
	// Free the summary, which may be large, before the answer is built.
	result.Summary = nil
	if unanswered != nil {
		a.Headline = "This part of the stream has no answer of its own."
		a.Notice("no answer: " + unanswered.Error())
		addTally(a, result.Tally)
		addFiltered(a, result)
		return a, nil
	}
	list, err := streamKinds[parameters.Command].show(a, result, r.json, r.reporting())
	if err != nil {
		return nil, err
	}
	if parameters.Choice != nil {
		a.Headline += " This is one copy's raw answer under a chosen hash, and only the interval is certain."
	}
	addFiltered(a, result)
	a.Add("method", "", report.Text(string(parameters.Method)))
	switch {
	case f.output == "" || !writing:
		return a, nil
	case list.rows == nil:
		return nil, usagef("--output is for a list of groups, keys or columns, and this answer has none")
	}
	return a, r.writeListing(f.output, list)
}

// show describes a result, unless there is no memory to print it.
func (k streamKind) show(a *report.Answer, result stream.Result, asJSON, reporting bool) (listing, error) {
	size := 0
	if result.Groups != nil && asJSON {
		size = groupsBytes(result.Groups)
	} else if result.Groups == nil && k.printedBytes != nil {
		size = k.printedBytes(result)
	}
	if err := limit.Block(float64(size), "printing the answer"); err != nil {
		return listing{}, err
	}
	if result.Groups != nil {
		return describeGroups(a, result, k.groups(result), asJSON, reporting), nil
	}
	return k.describe(a, result), nil
}

func saveSummary(r *run, path string, summary *stream.Summary, asDataSketches bool) error {
	marshal := summary.MarshalBinary
	if asDataSketches {
		marshal = summary.MarshalDataSketches
	}
	data, err := marshal()
	if err != nil {
		return err
	}
	return r.writeBytes(path, data)
}

// hasSavedInput reports whether a summary among the inputs may supply what the flags leave out.
func hasSavedInput(r *run) bool {
	return r.appended() != "" || slices.ContainsFunc(r.files(), func(path string) bool { return source.Ext(path) == "circa" })
}
