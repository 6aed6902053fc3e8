package cli

import (
	"errors"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/circa/circa/format/keys"
	"github.com/circa/circa/hashing"
	"github.com/circa/circa/internal/rng"
	"github.com/circa/circa/stream"
)

const keysHelp = `A key is a line, or a row of a table less its header, unless -c picks columns or -f picks
whitespace fields. Several make one key, written as a row of CSV. A FILE ending in .circa,
.theta or .sk is a saved summary, and stands for the data that it was made from. A folder
stands for all the files under it.

` + rowsHelp

// rowsHelp is about the columns that inputs have.
const rowsHelp = `A web server's log has the columns ip, time, method, path, page (the path without its query),
status, bytes, referer and agent. A folder such as dt=2026-03-01 is a column of the files under
it. In a JSON document, data.v is the member v of the records under data. A time can join
columns, as in date+time, year+month+day or 1+2, and date:dmy or date:mdy says how to read
01/02/2026.`

const columnsHelp = ", by name, position from 1, or dotted path in JSON: user or user,day"

// streamFlags are the flags that the stream commands share.
type streamFlags struct {
	options      stream.Options
	save, output string
	keysFile     string
	trace        bool
}

// addKeyFlags adds the flags that say what a key is.
func (f *streamFlags) addKeyFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVarP(&f.options.Columns, "columns", "c", nil, "the key's `columns`"+columnsHelp+"; time:day is the day of a time")
	flags.IntSliceVarP(&f.options.Fields, "fields", "f", nil, "the key's whitespace `fields`, by position from 1: 1 or 1,7")
	flags.StringVar(&f.options.Weight, "weight", "", "the `column` or field of each row's weight, an integer; a negative one deletes")
	flags.BoolVar(&f.options.Signed, "signed", false, "each line starts with + to add its key or - to delete it")
	f.addKeyTypeFlag(cmd)
	f.addFormatFlags(cmd)
}

// addGroupFlags adds the flags that ask for an answer by group, or for other groups than a summary has.
func (f *streamFlags) addGroupFlags(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.options.By, "by", nil,
		"answer apart for each value of these `columns` or fields; COLUMN:minute, :hour, :day, :week, :month or :year groups its times")
	cmd.Flags().BoolVar(&f.options.InAll, "in-all", false, "answer for all the groups of saved summaries together; --by can also name fewer columns or longer periods than theirs")
}

func (f *streamFlags) addKeyTypeFlag(cmd *cobra.Command) {
	choiceFlag(cmd, &f.options.KeyType, "key-type", "how keys are hashed", keys.Text, keys.Int)
	cmd.Flag("key-type").Usage += " (default text)"
}

// addFormatFlags adds the flags that say how to read rows, and which to keep.
func (f *streamFlags) addFormatFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.options.Where, "where", nil,
		"keep only the rows that meet this `condition`, such as 'status>=500', with = != < <= > >=, or ~ !~ for a regular expression; repeat the flag for several. "+
			"A date is its whole day. Of saved summaries, it keeps some groups")
	flags.StringVar(&f.options.Tz, "tz", "", "the time `zone` of periods, and of times that have no offset: Europe/Paris or +05:30 (default UTC)")
	flags.StringVar(&f.options.LogFormat, "log-format", "", "the log_format `string` of nginx that wrote the input; each $variable is a column")
	tableFlags(cmd, &f.options.Table, keys.Formats()...)
}

func (f *streamFlags) addMethodFlags(cmd *cobra.Command, command stream.Command, epsUsage, usualMethod string) {
	epsFlag(cmd, &f.options.Eps, epsUsage)
	choiceFlag(cmd, &f.options.Method, "method", "the algorithm", command.Methods()...)
	cmd.Flag("method").Usage += " (default " + usualMethod + ")"
}

func (f *streamFlags) addTraceFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.trace, "trace", false, "print a reference method's random choices and steps to standard error")
}

// addHashFlag adds --hash, and says which methods take it.
func (f *streamFlags) addHashFlag(cmd *cobra.Command, use string) {
	cmd.Flags().Func("hash", "check an exercise: `P:C0,C1,...` is the hash (C0 + C1*x + ...) mod P of integer keys, with P prime; "+use, func(text string) error {
		hash, err := hashing.ParseChosen(text)
		f.options.Hash = append(f.options.Hash, hash)
		return err
	})
}

// sizeFlag refuses 0, which the library would take for a size that was not given.
func sizeFlag(cmd *cobra.Command, size *int, name, usage string) {
	cmd.Flags().Func(name, usage, func(text string) (err error) {
		if *size, err = strconv.Atoi(text); err != nil || *size < 1 {
			return errors.New("it must be a whole number, 1 or more")
		}
		return nil
	})
}

func (f *streamFlags) addNonNegativeFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.options.NonNegative, "non-negative", false, "declare that no key's count ends below zero; after deletions, the high ends are then certain")
}

func (f *streamFlags) addQueryFlags(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.options.Queries, "key", nil, "a `key` to count; repeat the flag for several")
	inputFlag(cmd, &f.keysFile, "keys", "a `file` of keys to count, one on each line, or the rows of a CSV file")
}

func (f *streamFlags) addOutputFlag(cmd *cobra.Command, content string) {
	outputFlag(cmd, &f.output, "output", "o", content, tableFormats...)
}

// addSummaryFlags adds --save, with its extensions, --append and --same-key.
func (f *streamFlags) addSummaryFlags(cmd *cobra.Command, content string, extensions ...string) {
	summaryFlag(cmd, &f.save, "save", content, extensions...)
	appendFlag(cmd, &f.save, "save")
	cmd.Flags().BoolVar(&f.options.SameKey, "same-key", false, "merge summaries whose keys or groups came from different columns")
	cmd.Flags().BoolVar(&f.options.MixFilters, "mix-filters", false, "merge summaries, or add data to them, although their --where differs; new data meets only the --where that is given")
}

// addSaveFlags adds the flags of summaries, and --every.
func (f *streamFlags) addSaveFlags(cmd *cobra.Command, extensions ...string) {
	f.addSummaryFlags(cmd, "the summary, to merge or add to later,", extensions...)
	cmd.Flags().Func("every", "print the answer so far and refresh the files after each `period`, such as 10s. Bad rows are then skipped, and answers are JSON unless they go to a terminal", func(text string) (err error) {
		if f.options.Every, err = time.ParseDuration(text); err != nil || f.options.Every <= 0 {
			return errors.New("it must be a period with a unit, such as 500ms, 10s or 5m")
		}
		return nil
	})
}

// resolved leaves zero what the user did not set, so that a saved summary can supply it.
func (f *streamFlags) resolved(r *run) stream.Options {
	options := f.options
	if r.given("seed") {
		options.Seed = rng.Seed(r.seed)
	}
	if r.given("confidence") {
		options.Confidence = r.confidence
	}
	format := outputFormat(f.save, "circa")
	options.DataSketches = format == "theta" || format == "sk"
	if path := r.appended(); path != "" {
		options.Append = &stream.Shared{Path: path, Lock: func() error { return r.lockSummary(path) }}
	}
	if f.trace && len(options.Hash) > 0 {
		options.Trace = chosenTracer(r)
	} else if f.trace {
		options.Trace = streamTracer(r)
	}
	return options
}
