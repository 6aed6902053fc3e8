package distinct

import (
	"github.com/circa/circa/hashing"
	"github.com/circa/circa/internal/kernel"
)

const (
	stagedKeys   = 128
	longestStage = 64
	// stageAfter spares small sketches the memory.
	stageAfter = 1 << 14
)

// staging holds short keys from Add until there are enough to hash several at once.
type staging struct {
	data  [stagedKeys * longestStage]byte
	spans [stagedKeys]kernel.Span
	keys  int
	used  uint32
}

// Add adds a key.
func (t *Theta) Add(key []byte) {
	s := t.staged
	if s == nil || len(key) > longestStage {
		if t.AddFingerprint(hashing.Fingerprint(t.seed, key)); s == nil && t.items > stageAfter {
			t.staged = new(staging)
		}
		return
	}
	start, n := s.used, len(key)
	if slot := (*[longestStage]byte)(s.data[start:]); n >= 8 && n <= 24 {
		// Three words that overlap: copy would branch on the length, and often guess wrong.
		*(*[8]byte)(slot[:]) = [8]byte(key)
		*(*[8]byte)(slot[n>>1-4:]) = [8]byte(key[n>>1-4 : n>>1+4])
		*(*[8]byte)(slot[n-8:]) = [8]byte(key[n-8 : n])
	} else {
		copy(slot[:], key)
	}
	s.used += uint32(n)
	s.spans[s.keys] = kernel.Span{Start: start, End: s.used}
	if s.keys++; s.keys == stagedKeys {
		t.unstage()
	}
}

// unstage must come before any reading of the hashes or the item count.
func (t *Theta) unstage() {
	if s := t.staged; s != nil && s.keys > 0 {
		var fingerprints [stagedKeys]uint64
		spans := s.spans[:s.keys]
		kernel.Murmur(fingerprints[:], s.data[:], spans, t.seed)
		s.keys, s.used = 0, 0
		t.AddFingerprints(fingerprints[:len(spans)])
	}
}
