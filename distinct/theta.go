package distinct

import (
	"math"
	"slices"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/hashing"
	"github.com/circa/circa/internal/rng"
	"github.com/circa/circa/internal/sketch"
)

const (
	// fullTheta is the threshold of a sketch that has dropped nothing.
	fullTheta = math.MaxInt64
	// unknownItems is the item count of a sketch that came from a DataSketches file.
	unknownItems = -1
)

// Theta keeps the k smallest hashes of the keys. With θ the next hash, as a share of the range,
// they are a sample at rate θ, and k/θ estimates the number of keys.
type Theta struct {
	params
	size  int
	theta uint64
	items int64
	// sample may hold more than size hashes between trims.
	sample hashSet
}

// NewTheta returns an empty sketch.
func NewTheta(options Options) (*Theta, error) {
	eps, confidence, err := sketch.Accuracy(options.Eps, DefaultThetaEps, options.Confidence)
	if err != nil {
		return nil, err
	}
	size, err := ThetaSize(eps, confidence)
	if err != nil {
		return nil, err
	}
	return &Theta{params: params{rng.Seed(options.Seed), confidence}, size: size, theta: fullTheta}, nil
}

// Empty returns an empty sketch with the same parameters. It is far cheaper than NewTheta.
func (t *Theta) Empty() *Theta { return &Theta{params: t.params, size: t.size, theta: fullTheta} }

// Add adds a key.
func (t *Theta) Add(key []byte) { t.AddFingerprint(hashing.Fingerprint(t.seed, key)) }

// AddInt adds an integer as DataSketches does. It is not the same key as the integer's text.
func (t *Theta) AddInt(key int64) { t.AddFingerprint(hashing.FingerprintInt(t.seed, key)) }

// AddFingerprint adds a key by its hashing.Fingerprint under the sketch's Seed.
func (t *Theta) AddFingerprint(fingerprint uint64) {
	t.countItems(1)
	if hash := fingerprint >> 1; hash < t.theta {
		t.keep(hash)
	}
}

// AddFingerprints calls AddFingerprint on each.
func (t *Theta) AddFingerprints(fingerprints []uint64) {
	t.countItems(int64(len(fingerprints)))
	for _, fingerprint := range fingerprints {
		if hash := fingerprint >> 1; hash < t.theta {
			t.keep(hash)
		}
	}
}

func (t *Theta) countItems(n int64) {
	if t.items == unknownItems || n == unknownItems || n > math.MaxInt64-t.items {
		t.items = unknownItems
	} else {
		t.items += n
	}
}

func (t *Theta) keep(hash uint64) {
	// A trim costs a pass over the table, so it waits until it frees a good part of it.
	if t.sample.add(hash) && t.sample.full() && t.sample.count > t.size+t.size/4 {
		t.trim()
	}
}

// trim leaves exactly the size smallest hashes, which makes the state independent of its history.
func (t *Theta) trim() {
	if t.sample.count > t.size {
		t.theta = t.sample.smallest(t.size, t.theta)
		t.sample.dropFrom(t.theta)
	}
}

// Merge adds the keys of another sketch. If their sizes differ, the result has the smaller.
func (t *Theta) Merge(other *Theta) error {
	if err := t.fits(other.params); err != nil {
		return err
	}
	t.countItems(other.items)
	t.size = min(t.size, other.size)
	if other.theta < t.theta {
		t.theta = other.theta
		t.sample.dropFrom(t.theta)
	}
	for _, hash := range other.sample.slots {
		if t != other && hash < t.theta {
			t.keep(hash)
		}
	}
	return nil
}

// Size returns k, the number of hashes that the sketch keeps. It is exact up to that many keys.
func (t *Theta) Size() int { return t.size }

// Items returns how many keys were added, repeats included. That is unknown once a sketch from a
// DataSketches file has gone in.
func (t *Theta) Items() (count int64, known bool) { return max(t.items, 0), t.items != unknownItems }

// Estimate returns the number of different keys.
func (t *Theta) Estimate() bound.Estimate { return t.EstimateAt(t.confidence) }

// EstimateAt is Estimate with an interval at another confidence, strictly between 0 and 1.
func (t *Theta) EstimateAt(confidence float64) bound.Estimate {
	t.trim()
	return sketch.Clip(population(t.sample.count, t.theta, confidence), float64(t.sample.count), t.mostKeys())
}

func (t *Theta) mostKeys() float64 {
	if t.items == unknownItems {
		return math.MaxInt64
	}
	return float64(t.items)
}

// hashes returns the sample in ascending order.
func (t *Theta) hashes() []uint64 {
	t.trim()
	hashes := make([]uint64, 0, t.sample.count)
	for _, hash := range t.sample.slots {
		if hash != 0 {
			hashes = append(hashes, hash)
		}
	}
	slices.Sort(hashes)
	return hashes
}
