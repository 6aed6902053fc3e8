package stream

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"

	"github.com/circa/circa/internal/limit"
)

// nameSeed hashes the groups' names. No result depends on it, so it is drawn afresh, which keeps
// anyone from choosing names that crowd one place in a table.
var nameSeed = rand.Uint64()

// groupIndex finds groups by name, in an open hash table.
type groupIndex struct {
	// groups are in order of first appearance, and so are their names, which follow one another.
	groups []group
	names  []byte
	// A slot is the high half of a name's hash, then 1 + the group's index. It is 0 if it is free.
	slots []uint64
	// warmed takes the result of reads that are made only to fill the cache.
	warmed uint64
}

type group struct {
	nameEnd uint32
	// at is the index of the group's sketch if it has grown, and otherwise the place of its last record in the log.
	at uint32
	// logged is the size of its records.
	logged uint16
	grown  bool
}

func (x *groupIndex) name(index int) []byte {
	if index == 0 {
		return x.names[:x.groups[0].nameEnd]
	}
	return x.names[x.groups[index-1].nameEnd:x.groups[index].nameEnd]
}

// warm reads the slots of many names in a loop with no branch, so that their cache misses overlap.
func (x *groupIndex) warm(hashes []uint64) {
	if len(x.slots) < warmFromSlots {
		return
	}
	sum, mask := uint64(0), uint64(len(x.slots)-1)
	for _, hash := range hashes {
		sum += x.slots[hash>>32&mask]
	}
	x.warmed = sum
}

// warmAll reads the whole table in order, if that is quicker than to fetch the slots of so many names.
func (x *groupIndex) warmAll(names int) (done bool) {
	const slotsPerLine = 8
	if len(x.slots) < warmFromSlots || len(x.slots) > names*linesPerMiss*slotsPerLine {
		return false
	}
	sum := uint64(0)
	for i := 0; i < len(x.slots); i += slotsPerLine {
		sum += x.slots[i]
	}
	x.warmed = sum
	return true
}

// find returns a group, which it adds if need be. The pointer is valid until the next call.
func (x *groupIndex) find(name []byte, hash uint64) (*group, error) {
	if slotsPerGroup*len(x.groups) >= len(x.slots) {
		if err := x.rehash(); err != nil {
			return nil, err
		}
	}
	mask := uint64(len(x.slots) - 1)
	at := hash >> 32 & mask
	for ; x.slots[at] != 0; at = (at + 1) & mask {
		if slot := x.slots[at]; slot>>32 == hash>>32 && bytes.Equal(x.name(int(uint32(slot))-1), name) {
			return &x.groups[uint32(slot)-1], nil
		}
	}
	if uint64(len(x.names))+uint64(len(name)) > math.MaxUint32 {
		return nil, errors.New("the groups' keys are too long: they take more than the limit of 4 GiB in one table")
	}
	var err error
	if x.names, err = limit.Grow(x.names, len(name), math.MaxInt, growing); err != nil {
		return nil, err
	}
	x.names = append(x.names, name...)
	x.groups = append(x.groups, group{nameEnd: uint32(len(x.names))})
	x.slots[at] = hash>>32<<32 | uint64(len(x.groups))
	return &x.groups[len(x.groups)-1], nil
}

// rehash doubles the table, and makes room for as many groups as it can then take.
func (x *groupIndex) rehash() (err error) {
	size := max(2*len(x.slots), 2*slotsPerGroup)
	if x.groups, err = limit.Grow(x.groups, size/slotsPerGroup-len(x.groups), 0, growing); err != nil {
		return err
	}
	if err := limit.Block(8*float64(size), growing); err != nil {
		return err
	}
	slots, mask := make([]uint64, size), uint64(size-1)
	// A fresh page that is read before it is written takes two faults, and the second stops every thread.
	clear(slots)
	for _, slot := range x.slots {
		if slot != 0 {
			at := slot >> 32 & mask
			for slots[at] != 0 {
				at = (at + 1) & mask
			}
			slots[at] = slot
		}
	}
	x.slots = slots
	return nil
}
