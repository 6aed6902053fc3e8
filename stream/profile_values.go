package stream

import (
	"cmp"
	"slices"
	"sync"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/format/keys"
	"github.com/circa/circa/frequency"
	"github.com/circa/circa/internal/envelope"
	"github.com/circa/circa/internal/sketch"
	"github.com/circa/circa/quantile"
)

// Spread describes a column of numbers. Words for no value, such as NA, are left out of it.
type Spread struct {
	// Numeric is false, and the rest zero, if the column has no number or has any other text.
	// That includes one saved by a release that did not read numbers.
	Numeric bool
	// Min and Max are exact, unless a cell had more digits than a float64 keeps.
	Min, Median, Max bound.Estimate
}

// columnValues finds a column's commonest values and, for as long as all are numbers, their quantiles.
type columnValues struct {
	frequent *frequency.MisraGries
	content  keys.Content
	// numbers is nil unless the content is keys.Numbers.
	numbers *quantile.Sketch
	rounded bool
	// missing counts the words for no value, and spellings has them, sorted. Neither matters among keys.Words.
	missing   int64
	spellings []string
}

func (c *columnValues) addSpelling(word string) {
	if at, found := slices.BinarySearch(c.spellings, word); !found {
		c.spellings = slices.Insert(c.spellings, at, word)
	}
}

func (c *columnValues) widen(content keys.Content) {
	if c.content = max(c.content, content); c.content != keys.Numbers {
		c.numbers = nil
	}
}

func newColumnValues(options frequency.Options) (*columnValues, error) {
	frequent, err := frequency.NewMisraGries(options)
	numbers, numbersErr := quantile.New(groupSketchOptions(quantile.DefaultEps))
	return &columnValues{frequent: frequent, numbers: numbers}, cmp.Or(err, numbersErr)
}

// CloneEmpty is for the prototype, which has had no text.
func (c *columnValues) CloneEmpty() *columnValues {
	return &columnValues{frequent: c.frequent.CloneEmpty(), numbers: c.numbers.CloneEmpty()}
}

var numberBuffers = sync.Pool{New: func() any { return new([]float64) }}

func (c *columnValues) add(column *keys.Column) error {
	cells := &column.Keys
	if err := c.frequent.AddAll(cells.Data, cells.Spans, cells.Fingerprints, nil); err != nil || c.content == keys.Words {
		return err
	}
	buffer := numberBuffers.Get().(*[]float64)
	defer numberBuffers.Put(buffer)
	last := ""
	content, values, rounded := column.Survey(c.content, (*buffer)[:0], func(word []byte) {
		if c.missing++; string(word) != last {
			last = string(word)
			c.addSpelling(last)
		}
	})
	*buffer, c.rounded = values, c.rounded || rounded
	if c.widen(content); c.numbers == nil {
		return nil
	}
	return c.numbers.AddAll(values, nil)
}

func (c *columnValues) Merge(other *columnValues) error {
	if err := c.frequent.Merge(other.frequent); err != nil {
		return err
	}
	c.rounded, c.missing = c.rounded || other.rounded, c.missing+other.missing
	for _, word := range other.spellings {
		c.addSpelling(word)
	}
	if c.widen(other.content); c.numbers == nil {
		return nil
	}
	return c.numbers.Merge(other.numbers)
}

// describe completes a column that has its name, empty cells and distinct values.
func (c *columnValues) describe(column *Column, k int) (err error) {
	least, most := c.frequent.KeyRange()
	column.Distinct = sketch.Clip(column.Distinct, float64(least), float64(most))
	// Only other values can show that NA is none.
	if c.content == keys.Words || c.missing == 0 || c.missing == c.frequent.Total() {
		column.Ranking = c.frequent.Top(k)
	} else {
		c.leaveOutMissing(column, k)
	}
	column.Spread, err = c.spread()
	return err
}

