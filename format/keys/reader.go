package keys

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/circa/circa/format/source"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/format/times"
	"github.com/circa/circa/option"
)

// Reader reads the keys of one or more inputs.
type Reader struct {
	// Notices list what was guessed or left out so far.
	Notices []string
	// Lines accounts for the text that was read so far.
	Lines source.Account

	options    Options
	conditions []condition
	zone       *time.Location
	input      *input
	// valuesAreTimes is what the first value was, once hasValues is set.
	hasValues, valuesAreTimes bool
	// firstColumns is the header of the first table that gave all its columns.
	firstColumns []string
	// jsonRows and tableRows name an input of each kind that gave whole rows.
	jsonRows, tableRows string
	// heading is the latest input's that had one. before and after are those of Follow, until they are used.
	heading *table.Heading
	before  <-chan *table.Heading
	after   chan<- *table.Heading
}

// NewReader returns a reader, or the fault in its options.
func NewReader(options Options) (*Reader, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	conditions, _ := parseConditions(options.Where)
	zone, _ := times.Zone(options.Tz)
	return &Reader{options: options, conditions: conditions, zone: zone, firstColumns: options.RowColumns}, nil
}

// RowColumns returns the names that a whole row's key is made of, in its order, or nil if the key is something
// else or its columns have no names. The first table sets them, and later ones are put in that order.
func (r *Reader) RowColumns() []string {
	if r.options.EachColumn || len(r.firstColumns) < 2 || !slices.ContainsFunc(r.firstColumns, func(name string) bool { return position(name) < 0 }) {
		return nil
	}
	return r.firstColumns
}

// Scan reads an input to its end. It parses in parallel, and calls emit on one batch at a time, in
// the input's order. How the rows fall into batches is not to be relied on.
func (r *Reader) Scan(src *source.Source, emit func(*Batch) error) error {
	r.input = newInput(src)
	r.options.pathNames = r.input.pathNames
	opener, notice, err := r.choose(src)
	if err != nil {
		return err
	}
	if err := r.checkKey(src, opener.Name); err != nil {
		return err
	}
	if notice != "" {
		r.Notices = append(r.Notices, notice)
	}
	r.input.setFormat(opener.Format, r.options)
	if !slices.Contains([]string{CSV, TSV, Parquet}, opener.Name) {
		_ = r.passHeading(nil) // only a heading can fail
	}
	err = opener.Open(r, src, func(b *Batch) error {
		r.input.noValue += b.noValue
		if err := r.settleValues(b); err != nil {
			return err
		}
		return emit(b)
	})
	notices, lastErr := r.input.finish(r.valuesAreTimes)
	r.Notices = append(r.Notices, notices...)
	r.Lines.Add(src.Lines)
	return cmp.Or(err, lastErr)
}

func tableScanner(format string) scanner {
	return func(r *Reader, src *source.Source, emit func(*Batch) error) error {
		return r.scanTable(src, format, emit)
	}
}

func (r *Reader) scanTable(src *source.Source, format string, emit func(*Batch) error) error {
	options := r.options.Table
	options.Format, options.Wanted = format, r.options.members()
	// A column may really be named like a bucket, or like one in the path.
	options.Possible = slices.Concat(r.options.Columns, r.options.By, r.options.allRefs())
	// Whoever asks for columns expects a table, and so a header, whatever the file is called.
	if format == "text" && options.Header == table.HeaderAuto {
		options.Header = table.HeaderLikely
	}
	// A sign is no part of a name, and would make one of the first key.
	if r.options.Signed {
		options.IsValue = func(word string) bool { _, _, err := cutSign([]byte(word)); return err == nil }
	}
	t, err := table.OpenAfter(src, options, r.Heading)
	if err != nil {
		return err
	}
	if err := r.passHeading(t.Heading()); err != nil || len(t.Columns) == 0 {
		return err
	}
	defer func() { r.Notices = append(r.Notices, t.Notices...) }()
	rowNumbers := -1
	if t.Columns[0] == "" && t.IsNumeric(0) {
		rowNumbers = 0
	}
	l, err := r.layoutOf(src.Name, t.Columns, rowNumbers)
	if err != nil && len(t.Columns) == 1 && len(r.options.Columns) > 0 {
		return src.Errorf(0, "%w; for fields between blanks, give %s", err, r.wayToFields())
	} else if err != nil {
		return src.Errorf(0, "%w", err)
	}
	l.decimalComma, l.numbers = t.DecimalComma(), &t.Numbers
	needed := l.columns()
	if r.options.Signed {
		// The sign is in the first column.
		needed = append(needed, 0)
	}
	err = table.Scan(t, func() *Batch { return new(l.newBatch()) }, func(b *Batch, rows *table.Rows) error {
		b.reset()
		rows.Only(needed)
		for simple := l.isSimple(); rows.Next(); {
			if simple {
				b.addCell(rows.Fields[l.key[0]])
			} else if err := r.addTableRow(b, &l, rows.Fields); err != nil {
				rows.Reject(err)
			}
		}
		b.fingerprint(r.options.Seed)
		return nil
	}, emit)
	last := l.newBatch()
	last.Bad = int64(t.BadRows)
	if _, ragged := errors.AsType[*table.FieldCountError](err); ragged && t.Delimiter() == table.Blanks && !r.options.EachColumn {
		return option.Errorf("%w; for lines with any number of words, give %s", err, r.wayToFields())
	} else if err != nil {
		return err
	}
	return emit(&last)
}

// wayToFields names the options that read the key from the fields of lines. Options.Fields cannot say what a time is.
func (r *Reader) wayToFields() string {
	if slices.ContainsFunc(r.options.Columns, isTimeRef) {
		return `Options{Format: "lines"}`
	}
	return "Options.Fields and not Options.Columns"
}

func (r *Reader) addTableRow(b *Batch, l *layout, cells [][]byte) (err error) {
	sign := int64(1)
	if r.options.Signed {
		if cells[0], sign, err = cutSign(cells[0]); err != nil {
			return err
		}
	}
	return l.addRow(b, cells, sign)
}
