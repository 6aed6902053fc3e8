package distinct

import (
	"cmp"

	"github.com/circa/circa/internal/sketch"
)

// The relative errors that an Eps of zero stands for.
const (
	DefaultThetaEps  = 0.01
	DefaultLinearEps = 0.025
)

// Options configures a summary. The zero value works.
type Options struct {
	// Eps is the relative error. Zero means the summary's default. AMS has none to choose.
	Eps float64
	// Confidence is the probability that an interval holds. Zero means 0.99.
	Confidence float64
	// Seed picks the hash functions; only summaries with one seed can be combined. Zero means 9001.
	Seed uint64
}

// Step is what one copy of an AMS or BJKST summary did with one key. Their SetTrace asks for these.
type Step struct {
	Key []byte
	// X is the key's fingerprint, Hash is h(X), and Zeros is ρ(Hash), its trailing zero bits.
	X, Hash uint64
	Zeros   int
	// Level is z after the step.
	Level int
	// Held is |B| after a step of BJKST.
	Held int
}

// params is what all summaries must share to be combined.
type params struct {
	seed       uint64
	confidence float64
}

func (p params) fits(other params) error {
	return cmp.Or(sketch.Same("seed", p.seed, other.seed), sketch.Same("confidence", p.confidence, other.confidence))
}
