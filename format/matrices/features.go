package matrices

// LIBSVM files say neither how many features there are, nor whether they count from 0 or from 1.

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/circa/circa/format/libsvm"
	"github.com/circa/circa/format/source"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/internal/limit"
	"github.com/circa/circa/matrix"
	"github.com/circa/circa/option"
)

func openFeatures(src *source.Source) (decoder, error) {
	file, err := libsvm.Read(src)
	if err != nil {
		return nil, err
	}
	return &inMemory{src: src, values: file.Values, features: file, aliases: []alias{{name: "label", column: labelColumn(0)}}, labels: keptRows{texts: rowsOf(file.Labels, 1)}}, nil
}

// numbering is what a file or a saved model shows of how its features are numbered.
type numbering struct {
	// first is 0 if there is a feature 0, and otherwise 1.
	first, last int
	// means has the mean of each feature from 0 on. It is nil if they are not known.
	means []float64
}

func numberingOf(m matrix.Sparse[float64]) numbering {
	if slices.Contains(m.Col, 0) {
		return numbering{first: 0, last: m.Cols - 1}
	}
	return numbering{first: 1, last: m.Cols - 1}
}

func (n numbering) withMeans(m matrix.Sparse[float64]) numbering {
	n.means = make([]float64, m.Cols)
	for p, j := range m.Col {
		n.means[j] += m.Val[p] / float64(m.Rows)
	}
	return n
}

// savedNumbering has a last of −1 if no wanted column is named by a number.
func (o Options) savedNumbering() numbering {
	n := numbering{first: 1, last: -1}
	for _, name := range o.Match.Names {
		if number, err := strconv.Atoi(name); err == nil && number >= 0 {
			n.first, n.last = min(n.first, number), max(n.last, number)
		}
	}
	return n
}

// withSavedMeans adds the model's means, if it has one for each of n's features.
func (o Options) withSavedMeans(n numbering) numbering {
	if o.Model != nil && o.Model.Fill != nil && o.Model.Origin == nil && !o.transforms() && n.last-n.first+1 == o.Match.Cols {
		n.means = append(make([]float64, n.first), o.Model.Fill...)
	}
	return n
}

// isOneAbove reports whether n, which has no feature 0, seems to count from 1 where other counts from 0. Three signs tell,
// and it takes two: other has a feature 0, n reaches just one feature further, and the means fit far better that way.
// Means that fit far better as they are rule it out. Without either, the answer is no, and not sure.
func (n numbering) isOneAbove(other numbering) (above, sure bool) {
	if n.first == 0 {
		return false, true
	}
	hasZero, further := other.first == 0, n.last == other.last+1
	if len(n.means) > 0 && len(other.means) > 0 {
		asTheyAre, moved := squaredGap(n.means, other.means), squaredGap(n.means[1:], other.means)
		if max(asTheyAre, moved) > clearFit*min(asTheyAre, moved) {
			above = moved < asTheyAre && (hasZero || further)
			return above, above || asTheyAre < moved
		}
	}
	return hasZero && further, hasZero && further
}

// squaredGap takes the shorter vector to go on in zeros.
func squaredGap(a, b []float64) (sum float64) {
	if len(a) < len(b) {
		a, b = b, a
	}
	for j, x := range a {
		if j < len(b) {
			x -= b[j]
		}
		sum += x * x
	}
	return sum
}

