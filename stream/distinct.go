package stream

import (
	"cmp"
	"context"
	"errors"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/distinct"
	"github.com/circa/circa/hashing"
	"github.com/circa/circa/internal/sketch"
)

// CommandDistinct is the command of Distinct.
const CommandDistinct Command = "distinct"

// Distinct counts the different keys: in all, or in each group if Options.By is set. With weights
// it counts the keys whose net count is not zero.
func Distinct(ctx context.Context, inputs []Input, options Options) (Result, error) {
	return run(ctx, CommandDistinct, inputs, options)
}

func init() {
	kinds[CommandDistinct] = kind{
		methods: []method{
			{name: Theta, eps: distinct.DefaultThetaEps, groupEps: DefaultGroupEps, sketch: bare[distinct.Theta](sketch.ThetaKind)},
			{name: Linear, eps: distinct.DefaultLinearEps, groupEps: DefaultGroupEps, weights: signedWeights, sketch: bare[distinct.Linear](sketch.LinearKind)},
			{name: BJKST, eps: sketch.ReferenceEps, oneByOne: true, trace: traceDistinct[*distinct.BJKST], sketch: bare[distinct.BJKST](sketch.BJKSTKind)},
			{name: AMS, oneByOne: true, trace: traceDistinct[*distinct.AMS], sketch: bare[distinct.AMS](sketch.AMSKind)},
		},
		parts:  distinctParts,
		answer: answerDistinct,
	}
}

func distinctParts(b *builder, p Parameters) {
	switch options := p.distinctOptions(); p.Method {
	case Theta:
		includeGroups(b, distinct.NewTheta, options, feedTheta)
	case Linear:
		includeGroups(b, distinct.NewLinear, options, feedAll)
	case BJKST:
		include(b, distinct.NewBJKST, options, feedKeys)
	default:
		include(b, distinct.NewAMS, options, feedKeys)
	}
}

func answerDistinct(s *Summary, o Options, result *Result) (err error) {
	switch p := s.parameters; {
	case !p.Grouped:
		s.traceOutcome(o.Trace)
		result.Distinct = s.countKeys()
	case p.Method == Linear:
		result.Groups, err = listGroups(s, distinctOf, func(l *distinct.Linear, g *Group) error {
			g.Items, g.Distinct = l.Items(), l.Estimate()
			return nil
		})
	default:
		result.Groups, err = listGroups(s, distinctOf, func(t *distinct.Theta, g *Group) error {
			g.Items, _ = t.Items()
			g.Distinct = t.Estimate()
			return nil
		})
	}
	return err
}

func distinctOf(g *Group) float64 { return g.Distinct.Value }

// countKeys returns the estimate of the first part, which must be a sketch of package distinct.
func (s *Summary) countKeys() bound.Estimate {
	return s.parts[0].saved().(interface{ Estimate() bound.Estimate }).Estimate()
}

func traceDistinct[S interface {
	mergeable[S]
	SetTrace(func(distinct.Step))
	Hashes() []hashing.Polynomial
}](s *Summary, t *Tracer) []string {
	copies := find[S](s)
	copies.SetTrace(t.Distinct)
	return []string{copies.Hashes()[0].String()}
}

// isPlainTheta reports whether the summary is one Theta sketch and no more, as a DataSketches file is.
func (p Parameters) isPlainTheta() bool {
	return p.Command == CommandDistinct && p.Method == Theta && !p.Grouped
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

// parseDataSketches reads a Theta file, which takes its parameters from the options.
func parseDataSketches(data []byte, o Options) (*Summary, error) {
	p, err := Options{Eps: o.Eps, Confidence: o.Confidence, Seed: o.Seed}.parameters(CommandDistinct)
	theta, parseErr := distinct.ParseDataSketches(data, distinct.Options{Eps: o.Eps, Confidence: o.Confidence, Seed: o.Seed})
	p.KeyType = ""
	return &Summary{parameters: p, tally: Tally{Unknown: true}, parts: []part{&sketchPart[*distinct.Theta]{sketch: theta, feed: feedTheta}}}, cmp.Or(err, parseErr)
}
