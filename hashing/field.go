package hashing

import (
	"fmt"
	"math/big"
	"math/bits"
	"math/rand/v2"
)

// Prime is 2⁶¹ − 1, the modulus of the families drawn at random.
const Prime = 1<<61 - 1

// field is arithmetic modulo a prime, with the point at which larger keys are folded into it.
type field struct {
	prime, fold uint64
}

func newField(prime, fold uint64, elements ...uint64) (field, error) {
	// ProbablyPrime makes no mistake below 2⁶⁴.
	if !new(big.Int).SetUint64(prime).ProbablyPrime(0) {
		return field{}, fmt.Errorf("the modulus %d is not a prime", prime)
	}
	for _, element := range append([]uint64{fold}, elements...) {
		if element >= prime {
			return field{}, fmt.Errorf("%d is not below the modulus %d", element, prime)
		}
	}
	return field{prime, fold}, nil
}

// element reads the key's digits in base prime as a polynomial, and evaluates it at fold.
func (f field) element(key uint64) uint64 {
	if key < f.prime {
		return key
	}
	return f.mulAdd(f.element(key/f.prime), f.fold, key%f.prime)
}

// mulAdd returns (ax + b) mod prime.
func (f field) mulAdd(a, x, b uint64) uint64 {
	if f.prime == Prime {
		return mersenneMulAdd(a, x, b)
	}
	high, low := bits.Mul64(a, x)
	low, carry := bits.Add64(low, b, 0)
	return bits.Rem64(high+carry, low, f.prime)
}

// mersenneMulAdd needs no division, because 2⁶¹ ≡ 1.
func mersenneMulAdd(a, x, b uint64) uint64 {
	high, low := bits.Mul64(a, x<<3)
	sum := high + low>>3 + b
	sum = sum&Prime + sum>>61
	return min(sum, sum-Prime)
}

// uniform draws from [least, Prime) by rejection, so that it depends on the source's raw output alone.
func uniform(random rand.Source, least uint64) uint64 {
	for {
		if x := random.Uint64() >> 3; x >= least && x < Prime {
			return x
		}
	}
}