// alignFeatures gives all LIBSVM inputs the same columns, each named by its feature's number.
func (r *Reader) alignFeatures(ctx context.Context) error {
	files, err := r.openFeatureFiles(ctx)
	if err != nil {
		return err
	}
	saved := r.options.savedNumbering()
	first, last := saved.first, max(saved.last, 0)
	own := make([]numbering, len(files))
	for i, l := range files {
		own[i] = numberingOf(l.features.Values)
		first, last = min(first, own[i].first), max(last, own[i].last)
	}
	if match := r.options.Match; match.Names == nil && match.Cols > 0 {
		// Saved columns with no names are taken for the features from the first on.
		saved = numbering{first: first, last: first + match.Cols - 1}
		last = max(last, saved.last)
	}
	if err := limit.Memory(bytesPerColumn*float64(last), "a matrix of "+strconv.Itoa(last)+" features"); err != nil {
		return r.inputs[0].src.Errorf(0, "%w", err)
	}
	if len(r.options.Renumber) == 0 && (len(files) > 1 || saved.last >= 0) {
		if err := r.checkNumbering(files, own, r.options.withSavedMeans(saved)); err != nil {
			return err
		}
	}
	names := table.NumberedColumns("", first, last-first+1)
	for _, l := range files {
		m := l.features.Values
		addToFeatures(&m, -first)
		m.Cols = len(names)
		l.values, l.names = m, names
	}
	return nil
}

func addToFeatures(m *matrix.Sparse[float64], step int) {
	for p := range m.Col {
		m.Col[p] += int32(step)
	}
	m.Cols += step
}

// openFeatureFiles opens every input, and returns those that are LIBSVM, renumbered as the options say.
func (r *Reader) openFeatureFiles(ctx context.Context) (files []*inMemory, err error) {
	for i, in := range r.given {
		if i > 0 {
			if r.inputs[i], err = r.openInput(ctx, in); err != nil {
				return nil, err
			}
		}
		if l, ok := r.inputs[i].decoder.(*inMemory); ok && l.features != nil {
			files = append(files, l)
		}
	}
	steps := r.options.Renumber
	if len(steps) > 1 && len(steps) != len(files) {
		return nil, option.Invalidf("Renumber", "Options.Renumber takes one number, or one for each of the %d LIBSVM files", len(files))
	}
	for i := 0; i < len(files) && len(steps) > 0; i++ {
		m, step := &files[i].features.Values, steps[i%len(steps)]
		if step < 0 && slices.Contains(m.Col, 0) {
			return nil, files[i].src.Errorf(0, "has a feature 0, which Options.Renumber cannot lower")
		}
		if len(m.Col) > 0 {
			addToFeatures(m, step)
		}
	}
	return files, nil
}

// checkNumbering refuses files that seem to be off by one from the saved file or, with none, from the first that has a feature 0.
func (r *Reader) checkNumbering(files []*inMemory, own []numbering, base numbering) error {
	baseName := "the saved file"
	if base.last < 0 {
		at := max(slices.IndexFunc(own, func(n numbering) bool { return n.first == 0 }), 0)
		base, baseName = own[at].withMeans(files[at].features.Values), files[at].src.Name
	}
	steps, odd, unsure := slices.Repeat([]string{"0"}, len(files)), -1, -1
	for i, l := range slices.Backward(files) {
		n := own[i].withMeans(l.features.Values)
		above, sureAbove := n.isOneAbove(base)
		switch below, sureBelow := base.isOneAbove(n); {
		case above:
			steps[i], odd = "-1", i
		case below:
			steps[i], odd = "1", i
		case !sureAbove || !sureBelow:
			unsure = i
		}
	}
	if odd < 0 {
		if unsure >= 0 {
			r.note(files[unsure].src.Noticef("too little shows whether its features count from 0 or from 1, so they were taken to be numbered as in %s; Options.Renumber settles it", baseName))
		}
		return nil
	}
	counts := map[string]string{"-1": "1, and those of " + baseName + " from 0", "1": "0, and those of " + baseName + " from 1"}[steps[odd]]
	return files[odd].src.Errorf(0, `its features seem to count from %s; give Options{Renumber: %q} if so, or Options{Renumber: "0"} if a number means the same in both`,
		counts, strings.Join(steps, ","))
}

// featureNotices are for a LIBSVM file that follows an input of another format, and so has not been aligned.
func (l *inMemory) featureNotices() []string {
	if l.features == nil || l.names != nil || numberingOf(l.features.Values).first == 0 {
		return nil
	}
	return []string{l.src.Noticef("has no feature 0, but was taken to count from 0; if it counts from 1, give it before the other inputs")}
}
