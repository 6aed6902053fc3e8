package project

import (
	"math"

	"github.com/circa/circa/hashing"
	"github.com/circa/circa/internal/rng"
	"github.com/circa/circa/matrix"
)

// sparseMap cuts the dimensions into blocks, and gives each column one signed place in each. Every column
// then keeps its length exactly. With √(2k) blocks, chance meetings of two columns move their distance
// about as far as a Gaussian map would. Saved models depend on the places: they never change.
type sparseMap[T matrix.Float] struct {
	key uint64
	// edges has the start of each block, then the end of the last.
	edges []uint64
	signs [2]T
}

func newSparseMap[T matrix.Float](s spec) *sparseMap[T] {
	blocks := min(int(math.Ceil(math.Sqrt(float64(2*s.dims)))), s.dims)
	size := T(1 / math.Sqrt(float64(blocks)))
	m := &sparseMap[T]{key: rng.New(s.seed, "project sparse").Uint64(), signs: [2]T{size, -size}}
	for b := range blocks + 1 {
		m.edges = append(m.edges, uint64(b*s.dims/blocks))
	}
	return m
}

func (m *sparseMap[T]) add(point []T, j int, weight T) {
	const step = 0x9e3779b97f4a7c15
	state, start := hashing.Mix(m.key+uint64(j)*step), uint64(0)
	values := [2]T{weight * m.signs[0], weight * m.signs[1]}
	for _, end := range m.edges[1:] {
		state += step
		bits := hashing.Mix(state)
		point[start+(bits>>32)*(end-start)>>32] += values[bits&1]
		start = end
	}
}
