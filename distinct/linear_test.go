package distinct

import (
	"errors"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/circa/circa/bound"
	"github.com/circa/circa/internal/sketch"
)

func addRange(t testing.TB, l *Linear, from, to int, weight int64) *Linear {
	for i := from; i < to; i++ {
		if err := l.Add(key(i), weight); err != nil {
			t.Fatal(err)
		}
	}
	return l
}

func TestLinearCountsWhatSurvives(t *testing.T) {
	model := must(NewLinear(Options{}))
	for _, survivors := range []int{0, 1, 5, 1000, 60000, 150000} {
		l := addRange(t, addRange(t, model.CloneEmpty(), 0, survivors+20000, 3), survivors, survivors+20000, -3)
		e := l.Estimate()
		if !e.Contains(float64(survivors)) || (survivors > 0 && spread(e) > DefaultLinearEps) || (survivors <= 5 && e.Width() != 0) {
			t.Errorf("%d survivors: %v", survivors, e)
		}
	}
}

func TestLinearIntervalsHoldAtEveryLoad(t *testing.T) {
	buckets := must(LinearSize(0.45, 0.8))
	for _, keys := range []int{10, buckets, buckets * 22 / 10, 10 * buckets} {
		requireCoverage(t, 200, float64(keys), func(seed uint64) bound.Estimate {
			return addRange(t, addRange(t, newLinear(params{seed, 0.8}, buckets), 0, keys, -2), 0, keys, 1).Estimate()
		})
	}
}

// The law of the occupied buckets is built up one key at a time.
func TestOccupancyMomentsAndTailsMatchTheExactLaw(t *testing.T) {
	for _, o := range []occupancy{{64, 0}, {64, 3}} {
		law := make([]float64, o.buckets+1)
		law[0] = 1
		for keys := 1; keys <= 600; keys++ {
			for used := o.buckets - 1; used >= 0; used-- {
				fresh := law[used] * float64(o.buckets-used) * o.hit()
				law[used], law[used+1] = law[used]-fresh, law[used+1]+fresh
			}
			var mean, square, above, below float64
			for used, p := range law {
				mean, square = mean+p*float64(used), square+p*float64(used*used)
				if o.unlikely(int64(keys), used, +1, 0.01) {
					above += p
				} else if o.unlikely(int64(keys), used, -1, 0.01) {
					below += p
				}
			}
			if m, v := o.moments(float64(keys)); math.Abs(m-mean) > 1e-8 || math.Abs(v-square+mean*mean) > 1e-7 || max(above, below) > 0.01 {
				t.Fatalf("%v, %d keys: mean %v, variance %v, tails %v and %v", o, keys, m, v, below, above)
			}
		}
	}
}

func TestLinearIsTheSameHoweverSplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		model := newLinear(params{1, 0.99}, minLinearSize)
		whole, parts := model.CloneEmpty(), [2]*Linear{model.CloneEmpty(), model.CloneEmpty()}
		for range rapid.IntRange(0, 200).Draw(t, "updates") {
			k, weight := key(rapid.IntRange(0, 300).Draw(t, "key")), rapid.Int64Range(-1<<40, 1<<40).Draw(t, "weight")
			if err := errors.Join(whole.Add(k, weight), parts[rapid.IntRange(0, 1).Draw(t, "part")].Add(k, weight)); err != nil {
				t.Fatal(err)
			}
		}
		var loaded Linear
		if err := errors.Join(loaded.UnmarshalBinary([]byte(saved(parts[1]))), loaded.Merge(parts[0])); err != nil || saved(&loaded) != saved(whole) {
			t.Fatalf("the merged parts differ from one pass: %v", err)
		}
		if err := loaded.Subtract(whole); err != nil || loaded.Estimate().High != 0 {
			t.Fatalf("a stream less itself has %v keys: %v", loaded.Estimate(), err)
		}
	})
}

func TestLinearTakesEveryWeightThatFits(t *testing.T) {
	l := must(NewLinear(Options{}))
	// 2⁶¹ − 1 would vanish modulo the usual prime.
	addRange(t, l, 0, 4, 1<<61-1)
	if err := l.Add(key(9), 4); !errors.Is(err, sketch.ErrOverflow) || !errors.Is(l.CloneEmpty().Add(key(9), math.MinInt64), sketch.ErrOverflow) {
		t.Errorf("past 64 bits: %v", err)
	}
	if e := l.Estimate(); e.Low != 4 || e.High != 4 {
		t.Errorf("got %v, want 4", e)
	}
}

func TestLinearOverlapIntervalsHold(t *testing.T) {
	overlaps := map[uint64]Overlap{}
	for seed := range uint64(60) {
		model := newLinear(params{seed + 1, 0.9}, 500)
		a := addRange(t, addRange(t, model.CloneEmpty(), 0, 2200, 1), 2000, 2200, -1)
		overlaps[seed+1] = must(a.Overlap(addRange(t, model.CloneEmpty(), 1200, 2200, -1), 0))
	}
	requireOverlap(t, overlaps, 1200, 800, 200)
}
