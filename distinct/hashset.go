package distinct

import (
	"math/bits"
	"slices"
)

// hashSet is a set of non-zero hashes, with linear probing in a table that is at most half full.
type hashSet struct {
	slots []uint64
	count int
}

func (s *hashSet) full() bool { return 2*s.count >= len(s.slots) }

// find returns the slot that holds hash, or the free one where it belongs.
func (s *hashSet) find(hash uint64) *uint64 {
	mask := uint64(len(s.slots) - 1)
	// Hashes from a file need not be random; the product spreads regular ones.
	for i := hash * 0x9e3779b97f4a7c15 >> 32; ; i++ {
		if slot := &s.slots[i&mask]; *slot == hash || *slot == 0 {
			return slot
		}
	}
}

func (s *hashSet) has(hash uint64) bool { return s.count > 0 && *s.find(hash) != 0 }

// add reports whether hash is new. Zero never is.
func (s *hashSet) add(hash uint64) bool {
	if s.full() {
		s.grow()
	}
	slot := s.find(hash)
	if *slot == hash {
		return false
	}
	*slot = hash
	s.count++
	return true
}

func (s *hashSet) grow() {
	old := s.slots
	s.slots = make([]uint64, max(2*len(old), 8))
	for _, hash := range old {
		if hash != 0 {
			*s.find(hash) = hash
		}
	}
}

// dropFrom removes the hashes of limit or more, in place. Starting after a free slot, every run
// is met from its beginning, so a hash that is put back can only move to a slot already passed.
func (s *hashSet) dropFrom(limit uint64) {
	start, mask := slices.Index(s.slots, 0), len(s.slots)-1
	for i := range s.slots {
		slot := &s.slots[(start+i)&mask]
		if hash := *slot; hash != 0 {
			*slot = 0
			if hash < limit {
				*s.find(hash) = hash
			} else {
				s.count--
			}
		}
	}
}

// smallest returns the hash that has rank smaller ones. All are below limit, and spread evenly,
// so a histogram leaves only a few to sort.
func (s *hashSet) smallest(rank int, limit uint64) uint64 {
	const binBits = 10
	shift := max(bits.Len64(limit)-binBits, 0)
	var histogram [1 << binBits]int
	for _, hash := range s.slots {
		histogram[hash>>shift]++
	}
	histogram[0] -= len(s.slots) - s.count
	bin := 0
	for ; rank >= histogram[bin]; bin++ {
		rank -= histogram[bin]
	}
	members := make([]uint64, 0, 512)
	for _, hash := range s.slots {
		if hash>>shift == uint64(bin) && hash != 0 {
			members = append(members, hash)
		}
	}
	slices.Sort(members)
	return members[rank]
}
