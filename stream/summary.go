package stream

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/circa/circa/distinct"
	"github.com/circa/circa/format/keys"
	"github.com/circa/circa/frequency"
	"github.com/circa/circa/internal/sketch"
)

// Tally counts the rows that went into a summary.
type Tally struct {
	// Items is the number of keys, or in a profile of rows. Empty rows had an empty or null key,
	// and Bad ones were skipped as malformed; neither are items.
	Items, Empty, Bad int64
	// Unknown is set once a DataSketches file, which does not count its rows, has gone in.
	Unknown bool
}

func (t *Tally) add(more Tally) error {
	if more.Items > math.MaxInt64-t.Items || more.Empty > math.MaxInt64-t.Empty || more.Bad > math.MaxInt64-t.Bad {
		return sketch.ErrOverflow
	}
	*t = Tally{t.Items + more.Items, t.Empty + more.Empty, t.Bad + more.Bad, t.Unknown || more.Unknown}
	return nil
}

// Summary is all that a command keeps of its input. It can be saved, merged with others, and given
// as an input in place of its data. The zero value is ready only for UnmarshalBinary.
type Summary struct {
	parameters Parameters
	tally      Tally
	origin     origin
	parts      []part
}

// Parameters returns what the summary was made with.
func (s *Summary) Parameters() Parameters { return s.parameters }

func newSummary(p Parameters) (*Summary, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	parts, err := p.newParts()
	return &Summary{parameters: p, parts: parts}, err
}

func (s *Summary) add(b *keys.Batch) error {
	for _, p := range s.parts {
		if err := p.add(b); err != nil {
			return err
		}
	}
	return s.tally.add(Tally{Items: int64(b.Keys.Len()) + b.Rows, Empty: b.Empty, Bad: b.Bad})
}

// Merge adds the data of another summary. It refuses one that does not fit, naming the difference.
func (s *Summary) Merge(other *Summary) error {
	if err := s.parameters.fits(other.parameters); err != nil {
		return err
	}
	for i, p := range s.parts {
		if err := p.merge(other.parts[i]); err != nil {
			return err
		}
	}
	// A summary with no key type is of DataSketches files, and knows nothing of its origin either.
	if s.parameters.KeyType == "" {
		s.parameters.KeyType, s.origin = other.parameters.KeyType, other.origin
	} else if other.parameters.KeyType != "" && !s.origin.equal(other.origin) {
		s.origin = origin{mixed: true}
	}
	s.parameters.Eps = max(s.parameters.Eps, other.parameters.Eps)
	return s.tally.add(other.tally)
}

// origin is how the keys were picked from their rows, so that more data can be read the same way.
type origin struct {
	keys.Selection
	// log says that the format was that of a web server, which no extension reveals.
	log bool
	// mixed says that summaries with different origins were merged.
	mixed bool
}

func (a origin) equal(b origin) bool {
	return slices.Equal(a.Columns, b.Columns) && slices.Equal(a.Fields, b.Fields) && slices.Equal(a.By, b.By) &&
		a.Weight == b.Weight && a.Signed == b.Signed && a.log == b.log && a.mixed == b.mixed
}

// complete fills in what the options leave unsaid. The format lines asks for whole lines.
func (a origin) complete(o Options) (Options, error) {
	keyGiven := len(o.Columns)+len(o.Fields) > 0 || o.Table.Format == keys.Lines
	if a.mixed && !keyGiven && o.Table.Format == "" {
		return o, errors.New("the saved summaries took their keys in different ways; give the columns, fields or format of the new data")
	}
	if !keyGiven {
		o.Columns, o.Fields = a.Columns, a.Fields
	}
	if a.log && len(o.Fields) == 0 {
		o.Table.Format = cmp.Or(o.Table.Format, keys.Combined)
	}
	if len(o.By) == 0 {
		o.By = a.By
	}
	if !o.Weighted() {
		o.Weight, o.Signed = a.Weight, a.Signed
	}
	return o, nil
}

// startTrace sends the random choices to the tracer, and has the steps follow.
func (s *Summary) startTrace(t *Tracer) error {
	var hashes []string
	switch p := s.parameters; {
	case p.Method == BJKST:
		b := find[*distinct.BJKST](s)
		b.SetTrace(t.Distinct)
		hashes = []string{b.Hashes()[0].String()}
	case p.Method == AMS && p.Command == CommandDistinct:
		a := find[*distinct.AMS](s)
		a.SetTrace(t.Distinct)
		hashes = []string{a.Hashes()[0].String()}
	case p.Method == CountMin:
		for _, hash := range traceFrequency[*frequency.CountMin](s, t).Hashes() {
			hashes = append(hashes, hash.String())
		}
	case p.Method == AMS:
		hashes = []string{traceFrequency[*frequency.SecondMoment](s, t).Hashes()[0].String()}
	default:
		return OptionError{fmt.Errorf("the method %s has no trace; the reference methods %s, %s and %s have", p.Method, AMS, BJKST, CountMin)}
	}
	t.Start(s.parameters, hashes)
	return nil
}

type traceable[S any] interface {
	mergeable[S]
	Add([]byte, int64) error
	SetTrace(func(frequency.Step))
}

// traceFrequency has the sketch, which is the summary's last part, take its keys one at a time.
func traceFrequency[S traceable[S]](s *Summary, t *Tracer) S {
	f := s.parts[len(s.parts)-1].(*fed[S])
	f.sketch.SetTrace(t.Frequency)
	f.feed = feedEach
	return f.sketch
}
