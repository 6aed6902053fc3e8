//go:build !purego

package kernel

import (
	"slices"

	"golang.org/x/sys/cpu"
)

func appendFieldEnds(ends []uint32, data []byte, delimiter byte) []uint32 {
	// The assembly does not check its room, so each piece gets enough for a line feed in every byte.
	const block, piece = 64, 4096
	done, routine := 0, fieldEndsBy8
	for accelerated && cpu.X86.HasBMI1 && len(data)-done >= block {
		size := min(piece, (len(data)-done)&^(block-1))
		ends = slices.Grow(ends, size)
		found := routine(&ends[:len(ends)+1][len(ends)], &data[done], size, done, delimiter)
		ends, done = ends[:len(ends)+found], done+size
		// Where lines are longer than a block, most of a run of eight would be wasted.
		if routine = fieldEndsBy8; found <= size/block {
			routine = fieldEndsBy2
		}
	}
	return appendFieldEndsGo(ends, data, done, delimiter)
}

func murmur(hashes []uint64, data []byte, spans []Span, seed uint64) {
	// The assembly loads a whole vector from anywhere in a key, so it leaves the last few.
	const lanes = 4
	done := len(spans)
	for done > 0 && int(spans[done-1].End)+MurmurPadding > len(data) {
		done--
	}
	if done &^= lanes - 1; accelerated && done > 0 {
		murmurX4(&hashes[0], &data[0], address(spans), done, seed)
		hashes, spans = hashes[done:], spans[done:]
	}
	murmurGo(hashes, data, spans, seed)
}

var skipsMembers = cpu.X86.HasBMI1 && cpu.X86.HasBMI2

func skipMembers(members []Member, line []byte, i int) int {
	if !accelerated || !skipsMembers {
		return 0
	}
	return skipMembers32(address(members), len(members), address(line), i, len(line))
}
