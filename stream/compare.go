package stream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/distinct"
	"github.com/circa/circa/format"
	"github.com/circa/circa/format/keys"
	"github.com/circa/circa/format/source"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/frequency"
	"github.com/circa/circa/internal/sketch"
	"github.com/circa/circa/option"
)

// commandCompare makes summaries that are never saved.
const commandCompare Command = "compare"

func init() {
	// With no default eps, each part has its own.
	kinds[commandCompare] = kind{methods: []method{{name: Buckets, weights: signedIfWeighted}}, parts: compareParts}
}

// compareParts makes a Theta sketch for the overlap, a linear one for the changed keys and for the
// overlap after a deletion, and one of F₂ for the join and the distance.
func compareParts(b *builder, p Parameters) {
	include(b, distinct.NewTheta, p.distinctOptions(), feedTheta)
	include(b, distinct.NewLinear, p.distinctOptions(), feedAll)
	include(b, frequency.NewSecondMoment, p.frequencyOptions(), feedAll)
}

// Comparison says how two streams, A and B, differ. A nil estimate is one that the saved summaries
// given cannot support.
type Comparison struct {
	A, B Tally
	// Filter is that of both sides. If saved summaries differ in it, a notice says so.
	Filter Filter
	// Overlap is of the sets of keys.
	distinct.Overlap
	// JoinSize is Σ aᵢbᵢ over the keys' counts, and L2Distance is √Σ(aᵢ − bᵢ)².
	JoinSize, L2Distance *bound.Estimate
	// ChangedKeys is the number of keys with aᵢ ≠ bᵢ. What the streams share cancels, so its error is
	// relative to itself.
	ChangedKeys *bound.Estimate
	Notices     []string
	// Lines accounts for the text of both sides.
	Lines source.Account
}

// Compare compares two inputs. Either may be a saved summary for distinct or moments; raw data is
// then summarised as that was. Between raw data in two formats, numbers compare as numbers.
func Compare(ctx context.Context, a, b Input, options Options) (Comparison, error) {
	if err := options.check(commandCompare); err != nil {
		return Comparison{}, err
	}
	if options.Running = nil; options.Append != nil {
		return Comparison{}, invalidf("Append", "a comparison has no summary to append")
	}
	if a.Reader == nil && a == b && a.Name == source.Stdin {
		return Comparison{}, OptionError{errors.New("only one side can be standard input")}
	}
	filesA, errA := Expand([]Input{a}, false)
	filesB, errB := Expand([]Input{b}, false)
	if err := cmp.Or(errA, errB); err != nil {
		return Comparison{}, err
	}
	if n, parts := len(options.ColumnsB), len(options.Columns)+len(options.Fields); n > 0 && !hasRaw(filesB) {
		return Comparison{}, invalidf("ColumnsB", "%s is a saved summary, whose key is settled", b.Name)
	} else if n > 0 && parts > 0 && n != parts {
		return Comparison{}, invalidf("ColumnsB", "the two keys must have as many columns, and have %d and %d", parts, n)
	}
	first, second := filesA, filesB
	swapped := classOf(second) < classOf(first)
	if swapped {
		first, second = second, first
	}
	r := &reading{command: commandCompare, options: options, hasRaw: hasRaw(second)}
	if r.byValue = hasRaw(first) && options.KeyType != keys.Int && r.numberFormat(ctx, first[0]) != r.numberFormat(ctx, second[0]); r.byValue {
		r.noteOnce("the inputs are in two formats, so numbers were compared by value: 1.50 is 1.5")
	}
	sides, err := r.readSides(ctx, first, second)
	if err = cmp.Or(err, r.doubt.err()); err != nil {
		missing, ok := errors.AsType[*table.ColumnError](err)
		if options.ColumnsB == nil && (ok && slices.Contains(options.Columns, missing.Ref) || errors.Is(err, keys.ErrNoField)) {
			err = option.Errorf("%w; if the inputs name the key differently, give Options.Columns for the first and Options.ColumnsB for the second", err)
		}
		return Comparison{}, err
	}
	if swapped {
		slices.Reverse(sides[:])
	}
	comparison, err := sides[0].compare(sides[1])
	if err != nil {
		return Comparison{}, fmt.Errorf("%s and %s cannot be compared: %w", a.Name, b.Name, err)
	}
	if mine, theirs := sides[0].filter, sides[1].filter; !mine.sameRows(theirs) {
		r.noteOnce(fmt.Sprintf("%s is of %s, and %s of %s", a.Name, mine.rows(), b.Name, theirs.rows()))
	} else {
		comparison.Filter = mine
	}
	comparison.Notices = slices.Concat(r.notices, comparison.Notices)
	if r.reader != nil {
		comparison.Lines = r.reader.Lines
	}
	return comparison, nil
}

