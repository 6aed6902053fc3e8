package project

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/internal/testenv"
	"github.com/circa/circa/matrix"
)

var methods = []Method{Gaussian, Orthogonal, Hadamard, Sparse}

// normalRows are exact in float32.
func normalRows(rows, cols int) matrix.Dense[float64] {
	r, m := rand.New(rand.NewPCG(1, 2)), matrix.NewDense[float64](rows, cols)
	for p := range m.Data {
		m.Data[p] = float64(float32(r.NormFloat64()))
	}
	return m
}

func oneHot(rows, cols int) matrix.Sparse[float32] {
	m := matrix.Sparse[float32]{Rows: rows, Cols: cols, Start: []int{0}}
	for i := range rows {
		m.Start, m.Col = append(m.Start, i+1), append(m.Col, int32(i*(cols/rows)))
	}
	return m
}

func mustProject(t *testing.T, data matrix.Matrix, options Options) Result {
	t.Helper()
	result, err := Project(t.Context(), data, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// distortions measures by the definition, leaving out identical rows.
func distortions(before, after matrix.Matrix) (all []float64) {
	x, y := matrix.AsDense(before), matrix.AsDense(after)
	for i := range x.Rows {
		for j := range i {
			if d := floats.Distance(x.Row(i), x.Row(j), 2); d > 0 {
				all = append(all, math.Abs(floats.Distance(y.Row(i), y.Row(j), 2)/d-1))
			}
		}
	}
	return all
}

func checkSamePoints(t *testing.T, got, want matrix.Matrix, tolerance float64) {
	t.Helper()
	if g, w := matrix.AsDense(got).Data, matrix.AsDense(want).Data; !floats.EqualApprox(g, w, tolerance) {
		t.Fatalf("points start %v, want %v", g[:3], w[:3])
	}
}

func TestPlanMatchesSciPy(t *testing.T) {
	for plan, want := range map[Plan]int{
		{Points: 1000}: 1582, {Points: 20_000}: 2175, {Points: 1_000_000}: 2958, {Points: 20_000, Cols: 4096}: 1421,
		{Points: 1000, Cols: 20}: 20, {Points: 1}: 1,
	} {
		k, err := plan.Dims(0.1)
		if err != nil || k != want {
			t.Fatalf("%+v: %d dimensions, want %d; error %v", plan, k, want, err)
		}
		enough, _ := plan.Eps(k)
		if short, _ := plan.Eps(k - 1); enough > 0.1 || (k > 1 && short <= 0.1) {
			t.Errorf("%+v: eps is %v at %d dimensions and %v at one fewer", plan, enough, k, short)
		}
	}
	if _, err := (Plan{Points: 10}).Dims(1e-9); err == nil {
		t.Error("planned an absurd size")
	}
}

// With one pair the union bound loses nothing, so the guarantee must fail as often as it allows, and no more.
func TestGuaranteeIsTightForOnePair(t *testing.T) {
	const trials, confidence = 600, 0.8
	for _, method := range []Method{Gaussian, Orthogonal} {
		held := 0
		for seed := range uint64(trials) {
			r := mustProject(t, oneHot(2, 8), Options{K: 5, Method: method, Seed: seed + 1, Confidence: confidence})
			if r.Guarantee.Contains(r.Audit.Worst) {
				held++
			} else if *r.Distortion != bound.Exactly(r.Audit.Worst) || len(r.Notices) == 0 {
				t.Fatalf("a broken guarantee was reported as %v", r.Distortion)
			}
		}
		if !bound.BinomialInterval(trials, held, 0.999).Contains(confidence) {
			t.Errorf("%s: held in %d of %d", method, held, trials)
		}
	}
}

func TestEpsIsKept(t *testing.T) {
	data := normalRows(60, 200)
	for _, method := range []Method{Auto, Gaussian} {
		r := mustProject(t, data, Options{Eps: 0.3, Method: method})
		worst := slices.Max(distortions(data, r.Points))
		if d := r.Distortion; d.Basis != bound.Probability || d.High > 0.3 || !d.Contains(worst) || worst < 0.1 {
			t.Errorf("%s: worst is %v, stated %+v", method, worst, d)
		}
	}
}

func TestEpsSaysWhenItSparesTheOrthogonalMap(t *testing.T) {
	const rows, cols, eps = 5, 200_000, 0.05
	got := mustProject(t, oneHot(rows, cols), Options{Eps: eps})
	fewest, _ := Plan{Points: rows, Cols: cols}.Dims(eps)
	if dims := got.Model.Dims(); got.Model.Method() != Gaussian || 100*dims > 107*fewest || !strings.Contains(fmt.Sprint(got.Notices), fmt.Sprint(fewest)) {
		t.Errorf("a %s map has %d dimensions where %d would do, and says %q", got.Model.Method(), dims, fewest, got.Notices)
	}
}

func TestEveryFormOfInputGetsTheSameMap(t *testing.T) {
	for _, offset := range []float64{0, 1 << 30} {
		data := normalRows(20, 70)
		floats.AddConst(offset, data.Data)
		later := normalRows(70, 70)
		clear(later.Data[:300])
		single := matrix.Convert[float32](later)
		for _, method := range methods {
			model := mustProject(t, data, Options{K: 9, Method: method}).Model
			want, _ := model.Transform(t.Context(), later)
			for _, form := range []matrix.Matrix{single, later.Sparse(), single.Sparse()} {
				got, err := model.Transform(t.Context(), form.RowRange(2, 70))
				if err != nil {
					t.Fatal(err)
				}
				checkSamePoints(t, got, want.RowRange(2, 70), 1e-12)
			}
		}
	}
}

func TestOneHotRowsStayApart(t *testing.T) {
	data := oneHot(2000, 50_000)
	r := mustProject(t, data, Options{K: 512})
	gaussian, _ := Plan{Points: 2000}.Eps(512)
	if r.Model.Method() != Sparse || r.Audit.Pairs != 2000*1999/2 || r.Distortion.High > gaussian {
		t.Errorf("%s: distortion %+v over %d pairs; a Gaussian map would keep %v", r.Model.Method(), r.Distortion, r.Audit.Pairs, gaussian)
	}
	few := oneHot(100, 1000)
	gaussian, _ = Plan{Points: 100}.Eps(128)
	for _, method := range methods {
		r := mustProject(t, few, Options{K: 128, Method: method})
		if worst := slices.Max(distortions(few, r.Points)); worst > gaussian || worst > r.Distortion.High+1e-9 {
			t.Errorf("%s: worst is %v, stated %+v", method, worst, r.Distortion)
		}
	}
}

func TestALargeOffsetCostsNothing(t *testing.T) {
	// Rows a few steps of float32 apart, after an outlier that would make a bad reference.
	far := matrix.NewDense[float32](30, 128)
	for p, v := range normalRows(29, 128).Data {
		far.Data[128+p] = float32(1<<23 + 16 + math.Round(v))
	}
	for _, method := range methods {
		single := mustProject(t, far, Options{K: 80, Method: method, Precision: Single})
		double := mustProject(t, far, Options{K: 80, Method: method, Precision: Double})
		if !floats.EqualApprox(distortions(far, single.Points), distortions(far, double.Points), 1e-4) {
			t.Errorf("%s: rounding changed the distortion", method)
		}
	}
}

func TestOrdinaryDataGetsALinearMap(t *testing.T) {
	data := normalRows(30, 40)
	all, last := mustProject(t, data, Options{K: 8}), mustProject(t, data.RowRange(29, 30), Options{K: 8})
	checkSamePoints(t, last.Points, all.Points.RowRange(29, 30), 1e-14)
}

func TestNearDuplicatesKeepTheGuarantee(t *testing.T) {
	data := matrix.Convert[float32](normalRows(10, 300))
	copy(data.Row(7), data.Row(3))
	data.Set(7, 0, math.Nextafter32(data.At(3, 0), 9))
	if r := mustProject(t, data, Options{Eps: 0.3}); slices.Max(distortions(data, r.Points)) > 0.3 {
		t.Error("rounding broke a pair")
	}
	r := mustProject(t, data, Options{K: 100, Method: Hadamard})
	if r.Audit.WorstPair != [2]int{3, 7} || !strings.Contains(fmt.Sprint(r.Notices), "too close for single") {
		t.Errorf("worst pair %v, notices %q", r.Audit.WorstPair, r.Notices)
	}
}

func TestStreamsMatchTheWholeAtAnyThreadCount(t *testing.T) {
	data := normalRows(400, 100)
	for _, method := range methods {
		options := Options{K: 30, Method: method}
		whole := mustProject(t, data, options)
		testenv.SameAtAnyThreadCount(t, func() []byte {
			s, err := NewStream(Input{Cols: 100}, options)
			if err != nil {
				t.Fatal(err)
			}
			for _, cut := range [][2]int{{0, 0}, {0, 17}, {17, 400}} {
				points, err := s.Add(t.Context(), data.RowRange(cut[0], cut[1]))
				if err != nil {
					t.Fatal(err)
				}
				checkSamePoints(t, points, whole.Points.RowRange(cut[0], cut[1]), 0)
			}
			r, err := s.Finish(t.Context())
			if err != nil || *r.Distortion != *whole.Distortion {
				t.Fatalf("distortion %v, want %v; error %v", r.Distortion, whole.Distortion, err)
			}
			return fmt.Append(nil, r.Audit)
		})
	}
}

func TestRefusals(t *testing.T) {
	good, infinite, huge := normalRows(5, 40), normalRows(5, 40), matrix.NewDense[float32](1, 40)
	infinite.Set(3, 7, math.Inf(1))
	for j := range huge.Data {
		huge.Data[j] = math.MaxFloat32
	}
	for _, c := range []struct {
		want    string
		data    matrix.Matrix
		options Options
	}{
		{"nothing to gain", good, Options{Eps: 0.001}},
		{"below the 40 columns", good, Options{K: 40}},
		{"not both", good, Options{K: 3, Eps: 0.5}},
		{"not for \"hadamard\"", good, Options{Method: Hadamard}},
		{"unknown method", good, Options{Method: "other"}},
		{"strictly between", good, Options{Eps: math.NaN()}},
		{"more rows than the 4", good, Options{Eps: 0.9, Points: 4}},
		{"no rows", good.RowRange(0, 0), Options{K: 3}},
		{"nil", nil, Options{}},
		{"row 3, column 7", infinite, Options{K: 3}},
		{"row 3, column 7", infinite, Options{K: 3, Method: Sparse}},
		{"row 3, column 7", infinite, Options{K: 3, Method: Hadamard}},
		{"too large", huge, Options{K: 3, Method: Hadamard}},
		{"do not fill", matrix.Dense[float64]{Rows: 2, Cols: 9, Stride: 9}, Options{K: 3}},
		{"names column 9", matrix.Sparse[float64]{Rows: 1, Cols: 9, Start: []int{0, 1}, Col: []int32{9}}, Options{K: 3}},
		{"memory", oneHot(2, 1<<30), Options{K: 1 << 20, Method: Orthogonal}},
	} {
		if _, err := Project(t.Context(), c.data, c.options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Project(ctx, good, Options{K: 3}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled, and got %v", err)
	}
}
