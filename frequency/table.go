package frequency

import (
	"cmp"

	"github.com/circa/circa/hashing"
	"github.com/circa/circa/internal/limit"
	"github.com/circa/circa/internal/sketch"
)

// Shape is the size of a table of counters, 8 bytes each.
type Shape struct {
	Rows, Columns int
}

// Counters returns Rows × Columns.
func (s Shape) Counters() int { return s.Rows * s.Columns }

// table is the state of a linear sketch.
type table struct {
	seed       uint64
	confidence float64
	shape      Shape
	counters   []int64
	totals     sketch.Totals
	trace      func(Step)
}

func newTable(seed uint64, confidence float64, shape Shape) (table, error) {
	if err := limit.Memory(8*float64(shape.Counters()), "a sketch of that accuracy"); err != nil {
		return table{}, err
	}
	return table{seed: seed, confidence: confidence, shape: shape, counters: make([]int64, shape.Counters())}, nil
}

// Seed returns the seed of the hash functions, which the summary's fingerprints must be made with.
func (t *table) Seed() uint64 { return t.seed }

// Shape returns the size of the table of counters.
func (t *table) Shape() Shape { return t.shape }

// Items returns the number of updates.
func (t *table) Items() int64 { return t.totals.Items }

// Total returns the sum of the weights, which is F₁ if no count is negative.
func (t *table) Total() int64 { return t.totals.Net() }

// Deleted returns the size of the sum of the negative weights.
func (t *table) Deleted() int64 { return t.totals.Deleted }

// SetTrace replaces the function that sees the steps of Add.
func (t *table) SetTrace(trace func(Step)) { t.trace = trace }

func (t *table) row(i int) []int64 { return t.counters[i*t.shape.Columns:][:t.shape.Columns] }

func (t *table) fits(other *table) error {
	return cmp.Or(sketch.Same("seed", t.seed, other.seed), sketch.Same("confidence", t.confidence, other.confidence),
		sketch.Same("rows", t.shape.Rows, other.shape.Rows), sketch.Same("columns", t.shape.Columns, other.shape.Columns))
}

func (t *table) merge(other *table) error {
	if err := t.fits(other); err != nil {
		return err
	}
	if err := t.totals.Merge(other.totals); err != nil {
		return err
	}
	for i, counter := range other.counters {
		t.counters[i] += counter
	}
	return nil
}

// blockSize is how many keys are hashed together. Their counters' cache misses then overlap.
const blockSize = 256

// block is the scratch space for that.
type block struct {
	keys, hashes [blockSize]uint64
}

// addInBlocks counts the updates, and hands them to add as 61-bit keys, with nil weights for all 1.
func (t *table) addInBlocks(scratch *block, fingerprints []uint64, weights []int64, add func(keys []uint64, weights []int64)) error {
	if err := t.totals.AddAll(len(fingerprints), weights); err != nil {
		return err
	}
	for start := 0; start < len(fingerprints); start += blockSize {
		keys := scratch.keys[:min(blockSize, len(fingerprints)-start)]
		for i := range keys {
			keys[i] = hashing.Element(fingerprints[start+i])
		}
		if weights == nil {
			add(keys, nil)
		} else {
			add(keys, weights[start:])
		}
	}
	return nil
}
