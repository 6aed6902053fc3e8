package distinct

import (
	"encoding"
	"strconv"
	"testing"

	"github.com/circa/circa/bound"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func key(i int) []byte { return strconv.AppendInt(nil, int64(i), 10) }

func saved(s encoding.BinaryMarshaler) string { return string(must(s.MarshalBinary())) }

// thetaOf holds the keys from, …, to − 1.
func thetaOf(options Options, from, to int) *Theta {
	t := must(NewTheta(options))
	for i := from; i < to; i++ {
		t.Add(key(i))
	}
	return t
}

// requireCoverage fails if the intervals of seeds 1 to trials miss significantly more often than they promise.
func requireCoverage(t *testing.T, trials int, truth float64, estimate func(seed uint64) bound.Estimate) {
	t.Helper()
	misses, confidence := 0, 1.0
	for seed := range trials {
		e := estimate(uint64(seed + 1))
		if confidence = min(confidence, e.Confidence); !e.Contains(truth) {
			misses++
		}
	}
	if bound.BinomialTail(trials, misses, 1-confidence) < 0.001 {
		t.Errorf("%d of %d intervals miss %v, at confidence %v", misses, trials, truth, confidence)
	}
}
