package frequency

import (
	"math"
	"slices"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/hashing"
	"github.com/circa/circa/internal/rng"
	"github.com/circa/circa/internal/sketch"
)

// CountMin is the sketch of Cormode and Muthukrishnan. Each row adds a key's weight to the counter
// that its universal hash picks, and the least of a key's counters bounds its count from above.
type CountMin struct {
	table
	eps     float64
	hashes  []hashing.Universal
	scratch block
	// staged and its weights hold the updates of Add until there is a block of them, which is over twice as fast.
	staged        sketch.Stage
	stagedWeights [sketch.StagedKeys]int64
	// checkedAt is the item count at which no counter was last seen to be negative.
	checkedAt int64
}

// CountMinSize returns ⌈ln 1/δ⌉ rows of ⌈e/eps⌉ columns, where δ = 1 − confidence. By Markov's
// inequality a row is more than eps·F₁ too high with probability at most 1/e.
func CountMinSize(eps, confidence float64) (Shape, error) {
	eps, confidence, err := sketch.Accuracy(eps, DefaultCountEps, confidence)
	if err != nil {
		return Shape{}, err
	}
	return countMinShape(eps, confidence, 1)
}

// countMinShape makes the intervals of so many queries hold at once.
func countMinShape(eps, confidence, queries float64) (Shape, error) {
	rows, columns := max(math.Ceil(math.Log(queries/(1-confidence))), 1), math.Ceil(math.E/eps)
	if rows*columns > MaxCounters {
		return Shape{}, sketch.TooFine(eps, confidence, MaxCounters, "counters")
	}
	return Shape{int(rows), int(columns)}, nil
}

// CountMinEps returns the error, as a share of F₁, of the best Count-Min sketch that has at most
// so many counters.
func CountMinEps(counters int, confidence float64) (float64, error) {
	least, err := CountMinSize(0.5, confidence)
	if err != nil {
		return 0, err
	}
	if err := sketch.CheckSize(counters, least.Counters(), MaxCounters, "counters"); err != nil {
		return 0, err
	}
	return math.E / float64(counters/least.Rows), nil
}

// NewCountMin returns an empty sketch.
func NewCountMin(options Options) (*CountMin, error) {
	eps, confidence, err := sketch.Accuracy(options.Eps, DefaultCountEps, options.Confidence)
	if err != nil {
		return nil, err
	}
	shape, err := CountMinSize(eps, confidence)
	if err != nil {
		return nil, err
	}
	t, err := newTable(rng.Seed(options.Seed), confidence, shape)
	if err != nil {
		return nil, err
	}
	c := newCountMin(eps, t)
	c.trace = options.Trace
	return c, nil
}

func newCountMin(eps float64, t table) *CountMin {
	c := &CountMin{table: t, eps: eps, hashes: make([]hashing.Universal, t.shape.Rows), staged: sketch.Stage{Seed: t.seed}}
	for i := range c.hashes {
		c.hashes[i] = hashing.DrawUniversal(rng.New(t.seed, "frequency/count-min", i), uint64(t.shape.Columns))
	}
	return c
}

// Hashes returns the random choices: one function for each row.
func (c *CountMin) Hashes() []hashing.Universal { return slices.Clone(c.hashes) }

// Add changes a key's count by weight.
func (c *CountMin) Add(key []byte, weight int64) error {
	if err := c.totals.Add(weight); err != nil {
		return err
	}
	c.stagedWeights[c.staged.Len()] = weight
	if c.staged.Add(key) {
		c.flush()
	}
	if c.trace != nil {
		c.report(Step{Key: slices.Clone(key), Weight: weight, X: hashing.Element(hashing.Fingerprint(c.seed, key))})
	}
	return nil
}

// flush must come before any reading of the counters.
func (c *CountMin) flush() {
	keys := c.staged.Drain()
	for i, fingerprint := range keys {
		keys[i] = hashing.Element(fingerprint)
	}
	c.addBlock(keys, c.stagedWeights[:])
}

func (c *CountMin) report(step Step) {
	c.flush()
	for i := range c.hashes {
		column := int(c.hashes[i].Hash(step.X))
		step.Columns, step.Counters = append(step.Columns, column), append(step.Counters, c.row(i)[column])
	}
	c.trace(step)
}

// AddFingerprints is a faster Add for many keys, each given as its hashing.Fingerprint under the
// sketch's Seed. Nil weights are all 1.
func (c *CountMin) AddFingerprints(fingerprints []uint64, weights []int64) error {
	return c.addInBlocks(&c.scratch, fingerprints, weights, c.addBlock)
}

func (c *CountMin) addBlock(keys []uint64, weights []int64) {
	columns := c.scratch.hashes[:len(keys)]
	for i := range c.hashes {
		c.hashes[i].HashAll(columns, keys)
		row := c.row(i)
		for j, column := range columns {
			row[column] += sketch.Weight(weights, j)
		}
	}
}

// Merge adds the updates of another sketch.
func (c *CountMin) Merge(other *CountMin) error {
	if err := sketch.Same("eps", c.eps, other.eps); err != nil {
		return err
	}
	other.flush()
	return c.merge(&other.table)
}

// Count returns a key's net count. The confidence is for a key chosen without looking at the sketch.
func (c *CountMin) Count(key []byte) (bound.Estimate, error) {
	if err := c.checkCounters(); err != nil {
		return bound.Estimate{}, err
	}
	most := c.most(key)
	if most == 0 && c.totals.Deleted == 0 {
		return bound.Exactly(0), nil
	}
	return sketch.Likely(most, max(most-c.slack(), 0), most, c.confidence), nil
}

// checkCounters prepares for queries.
func (c *CountMin) checkCounters() error {
	c.flush()
	if c.totals.Deleted > 0 && c.checkedAt != c.totals.Items {
		if slices.Min(c.counters) < 0 {
			return ErrNegativeCount
		}
		c.checkedAt = c.totals.Items
	}
	return nil
}

func (c *CountMin) most(key []byte) int64 {
	x, least := hashing.Element(hashing.Fingerprint(c.seed, key)), int64(math.MaxInt64)
	for i := range c.hashes {
		least = min(least, c.row(i)[c.hashes[i].Hash(x)])
	}
	return least
}

// slack is ⌊εF₁⌋, since counts are whole numbers.
func (c *CountMin) slack() int64 {
	return int64(c.eps * float64(c.totals.Net()))
}
