package generate

import (
	"fmt"
	"iter"
	"math/rand/v2"

	"github.com/circa/circa/internal/rng"
)

// Zipf is a stream of independent keys from 1 to Keys, key r having probability proportional to r^(−Exponent).
type Zipf struct {
	Items, Keys int
	// Exponent must be above 1.
	Exponent float64
	Seed     uint64
}

// All returns the keys in order.
func (z Zipf) All() (iter.Seq[uint64], error) {
	if z.Items < 0 || z.Keys < 1 || !(z.Exponent > 1 && z.Exponent <= 100) {
		return nil, fmt.Errorf("a Zipf stream needs at least 1 key and an exponent above 1, up to 100; it has %d items, %d keys and exponent %v", z.Items, z.Keys, z.Exponent)
	}
	return func(yield func(uint64) bool) {
		ranks := rand.NewZipf(rng.New(z.Seed, "generate zipf"), z.Exponent, 1, uint64(z.Keys-1))
		for i := 0; i < z.Items && yield(ranks.Uint64()+1); i++ {
		}
	}, nil
}
