package stream

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/circa/circa/format/keys"
	"github.com/circa/circa/format/source"
)

// reading is one pass over the inputs.
type reading struct {
	// command is empty for Merge, which takes it from the summaries.
	command Command
	options Options
	reader  *keys.Reader
	// readerOptions made the reader.
	readerOptions keys.Options
	notices       []string
	// firstSaved names the summary whose parameters the other inputs have.
	firstSaved string
	// hasRaw says that not all the inputs are saved summaries, and regrouped that one of those was given coarser groups.
	hasRaw, regrouped bool
	// inherited says that raw data is read from columns that the saved summary chose.
	inherited bool
	// named says that raw data is read from columns that the caller chose.
	named bool
	doubt keyTypeDoubt
	// byValue says that the inputs spell their numbers in different ways.
	byValue bool
	// piped is set once a pipe has been read, whose data cannot be had again.
	piped bool
	// runningErr is the failure of a running answer.
	runningErr error

	// lock keeps running answers apart from updates.
	lock    sync.Mutex
	summary *Summary
	// updater is set while raw data is being added to the summary.
	updater *updater
}

func (r *reading) noteOnce(notice string) {
	if !slices.Contains(r.notices, notice) {
		r.notices = append(r.notices, notice)
	}
}

func (r *reading) noteKeyType(assumed keys.Type) {
	r.noteOnce(r.doubt.source + " does not say whether its keys were text or integers; they were taken to be of the key type " + string(assumed))
}

// prepare comes before raw data is read. It makes a new summary, or else fills in the options from
// the saved one, and then makes the reader of keys.
func (r *reading) prepare() error {
	r.named = r.options.namesKey() || len(r.options.By) > 0
	if r.summary == nil {
		p, err := r.options.parameters(r.command)
		if err == nil {
			r.summary, err = newSummary(p)
		}
		if err != nil {
			return OptionError{err}
		}
		r.summary.filter = r.options.filter()
	} else if err := r.inherit(); err != nil {
		return err
	}
	options := r.options.forReader(r.summary.parameters)
	if options.ByValue = r.byValue; !r.options.namesKey() {
		options.RowColumns = r.summary.origin.row
	}
	r.summary.origin = r.options.origin()
	r.summary.origin.row = options.RowColumns
	options.MovesText = r.summary.parameters.kind().listsKeys
	var err error
	r.readerOptions = options
	if r.reader, err = keys.NewReader(options); err != nil {
		return OptionError{err}
	}
	return nil
}

// inherit has raw data read as the saved summary's was, where the options do not say otherwise.
func (r *reading) inherit() error {
	s, given := r.summary, r.options.Selection
	if s.parameters.KeyType == "" {
		if s.parameters.KeyType = cmp.Or(r.options.KeyType, keys.Text); r.options.KeyType == "" {
			r.noteKeyType(keys.Text)
		}
		s.filter = r.options.filter()
		return nil
	}
	err := r.inheritFilter()
	if err != nil {
		return err
	}
	if r.options, err = s.origin.complete(r.options); err != nil {
		return err
	}
	if s.parameters.Grouped && len(r.options.By) == 0 {
		return fmt.Errorf("%s counts by group; name the group's column in the new data", r.firstSaved)
	}
	r.named = r.named || s.origin.mixed
	r.noteOtherKeys(s.origin, r.firstSaved)
	r.inherited = !(origin{Selection: given}).equal(origin{Selection: r.options.Selection})
	return nil
}

func (r *reading) noteOtherKeys(saved origin, name string) {
	if now := (origin{Selection: r.options.Selection, log: saved.log, logFormat: saved.logFormat}); !saved.mixed && !now.equal(saved) {
		r.noteOnce("the new data's keys are picked from other columns or fields than those of " + name)
	}
}

