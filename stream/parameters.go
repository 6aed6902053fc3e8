package stream

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/distinct"
	"github.com/circa/circa/format/keys"
	"github.com/circa/circa/frequency"
	"github.com/circa/circa/internal/rng"
	"github.com/circa/circa/internal/sketch"
)

// Parameters are what summaries must share to be merged.
type Parameters struct {
	Command Command
	Method  Method
	// Eps is 0 where no one number was chosen.
	Eps, Confidence float64
	Seed            uint64
	// KeyType is empty for a summary made of DataSketches files alone, which do not record it.
	KeyType keys.Type
	Grouped bool
	// Deletions says that the summary can take negative weights.
	Deletions bool
}

// parameters fills in the defaults for a new summary.
func (o Options) parameters(command Command) (p Parameters, err error) {
	p = Parameters{Command: command, Method: o.Method, Seed: rng.Seed(o.Seed), KeyType: cmp.Or(o.KeyType, keys.Text), Grouped: len(o.By) > 0}
	if forWeights, ok := map[Command]Method{CommandDistinct: Linear, CommandTop: Prefixes}[command]; ok && o.Weighted() {
		p.Method = cmp.Or(p.Method, forWeights)
	}
	p.Method = cmp.Or(p.Method, methodsOf[command][0])
	switch command {
	case CommandMoments, commandCompare:
		p.Deletions = o.Weighted()
	default:
		p.Deletions = p.Method == Linear || p.Method == Prefixes || p.Method == CountMin
	}
	p.Eps = cmp.Or(o.Eps, p.defaultEps(o.K))
	if p.Confidence, err = bound.Confidence(o.Confidence); err != nil {
		return p, err
	}
	if o.Weighted() && !p.takesWeights() {
		return p, fmt.Errorf("%s by the method %s cannot take weights or deletions", command, p.Method)
	}
	return p, nil
}

func (p Parameters) takesWeights() bool { return p.Deletions || p.Method == MisraGries }

func (p Parameters) defaultEps(k int) float64 {
	switch {
	case p.Command == commandCompare, p.Command == CommandDistinct && p.Method == AMS:
		return 0
	case p.Method == AMS, p.Method == BJKST:
		return sketch.ReferenceEps
	case p.Grouped, p.Command == CommandProfile:
		return DefaultGroupEps
	case p.Method == Theta:
		return distinct.DefaultThetaEps
	case p.Method == Linear:
		return distinct.DefaultLinearEps
	case p.Method == Buckets:
		return frequency.DefaultMomentEps
	case p.Command == CommandTop && k > 0:
		// Room for several times the keys asked for.
		return min(frequency.DefaultCountEps, 0.25/float64(k))
	}
	return frequency.DefaultCountEps
}

func (p Parameters) check() error {
	switch {
	case !slices.Contains(methodsOf[p.Command], p.Method):
		return fmt.Errorf("%s has no method %q; it has %v", p.Command, p.Method, methodsOf[p.Command])
	case p.Grouped && (p.Command != CommandDistinct || (p.Method != Theta && p.Method != Linear)):
		return errors.New("only distinct, by the method theta or linear, counts by group")
	case p.Command == CommandTop && p.Deletions != (p.Method == Prefixes):
		return errors.New("top takes deletions by the method prefixes alone")
	}
	return keys.Options{KeyType: p.KeyType}.Validate()
}

// fits names the first difference that keeps two summaries apart. Theta sketches of different
// sizes do fit: the result has the smaller.
func (p Parameters) fits(other Parameters) error {
	if p.isPlainTheta() {
		other.Eps = p.Eps
	}
	return cmp.Or(sketch.Same("command", p.Command, other.Command), sketch.Same("method", p.Method, other.Method), p.sameKeys(other),
		sketch.Same("being by group", p.Grouped, other.Grouped), sketch.Same("taking deletions", p.Deletions, other.Deletions),
		sketch.Same("eps", p.Eps, other.Eps), sketch.Same("confidence", p.Confidence, other.Confidence))
}

// sameKeys checks that one key has one fingerprint in both summaries.
func (p Parameters) sameKeys(other Parameters) error {
	return cmp.Or(sketch.Same("seed", p.Seed, other.Seed), sketch.Same("key type", cmp.Or(p.KeyType, other.KeyType), cmp.Or(other.KeyType, p.KeyType)))
}

// allows reports an option that contradicts a saved summary.
func (p Parameters) allows(o Options) error {
	switch {
	case len(o.By) > 0 && !p.Grouped:
		return errors.New("it was not made by group")
	case o.Weighted() && !p.takesWeights():
		return errors.New("it was made without weights or deletions, and cannot take them now")
	}
	return cmp.Or(asSaved("method", p.Method, o.Method), asSaved("seed", p.Seed, o.Seed), asSaved("eps", p.Eps, o.Eps),
		asSaved("confidence", p.Confidence, o.Confidence), asSaved("key type", cmp.Or(p.KeyType, o.KeyType), o.KeyType))
}

func asSaved[T comparable](what string, saved, asked T) error {
	if unset := *new(T); asked != unset && asked != saved {
		return fmt.Errorf("it was made with %s %v, not %v", what, saved, asked)
	}
	return nil
}
