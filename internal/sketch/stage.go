package sketch

import (
	"github.com/circa/circa/hashing"
	"github.com/circa/circa/internal/kernel"
)

// StagedKeys is how many keys a Stage holds.
const StagedKeys = 128

// longestStaged is the length past which copying a key costs more than hashing it alone.
const longestStaged = 64

// Stage gathers keys that arrive one at a time, so that they can be hashed several at once.
type Stage struct {
	Seed uint64

	data         [StagedKeys * longestStaged]byte
	spans        [StagedKeys]kernel.Span
	fingerprints [StagedKeys]uint64
	keys         int
	used         uint32
	// long holds the fingerprints of the long keys, whose spans are empty.
	long     [StagedKeys]placed
	longKeys int
}

type placed struct {
	index       int
	fingerprint uint64
}

// Len returns the number of keys waiting.
func (s *Stage) Len() int { return s.keys }

// Add copies a key, and reports whether the stage is now full and must be drained.
func (s *Stage) Add(key []byte) (full bool) {
	start, n := s.used, len(key)
	switch slot := (*[longestStaged]byte)(s.data[start:]); {
	case n >= 8 && n <= 24:
		// Three words that overlap: copy would branch on the length, and often guess wrong.
		*(*[8]byte)(slot[:]) = [8]byte(key)
		*(*[8]byte)(slot[n>>1-4:]) = [8]byte(key[n>>1-4 : n>>1+4])
		*(*[8]byte)(slot[n-8:]) = [8]byte(key[n-8 : n])
	case n <= longestStaged:
		copy(slot[:], key)
	default:
		s.long[s.longKeys], n = placed{s.keys, hashing.Fingerprint(s.Seed, key)}, 0
		s.longKeys++
	}
	s.used += uint32(n)
	s.spans[s.keys] = kernel.Span{Start: start, End: s.used}
	s.keys++
	return s.keys == StagedKeys
}

// Drain empties the stage, and returns its keys' fingerprints in order. They last until the next Drain.
func (s *Stage) Drain() []uint64 {
	fingerprints := s.fingerprints[:s.keys]
	kernel.Murmur(fingerprints, s.data[:], s.spans[:s.keys], s.Seed)
	for _, key := range s.long[:s.longKeys] {
		fingerprints[key.index] = key.fingerprint
	}
	s.keys, s.used, s.longKeys = 0, 0, 0
	return fingerprints
}
