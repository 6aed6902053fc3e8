package hashing

import (
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/circa/circa/internal/rng"
)

// eachTuple visits all of [0, base)^length.
func eachTuple(base uint64, length int, visit func([]uint64)) {
	tuple := make([]uint64, length)
	for {
		visit(tuple)
		i := 0
		for ; i < length && tuple[i] == base-1; i++ {
			tuple[i] = 0
		}
		if i == length {
			return
		}
		tuple[i]++
	}
}

func TestEveryKKeysTakeEveryKValuesExactlyOnce(t *testing.T) {
	const prime = 5
	for k := 1; k <= 4; k++ {
		var family []Polynomial
		eachTuple(prime, k, func(coefficients []uint64) {
			member, err := NewPolynomial(prime, 0, coefficients...)
			if err != nil {
				t.Fatal(err)
			}
			family = append(family, member)
		})
		eachTuple(prime, k, func(keys []uint64) {
			for i := 1; i < k; i++ {
				if keys[i-1] >= keys[i] {
					return
				}
			}
			outcomes := map[uint64]bool{}
			for _, member := range family {
				outcome := uint64(0)
				for _, key := range keys {
					outcome = outcome*prime + member.Hash(key)
				}
				outcomes[outcome] = true
			}
			if len(outcomes) != len(family) {
				t.Errorf("keys %v: %d outcomes from %d functions", keys, len(outcomes), len(family))
			}
		})
	}
}

func TestUniversalCollisionsAreAtMostOneInN(t *testing.T) {
	const prime = 13
	for n := uint64(1); n <= prime; n++ {
		var collisions [prime][prime]uint64
		eachTuple(prime, 2, func(ab []uint64) {
			member, err := NewUniversal(prime, 0, ab[0], ab[1], n)
			if (err != nil) != (ab[0] == 0) {
				t.Fatalf("a = %d: error %v", ab[0], err)
			}
			for u := uint64(0); err == nil && u < prime; u++ {
				for v := range u {
					if member.Hash(u) == member.Hash(v) {
						collisions[u][v]++
					}
				}
			}
		})
		for u := range prime {
			for v := range u {
				if collisions[u][v]*n > prime*(prime-1) {
					t.Errorf("n = %d: %d and %d collide under %d functions", n, u, v, collisions[u][v])
				}
			}
		}
	}
}

func TestKeysAPrimeApartRarelyCollide(t *testing.T) {
	const prime = 7
	collisions := 0
	for fold := range uint64(prime) {
		identity, _ := NewPolynomial(prime, fold, 1, 0)
		if identity.Hash(3) == identity.Hash(3+prime) {
			collisions++
		}
	}
	if collisions != 1 {
		t.Errorf("3 and 3 + p collide at %d folding points of %d, want 1", collisions, prime)
	}
	drawn := DrawPolynomial(rng.New(1, "test"), 2)
	if drawn.Hash(3) == drawn.Hash(3+Prime) {
		t.Error("3 and 3 + Prime collide")
	}
}

func TestArithmeticMatchesBigIntegers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		prime := rapid.SampledFrom([]uint64{Prime, Prime, 1<<64 - 59, 1<<32 + 15}).Draw(t, "prime")
		element := rapid.Uint64Max(prime - 1)
		fold, key := element.Draw(t, "fold"), rapid.Uint64().Draw(t, "key")
		coefficients := rapid.SliceOfN(element, 4, 4).Draw(t, "coefficients")
		horner := func(x uint64, coefficients ...uint64) uint64 {
			value, of := new(big.Int), func(v uint64) *big.Int { return new(big.Int).SetUint64(v) }
			for _, c := range coefficients {
				value.Mul(value, of(x)).Add(value, of(c)).Mod(value, of(prime))
			}
			return value.Uint64()
		}
		x, all := horner(fold, key/prime, key%prime), []uint64{0}

		polynomial, _ := NewPolynomial(prime, fold, coefficients...)
		polynomial.HashAll(all, []uint64{key})
		if want := horner(x, coefficients...); polynomial.Hash(key) != want || all[0] != want {
			t.Fatalf("polynomial gives %d and %d, want %d", polynomial.Hash(key), all[0], want)
		}
		a, n := max(coefficients[0], 1), rapid.Uint64Min(1).Draw(t, "n")
		universal, _ := NewUniversal(prime, fold, a, coefficients[1], n)
		universal.HashAll(all, []uint64{key})
		if want := horner(x, a, coefficients[1]) % n; universal.Hash(key) != want || all[0] != want {
			t.Fatalf("universal gives %d and %d, want %d", universal.Hash(key), all[0], want)
		}
	})
}

func TestBadMembersAreRefused(t *testing.T) {
	for name, numbers := range map[string][]uint64{
		"composite modulus": {9, 0, 1}, "large coefficient": {7, 0, 7}, "large fold": {7, 7, 1}, "no coefficient": {7, 0},
	} {
		if _, err := NewPolynomial(numbers[0], numbers[1], numbers[2:]...); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestGoldenSeededFunctions(t *testing.T) {
	polynomial, universal := DrawPolynomial(rng.New(9001, "test"), 4), DrawUniversal(rng.New(9001, "test"), 1_000_003)
	got := [...]uint64{FingerprintInt(9001, 0) >> 1, Mix(0x9e3779b97f4a7c15), polynomial.Hash(1 << 63), universal.Hash(12345)}
	// The first is in DataSketches' sketch of {0}; the second is SplitMix64's first output from seed 0.
	want := [...]uint64{0x204480c8ee616be5, 0xe220a8397b1dcdaf, 0x1bc0ba090fcc446f, 0xdd99e}
	if got != want {
		t.Errorf("got %#x, want %#x", got, want)
	}
}
