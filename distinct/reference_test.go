package distinct

import (
	"math/bits"
	"testing"

	"github.com/circa/circa/bound"
)

type reference[S any] interface {
	Add([]byte)
	Merge(S) error
	Estimate() bound.Estimate
	MarshalBinary() ([]byte, error)
	UnmarshalBinary([]byte) error
}

// filled adds each key twice, so that the item count does not give the answer away.
func filled[S reference[S]](s S, from, to int) S {
	for i := range 2 * (to - from) {
		s.Add(key(from + i/2))
	}
	return s
}

func testReference[S reference[S]](t *testing.T, create func(Options) (S, error), options Options, keys int) {
	if e := must(create(options)).Estimate(); e != bound.Exactly(0) {
		t.Errorf("an empty stream has %v keys", e)
	}
	requireCoverage(t, 25, float64(keys), func(seed uint64) bound.Estimate {
		options.Seed = seed
		return filled(must(create(options)), 0, keys).Estimate()
	})
	merged := must(create(options))
	check(t, merged.UnmarshalBinary([]byte(saved(filled(must(create(options)), 20, keys)))))
	check(t, merged.Merge(filled(must(create(options)), 0, 20)))
	if saved(merged) != saved(filled(must(create(options)), 0, keys)) {
		t.Error("the merged parts differ from one pass")
	}
	if options.Seed++; merged.Merge(must(create(options))) == nil {
		t.Error("another seed was merged")
	}
}

func TestAMS(t *testing.T)   { testReference(t, NewAMS, Options{Confidence: 0.7}, 150) }
func TestBJKST(t *testing.T) { testReference(t, NewBJKST, Options{Eps: 0.5}, 2000) }

func TestTracesFollowTheTextbook(t *testing.T) {
	var last Step
	ams, bjkst := must(NewAMS(Options{Confidence: 0.5})), must(NewBJKST(Options{Eps: 0.9}))
	ams.SetTrace(func(s Step) { last = s })
	bjkst.SetTrace(func(s Step) { last = s })
	amsHash, bjkstHash := ams.Hashes()[0], bjkst.Hashes()[0]
	most, z, seen := 0, 0, []int{}
	for i := range 1000 {
		ams.Add(key(i))
		if most = max(most, bits.TrailingZeros64(amsHash.Hash(last.X))); last.Level != most || last.Hash != amsHash.Hash(last.X) {
			t.Fatalf("AMS step %d is %+v, want z = %d", i, last, most)
		}
		bjkst.Add(key(i))
		seen = append(seen, bits.TrailingZeros64(bjkstHash.Hash(last.X)))
		held := func() (count int) {
			for _, rho := range seen {
				if rho >= z {
					count++
				}
			}
			return count
		}
		for float64(held()) >= 100/(0.9*0.9) {
			z++
		}
		if last.Level != z || last.Held != held() {
			t.Fatalf("BJKST step %d is %+v, want z = %d and |B| = %d", i, last, z, held())
		}
	}
}