// classOf returns the first class among a side's files, which are all data or all summaries.
func classOf(files []Input) inputClass {
	return slices.MinFunc(files, func(a, b Input) int { return cmp.Compare(a.class(), b.class()) }).class()
}

// numberFormat returns the format that decides how an input's numbers are written: Parquet, JSON Lines,
// or Text for all others. A pipe can be read only once, so it is judged by its name.
func (r *reading) numberFormat(ctx context.Context, in Input) *format.Format {
	f := format.ByPath(in.Name)
	in.preview(ctx, func(src *source.Source) { f, _, _ = src.Identify() })
	if r.options.Table.Format == "" && (f == format.Parquet || (f == format.JSONLines && len(r.options.Columns)+len(r.options.ColumnsB) > 0)) {
		return f
	}
	return format.Text
}

// readSides reads both inputs. The second takes the parameters of the first, unless it has its own.
func (r *reading) readSides(ctx context.Context, first, second []Input) (sides [2]*Summary, err error) {
	if sides[0], err = r.readSide(ctx, first); err != nil {
		return sides, err
	}
	p := sides[0].parameters
	if p.Grouped || (find[*distinct.Theta](sides[0]) == nil && find[*distinct.Linear](sides[0]) == nil) {
		return sides, fmt.Errorf("%s cannot be compared: that takes a summary for moments, or for distinct without groups or a reference method", first[0].Name)
	}
	switch r.summary = nil; classOf(second) {
	case rawData:
		if r.summary, err = sides[0].cloneEmpty(); err != nil {
			return sides, err
		}
	case thetaFile:
		r.options.Seed, r.options.Confidence = p.Seed, p.Confidence
	case circaFile:
	}
	if err := r.turnToColumnsB(); err != nil {
		return sides, err
	}
	if sides[1], err = r.readSide(ctx, second); err == nil && !hasRaw(second) && (p.KeyType == "") != (sides[1].parameters.KeyType == "") {
		r.noteKeyType(cmp.Or(p.KeyType, sides[1].parameters.KeyType))
	}
	return sides, err
}

// turnToColumnsB has what follows read by Options.ColumnsB, if there are any.
func (r *reading) turnToColumnsB() (err error) {
	if len(r.options.ColumnsB) == 0 {
		return nil
	}
	r.options.Columns, r.options.Fields = r.options.ColumnsB, nil
	if first := r.reader; first != nil {
		r.readerOptions.Selection = r.options.Selection
		if r.reader, err = keys.NewReader(r.readerOptions); err != nil {
			return OptionError{err}
		}
		r.reader.Lines = first.Lines
	}
	return nil
}

func (r *reading) readSide(ctx context.Context, files []Input) (*Summary, error) {
	if raw, err := r.load(ctx, files); err != nil || len(raw) == 0 {
		return r.summary, err
	}
	// One reader serves both sides, so that whole rows have their columns in one order.
	if r.reader == nil {
		if err := r.prepare(); err != nil {
			return nil, err
		}
	}
	return r.summary, cmp.Or(r.scanAll(ctx, files), r.settle())
}

