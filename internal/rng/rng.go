// Package rng derives independent random streams from one seed and a purpose.
// Saved files depend on these streams: they never change.
package rng

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
)

// DefaultSeed is what a seed of zero stands for. Theta sketches share it with Apache DataSketches.
const DefaultSeed = 9001

// Seed returns seed, or DefaultSeed if it is zero.
func Seed(seed uint64) uint64 {
	if seed == 0 {
		return DefaultSeed
	}
	return seed
}

// New returns the stream for a purpose. The indexes tell apart its copies, chunks or rows.
func New(seed uint64, purpose string, indexes ...int) *rand.Rand {
	message := binary.LittleEndian.AppendUint64(nil, Seed(seed))
	message = append(append(message, purpose...), 0)
	for _, index := range indexes {
		message = binary.LittleEndian.AppendUint64(message, uint64(index))
	}
	digest := sha256.Sum256(message)
	return rand.New(rand.NewPCG(binary.LittleEndian.Uint64(digest[:]), binary.LittleEndian.Uint64(digest[8:])))
}