// scan adds raw data to the summary.
func (r *reading) scan(ctx context.Context, in Input) error {
	src, err := in.open(ctx)
	if err != nil {
		return err
	}
	defer src.Close()
	r.piped = r.piped || src.IsPipe()
	src.Live = src.IsPipe() && r.options.Running != nil
	err = r.reader.Scan(src, func(b *keys.Batch) error { return r.take(src, b) })
	// The updates are of earlier rows than any that the reader failed at.
	if failed := r.flush(); failed != nil {
		return src.Errorf(0, "%w", failed)
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	r.notices, r.reader.Notices = append(r.notices, r.reader.Notices...), nil
	return r.explain(err)
}

// explain adds to a failure to read that the caller did not choose the columns.
func (r *reading) explain(err error) error {
	if err != nil && r.inherited {
		return fmt.Errorf("%w (its keys were picked as those of %s were)", err, r.firstSaved)
	}
	return err
}

// take adds a batch of an input to the summary, though perhaps only later.
func (r *reading) take(src *source.Source, b *keys.Batch) error {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.summary.origin.row = r.reader.RowColumns()
	r.doubt.seeAll(&b.Keys, r.summary.parameters.KeyType)
	if r.updater == nil {
		r.updater = newUpdater(r.summary, r.options)
	}
	if err := r.updater.add(b); err != nil {
		return src.Errorf(0, "%w", err)
	}
	return nil
}

// flush waits for the updates that take has put off.
func (r *reading) flush() error {
	r.lock.Lock()
	defer r.lock.Unlock()
	if r.updater == nil {
		return nil
	}
	return r.updater.flush()
}

// scanAll reads the raw inputs, and gives running answers meanwhile.
func (r *reading) scanAll(ctx context.Context, inputs []Input) error {
	if r.readsAbreast(inputs) {
		return r.scanAbreast(ctx, inputs)
	}
	if r.options.Running != nil {
		var (
			cancel  context.CancelFunc
			ticking sync.WaitGroup
		)
		ctx, cancel = context.WithCancel(ctx)
		ticking.Go(func() {
			r.runningErr = r.tick(ctx)
			cancel()
		})
		defer func() {
			cancel()
			ticking.Wait()
		}()
	}
	for _, in := range inputs {
		if err := r.scan(ctx, in); err != nil {
			return err
		}
	}
	return nil
}

func (r *reading) tick(ctx context.Context) error {
	// A timer and not a ticker, so that a slow answer still leaves time for reading.
	for timer := time.NewTimer(r.options.Every); ; timer.Reset(r.options.Every) {
		select {
		case <-ctx.Done():
			return nil
		case <-timer.C:
		}
		r.lock.Lock()
		err := r.options.Running(r.answer())
		r.lock.Unlock()
		if err != nil {
			return err
		}
	}
}

// settle brings the summary up to date with all that was read.
func (r *reading) settle() error {
	u := r.updater
	if r.updater = nil; u == nil {
		return nil
	}
	return u.settle()
}

func (r *reading) answer() (Result, error) {
	total, err := r.summary, cmp.Or(r.settle(), r.doubt.err())
	if err == nil && r.options.Append != nil {
		total, err = r.addToShared()
	}
	if err != nil {
		return Result{}, err
	}
	result, err := total.Answer(r.options)
	result.Regrouped, result.Notices = r.regrouped, slices.Concat(r.notices, result.Notices)
	return result, err
}

// beforeScan finds the faults that would otherwise show only after all the data was read.
func (r *reading) beforeScan() error {
	p := r.summary.parameters
	if r.options.DataSketches && !p.isPlainTheta() {
		return OptionError{errNotTheta}
	}
	if len(r.options.Queries) > 0 && !p.kind().takesQueries {
		return invalidf("Queries", "a summary for %s cannot look up keys; one for count can", p.Command)
	}
	for _, query := range r.options.Queries {
		if _, err := r.summary.keyType(r.options).Parse(query); err != nil {
			return OptionError{err}
		}
		if p.KeyType == "" {
			r.doubt.see(query, p.KeyType)
		}
	}
	if r.options.Trace != nil {
		return r.summary.startTrace(r.options.Trace)
	}
	return nil
}