func (s *Summary) compare(b *Summary) (c Comparison, err error) {
	if err := cmp.Or(s.parameters.sameKeys(b.parameters), s.origin.checkOrder(b.origin)); err != nil {
		return c, err
	}
	c.A, c.B = s.tally, b.tally
	signed := s.hasDeleted() || b.hasDeleted()
	if err := c.compareKeys(s, b, signed); err != nil {
		return c, err
	}
	if mine, theirs := find[*frequency.SecondMoment](s), find[*frequency.SecondMoment](b); mine != nil && theirs != nil {
		if err := c.compareCounts(mine, theirs, signed, s.parameters.Confidence); err != nil {
			return c, err
		}
	}
	// With as many keys as rows, as far as the sketches can tell, the inputs are sets.
	rows := float64(c.A.Items + c.B.Items)
	c.agree(signed, !s.origin.Weighted() && !b.origin.Weighted() && rows <= c.Union.High+c.Intersection.High)
	if c.JoinSize == nil || c.ChangedKeys == nil {
		c.Notices = append(c.Notices, "the saved summaries do not support every comparison: join size and distance take moments, and changed keys take deletions")
	}
	return c, nil
}

func (s *Summary) hasDeleted() bool {
	second := find[*frequency.SecondMoment](s)
	return second != nil && second.Deleted() > 0
}

func withShare(confidence, share float64) float64 { return 1 - (1-confidence)*share }

// compareKeys sets the overlap and the changed keys. It subtracts b's linear sketch from a's, in place.
func (c *Comparison) compareKeys(a, b *Summary, signed bool) (err error) {
	confidence := a.parameters.Confidence
	thetaA, thetaB := find[*distinct.Theta](a), find[*distinct.Theta](b)
	linearA, linearB := find[*distinct.Linear](a), find[*distinct.Linear](b)
	overlap := func(confidence float64) (distinct.Overlap, error) { return thetaA.Overlap(thetaB, confidence) }
	switch theta, linear := thetaA != nil && thetaB != nil && !signed, linearA != nil && linearB != nil; {
	case theta && !linear:
		c.Overlap, err = overlap(confidence)
		return err
	case !linear:
		return errors.New("they do not hold the same kind of sketch of their keys")
	case !theta:
		overlap = func(confidence float64) (distinct.Overlap, error) { return linearA.Overlap(linearB, confidence) }
	}
	// Two one-sided bounds narrow the parts: the high end of the changed keys, and the low end of the
	// union. One end of an interval fails half as often as the interval, so together they fit their share.
	narrowing := withShare(confidence, 1-sampleShare)
	whole, errWhole := overlap(confidence)
	parts, errParts := overlap(withShare(confidence, sampleShare))
	loose, errLoose := overlap(narrowing)
	if err := cmp.Or(errWhole, errParts, errLoose, linearA.Subtract(linearB)); err != nil {
		return err
	}
	c.Overlap, c.ChangedKeys = whole, new(linearA.Estimate())
	if c.Union.Basis == bound.Exact {
		*c.ChangedKeys = sketch.Clip(*c.ChangedKeys, c.OnlyA.Value+c.OnlyB.Value, c.Union.Value)
		return nil
	}
	// A key on one side only is a changed key, which bounds a small difference far better than a sample.
	changed, union := linearA.EstimateAt(narrowing).High, loose.Union.Low
	narrow := func(e bound.Estimate, least, most float64) bound.Estimate {
		return bound.Probable(e.Value, min(max(e.Low, least), most), max(min(e.High, most), least), confidence)
	}
	c.OnlyA, c.OnlyB = narrow(parts.OnlyA, 0, changed), narrow(parts.OnlyB, 0, changed)
	c.Intersection = narrow(parts.Intersection, union-changed, math.Inf(1))
	c.Jaccard = narrow(parts.Jaccard, max(union-changed, 0)/max(union, 1), 1)
	return nil
}

