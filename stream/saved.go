package stream

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/circa/circa/distinct"
	"github.com/circa/circa/format/keys"
	"github.com/circa/circa/internal/envelope"
)

// SummaryKind is what a saved Summary calls itself. docs/file-formats.md gives the layout.
const SummaryKind = "stream"

const formatVersion = 1

// MarshalBinary returns the summary as a .circa file. Except for top and profile, its bytes do not
// depend on the order of the rows, or on how they were split and merged.
func (s *Summary) MarshalBinary() ([]byte, error) {
	w, p := envelope.NewWriter(SummaryKind, formatVersion), s.parameters
	w.Text(string(p.Command))
	w.Text(string(p.Method))
	w.Text(string(p.KeyType))
	envelope.Put(w, p.Eps)
	envelope.Put(w, p.Confidence)
	envelope.Put(w, p.Seed)
	envelope.Put(w, p.Grouped)
	envelope.Put(w, p.Deletions)
	envelope.Put(w, s.tally.Items)
	envelope.Put(w, s.tally.Empty)
	envelope.Put(w, s.tally.Bad)
	envelope.Put(w, s.tally.Unknown)
	s.origin.put(w)
	for _, part := range s.parts {
		if sortable, ok := part.saved().(interface{ sortByName() }); ok && p.Grouped {
			sortable.sortByName()
		}
		if err := w.Nested(part.saved()); err != nil {
			return nil, err
		}
	}
	return w.Seal(), nil
}

// UnmarshalBinary replaces the summary with a saved one.
func (s *Summary) UnmarshalBinary(data []byte) error {
	loaded, rest, err := openSummary(data)
	if err != nil {
		return err
	}
	if err = loaded.readParts(rest); err == nil {
		*s = *loaded
	}
	return err
}

// openSummary returns a saved summary with its parts empty, and the reader of those.
func openSummary(data []byte) (*Summary, *envelope.Reader, error) {
	r, err := envelope.Open(data, SummaryKind, formatVersion)
	if err != nil {
		return nil, nil, err
	}
	p := Parameters{
		Command: Command(r.Text()), Method: Method(r.Text()), KeyType: keys.Type(r.Text()),
		Eps: envelope.Get[float64](r), Confidence: envelope.Get[float64](r), Seed: envelope.Get[uint64](r),
		Grouped: envelope.Get[bool](r), Deletions: envelope.Get[bool](r),
	}
	tally := Tally{envelope.Get[int64](r), envelope.Get[int64](r), envelope.Get[int64](r), envelope.Get[bool](r)}
	from := getOrigin(r)
	if !r.Check(min(tally.Items, tally.Empty, tally.Bad) >= 0 && p.Seed != 0 && p.Command != commandCompare, "its parameters are out of range") {
		return nil, nil, r.Close()
	}
	loaded, err := newSummary(p)
	if err != nil {
		return nil, nil, fmt.Errorf("its parameters cannot be used: %w", err)
	}
	loaded.tally, loaded.origin = tally, from
	return loaded, r, nil
}

// readParts adds saved groups to those that the summary has, and replaces any other part.
func (s *Summary) readParts(r *envelope.Reader) error {
	for _, part := range s.parts {
		if err := r.Nested(part.saved()); err != nil {
			return err
		}
	}
	return r.Close()
}

var errNotTheta = errors.New("a Theta file holds only a plain distinct count: no groups, deletions or other method; save to .circa")

// MarshalDataSketches returns the summary as Apache DataSketches' compact Theta, which holds only
// a distinct count by the method Theta, without groups.
func (s *Summary) MarshalDataSketches() ([]byte, error) {
	if !s.parameters.isPlainTheta() {
		return nil, errNotTheta
	}
	return find[*distinct.Theta](s).MarshalDataSketches(), nil
}

func (p Parameters) isPlainTheta() bool {
	return p.Command == CommandDistinct && p.Method == Theta && !p.Grouped
}

// parseDataSketches reads a Theta file, which takes its parameters from the options.
func parseDataSketches(data []byte, o Options) (*Summary, error) {
	p, err := Options{Eps: o.Eps, Confidence: o.Confidence, Seed: o.Seed}.parameters(CommandDistinct)
	theta, parseErr := distinct.ParseDataSketches(data, distinct.Options{Eps: o.Eps, Confidence: o.Confidence, Seed: o.Seed})
	p.KeyType = ""
	return &Summary{parameters: p, tally: Tally{Unknown: true}, parts: []part{&fed[*distinct.Theta]{theta, feedTheta}}}, cmp.Or(err, parseErr)
}