func (c *columnValues) leaveOutMissing(column *Column, k int) {
	column.Empty += c.missing
	d, words := &column.Distinct, float64(len(c.spellings))
	d.Value, d.Low, d.High = max(d.Value-words, 1), max(d.Low-words, 1), max(d.High-words, 1)
	column.Ranking = c.frequent.Top(k + len(c.spellings))
	top := slices.DeleteFunc(column.Top, func(listed frequency.KeyCount) bool { return slices.Contains(c.spellings, listed.Key) })
	column.Top = top[:min(k, len(top))]
	for _, unlisted := range top[len(column.Top):] {
		column.UnlistedMax = max(column.UnlistedMax, int64(unlisted.Count.High))
	}
}

func (c *columnValues) spread() (Spread, error) {
	if c.numbers == nil || c.numbers.Total() == 0 {
		return Spread{}, nil
	}
	d, err := valueKind{rounded: c.rounded}.distribution(c.numbers, []float64{0, 0.5, 1})
	return Spread{true, d.Quantiles[0].Value, d.Quantiles[1].Value, d.Quantiles[2].Value}, err
}

// A column of text is saved as its summary of commonest values alone, as every column was before numberColumnsSince.
const numberColumnKind, numberColumnVersion, numberColumnsSince = "number-column", 1, 3

// Any other column has its words for no value in front, unless it is of numbers and has none.
const figureColumnKind, figureColumnVersion = "figure-column", 1

func (c *columnValues) MarshalBinary() ([]byte, error) {
	values, err := c.marshalValues()
	if err != nil || c.content == keys.Words || c.content == keys.Numbers && c.missing == 0 {
		return values, err
	}
	w := envelope.NewWriter(figureColumnKind, figureColumnVersion)
	envelope.Put(w, c.missing)
	w.Texts(c.spellings)
	envelope.PutSlice(w, values)
	return w.Seal(), nil
}

func (c *columnValues) marshalValues() ([]byte, error) {
	if c.numbers == nil {
		return c.frequent.MarshalBinary()
	}
	w := envelope.NewWriter(numberColumnKind, numberColumnVersion)
	envelope.Put(w, c.rounded)
	if err := cmp.Or(w.Nested(c.frequent), w.Nested(c.numbers)); err != nil {
		return nil, err
	}
	return w.Seal(), nil
}

func (c *columnValues) UnmarshalBinary(data []byte) error {
	if !envelope.HasKind(data, figureColumnKind) {
		return c.unmarshalValues(data, keys.Words)
	}
	r, err := envelope.Open(data, figureColumnKind, figureColumnVersion)
	if err != nil {
		return err
	}
	c.missing, c.spellings = envelope.Get[int64](r), r.Texts()
	if err = c.unmarshalValues(r.Bytes(), keys.Figures); err == nil {
		r.Check(int64(len(c.spellings)) <= c.missing && c.missing <= c.frequent.Total() && slices.IsSorted(c.spellings), "its missing values do not fit its cells")
	}
	return cmp.Or(r.Close(), err)
}

// unmarshalValues gives the column this content unless it has numbers.
func (c *columnValues) unmarshalValues(data []byte, content keys.Content) error {
	if !envelope.HasKind(data, numberColumnKind) {
		c.widen(content)
		return c.frequent.UnmarshalBinary(data)
	}
	r, err := envelope.Open(data, numberColumnKind, numberColumnVersion)
	if err != nil {
		return err
	}
	c.numbers, c.rounded = new(quantile.Sketch), envelope.Get[bool](r)
	return cmp.Or(r.Nested(c.frequent), r.Nested(c.numbers), r.Close())
}

// columnValuesPart has a release that knows no columns of numbers refuse the file by its version.
type columnValuesPart struct{ part }

func (p columnValuesPart) version() uint16 {
	for _, m := range p.saved().(*groups[*columnValues]).members {
		if m.sketch.content != keys.Words {
			return numberColumnsSince
		}
	}
	return 1
}