func (c *Comparison) compareCounts(a, b *frequency.SecondMoment, signed bool, confidence float64) error {
	if c.Union.Basis == bound.Exact {
		if exact, ok := a.CompareExactly(b, int(c.Union.Value)); ok {
			c.JoinSize, c.L2Distance, c.ChangedKeys = &exact.Join, &exact.Distance, &exact.Changed
			return nil
		}
	}
	// Without negative counts, each key in both is at least one row of the join.
	own, least := confidence, c.Intersection.Low
	if !signed && c.Intersection.Basis != bound.Exact {
		own = withShare(confidence, joinShare)
	}
	join, errJoin := a.JoinAt(b, own)
	distance, errDistance := a.Distance(b)
	switch {
	case c.Intersection == bound.Exactly(0):
		join = c.Intersection
	case !signed && join.Basis != bound.Exact:
		join = bound.Probable(join.Value, max(join.Low, least), max(join.High, least), confidence)
	}
	c.JoinSize, c.L2Distance = &join, &distance
	return cmp.Or(errJoin, errDistance)
}

// agree makes the comparison's values obey these relations. signed says that a count may be negative.
//
//	only A + only B ≤ changed ≤ union = both + only A + only B, and Jaccard = both/union
//	changed ≤ distance², and one is 0 only if the other is
//	the join is 0 if no key is in both, and unless signed it is at least their number
//	between sets, only A + only B = changed, as far as the intervals allow
func (c *Comparison) agree(signed, sets bool) {
	apart := bound.Derive(c.OnlyA.Value+c.OnlyB.Value, c.OnlyA.Low+c.OnlyB.Low, c.OnlyA.High+c.OnlyB.High, c.OnlyA, c.OnlyB)
	order(&apart, &c.Union)
	changed := c.ChangedKeys
	if changed == nil {
		changed = new(bound.Proved(apart.Value, 0, math.Inf(1)))
	}
	if d := c.L2Distance; d != nil {
		squared := *d
		squared.Value, squared.Low, squared.High = math.Round(d.Value*d.Value), math.Floor(d.Low*d.Low), math.Ceil(d.High*d.High)
		order(changed, &squared)
		if d.Basis == bound.Exact {
			changed.High = min(changed.High, squared.Value)
		}
	}
	order(changed, &c.Union)
	order(&apart, changed)
	raise(&c.Union, changed.Value)
	if d := c.L2Distance; d != nil {
		if d.Value > 0 {
			raise(changed, 1)
			raise(&c.Union, 1)
		}
		raise(d, math.Sqrt(changed.Value))
	}
	if sets {
		move(&apart, min(changed.Value, apart.High))
	}
	c.split(apart.Value, changed.Value)
	if join := c.JoinSize; join != nil {
		if c.Intersection.Value == 0 && join.Contains(0) {
			move(join, 0)
		} else if c.Intersection.Value == 0 {
			// The sample missed the few shared keys that the join shows.
			move(&c.Intersection, 1)
			move(&c.Union, c.Union.Value+1)
		}
		if !signed {
			raise(join, c.Intersection.Value)
		}
	}
	if c.Union.Value > 0 {
		move(&c.Jaccard, c.Intersection.Value/c.Union.Value)
	}
}

// split divides the union into the keys in both and those on one side only. apart estimates the
// number on one side only, and most is an upper bound on it.
func (c *Comparison) split(apart, most float64) {
	a, b, both := &c.OnlyA, &c.OnlyB, &c.Intersection
	// A small overlap is better known than the difference of two large numbers.
	if both.Width() >= c.Union.Width()/2 {
		move(both, min(max(c.Union.Value-apart, both.Low), both.High))
	}
	move(both, min(both.Value, c.Union.Value))
	apart = min(c.Union.Value-both.Value, most)
	onlyA := math.Round(apart / 2)
	if sum := a.Value + b.Value; sum > 0 {
		onlyA = math.Round(apart * a.Value / sum)
	}
	onlyA = min(max(onlyA, a.Low, apart-b.High), a.High, max(apart-b.Low, 0), apart)
	move(a, onlyA)
	move(b, apart-onlyA)
	move(&c.Union, both.Value+apart)
}
