//go:build !purego

package kernel

import (
	"slices"

	"golang.org/x/sys/cpu"
)

func appendLineEnds(ends []uint32, data []byte) []uint32 {
	// The assembly does not check its room, so each piece gets enough for a line feed in every byte.
	const block, piece = 64, 4096
	done := 0
	for accelerated && cpu.X86.HasBMI1 && len(data)-done >= block {
		size := min(piece, (len(data)-done)&^(block-1))
		ends = slices.Grow(ends, size)
		found := lineFeeds64(&ends[:len(ends)+1][len(ends)], &data[done], size, done)
		ends, done = ends[:len(ends)+found], done+size
	}
	return appendLineEndsGo(ends, data, done)
}
