package stream

import (
	"time"

	"github.com/circa/circa/format/keys"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/format/times"
	"github.com/circa/circa/hashing"
	"github.com/circa/circa/option"
)

// Command is the question that a summary answers.
type Command string

// Method is how a summary is kept.
type Method string

// The methods. Command.Methods says which belong to which command.
const (
	Theta      Method = "theta"
	Linear     Method = "linear"
	BJKST      Method = "bjkst"
	AMS        Method = "ams"
	MisraGries Method = "misra-gries"
	// Prefixes takes deletions. Until the first, it answers as MisraGries does.
	Prefixes Method = "prefixes"
	CountMin Method = "count-min"
	Buckets  Method = "buckets"
)

// Options configures a command. The zero value works. What is left zero is taken from the saved
// summaries among the inputs, if there are any, and what is set must agree with them.
type Options struct {
	// Selection picks the rows, the key, and any group and weight. Given saved summaries, By may also
	// name coarser groups than theirs, as for Summary.Regroup.
	keys.Selection
	// ColumnsB are the key's columns in the second input of Compare, if they are not those of the first.
	ColumnsB []string
	// InAll answers saved summaries that are by group for all their groups together.
	InAll bool
	// Table holds the format and what else is known of the inputs, as in keys.Options.
	Table table.Options
	// LogFormat is the log_format of nginx that wrote the inputs, as in keys.Options.
	LogFormat string
	// KeyType is keys.Text if it is empty.
	KeyType keys.Type

	// Method is one of the command's Methods.
	Method Method
	// Eps is the error: relative for distinct and moments, and a share of the total for top and count.
	Eps float64
	// Confidence is the probability that an interval holds. Zero means 0.99.
	Confidence float64
	// Seed picks the hash functions; only summaries with one seed can be combined. Zero means 9001.
	Seed uint64

	// Hash runs one copy of AMS, BJKST or CountMin under these functions, to check an exercise. CountMin has
	// a row for each, and the others take one. Keys must be integers. The value is the raw answer, and the
	// interval has only what is certain, so it may not contain the value. The summary cannot be saved or merged.
	Hash []hashing.Chosen
	// Width is the number of CountMin's columns under Hash, and Capacity the size at which BJKST's set is
	// full. Zero means the size that Eps gives.
	Width, Capacity int

	// K is the number of keys that Top lists, or that Profile lists for each column: up to a million.
	K int
	// Q are the ranks that Quantiles answers, each from 0 to 1.
	Q []float64
	// Queries are the keys that Count looks up.
	Queries []string
	// NonNegative declares that no key's count ends below zero, which Top and Count then rely on.
	NonNegative bool
	// DataSketches refuses at the start a summary that Summary.MarshalDataSketches could not write.
	DataSketches bool

	// SameKey merges summaries whose keys or groups came from different columns or fields.
	SameKey bool
	// MixFilters merges summaries, and adds data to them, although they were filtered by different conditions.
	MixFilters bool
	// Append, if not nil, is a saved summary that the inputs are added to.
	Append *Shared

	// Trace, if not nil, follows a reference method.
	Trace *Tracer
	// Running, if not nil, gets the answer so far, or the failure to give one, after each period
	// Every. The summary in it is valid only during the call. An error ends the reading. Bad rows are then skipped and counted.
	Running func(Result, error) error
	Every   time.Duration
}

// OptionError is a fault in the options, as opposed to the data.
type OptionError struct{ error }

func (e OptionError) Unwrap() error { return e.error }

// invalidf returns the OptionError for the named option. It holds an *option.Error.
func invalidf(name, format string, args ...any) error {
	return OptionError{option.Invalidf(name, format, args...)}
}

// check finds the faults that need no input to be seen.
func (o Options) check(command Command) error {
	switch {
	case o.K < 0 || o.K > maxK:
		return invalidf("K", "k is %d; it must be from 1 to %d", o.K, maxK)
	case o.InAll && len(o.By) > 0:
		return OptionError{option.Errorf("give Options.By or Options.InAll, not both")}
	case o.Append != nil && o.Running != nil && o.Trace != nil:
		return invalidf("Trace", "a trace cannot follow a summary that is appended as it goes")
	case o.Running != nil && o.Every <= 0:
		return invalidf("Every", "the time between running answers must be positive")
	}
	if err := o.checkChoice(command); err != nil {
		return OptionError{err}
	}
	if _, err := times.Zone(o.Tz); err != nil {
		return invalidf("Tz", "%w", err)
	}
	if _, err := keys.CanonicalWhere(o.Where); err != nil {
		return OptionError{err}
	}
	if err := o.forReader(Parameters{Command: command, KeyType: o.KeyType}).Validate(); err != nil {
		return OptionError{err}
	}
	return nil
}

func (o Options) forReader(p Parameters) keys.Options {
	// A log that is being written has torn lines, and one of those must not end a run of days.
	o.Table.SkipBad = o.Table.SkipBad || o.Running != nil
	return keys.Options{
		Selection: o.Selection, Table: o.Table, LogFormat: o.LogFormat, KeyType: p.KeyType, Seed: p.Seed,
		EachColumn: p.kind().eachColumn, Values: p.kind().values,
	}
}
