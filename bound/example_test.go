package bound_test

import (
	"fmt"

	"github.com/circa/circa/bound"
)

func ExampleDerive() {
	a, b := bound.Relative(1000, 0.02, 0.99), bound.Proved(50, 40, 60)
	sum := bound.Derive(a.Value+b.Value, a.Low+b.Low, a.High+b.High, a, b)
	fmt.Printf("%.0f (%.0f to %.0f), %v %v\n", sum.Value, sum.Low, sum.High, sum.Basis, sum.Confidence)
	// Output: 1050 (1020 to 1080), probability 0.99
}

// How likely are 600 or more heads in 1,000 tosses? Each bound uses more of what is known.
func ExampleChernoff() {
	fmt.Printf("Markov     %.2g\n", bound.Markov(500, 600))
	fmt.Printf("Chebyshev  %.2g\n", bound.Chebyshev(250, 100))
	fmt.Printf("Chernoff   %.2g\n", bound.Chernoff(1000, 600-400))
	fmt.Printf("the truth  %.2g\n", bound.BinomialTail(1000, 600, 0.5))
	// Output:
	// Markov     0.83
	// Chebyshev  0.025
	// Chernoff   2.1e-09
	// the truth  1.4e-10
}
