package hashing_test

import (
	"fmt"
	"math/rand/v2"

	"github.com/circa/circa/hashing"
)

func ExampleNewUniversal() {
	h, err := hashing.NewUniversal(17, 0, 3, 4, 6)
	if err != nil {
		panic(err)
	}
	fmt.Println(h, "at 8 is", h.Hash(8))
	// Output: ((3·x + 4) mod 17) mod 6 at 8 is 5
}

func ExampleDrawPolynomial() {
	h := hashing.DrawPolynomial(rand.NewPCG(1, 2), 4)
	x := hashing.Fingerprint(9001, []byte("apple"))
	fmt.Println(h.Hash(x) < hashing.Prime)
	// Output: true
}
