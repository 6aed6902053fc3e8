package stream

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/format/keys"
	"github.com/circa/circa/internal/limit"
	"github.com/circa/circa/internal/sketch"
	"github.com/circa/circa/quantile"
)

// CommandQuantiles is the command of Quantiles.
const CommandQuantiles Command = "quantiles"

// Cells is the method of Quantiles, which package quantile describes.
const Cells Method = "cells"

// groupDoublings gives a group's sketch a quarter of the cells that one sketch has. Eps holds as
// before, and a group reaches its full size within a few thousand rows.
const groupDoublings = 8

// defaultQ is what an empty Options.Q stands for.
var defaultQ = []float64{0.5, 0.9, 0.95, 0.99}

// Quantiles finds the quantiles Options.Q of a column of numbers or times: in all, or in each group if
// Options.By is set. The default is 0.5, 0.9, 0.95 and 0.99. A weight counts a row that many times, and cannot be negative.
func Quantiles(ctx context.Context, inputs []Input, options Options) (Result, error) {
	if err := checkQ(options.Q); err != nil {
		return Result{}, err
	}
	return run(ctx, CommandQuantiles, inputs, options)
}

func checkQ(qs []float64) error {
	for _, q := range qs {
		if err := quantile.CheckQ(q); err != nil {
			return OptionError{err}
		}
	}
	return nil
}

// Distribution is the answer of quantiles, about all the rows or about one group. If Weight is 0,
// there are no values, and Min, Max and the value of each quantile are NaN.
type Distribution struct {
	// Quantiles are in the order of Options.Q.
	Quantiles []Quantile
	Min, Max  float64
	// Weight is the number of values, which is the sum of the rows' weights.
	Weight int64
	// Times says that the values are times, in microseconds since 1970 UTC, as time.UnixMicro takes them.
	Times bool
	// Rounded says that some cell, in any group, had more digits than a float64 keeps. No quantile is then
	// exact, and Min and Max are only the nearest to the truth.
	Rounded bool
	// Sketch is the summary's own, for further questions about the values as they were read. It is nil in a group.
	Sketch *quantile.Sketch
}

// Quantile is the ⌈Q·n⌉-th smallest of n values.
type Quantile struct {
	Q     float64
	Value bound.Estimate
}

func init() {
	kinds[CommandQuantiles] = kind{
		methods: []method{{name: Cells, eps: quantile.DefaultEps, groupEps: quantile.DefaultEps, weights: positiveWeights}},
		values:  true,
		parts:   quantilesParts,
		answer:  answerQuantiles,
	}
}

func quantilesParts(b *builder, p Parameters) {
	b.parts = append(b.parts, newValueKindPart())
	options := quantile.Options{Eps: p.Eps}
	if p.Grouped {
		options = groupSketchOptions(p.Eps)
	}
	includeGroups(b, quantile.New, options, func(s *quantile.Sketch, batch *keys.Batch) error {
		return s.AddAll(batch.Values, batch.Weights)
	})
}

// groupSketchOptions is for one sketch among many. It leaves a bad eps for quantile.New to report.
func groupSketchOptions(eps float64) quantile.Options {
	perDoubling, _ := quantile.CellsPerDoubling(eps)
	return quantile.Options{Eps: eps, Cells: groupDoublings * perDoubling}
}

func answerQuantiles(s *Summary, o Options, result *Result) error {
	qs, values := o.Q, *find[*valueKind](s)
	if len(qs) == 0 {
		qs = defaultQ
	}
	if err := checkQ(qs); err != nil {
		return err
	}
	if values.rounded {
		result.Notices = append(result.Notices, values.roundingNotice())
	}
	if s.parameters.Grouped {
		return answerQuantilesByGroup(s, qs, values, result)
	}
	all := find[*quantile.Sketch](s)
	distribution, err := values.distribution(all, qs)
	distribution.Sketch = all
	result.Distribution, result.Total = distribution, all.Total()
	return err
}

func answerQuantilesByGroup(s *Summary, qs []float64, values valueKind, result *Result) (err error) {
	count := find[*grouped[*quantile.Sketch]](s).len()
	each := unsafe.Sizeof(Group{}) + unsafe.Sizeof(Distribution{}) + uintptr(len(qs))*unsafe.Sizeof(Quantile{})
	if err := limit.Block(float64(count)*float64(each), fmt.Sprintf("listing the quantiles of %d groups", count)); err != nil {
		return err
	}
	itemsOf := func(g *Group) float64 { return float64(g.Items) }
	result.Groups, err = listGroups(s, itemsOf, func(sketch *quantile.Sketch, g *Group) (err error) {
		g.Items = sketch.Items()
		g.Distribution, err = values.distribution(sketch, qs)
		return err
	})
	// Rows that count no times make no group, though rows with no value do.
	result.Groups = slices.DeleteFunc(result.Groups, func(g Group) bool { return g.Weight == 0 && g.Items > 0 })
	var total sketch.Totals
	for i := 0; i < len(result.Groups) && err == nil; i++ {
		err = total.Add(result.Groups[i].Weight)
	}
	result.Total = total.Net()
	return err
}

func (v valueKind) distribution(s *quantile.Sketch, qs []float64) (*Distribution, error) {
	var failure error
	at := func(q float64) bound.Estimate {
		if s.Total() == 0 {
			return bound.Exactly(math.NaN())
		}
		e, err := s.Quantile(q)
		failure = cmp.Or(failure, err)
		return v.asWritten(e)
	}
	d := &Distribution{
		Quantiles: make([]Quantile, len(qs)), Min: at(0).Value, Max: at(1).Value,
		Weight: s.Total(), Times: v.times, Rounded: v.rounded,
	}
	for i, q := range qs {
		d.Quantiles[i] = Quantile{q, at(q)}
	}
	return d, failure
}
