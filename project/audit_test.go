package project

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/internal/testenv"
	"github.com/circa/circa/matrix"
)

func shareAbove(values []float64, limit float64) float64 {
	return float64(floats.Count(func(v float64) bool { return v > limit }, values)) / float64(len(values))
}

func TestAuditOfAllPairsIsExact(t *testing.T) {
	const n = tileRows + 11
	for _, scale := range []float64{1, 1e-200, 1e200} {
		// Two clusters so far apart that inner products lose the pairs in each, and a repeated row.
		data := normalRows(n, 12)
		clear(data.Data[:30])
		floats.AddConst(1e9, data.Data[12*150:])
		copy(data.Row(n-1), data.Row(5))
		floats.Scale(scale, data.Data)
		points := mustProject(t, data, Options{K: 6}).Points
		want := distortions(data, points)
		for _, form := range []matrix.Matrix{data, data.Sparse()} {
			got, err := Measure(t.Context(), form, points, AuditOptions{Eps: 0.25})
			if err != nil {
				t.Fatal(err)
			}
			if !got.AllPairs || got.Pairs != int64(len(want)) || got.Pairs+got.Identical != n*(n-1)/2 ||
				math.Abs(got.Worst-slices.Max(want)) > 1e-9 || math.Abs(got.Typical-stat.Mean(want, nil)) > 1e-9 ||
				got.Outside != bound.Exactly(shareAbove(want, 0.25)) {
				got.Histogram = nil
				t.Errorf("%T at scale %v: %+v; worst is %v", form, scale, got, slices.Max(want))
			}
		}
	}
}

func sampledAudit(t *testing.T, before, after matrix.Matrix, options AuditOptions, expected int) Audit {
	t.Helper()
	a := auditor{AuditOptions: options, effort: effort{samplePairs: 60, sampleBytes: 1e9}, expected: expected}
	n, _ := before.Dims()
	for top := 0; top < n; top += 20 {
		if err := a.add(before.RowRange(top, top+20), after.RowRange(top, top+20)); err != nil {
			t.Fatal(err)
		}
	}
	audit, err := a.result(t.Context())
	if err != nil || audit.AllPairs {
		t.Fatal("no sample", err)
	}
	return audit
}

func TestSampledAuditCoversTheShareOutside(t *testing.T) {
	const n, trials, confidence = 80, 300, 0.8
	// The later rows are stretched, so a sample that favoured either end would be wrong.
	before := normalRows(n, 3)
	after := before.Clone()
	floats.Scale(2, after.Data[3*60:])
	truth := distortions(before, after)
	for _, eps := range []float64{0, 0.2} {
		held := 0
		for seed := range uint64(trials) {
			options := AuditOptions{Eps: eps, Confidence: confidence, Seed: seed + 1}
			audit := sampledAudit(t, before, after, options, 0)
			if seed < 5 && fmt.Sprint(audit) != fmt.Sprint(sampledAudit(t, before, after, options, n)) {
				t.Fatal("knowing the number of rows changed the sample")
			}
			if audit.Outside.Contains(shareAbove(truth, audit.Eps+1e-12)) {
				held++
			}
		}
		if coverage := bound.BinomialInterval(trials, held, 0.999); coverage.High < confidence || coverage.Low > 0.9 {
			t.Errorf("eps %v: held in %d of %d", eps, held, trials)
		}
	}
}

func TestASampleAloneGivesNoDistortion(t *testing.T) {
	r := mustProject(t, normalRows(6000, 8), Options{K: 4, Method: Hadamard})
	if r.Distortion != nil || r.Audit.AllPairs || r.Audit.Outside.High > 0.01 {
		t.Errorf("distortion %v, share outside %v", r.Distortion, r.Audit.Outside)
	}
}

func TestTradeoff(t *testing.T) {
	// Three strong columns, and two rows that differ only in a weak one.
	data := normalRows(80, 40)
	for i := range data.Rows {
		floats.Scale(20, data.Row(i)[:3])
		floats.AddConst(5, data.Row(i))
	}
	copy(data.Row(1), data.Row(0))
	data.Set(1, 39, data.At(0, 39)+1)
	for _, form := range []matrix.Matrix{data, data.Sparse()} {
		c, err := Tradeoff(t.Context(), form, TradeoffOptions{K: 12})
		if err != nil {
			t.Fatal(err)
		}
		want := explainedByRegression(t, data, matrix.AsDense(mustProject(t, form, Options{K: 12}).Points))
		if math.Abs(c.Random.Energy-want) > 1e-6 || c.SVD.Energy <= want {
			t.Errorf("energies are %v and %v; regression explains %v", c.SVD.Energy, c.Random.Energy, want)
		}
		if c.SVD.Audit.WorstPair != [2]int{0, 1} || c.SVD.Audit.Typical >= c.Random.Audit.Typical {
			t.Errorf("the SVD's worst pair is %v, and its mean distortion %v", c.SVD.Audit.WorstPair, c.SVD.Audit.Typical)
		}
	}
}

func TestTradeoffIsTheSameAtAnyThreadCountButForItsTimes(t *testing.T) {
	data := normalRows(400, 80)
	testenv.SameAtAnyThreadCount(t, func() []byte {
		c, err := Tradeoff(t.Context(), data, TradeoffOptions{})
		if err != nil {
			t.Fatal(err)
		}
		c.SVD.Time, c.Random.Time = 0, 0
		return fmt.Appendf(nil, "%#v", c)
	})
}

func explainedByRegression(t *testing.T, x, y matrix.Dense[float64]) float64 {
	t.Helper()
	var design, coefficients, residual mat.Dense
	design.Augment(y.Gonum(), mat.NewVecDense(y.Rows, slices.Repeat([]float64{1}, y.Rows)))
	if err := coefficients.Solve(&design, x.Gonum()); err != nil {
		t.Fatal(err)
	}
	residual.Mul(&design, &coefficients)
	residual.Sub(&residual, x.Gonum())
	total := 0.0
	for j := range x.Cols {
		total += stat.Variance(mat.Col(nil, j, x.Gonum()), nil) * float64(x.Rows-1)
	}
	unexplained := mat.Norm(&residual, 2)
	return 1 - unexplained*unexplained/total
}
